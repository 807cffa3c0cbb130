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

    /// None if it cannot be opened. Others may replace or remove the file meanwhile, and this one reads on. A folder
    /// can be opened too, to lock it.
    static File open_to_read(const std::filesystem::path& path, std::error_code* failure = nullptr);

    /// A file with no name, which vanishes if the program ends before `give_name`. It lies in the folder of
    /// `temporary`, an unused path that it may hold for an instant, or on Windows until it is closed.
    static File create_unnamed(const std::filesystem::path& temporary, std::error_code& failure);

    explicit operator bool() const { return handle_ != -1; }

    std::uint64_t size() const;

    /// The count of bytes read, which is zero at the end. Nothing on failure. Many threads may call it at once.
    std::optional<std::size_t> read_at(std::uint64_t offset, std::span<char> bytes) const;

    /// All of the bytes, after those written before.
    std::error_code write(std::span<const char> bytes) const;

    /// Makes an unnamed file's content appear at an unused path in its folder. Close the File before moving that.
    std::error_code give_name(const std::filesystem::path& path) const;

    // Advisory locks on a folder, which last as long as the File.
    bool try_lock_exclusive();
    void lock_shared();

private:
    explicit File(std::intptr_t handle) : handle_(handle) {}

    std::intptr_t handle_ = -1;
};

/// Why this user may not replace what is there, if that is so. It may be gone, while another run replaces it.
std::error_code check_writable(const std::filesystem::path& path);

/// Renames a file or folder, over any file that is there, even one that a File has open. Windows may
/// take two steps for that, between which `to` is absent.
std::error_code replace_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// As std::filesystem::absolute, which with MinGW loses the server in a name such as //server/share.
std::filesystem::path absolute_path(const std::filesystem::path& path);

/// The absolute path that writing to `path` would reach, through every link.
std::filesystem::path real_path(const std::filesystem::path& path);

/// Whether the cause is a full disk or a quota.
bool is_out_of_space(const std::error_code& cause);

/// Whether the cause is another program that has the file open.
bool is_in_use(const std::error_code& cause);

}  // namespace terrabake::platform
