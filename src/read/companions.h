// The files that belong to an input by their names.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace terrabake {

struct Companions {
    /// Those that a format's own driver reads, such as a BIL's .hdr and a shapefile's .dbf.
    std::vector<std::filesystem::path> parts;

    std::optional<std::filesystem::path> world_file;
    std::optional<std::filesystem::path> prj;
    std::optional<std::filesystem::path> aux_xml;
    std::optional<std::filesystem::path> mask;
};

/// Regular files only, with names in the input's letter case, or in lower or upper case.
Companions find_companions(const std::filesystem::path& path);

/// Those that GDAL may see, since it opens none of them as a dataset.
std::vector<std::filesystem::path> companions_for_gdal(const std::filesystem::path& path);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices);

}  // namespace terrabake
