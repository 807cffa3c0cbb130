// Zip through minizip and gzip through zlib. Tar (POSIX ustar and pax, and GNU's long names) is read here.
#include "read/archive_reader.h"

#include <fmt/format.h>
#include <unzip.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>
#include <vector>

#include "core/file_bytes.h"
#include "core/limits.h"
#include "read/text.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

[[noreturn]] void refuse_archive() {
    throw Error("this archive is cut short or damaged; download or copy it again");
}

void check_unpacked(double unpacked, std::uint64_t packed) {
    const double by_ratio = limits::unpacked_free_bytes + limits::unpacked_ratio * static_cast<double>(packed);
    if (unpacked <= std::min<double>(by_ratio, limits::unpacked_bytes)) return;
    throw Error(
        fmt::format("it unpacks past the limit of {} MiB plus {} times its size, and {} GiB in all; if you trust it, "
                    "unpack it yourself",
                    limits::unpacked_free_bytes >> 20, limits::unpacked_ratio, limits::unpacked_bytes >> 30));
}

void check_entries(std::uint64_t entries) {
    if (entries <= limits::archive_entries) return;
    throw Error(
        fmt::format("it is past the limit of {} files in an archive; unpack it yourself", limits::archive_entries));
}

class ZipReader : public ArchiveReader {
public:
    explicit ZipReader(const std::filesystem::path& path)
        : zip_(unzOpen64(path_text(path).c_str()), unzClose), packed_(std::filesystem::file_size(path)) {
        unz_global_info64 whole{};
        if (!zip_ || unzGetGlobalInfo64(zip_.get(), &whole) != UNZ_OK) refuse_archive();
        check_entries(whole.number_entry);
        left_ = whole.number_entry;
    }

    std::optional<std::string> next() override {
        while (left_ > 0) {
            --left_;
            if (std::exchange(is_started_, true) && unzGoToNextFile(zip_.get()) != UNZ_OK) refuse_archive();
            std::string name(1024, '\0');
            if (unzGetCurrentFileInfo64(zip_.get(), &entry_, name.data(), name.size(), nullptr, 0, nullptr, 0) !=
                UNZ_OK) {
                refuse_archive();
            }
            name.resize(std::min<std::size_t>(entry_.size_filename, name.size()));
            unpacked_ += static_cast<double>(entry_.uncompressed_size);
            check_unpacked(unpacked_, packed_);
            is_open_ = false;
            constexpr unsigned long unix_link = 0xA;
            if (entry_.external_fa >> 28 != unix_link && !name.ends_with('/')) return name;
        }
        return std::nullopt;
    }

    // minizip gives no more than the length that the entry declares.
    std::size_t read(std::span<char> bytes) override {
        if (!std::exchange(is_open_, true)) open_entry();
        const int count = unzReadCurrentFile(zip_.get(), bytes.data(), static_cast<unsigned>(bytes.size()));
        if (count > 0) return count;
        const bool is_whole = count == 0 && unztell64(zip_.get()) == entry_.uncompressed_size;
        if (unzCloseCurrentFile(zip_.get()) != UNZ_OK || !is_whole) refuse_archive();
        return 0;
    }

private:
    void open_entry() {
        if ((entry_.flag & 1) != 0) throw Error("this zip needs a password; unpack it yourself");
        if (entry_.compression_method != 0 && entry_.compression_method != Z_DEFLATED) {
            throw Error("this zip is compressed in a rare way, such as Deflate64 or LZMA; unpack it yourself");
        }
        if (unzOpenCurrentFile(zip_.get()) != UNZ_OK) refuse_archive();
    }

    std::unique_ptr<void, int (*)(unzFile)> zip_;
    std::uint64_t packed_;
    double unpacked_ = 0;
    std::uint64_t left_ = 0;
    unz_file_info64 entry_{};
    bool is_started_ = false;
    bool is_open_ = false;
};

// zlib passes a file that is not gzipped through as it is.
class GzipReader : public ArchiveReader {
public:
    explicit GzipReader(const std::filesystem::path& path) : file_(gzopen(path_text(path).c_str(), "rb"), gzclose) {
        if (!file_) refuse_archive();
        gzbuffer(file_.get(), 1 << 16);
    }

    std::optional<std::string> next() override {
        return std::exchange(is_started_, true) ? std::nullopt : std::optional<std::string>("");
    }

