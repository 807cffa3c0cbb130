#include "bake/output_files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <streambuf>

#include "bake/descriptor.h"
#include "bake/digest.h"
#include "core/file_bytes.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view passing_prefix = ".terrabake-unpublished-";

Error write_error(const fs::path& path, int cause) {
    const std::string_view remedy = cause == ENOSPC || cause == EDQUOT ? "free some space"
                                    : cause == ENOENT                  ? "make its folder first"
                                                                       : "choose another path";
    return Error(
        fmt::format("{}: cannot write it: {}; {}", path_text(path), std::generic_category().message(cause), remedy));
}

/// A hidden name beside `target` that no other file has.
fs::path passing_name(const fs::path& target) {
    std::random_device entropy;
    return target.parent_path() / fmt::format("{}{:08x}{:08x}", passing_prefix, entropy(), entropy());
}

Descriptor create_new(const fs::path& path) {
    return Descriptor(::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
}

Descriptor create_nameless(const fs::path& target) {
    Descriptor file(::open(target.parent_path().c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, 0666));
    if (file) return file;
    // Network and FAT file systems have no O_TMPFILE.
    const fs::path name = passing_name(target);
    file = create_new(name);
    if (file) ::unlink(name.c_str());
    return file;
}

/// Gives a nameless file a name, by a link where the file system can, and else by a copy. Leaves errno on failure.
bool give_name(const Descriptor& file, const fs::path& name) {
    const std::string self = fmt::format("/proc/self/fd/{}", file.get());
    if (::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0) return true;
    const Descriptor copy = create_new(name);
    if (!copy) return false;
    off_t offset = 0;
    ssize_t sent = 0;
    do {
        sent = ::sendfile(copy.get(), file.get(), &offset, std::size_t{1} << 30);
    } while (sent > 0);
    // A network file system may report a full disk only now.
    return sent == 0 && ::fsync(copy.get()) == 0;
}

/// Writes to a descriptor, and keeps the first failure's cause.
class DescriptorBuffer : public std::streambuf {
public:
    explicit DescriptorBuffer(const Descriptor& file) : file_(file), space_(std::size_t{1} << 16) {
        setp(space_.data(), space_.data() + space_.size());
    }

    int failure() const { return failure_; }
    std::uint64_t written() const { return written_; }

protected:
    int sync() override {
        for (const char* next = pbase(); next < pptr() && failure_ == 0;) {
            const ssize_t count = ::write(file_.get(), next, static_cast<std::size_t>(pptr() - next));
            if (count < 0 && errno != EINTR) failure_ = errno;
            if (count < 0) continue;
            next += count;
            written_ += static_cast<std::uint64_t>(count);
        }
        setp(pbase(), epptr());
        return failure_ == 0 ? 0 : -1;
    }

    int_type overflow(int_type next) override {
        if (sync() != 0) return traits_type::eof();
        return next == traits_type::eof() ? 0 : sputc(traits_type::to_char_type(next));
    }

private:
    const Descriptor& file_;
    std::vector<char> space_;
    int failure_ = 0;
    std::uint64_t written_ = 0;
};

void check_replaceable(const fs::path& path, const std::vector<fs::path>& inputs) {
    std::error_code failure;
    const fs::file_status status = fs::status(path, failure);
    if (status.type() == fs::file_type::not_found) return;
    if (failure) throw write_error(path, failure.value());
    if (!is_regular_file(status)) {
        throw Error(fmt::format("{}: cannot write it: it is a {}; choose another path", path_text(path),
                                is_directory(status) ? "folder" : "device, pipe or socket"));
    }
    for (const fs::path& input : inputs) {
        if (!fs::equivalent(path, input, failure)) continue;
        throw Error(fmt::format("{}: writing it would replace the input {}; choose another name", path_text(path),
                                path_text(input)));
    }
    if (::access(path.c_str(), W_OK) != 0) throw write_error(path, errno);
}

}  // namespace

