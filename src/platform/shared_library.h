#pragma once

#include <optional>
#include <string>
#include <vector>

namespace terrabake::platform {

/// A library that is loaded when it is first needed. It is never unloaded, since it may keep state for each thread.
class SharedLibrary {
public:
    /// The first of `names` that opens. If none does, `failure` gets the last one's cause. On Linux the system's own
    /// search finds them. On Windows they are whole paths, and what they need in turn must lie beside them or be the
    /// system's: the current folder is never searched.
    static std::optional<SharedLibrary> open(const std::vector<std::string>& names, std::string* failure = nullptr);

    /// Of this library or of one that it links. Null if there is none.
    void* symbol(const char* name) const;

    /// Points `function` at the symbol, and says whether there is one.
    template <class Function>
    bool find(const char* name, Function*& function) const {
        function = reinterpret_cast<Function*>(symbol(name));
        return function != nullptr;
    }

private:
    explicit SharedLibrary(void* handle) : handle_(handle) {}

    void* handle_;
};

}  // namespace terrabake::platform
