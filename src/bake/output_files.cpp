#include "bake/output_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <streambuf>

#include "bake/digest.h"
#include "bake/output_folder.h"
#include "core/file_bytes.h"
#include "platform/file.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view temporary_prefix = ".terrabake-unpublished-";

Error nesting_error(const fs::path& inner, const fs::path& folder) {
    return Error(fmt::format("{}: it lies in the output {}, which is replaced as a whole; write it beside that folder",
                             path_text(inner), path_text(folder)),
                 Error::Kind::usage);
}

/// Writes to a file, and keeps the first failure's cause.
class FileBuffer : public std::streambuf {
public:
    explicit FileBuffer(const platform::File& file) : file_(file), space_(std::size_t{1} << 16) {
        setp(space_.data(), space_.data() + space_.size());
    }

    std::error_code failure() const { return failure_ ? failure_ : std::make_error_code(std::errc::io_error); }
    std::uint64_t written() const { return written_; }

protected:
    int sync() override {
        if (!failure_) failure_ = file_.write({pbase(), pptr()});
        written_ += static_cast<std::uint64_t>(pptr() - pbase());
        setp(pbase(), epptr());
        return failure_ ? -1 : 0;
    }

    int_type overflow(int_type next) override {
        if (sync() != 0) return traits_type::eof();
        return next == traits_type::eof() ? 0 : sputc(traits_type::to_char_type(next));
    }

private:
    const platform::File& file_;
    std::vector<char> space_;
    std::error_code failure_;
    std::uint64_t written_ = 0;
};

void check_replaceable(const fs::path& path, const std::vector<fs::path>& inputs) {
    std::error_code failure;
    const fs::file_status status = fs::status(path, failure);
    if (status.type() == fs::file_type::not_found) return;
    if (failure) throw write_error(path, failure);
    if (!is_regular_file(status)) {
        throw Error(fmt::format("{}: cannot write it: it is a {}; choose another path", path_text(path),
                                is_directory(status) ? "folder" : "device, pipe or socket"));
    }
    for (const fs::path& input : inputs) {
        if (!fs::equivalent(path, input, failure)) continue;
        throw Error(fmt::format("{}: writing it would replace the input {}; choose another name", path_text(path),
                                path_text(input)));
    }
    if (const std::error_code refusal = platform::check_writable(path)) throw write_error(path, refusal);
}

}  // namespace

struct OutputFiles::Pending {
    fs::path path;
    fs::path target;  ///< Where `path` leads. A link stays a link.
    platform::File file;
    fs::path temporary;  ///< The new content, just before it takes its place.
    fs::path backup;     ///< What it replaces.
    bool replaces = false;
    bool placed = false;

    void prepare() {
        temporary = temporary_name(target);
        std::error_code failure = file.give_name(temporary);
        if (failure) throw write_error(path, failure);
        file = {};
        const fs::file_status earlier = fs::status(target, failure);
        replaces = !failure;
        if (!replaces) return;
        if (const std::error_code refusal = platform::check_writable(target)) throw write_error(path, refusal);
        fs::permissions(temporary, earlier.permissions() & fs::perms::all, failure);
        backup = temporary_name(target);
        fs::create_hard_link(target, backup, failure);
        if (failure) backup.clear();
    }

    void place() {
        if (const std::error_code failure = platform::replace_file(temporary, target)) throw write_error(path, failure);
        placed = true;
    }

    void roll_back() const {
        std::error_code ignored;
        if (placed && !backup.empty()) ignored = platform::replace_file(backup, target);
        if (placed && !replaces) fs::remove(target, ignored);
    }

    void remove_temporaries() const {
        std::error_code ignored;
        if (!temporary.empty() && !placed) fs::remove(temporary, ignored);
        if (!backup.empty()) fs::remove(backup, ignored);
    }
};

OutputFiles::OutputFiles(const std::vector<fs::path>& paths, std::vector<fs::path> inputs)
    : inputs_(std::move(inputs)) {
    for (const fs::path& path : paths) add(path);
}

