#include "platform/shared_library.h"

#include <dlfcn.h>

namespace terrabake::platform {

std::optional<SharedLibrary> SharedLibrary::open(const std::vector<std::string>& names, std::string* failure) {
    for (const std::string& name : names) {
        if (void* handle = ::dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL)) return SharedLibrary(handle, name);
        if (failure != nullptr) *failure = ::dlerror();
    }
    return std::nullopt;
}

bool SharedLibrary::needs_whole_paths() {
    return false;
}

void* SharedLibrary::symbol(const char* name) const {
    return ::dlsym(handle_, name);
}

}  // namespace terrabake::platform
