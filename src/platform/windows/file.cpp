#include "platform/file.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "platform/windows/win32.h"

namespace terrabake::platform {
namespace {

namespace fs = std::filesystem;

/// Virus scanners and indexers hold a new file for a moment.
template <class Attempt>
std::error_code patiently(Attempt attempt) {
    std::error_code failure = attempt();
    for (DWORD pause = 8; pause <= 1024 && is_in_use(failure); pause *= 2) {
        Sleep(pause);
        failure = attempt();
    }
    return failure;
}

fs::path without_long_mark(const std::wstring& path) {
    if (path.starts_with(LR"(\\?\UNC\)")) return L'\\' + path.substr(7);
    return path.starts_with(LR"(\\?\)") && path.find(L':') == 5 ? path.substr(4) : path;
}

/// Empty where the file system does not tell.
fs::path path_of_handle(std::intptr_t handle) {
    return without_long_mark(text_from(
        [&](wchar_t* text, DWORD room) { return GetFinalPathNameByHandleW(handle_of(handle), text, room, 0); }));
}

std::error_code move_path(const fs::path& from, const fs::path& to, DWORD flags) {
    return MoveFileExW(long_path(from).c_str(), long_path(to).c_str(), flags) ? std::error_code() : last_error();
}

/// In one step, and even over an open file. Only NTFS has this, since Windows 10.
bool rename_as_posix_does(const fs::path& from, const fs::path& to) {
    // FileRenameInfoEx and its flags, which MinGW does not declare.
    constexpr int rename_with_flags = 22;
    constexpr DWORD replace_as_posix_does = 0x1 | 0x2;
    const std::wstring name = long_path(to);
    std::vector<FILE_RENAME_INFO> request(2 + name.size() * sizeof(wchar_t) / sizeof(FILE_RENAME_INFO));
    auto* const bytes = reinterpret_cast<char*>(request.data());
    request[0].FileNameLength = static_cast<DWORD>(name.size() * sizeof(wchar_t));
    std::memcpy(bytes, &replace_as_posix_does, sizeof replace_as_posix_does);
    std::memcpy(bytes + offsetof(FILE_RENAME_INFO, FileName), name.c_str(), (name.size() + 1) * sizeof(wchar_t));

    const std::intptr_t file = open_handle(from, DELETE, share_everything, OPEN_EXISTING);
    if (file == -1) return false;
    const BOOL done =
        SetFileInformationByHandle(handle_of(file), static_cast<FILE_INFO_BY_HANDLE_CLASS>(rename_with_flags), bytes,
                                   static_cast<DWORD>(request.size() * sizeof(FILE_RENAME_INFO)));
    CloseHandle(handle_of(file));
    return done != FALSE;
}

/// An open file cannot be replaced, but it can step aside, and vanish when its last reader closes it.
std::error_code replace_in_two_steps(const fs::path& from, const fs::path& to) {
    const fs::path aside = fs::path(from) += L"-old";
    const std::error_code refusal = move_path(to, aside, 0);
    if (refusal && refusal != std::errc::no_such_file_or_directory) return refusal;
    const std::error_code failure = move_path(from, to, 0);
    const bool is_superseded = !failure || move_path(aside, to, 0) == std::errc::file_exists;
    if (is_superseded) DeleteFileW(long_path(aside).c_str());
    return failure;
}

std::error_code try_to_replace(const fs::path& from, const fs::path& to) {
    if (rename_as_posix_does(from, to)) return {};
    const std::error_code failure = move_path(from, to, MOVEFILE_REPLACE_EXISTING);
    std::error_code ignored;
    const bool may_be_open =
        failure == std::errc::permission_denied && is_regular_file(from, ignored) && !is_directory(to, ignored);
    return may_be_open ? replace_in_two_steps(from, to) : failure;
}

/// Empty if nothing is there, or the file system does not tell.
fs::path stored_path(const fs::path& path) {
    const std::intptr_t file = open_handle(path, 0, share_everything, OPEN_EXISTING);
    if (file == -1) return {};
    fs::path stored = path_of_handle(file);
    CloseHandle(handle_of(file));
    return stored;
}

}  // namespace

File File::create_unnamed(const fs::path& temporary, std::error_code& failure) {
    File file(open_handle(temporary, GENERIC_READ | GENERIC_WRITE | DELETE, share_everything, CREATE_NEW,
                          FILE_FLAG_DELETE_ON_CLOSE));
    failure = file ? std::error_code() : last_error();
    return file;
}

std::error_code File::write(std::span<const char> bytes) const {
    while (!bytes.empty()) {
        OVERLAPPED at_end{};
        at_end.Offset = at_end.OffsetHigh = MAXDWORD;
        const auto wanted = static_cast<DWORD>(std::min(bytes.size(), std::size_t{1} << 30));
        DWORD count = 0;
        if (!WriteFile(handle_of(handle_), bytes.data(), wanted, &count, &at_end)) return last_error();
        bytes = bytes.subspan(count);
    }
    return {};
}

std::error_code File::give_name(const fs::path& path) const {
    // Closing deletes only the name that the file was opened by.
    if (CreateHardLinkW(long_path(path).c_str(), long_path(path_of_handle(handle_)).c_str(), nullptr)) return {};
    const File copy(open_handle(path, GENERIC_WRITE, 0, CREATE_NEW, 0));
    if (!copy) return last_error();
    std::vector<char> block(std::size_t{1} << 20);
    for (std::uint64_t offset = 0;;) {
        const std::optional<std::size_t> count = read_at(offset, block);
        if (!count) return last_error();
        // A network drive may report a full disk only now.
        if (*count == 0) return FlushFileBuffers(handle_of(copy.handle_)) ? std::error_code() : last_error();
        if (const std::error_code failure = copy.write({block.data(), *count})) return failure;
        offset += *count;
    }
}

// A folder has no locks here. Each holder has it open to add files, which the exclusive one forbids to all others.
bool File::try_lock_exclusive() {
    File locked(open_handle(path_of_handle(handle_), FILE_ADD_FILE, FILE_SHARE_READ, OPEN_EXISTING));
    if (!locked) return false;
    *this = std::move(locked);
    return true;
}

void File::lock_shared() {
    const fs::path folder = path_of_handle(handle_);
    *this = File();
    (void)patiently([&] {
        handle_ = open_handle(folder, FILE_ADD_FILE, share_everything, OPEN_EXISTING);
        return *this ? std::error_code() : last_error();
    });
}

std::error_code check_writable(const fs::path& path) {
    const DWORD attributes = GetFileAttributesW(long_path(path).c_str());
    // On a folder the attribute means only that it has an icon of its own.
    if ((attributes & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_DIRECTORY)) == FILE_ATTRIBUTE_READONLY) {
        return std::make_error_code(std::errc::permission_denied);
    }
    const std::error_code refusal = patiently([&] {
        const std::intptr_t file = open_handle(path, DELETE, share_everything, OPEN_EXISTING);
        return file != -1 && CloseHandle(handle_of(file)) ? std::error_code() : last_error();
    });
    return refusal == std::errc::no_such_file_or_directory ? std::error_code() : refusal;
}

