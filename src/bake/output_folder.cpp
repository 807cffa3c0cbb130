#include "bake/output_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <optional>
#include <thread>
#include <utility>

#include "bake/digest.h"
#include "bake/output_files.h"
#include "core/file_bytes.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

namespace fs = std::filesystem;

constexpr int most_attempts = 16;

/// A folder that another run is replacing looks damaged for an instant, so only an Error that recurs is believed.
template <class Look>
auto when_settled(Look look) {
    for (int attempt = 1; attempt < most_attempts; ++attempt) {
        try {
            return look();
        } catch (const Error&) {
            std::this_thread::sleep_for(std::chrono::milliseconds(attempt));
        }
    }
    return look();
}

bool stays_within(const std::string& name) {
    const fs::path path(name);
    return !name.empty() && name.find_first_of(std::string_view("\\:\0", 3)) == std::string::npos &&
           !path.has_root_path() &&
           std::ranges::none_of(path, [](const fs::path& part) { return part.empty() || part == "." || part == ".."; });
}

/// The list comes from a file that anybody may have changed.
std::set<std::string> listed_files(const fs::path& folder, const FolderKind& kind) {
    std::set<std::string> names = kind.earlier_files(folder);
    std::erase_if(names, [](const std::string& name) { return !stays_within(name); });
    return names;
}

std::string digest_of_listing(const std::map<std::string, std::string>& digests) {
    std::string listing;
    for (const auto& [name, digest] : digests) listing += fmt::format("{} {}\n", digest, name);
    return listing.empty() ? "" : digest_of_bytes(listing);
}

/// Paths within the folder, each folder before what it holds. Links are not followed.
std::vector<fs::path> contents_of(const fs::path& folder, std::error_code& failure) {
    std::vector<fs::path> contents;
    for (fs::recursive_directory_iterator at(folder, failure), end; !failure && at != end; at.increment(failure)) {
        contents.push_back(at->path().lexically_relative(folder));
    }
    return contents;
}

}  // namespace

OutputFolder::OutputFolder(fs::path path, const FolderKind& kind, const std::vector<fs::path>& inputs)
    : path_(std::move(path)), target_(resolved_path(path_)), kind_(kind) {
    if (!target_.has_filename()) target_ = resolved_path(target_.parent_path());
    if (holds(resolved_path("."))) {
        throw Error(fmt::format("{0}: a {1} takes the place of a whole folder, and this one is in use as the current "
                                "folder; name a new one, such as {1}",
                                path_text(path_), kind_.name),
                    Error::Kind::usage);
    }
    std::error_code failure;
    for (const std::string& name : when_settled([&] { return replaceable_files(); })) {
        for (const fs::path& input : inputs) {
            if (!fs::equivalent(target_ / name, input, failure)) continue;
            throw Error(fmt::format("{}: writing it would replace the input {}; choose another folder",
                                    path_text(path_), path_text(input)));
        }
    }
    fs::path first_missing = target_;
    while (first_missing.has_relative_path() && !exists(first_missing.parent_path(), failure)) {
        first_missing = first_missing.parent_path();
    }
    spool_ = platform::File::create_unnamed(temporary_name(first_missing), failure);
    if (failure) throw write_error(path_, failure);
}

bool OutputFolder::holds(const fs::path& resolved) const {
    return std::ranges::mismatch(target_, resolved).in1 == target_.end();
}

std::set<std::string> OutputFolder::replaceable_files() const {
    std::error_code failure;
    const fs::file_status status = fs::status(target_, failure);
    if (status.type() == fs::file_type::not_found) return {};
    if (failure) throw write_error(path_, failure);
    if (!is_directory(status)) {
        throw Error(
            fmt::format("{}: it is a file, and a {} is a folder; choose another path", path_text(path_), kind_.name));
    }
    if (const std::error_code refusal = platform::check_writable(target_)) throw write_error(path_, refusal);
    std::set<std::string> names = listed_files(target_, kind_);
    if (names.empty() && !fs::is_empty(target_, failure) && exists(target_, failure)) {
        throw Error(fmt::format("{}: the folder holds other files and no earlier {}; name a new or an empty folder",
                                path_text(path_), kind_.name));
    }
    return names;
}

void OutputFolder::write(const std::string& name, std::string_view content) {
    if (!stays_within(name)) {
        throw Error(fmt::format("{}: \"{}\" is no name within it; choose another", path_text(path_), name));
    }
    std::string digest = digest_of_bytes(content);
    const std::lock_guard lock(writing_);
    if (const std::error_code failure = spool_.write(content)) throw write_error(path_, failure);
    entries_.push_back({name, std::move(digest), bytes_, content.size()});
    bytes_ += content.size();
}

std::string OutputFolder::digest() const {
    std::map<std::string, std::string> digests;
    for (const Entry& entry : entries_) digests[entry.name] = entry.digest;
    return digest_of_listing(digests);
}