struct OutputFiles::Pending {
    fs::path path;
    fs::path target;  ///< Where `path` leads. A link stays a link.
    Descriptor file;
    fs::path newer;  ///< The passing names of the new content and of what it replaces.
    fs::path older;
    bool replaces = false;
    bool placed = false;

    void prepare() {
        newer = passing_name(target);
        if (!give_name(file, newer)) throw write_error(path, errno);
        struct stat earlier {};
        replaces = ::stat(target.c_str(), &earlier) == 0;
        if (!replaces) return;
        ::chmod(newer.c_str(), earlier.st_mode & 0777);
        older = passing_name(target);
        if (::link(target.c_str(), older.c_str()) != 0) older.clear();
    }

    void place() {
        if (::rename(newer.c_str(), target.c_str()) != 0) throw write_error(path, errno);
        placed = true;
    }

    void take_back() const {
        if (placed && !older.empty()) ::rename(older.c_str(), target.c_str());
        if (placed && !replaces) ::unlink(target.c_str());
    }

    void drop_passing_names() const {
        if (!newer.empty() && !placed) ::unlink(newer.c_str());
        if (!older.empty()) ::unlink(older.c_str());
    }
};

OutputFiles::OutputFiles(const std::vector<fs::path>& paths, const std::vector<fs::path>& inputs) {
    for (const fs::path& path : paths) {
        check_replaceable(path, inputs);
        fs::path target = resolved_path(path);
        if (std::ranges::count(files_, target, &Pending::target) != 0) {
            throw Error(fmt::format("{}: two outputs would go there; give each its own name", path_text(path)),
                        Error::Kind::usage);
        }
        Descriptor file = create_nameless(target);
        if (!file) throw write_error(path, errno);
        files_.push_back({path, std::move(target), std::move(file)});
    }
}

OutputFiles::~OutputFiles() = default;

const OutputFiles::Pending& OutputFiles::pending_at(const fs::path& path) const {
    return files_.at(std::ranges::find(files_, path, &Pending::path) - files_.begin());
}

std::uint64_t OutputFiles::write(const fs::path& path, const std::function<void(std::ostream&)>& produce) {
    DescriptorBuffer buffer(pending_at(path).file);
    std::ostream stream(&buffer);
    produce(stream);
    if (!stream.flush()) throw write_error(path, buffer.failure() != 0 ? buffer.failure() : EIO);
    return buffer.written();
}

std::uint64_t OutputFiles::write(const fs::path& path, std::string_view content) {
    return write(path, [&](std::ostream& out) { out << content; });
}

std::string OutputFiles::digest(const fs::path& path) const {
    return digest_of(pending_at(path).file);
}

void OutputFiles::publish(std::shared_mutex* interrupts) {
    std::shared_lock<std::shared_mutex> hold;
    if (interrupts != nullptr) hold = std::shared_lock(*interrupts);
    try {
        for (Pending& file : files_) file.prepare();
        for (Pending& file : files_) file.place();
    } catch (...) {
        for (const Pending& file : files_) {
            file.take_back();
            file.drop_passing_names();
        }
        throw;
    }
    for (const Pending& file : files_) file.drop_passing_names();
    files_.clear();
}

fs::path resolved_path(const fs::path& path) {
    constexpr int most_links = 40;
    std::error_code failure;
    fs::path target = fs::absolute(path, failure);
    // weakly_canonical stops at a link whose file is not there yet.
    for (int links = 0; links < most_links && is_symlink(target, failure); ++links) {
        target = target.parent_path() / read_symlink(target, failure);
    }
    const fs::path resolved = weakly_canonical(target, failure);
    return failure ? target : resolved;
}

void make_folder(const fs::path& folder) {
    std::error_code failure;
    if (!folder.empty()) create_directories(folder, failure);
    if (failure) throw write_error(folder, failure.value());
}

void remove_unpublished(const fs::path& folder) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
        if (entry.path().filename().string().starts_with(passing_prefix)) fs::remove(entry.path(), ignored);
    }
}

}  // namespace terrabake
