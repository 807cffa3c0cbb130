#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <ostream>
#include <string_view>
#include <utility>
#include <vector>

#include "core/error_bound.h"
#include "core/remarks.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// The baked maps come last.
enum class Format { tbk, glb, obj, stl, csv, png, bundle, tileset, normal_map, weight_map, upper_weight_map };

struct Output {
    std::filesystem::path path;  ///< A bundle's is its folder.
    Format format = Format::tbk;
};

struct WriteOptions {
    bool glb_plain = false;
    std::uint32_t tbk_version = 2;
    bool level_water = false;                      ///< An STL has the water's surface, and not the ground under it.
    std::optional<std::pair<double, double>> bed;  ///< Width and depth. An STL is then written as pieces that fit it.
    bool glb_small = false;
    bool geoid_egm96 = false;
    double geoid_height = 0;                    ///< Added to elevations in 3D Tiles.
    std::optional<ErrorBound> collision_error;  ///< Of a bundle's collision mesh.
};

/// By extension, in any letter case. Throws a usage Error for an unknown one.
Format format_of(const std::filesystem::path& path);

/// A format's name in a manifest, which is also how its outputs' names end: "glb", "normal.png".
std::string_view name_of(Format format);
Format parse_format(std::string_view name);

std::vector<std::filesystem::path> paths_of(const std::vector<Output>& outputs);

/// Any but a bundle or a tileset, which are many files.
void write_format(std::ostream& out, Format format, const Terrain& terrain, const WriteOptions& options,
                  Remarks& remarks);

void write_bytes(std::ostream& out, const std::vector<std::byte>& bytes);

}  // namespace terrabake