void OutputFiles::add(const fs::path& path) {
    fs::path target = resolved_path(path);
    for (const auto& folder : folders_) {
        if (folder->holds(target)) throw nesting_error(path, folder->path());
    }
    check_replaceable(path, inputs_);
    if (std::ranges::count(files_, target, &Pending::target) != 0) {
        throw Error(fmt::format("{}: two outputs would go there; give each its own name", path_text(path)),
                    Error::Kind::usage);
    }
    std::error_code failure;
    platform::File file = platform::File::create_unnamed(temporary_name(target), failure);
    if (failure) throw write_error(path, failure);
    files_.push_back({path, std::move(target), std::move(file)});
}

void OutputFiles::add_folder(const fs::path& path, const FolderKind& kind) {
    auto added = std::make_unique<OutputFolder>(path, kind, inputs_);
    for (const Pending& file : files_) {
        if (added->holds(file.target)) throw nesting_error(file.path, path);
    }
    for (const auto& folder : folders_) {
        if (folder->holds(resolved_path(path))) throw nesting_error(path, folder->path());
        if (added->holds(resolved_path(folder->path()))) throw nesting_error(folder->path(), path);
    }
    folders_.push_back(std::move(added));
}

OutputFolder& OutputFiles::folder(const fs::path& path) const {
    return *folders_.at(std::ranges::find(folders_, path, &OutputFolder::path) - folders_.begin());
}

void OutputFiles::replace(const fs::path& path, const std::vector<fs::path>& others) {
    const auto place = std::ranges::find(files_, path, &Pending::path) - files_.begin();
    files_.erase(files_.begin() + place);
    for (const fs::path& other : others) add(other);
    std::rotate(files_.begin() + place, files_.end() - std::ssize(others), files_.end());
}

OutputFiles::~OutputFiles() = default;

const OutputFiles::Pending& OutputFiles::pending_at(const fs::path& path) const {
    return files_.at(std::ranges::find(files_, path, &Pending::path) - files_.begin());
}

std::uint64_t OutputFiles::write(const fs::path& path, const std::function<void(std::ostream&)>& produce) {
    FileBuffer buffer(pending_at(path).file);
    std::ostream stream(&buffer);
    produce(stream);
    if (!stream.flush()) throw write_error(path, buffer.failure());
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
        for (const auto& folder : folders_) folder->prepare();
        for (Pending& file : files_) file.prepare();
        for (const auto& folder : folders_) folder->place();
        for (Pending& file : files_) file.place();
    } catch (...) {
        for (const Pending& file : files_) {
            file.roll_back();
            file.remove_temporaries();
        }
        for (const auto& folder : folders_) {
            folder->roll_back();
            folder->remove_temporaries();
        }
        throw;
    }
    for (const auto& folder : folders_) folder->remove_temporaries();
    folders_.clear();
    for (const Pending& file : files_) file.remove_temporaries();
    files_.clear();
}

Error write_error(const fs::path& path, const std::error_code& cause) {
    const std::string_view remedy = platform::is_out_of_space(cause) ? "free some space"
                                    : platform::is_in_use(cause)     ? "close the program that has it open"
                                    : cause == std::errc::no_such_file_or_directory ? "make its folder first"
                                                                                    : "choose another path";
    return Error(fmt::format("{}: cannot write it: {}; {}", path_text(path), cause.message(), remedy));
}

fs::path temporary_name(const fs::path& target) {
    std::random_device entropy;
    return target.parent_path() / fmt::format("{}{:08x}{:08x}", temporary_prefix, entropy(), entropy());
}

fs::path resolved_path(const fs::path& path) {
    return platform::real_path(path);
}

void make_folder(const fs::path& folder) {
    std::error_code failure;
    if (!folder.empty()) create_directories(folder, failure);
    if (failure) throw write_error(folder, failure);
}

void remove_unpublished(const fs::path& folder) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
        if (entry.path().filename().string().starts_with(temporary_prefix)) remove_all(entry.path(), ignored);
    }
}

}  // namespace terrabake
