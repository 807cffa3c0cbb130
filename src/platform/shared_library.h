#pragma once

#include <optional>
#include <string>
#include <vector>

namespace terrabake::platform {

/// A library that is loaded when it is first needed. It is never unloaded, since it may keep state for each thread.
class SharedLibrary {
public:
    /// The first of `names` that the system's own search finds. If none opens, `failure` gets the last one's cause.
    static std::optional<SharedLibrary> open(const std::vector<std::string>& names, std::string* failure = nullptr);

    /// Null if it has no such symbol.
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
