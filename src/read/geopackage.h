#pragma once

#include <filesystem>

namespace terrabake {

/// Throws Error for an SQLite database in whose table of coordinate systems one names a file. Its pages may hold that
/// text in any order, so the bytes that GDAL reads cannot tell. Any other file passes.
void check_geopackage(const std::filesystem::path& path);

}  // namespace terrabake
