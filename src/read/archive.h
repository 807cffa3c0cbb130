// Zip, tar and gzip, as surveys are downloaded. Errors leave the archive's name to the caller.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "core/remarks.h"
#include "read/formats.h"

namespace terrabake {

enum class ArchiveKind { zip, gzip, tar };

/// By a file's first 512 bytes.
std::optional<ArchiveKind> archive_kind(std::string_view head);

/// The one input in an archive with its companions, in a temporary folder that lasts as long as this does.
/// No name in the archive chooses where a file goes, and links are passed over.
class UnpackedArchive {
public:
    using Ranking = Promise (*)(const std::filesystem::path& name);

    /// It takes the file that `ranking` puts highest. Two such are an Error.
    UnpackedArchive(const std::filesystem::path& archive, Ranking ranking, Remarks& remarks);

    const std::filesystem::path& file() const { return file_; }

private:
    struct Folder {
        Folder();
        ~Folder();
        Folder(const Folder&) = delete;
        Folder& operator=(const Folder&) = delete;

        std::filesystem::path path;
    };

    Folder folder_;
    std::filesystem::path file_;
};

}  // namespace terrabake
