// The part of File that the .tbk reader needs. It calls only what the HoloLens allows.
#include <algorithm>

#include "platform/file.h"
#include "platform/windows/win32.h"

namespace terrabake::platform {

std::error_code last_error() {
    const DWORD code = GetLastError();
    const std::error_code error(static_cast<int>(code), std::system_category());
    const std::error_condition common = error.default_error_condition();
    // The C library would take a file in use for one that is forbidden.
    if (code == ERROR_SHARING_VIOLATION || common.category() != std::generic_category()) return error;
    return {common.value(), std::generic_category()};
}

std::wstring long_path(const std::filesystem::path& path) {
    std::wstring whole =
        text_from([&](wchar_t* text, DWORD room) { return GetFullPathNameW(path.c_str(), room, text, nullptr); });
    if (whole.empty() || whole.starts_with(LR"(\\?\)") || whole.starts_with(LR"(\\.\)")) return whole;
    return whole.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + whole.substr(1) : LR"(\\?\)" + whole;
}

std::intptr_t open_handle(const std::filesystem::path& path, DWORD access, DWORD sharing, DWORD disposition,
                          DWORD flags) {
    CREATEFILE2_EXTENDED_PARAMETERS more{sizeof more, FILE_ATTRIBUTE_NORMAL, flags};
    return reinterpret_cast<std::intptr_t>(CreateFile2(long_path(path).c_str(), access, sharing, disposition, &more));
}

File::~File() {
    if (*this) CloseHandle(handle_of(handle_));
}

File File::open_to_read(const std::filesystem::path& path, std::error_code* failure) {
    File file(open_handle(path, GENERIC_READ, share_everything, OPEN_EXISTING));
    if (!file && failure != nullptr) *failure = last_error();
    return file;
}

std::uint64_t File::size() const {
    LARGE_INTEGER size{};
    return GetFileSizeEx(handle_of(handle_), &size) ? static_cast<std::uint64_t>(size.QuadPart) : 0;
}

std::optional<std::size_t> File::read_at(std::uint64_t offset, std::span<char> bytes) const {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32);
    const auto wanted = static_cast<DWORD>(std::min(bytes.size(), std::size_t{1} << 30));
    DWORD count = 0;
    if (ReadFile(handle_of(handle_), bytes.data(), wanted, &count, &place)) return count;
    return GetLastError() == ERROR_HANDLE_EOF ? std::optional<std::size_t>(0) : std::nullopt;
}

}  // namespace terrabake::platform
