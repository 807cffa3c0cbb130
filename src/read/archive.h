// Zip, tar and gzip, as surveys are downloaded. Errors leave the archive's name to the caller.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/remarks.h"

namespace terrabake {

enum class ArchiveKind { zip, gzip, tar };

/// By a file's first 512 bytes.
std::optional<ArchiveKind> archive_kind(std::string_view head);

/// The one raster or mesh of an archive with its companions, in a temporary folder that lasts as long as this does.
/// No name in the archive chooses where a file goes, and links are passed over.
class UnpackedArchive {
public:
    UnpackedArchive(const std::filesystem::path& archive, Remarks& remarks);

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
