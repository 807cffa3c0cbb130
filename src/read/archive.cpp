#include "read/archive.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <mutex>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "core/file_bytes.h"
#include "core/units.h"
#include "read/archive_reader.h"
#include "read/companions.h"
#include "read/formats.h"
#include "read/text.h"

namespace terrabake {
namespace {

namespace fs = std::filesystem;

struct TemporaryFolders {
    std::mutex mutex;
    std::set<fs::path> paths;
};

TemporaryFolders& temporary_folders() {
    static TemporaryFolders folders;
    return folders;
}

[[noreturn]] void refuse_temporary_folder() {
    throw Error("it cannot be unpacked into the temporary folder; free some space, set TMPDIR, or unpack it yourself");
}

struct Member {
    std::string folder;
    std::string name;  ///< Safe to create.

    explicit Member(const std::string& stored) {
        const std::size_t start = stored.find_last_of("/\\") + 1;
        folder = stored.substr(0, start);
        name = stored.substr(start);
        std::replace_if(
            name.begin(), name.end(), [](unsigned char c) { return c < ' ' || c == ':' || c == '"'; }, '_');
    }

    bool is_hidden() const { return name.empty() || name[0] == '.' || folder.find("__MACOSX") != std::string::npos; }

    bool belongs_with(const Member& main) const {
        const std::string stem = lower_case(path_text(fs::path(main.name).stem()));
        return folder == main.folder && (name == main.name || lower_case(name).starts_with(stem + '.'));
    }

    // The layers that publishers pack beside heights: counts, masks, errors and previews.
    bool is_auxiliary() const {
        std::string text = lower_case(folder + path_text(fs::path(name).stem()));
        std::replace_if(
            text.begin(), text.end(), [](char c) { return c < 'a' || c > 'z'; }, ' ');
        std::string_view rest = text;
        for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
            if (is_one_of(word, {"num", "msk", "stk", "mask", "tid", "auxfiles", "preview", "thumb", "thumbnail",
                                 "browse", "hillshade", "readme", "license", "licence", "metadata"})) {
                return true;
            }
        }
        return false;
    }
};

std::string names_of(const std::vector<Member>& members) {
    constexpr std::size_t most = 4;
    std::string names;
    for (std::size_t i = 0; i < std::min(members.size(), most); ++i) {
        names += (i > 0 ? ", " : "") + one_line(members[i].folder + members[i].name);
    }
    return members.size() > most ? names + ", ..." : names;
}

Member choose_member(ArchiveReader& archive, UnpackedArchive::Ranking ranking, Remarks& remarks) {
    std::vector<Member> members;
    while (const std::optional<std::string> stored = archive.next()) {
        if (Member member(*stored); !member.is_hidden()) members.push_back(std::move(member));
    }
    if (members.empty()) throw Error("this archive holds no file; download or copy it again");
    const auto promise = [&](const Member& member) { return ranking(member.name); };
    const Promise best = promise(std::ranges::max(members, {}, promise));
    if (best == Promise::none && members.size() > 1) {
        throw Error(
            fmt::format("this archive holds no file of a kind that is read ({}); unpack it, and give one of its files",
                        names_of(members)));
    }
    std::erase_if(members, [&](const Member& member) { return promise(member) != best; });
    std::vector<Member> likely = members;
    std::erase_if(likely, [](const Member& member) { return member.is_auxiliary(); });
    if (members.size() == 1) return members[0];
    if (likely.size() != 1) {
        throw Error(fmt::format(
            "this archive holds {} files that could be meant ({}); unpack it, and give one, or all for a mosaic",
            members.size(), names_of(members)));
    }
    remarks.inferences.push_back(
        {"archive_member", names_of(likely),
         fmt::format("of the {} such files in it, {} is read", members.size(), names_of(likely)), "unpacking it"});
    return likely[0];
}

void write_member(ArchiveReader& archive, const fs::path& path) {
    std::ofstream out(path, std::ios::binary);
    std::vector<char> bytes(1 << 18);
    for (std::size_t count = 0; out && (count = archive.read(bytes)) > 0;) {
        out.write(bytes.data(), static_cast<std::streamsize>(count));
    }
    if (!out.flush()) refuse_temporary_folder();
}

bool holds_tar(const fs::path& gzip) {
    std::string head(512, '\0');
    head.resize(open_gzip(gzip)->read(head));
    return archive_kind(head) == ArchiveKind::tar;
}

// Its sidecars lie beside it, as they did before it was gzipped.
fs::path unpack_gzip(const fs::path& gzip, const fs::path& folder) {
    fs::path file = folder / gzip.filename();
    if (extension_of(gzip) == ".gz" && !path_text(gzip.stem()).starts_with('.')) file = folder / gzip.stem();
    if (extension_of(gzip) == ".hfz") file.replace_extension(".hf2");
    write_member(*open_gzip(gzip), file);
    for (const fs::path& companion : companion_files(gzip)) {
        std::error_code failure;
        if (!fs::copy_file(companion, folder / companion.filename(), failure)) refuse_temporary_folder();
    }
    return file;
}

}  // namespace

std::optional<ArchiveKind> archive_kind(std::string_view head) {
    if (head.starts_with("PK\x03\x04") || head.starts_with("PK\x05\x06")) return ArchiveKind::zip;
    if (head.starts_with("\x1F\x8B\x08")) return ArchiveKind::gzip;
    if (head.size() >= 512 && head.substr(257, 5) == "ustar") return ArchiveKind::tar;
    return std::nullopt;
}

UnpackedArchive::Folder::Folder() {
    std::random_device random;
    std::error_code failure;
    path = fs::temp_directory_path(failure) / fmt::format("terrabake-{:08x}{:08x}", random(), random());
    const std::scoped_lock lock(temporary_folders().mutex);
    if (failure || !fs::create_directory(path, failure)) refuse_temporary_folder();
    fs::permissions(path, fs::perms::owner_all, failure);
    temporary_folders().paths.insert(path);
}

UnpackedArchive::Folder::~Folder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
    const std::scoped_lock lock(temporary_folders().mutex);
    temporary_folders().paths.erase(path);
}

UnpackedArchive::UnpackedArchive(const fs::path& archive, Ranking ranking, Remarks& remarks) {
    const std::optional<ArchiveKind> kind = archive_kind(head_of(archive));
    if (kind == ArchiveKind::gzip && !holds_tar(archive)) {
        file_ = unpack_gzip(archive, folder_.path);
        return;
    }
    const auto open = kind == ArchiveKind::zip ? open_zip : open_tar;
    const Member main = choose_member(*open(archive), ranking, remarks);
    file_ = folder_.path / main.name;
    const std::unique_ptr<ArchiveReader> reader = open(archive);
    while (const std::optional<std::string> stored = reader->next()) {
        if (const Member member(*stored); !member.is_hidden() && member.belongs_with(main)) {
            write_member(*reader, folder_.path / member.name);
        }
    }
}

void remove_unpacked_archives() {
    const std::scoped_lock lock(temporary_folders().mutex);
    std::error_code ignored;
    for (const fs::path& folder : temporary_folders().paths) fs::remove_all(folder, ignored);
}

}  // namespace terrabake