    // A gzip's own length is of its last part alone and wraps at 4 GiB, so the limit is held as it unpacks.
    std::size_t read(std::span<char> bytes) override {
        const int count = gzread(file_.get(), bytes.data(), static_cast<unsigned>(bytes.size()));
        int failure = Z_OK;
        gzerror(file_.get(), &failure);
        if (count < 0 || failure != Z_OK) refuse_archive();
        unpacked_ += count;
        check_unpacked(unpacked_, gzoffset(file_.get()));
        return count;
    }

private:
    std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
    double unpacked_ = 0;
    bool is_started_ = false;
};

class TarReader : public ArchiveReader {
public:
    explicit TarReader(const std::filesystem::path& path) : stream_(path), packed_(std::filesystem::file_size(path)) {}

    std::optional<std::string> next() override {
        std::string long_name;
        while (next_header()) {
            const char type = header_[156];
            if (type == 'L') long_name = field_of(content(), 0, longest_name);
            if (type == 'x') long_name = pax_path(content());
            if (type == 'L' || type == 'x') continue;
            if (type != '0' && type != '\0') {
                long_name.clear();
                continue;
            }
            if (!long_name.empty()) return long_name;
            const std::string folder = field(257, 6) == "ustar" ? field(345, 155) : "";
            return folder.empty() ? field(0, 100) : folder + '/' + field(0, 100);
        }
        // A gzip's checksum comes last.
        while (stream_.read(skipped_) > 0) {
        }
        return std::nullopt;
    }

    std::size_t read(std::span<char> bytes) override {
        const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(bytes.size(), left_));
        if (count > 0 && stream_.read(bytes.first(count)) != count) refuse_archive();
        left_ -= count;
        return count;
    }

private:
    static constexpr std::size_t block = 512;
    static constexpr std::size_t longest_name = 4096;

    static std::string field_of(std::string_view text, std::size_t offset, std::size_t length) {
        text = text.substr(offset, length);
        return std::string(text.substr(0, text.find('\0')));
    }

    // Its records are lines of "LENGTH KEY=VALUE".
    static std::string pax_path(std::string_view records) {
        const std::size_t key = records.find(" path=");
        if (key == std::string_view::npos) return {};
        records.remove_prefix(key + 6);
        return field_of(records.substr(0, records.find('\n')), 0, longest_name);
    }

    std::string field(std::size_t offset, std::size_t length) const {
        return field_of({header_.data(), header_.size()}, offset, length);
    }

    std::uint64_t octal(std::size_t offset, std::size_t length) const {
        // GNU's form for 8 GiB and more.
        if (static_cast<unsigned char>(header_.at(offset)) == 0x80) return std::uint64_t{8} << 30;
        const std::string text = field(offset, length);
        std::string_view rest = text;
        const std::string_view digits = take_word(rest);
        std::uint64_t value = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), value, 8);
        return value;
    }

    std::string_view content() { return {skipped_.data(), read(skipped_)}; }

    bool next_header() {
        for (left_ += padding_; left_ > 0;) read(skipped_);
        const std::size_t count = stream_.read(header_);
        if (count != 0 && count != block) refuse_archive();
        if (count == 0 || header_ == std::array<char, block>{}) return false;
        std::uint64_t sum = 0;
        for (std::size_t i = 0; i < block; ++i)
            sum += i >= 148 && i < 156 ? ' ' : static_cast<unsigned char>(header_.at(i));
        if (sum != octal(148, 8)) refuse_archive();
        check_entries(++entries_);
        left_ = octal(124, 12);
        padding_ = (block - left_ % block) % block;
        unpacked_ += static_cast<double>(left_);
        check_unpacked(unpacked_, packed_);
        return true;
    }

    GzipReader stream_;
    std::uint64_t packed_;
    std::array<char, block> header_{};
    std::vector<char> skipped_ = std::vector<char>(1 << 16);
    std::uint64_t left_ = 0;
    std::uint64_t padding_ = 0;
    std::uint64_t entries_ = 0;
    double unpacked_ = 0;
};

}  // namespace

std::unique_ptr<ArchiveReader> open_zip(const std::filesystem::path& path) {
    return std::make_unique<ZipReader>(path);
}

std::unique_ptr<ArchiveReader> open_tar(const std::filesystem::path& path) {
    return std::make_unique<TarReader>(path);
}

std::unique_ptr<ArchiveReader> open_gzip(const std::filesystem::path& path) {
    return std::make_unique<GzipReader>(path);
}

}  // namespace terrabake
