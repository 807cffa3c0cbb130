#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace terrabake::platform {

/// A library that is loaded when it is first needed. It is never unloaded, since it may keep state for each thread.
class SharedLibrary {
public:
    /// The first of `names` that opens. If none does, `failure` gets the last one's cause. On Linux the system's own
    /// search finds them. On Windows they are whole paths, and what they need in turn must lie beside them or be the
    /// system's: the current folder is never searched.
    static std::optional<SharedLibrary> open(const std::vector<std::string>& names, std::string* failure = nullptr);

    /// True on Windows.
    static bool needs_whole_paths();

    /// The one that opened.
    const std::string& name() const { return name_; }

    /// Of this library or of one that it links. Null if there is none.
    void* symbol(const char* name) const;

    /// Points `function` at the symbol, and says whether there is one.
    template <class Function>
    bool find(const char* name, Function*& function) const {
        function = reinterpret_cast<Function*>(symbol(name));
        return function != nullptr;
    }

private:
    SharedLibrary(void* handle, std::string name) : handle_(handle), name_(std::move(name)) {}

    void* handle_;
    std::string name_;
};

}  // namespace terrabake::platform