std::error_code replace_file(const fs::path& from, const fs::path& to) {
    // A try is lost only to another run that takes the name between the two steps, and each does that once.
    constexpr int most_tries = 64;
    std::error_code failure = std::make_error_code(std::errc::file_exists);
    for (int tries = 0; tries < most_tries && failure == std::errc::file_exists; ++tries) {
        failure = patiently([&] { return try_to_replace(from, to); });
    }
    return failure;
}

fs::path absolute_path(const fs::path& path) {
    return without_long_mark(long_path(path));
}

fs::path real_path(const fs::path& path) {
    fs::path whole = absolute_path(path);
    // A file that another run replaces just then tells the name that it was set aside under, but only once.
    fs::path stored = stored_path(whole);
    while (!stored.empty() && stored != whole) {
        const fs::path first = std::exchange(stored, stored_path(whole));
        if (stored == first) break;
    }
    if (!stored.empty()) return stored;
    // Above //server/share there is no folder.
    const bool is_share = whole.native().starts_with(LR"(\\)") && std::ranges::count(whole.native(), L'\\') <= 3;
    if (is_share || !whole.has_relative_path()) return whole;
    return real_path(whole.parent_path()) / whole.filename();
}

bool is_out_of_space(const std::error_code& cause) {
    constexpr int quota_exceeded = 1295;  // MinGW does not declare it.
    return cause == std::errc::no_space_on_device || cause == std::error_code(quota_exceeded, std::system_category());
}

bool is_in_use(const std::error_code& cause) {
    return cause == std::error_code(ERROR_SHARING_VIOLATION, std::system_category());
}

}  // namespace terrabake::platform
