// A file system of our own inside GDAL, in which an input sees its companions and nothing else.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace terrabake {

/// A read-only folder that holds just `files`, whatever the letter case that they are asked for in. A driver that
/// looks for a neighbour, or follows a relative name in a header, finds no other.
class GdalView {
public:
    explicit GdalView(std::vector<std::filesystem::path> files);
    ~GdalView();
    GdalView(const GdalView&) = delete;
    GdalView& operator=(const GdalView&) = delete;

    /// What GDAL calls one of the files.
    std::string name_of(const std::filesystem::path& file) const;

private:
    std::uint64_t number_;
};

/// A real path that GDAL can take neither for a connection string nor for one of its virtual file systems.
std::string name_for_gdal(const std::filesystem::path& path);

/// One of GDAL's messages with only the last part of each name in a view.
std::string without_view_folders(std::string message);

}  // namespace terrabake
