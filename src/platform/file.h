// What std::filesystem and the streams cannot do with a file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <system_error>
#include <utility>

namespace terrabake::platform {

/// Owns an open file, or none.
class File {
public:
    File() = default;
    File(File&& other) noexcept : handle_(std::exchange(other.handle_, -1)) {}
    File& operator=(File&& other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~File();

    /// None if it cannot be opened. A folder can be opened too, to lock it.
    static File open_to_read(const std::filesystem::path& path);

    /// A file with no name, which vanishes if the program ends before `give_name`. It lies in the folder of
    /// `temporary`, an unused path that it may hold for an instant.
    static File create_unnamed(const std::filesystem::path& temporary, std::error_code& failure);

    explicit operator bool() const { return handle_ != -1; }

    /// The count of bytes read, which is zero at the end. Nothing on failure.
    std::optional<std::size_t> read_at(std::uint64_t offset, std::span<char> bytes) const;

    /// All of the bytes, after those written before.
    std::error_code write(std::span<const char> bytes) const;

    /// Makes an unnamed file's content appear at an unused path in its folder.
    std::error_code give_name(const std::filesystem::path& path) const;

    // Advisory locks, which last as long as the File.
    bool try_lock_exclusive() const;
    void lock_shared() const;

private:
    explicit File(std::intptr_t handle) : handle_(handle) {}

    std::intptr_t handle_ = -1;
};

/// Why this user may not write to an existing file, if that is so.
std::error_code check_writable(const std::filesystem::path& path);

/// Whether the cause is a full disk or a quota.
bool is_out_of_space(const std::error_code& cause);

}  // namespace terrabake::platform