void OutputFolder::unpack(const Entry& entry) const {
    const fs::path path = staged_ / entry.name;
    std::error_code failure;
    create_directories(path.parent_path(), failure);
    const platform::File file = platform::File::create_unnamed(temporary_name(path), failure);
    std::vector<char> block(std::min<std::uint64_t>(entry.bytes, 1 << 20));
    for (std::uint64_t done = 0; done < entry.bytes && !failure;) {
        const auto part = std::span(block).first(std::min<std::uint64_t>(entry.bytes - done, block.size()));
        const std::size_t count = spool_.read_at(entry.offset + done, part).value_or(0);
        failure = count > 0 ? file.write(part.first(count)) : std::make_error_code(std::errc::io_error);
        done += count;
    }
    if (!failure) failure = file.give_name(path);
    if (failure) throw write_error(path_, failure);
}

bool OutputFolder::is_superseded(const fs::path& name, const std::set<std::string>& earlier) const {
    return earlier.contains(name.generic_string()) || carried_over_.contains(name);
}

/// Gives all that is not the earlier run's a second name in the new folder, so that it is never without one.
void OutputFolder::carry_over(const std::set<std::string>& earlier) {
    const auto check = [&](const std::error_code& failure) {
        // Another run may be replacing the folder just now.
        if (failure && failure != std::errc::no_such_file_or_directory) throw write_error(path_, failure);
    };
    std::error_code failure;
    // With no list the folder was empty or absent, and whatever is there now is another run's.
    const std::vector<fs::path> contents = earlier.empty() ? std::vector<fs::path>() : contents_of(target_, failure);
    check(failure);
    for (const fs::path& name : contents) {
        const fs::path from = target_ / name;
        const fs::path to = staged_ / name;
        const fs::file_status status = symlink_status(from, failure);
        if (failure || (!is_directory(status) && is_superseded(name, earlier))) continue;
        if (is_directory(status)) {
            if (fs::is_empty(from, failure)) create_directories(to, failure);
        } else if (exists(symlink_status(to, failure))) {
            if (const std::string digest = digest_of(to); digest.empty() || digest != digest_of(from)) {
                throw Error(fmt::format("{}: it is no part of the earlier {}, and the new one needs its name; move it",
                                        path_text(path_ / name), kind_.name));
            }
        } else {
            create_directories(to.parent_path(), failure);
            if (!is_symlink(status)) create_hard_link(from, to, failure);
            if (is_symlink(status) || failure) copy(from, to, fs::copy_options::copy_symlinks, failure);
            if (std::error_code ignored; failure) fs::remove(to, ignored);
        }
        check(failure);
        if (!failure) carried_over_.insert(name);
    }
    const fs::file_status status = fs::status(target_, failure);
    if (!failure) permissions(staged_, status.permissions(), failure);
}

void OutputFolder::prepare() {
    staged_ = temporary_name(target_);
    make_folder(staged_);
    for (const Entry& entry : entries_) unpack(entry);
    when_settled([&] { carry_over(replaceable_files()); });
}

void OutputFolder::place() {
    std::error_code failure;
    // More than once only if another run publishes between the two renames, which each can do only once.
    constexpr int most_other_runs = 4096;
    const auto is_taken = [&] {
        return failure == std::errc::directory_not_empty || failure == std::errc::file_exists;
    };
    for (int attempt = 0; attempt < (is_taken() ? most_other_runs : most_attempts) && !is_placed_; ++attempt) {
        if (attempt > 0) when_settled([&] { replaceable_files(); });
        // With a name that `remove_unpublished` passes over, since for an instant this is the only whole folder.
        const fs::path aside = target_.parent_path() / (".earlier" + temporary_name(target_).filename().string());
        failure = platform::replace_file(target_, aside);
        if (!failure) set_aside_.push_back(aside);
        if (failure && failure != std::errc::no_such_file_or_directory) break;
        failure = platform::replace_file(staged_, target_);
        is_placed_ = !failure;
    }
    if (is_placed_) return;
    throw Error(fmt::format("{}: cannot replace the folder: {}; close what has it open, or name a folder inside it",
                            path_text(path_), failure.message()));
}

void OutputFolder::roll_back() {
    std::error_code failure;
    if (is_placed_) fs::rename(target_, staged_, failure);
    if (!set_aside_.empty()) fs::rename(set_aside_.back(), target_, failure);
    set_aside_.clear();
    is_placed_ = false;
}

void OutputFolder::remove_temporaries() const {
    std::error_code ignored;
    if (!staged_.empty() && !is_placed_) remove_all(staged_, ignored);
    // By what is there and not by the list, whose names might lead through a link. Only an empty folder can be removed.
    for (const fs::path& folder : set_aside_) {
        // It need not be the folder that `prepare` saw.
        const std::set<std::string> earlier = listed_files(folder, kind_);
        const std::vector<fs::path> contents = contents_of(folder, ignored);
        std::for_each(contents.rbegin(), contents.rend(), [&](const fs::path& name) {
            if (is_superseded(name, earlier) || is_directory(symlink_status(folder / name, ignored))) {
                fs::remove(folder / name, ignored);
            } else if (!exists(symlink_status(target_ / name, ignored))) {
                create_directories((target_ / name).parent_path(), ignored);
                fs::rename(folder / name, target_ / name, ignored);
            }
        });
        fs::remove(folder, ignored);
    }
}

std::string digest_of_folder(const fs::path& folder, const FolderKind& kind) {
    std::map<std::string, std::string> digests;
    for (const std::string& name : listed_files(folder, kind)) digests[name] = digest_of(folder / name);
    return digest_of_listing(digests);
}

}  // namespace terrabake
