#include "platform/shared_library.h"

#include "platform/windows/win32.h"

namespace terrabake::platform {
namespace {

/// Those that a loaded library links, from its table of imports.
std::vector<HMODULE> linked_by(HMODULE library) {
    const auto* const image = reinterpret_cast<const char*>(library);
    const auto* const headers =
        reinterpret_cast<const IMAGE_NT_HEADERS*>(image + reinterpret_cast<const IMAGE_DOS_HEADER*>(image)->e_lfanew);
    const DWORD table = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    std::vector<HMODULE> linked;
    if (table == 0) return linked;
    for (const auto* entry = reinterpret_cast<const IMAGE_IMPORT_DESCRIPTOR*>(image + table); entry->Name; ++entry) {
        if (HMODULE other = GetModuleHandleA(image + entry->Name)) linked.push_back(other);
    }
    return linked;
}

}  // namespace

std::optional<SharedLibrary> SharedLibrary::open(const std::vector<std::string>& names, std::string* failure) {
    constexpr DWORD search = LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_SYSTEM32;
    for (const std::string& name : names) {
        const std::filesystem::path path = std::filesystem::path(to_utf16(name)).make_preferred();
        if (HMODULE library = LoadLibraryExW(path.c_str(), nullptr, search)) return SharedLibrary(library, name);
        const DWORD cause = GetLastError();
        if (failure == nullptr) continue;
        *failure = name + (cause == ERROR_MOD_NOT_FOUND    ? " lacks a library that it needs"
                           : cause == ERROR_BAD_EXE_FORMAT ? " is not a library for 64-bit Windows"
                                                           : " fails with error " + std::to_string(cause));
    }
    return std::nullopt;
}

bool SharedLibrary::needs_whole_paths() {
    return true;
}

void* SharedLibrary::symbol(const char* name) const {
    auto* const library = static_cast<HMODULE>(handle_);
    if (const FARPROC own = GetProcAddress(library, name)) return reinterpret_cast<void*>(own);
    for (HMODULE other : linked_by(library)) {
        if (const FARPROC found = GetProcAddress(other, name)) return reinterpret_cast<void*>(found);
    }
    return nullptr;
}

}  // namespace terrabake::platform
