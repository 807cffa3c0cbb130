// What the files of this folder share.
#pragma once

#include <windows.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace terrabake::platform {

constexpr DWORD share_everything = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

inline HANDLE handle_of(std::intptr_t number) {
    return reinterpret_cast<HANDLE>(number);  // NOLINT(performance-no-int-to-ptr)
}

/// In the words of the C library where it has some, as the errors of the streams and std::filesystem are.
std::error_code last_error();

/// Absolute, and marked so that it may be longer than 260 letters.
std::wstring long_path(const std::filesystem::path& path);

/// A handle as File keeps it: -1 on failure. `flags` are CreateFile's FILE_FLAG_ ones.
std::intptr_t open_handle(const std::filesystem::path& path, DWORD access, DWORD sharing, DWORD disposition,
                          DWORD flags = FILE_FLAG_BACKUP_SEMANTICS);

/// For the calls that say how much room their text needs when they are given too little. Empty on failure.
template <class Call>
std::wstring text_from(Call call) {
    std::wstring text(call(nullptr, 0), L'\0');
    const DWORD size = call(text.data(), static_cast<DWORD>(text.size()));
    text.resize(size < text.size() ? size : 0);
    return text;
}

/// What is not valid becomes U+FFFD.
std::wstring to_utf16(std::string_view text);
std::string to_utf8(std::wstring_view text);

}  // namespace terrabake::platform
