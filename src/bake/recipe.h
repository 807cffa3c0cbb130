#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bake/formats.h"
#include "core/error_bound.h"
#include "field/shape.h"
#include "material/dress.h"
#include "mesh/mesher.h"
#include "overlay/water.h"
#include "place/region.h"
#include "read/read.h"
#include "scatter/grass/grass.h"

namespace terrabake {

enum class OutlineKind { none, circle, hexagon, file };

/// Everything that decides a bake's bytes, other than its input. `make_recipe` in options.h fills it.
struct Recipe {
    ReadOptions read;
    RegionOptions region;  ///< It holds the outline's file, and whether voids are cut away.
    ShapeOptions shape;
    OutlineKind outline = OutlineKind::none;

    MeshKind mesh = MeshKind::adaptive;
    std::optional<ErrorBound> max_error;
    std::optional<std::size_t> max_triangles;
    Effort effort = Effort::normal;
    std::optional<double> base;

    std::optional<std::string> materials;  ///< A built-in name or a path. By default it suits the source.
    std::optional<Look> look;              ///< By default it suits the size.
    DressOptions dress;
    WaterOptions water;

    std::optional<std::filesystem::path> drape;
    bool contours = false;
    std::optional<double> contour_interval;
    std::vector<std::filesystem::path> overlays;
    std::optional<std::string> legend;
    std::vector<std::filesystem::path> fonts;
    std::optional<double> letter_height;
    std::optional<double> emboss;

    GrassOptions grass;
    bool grass_count_given = false;
    std::optional<std::filesystem::path> grass_mask;
    std::optional<std::filesystem::path> grass_mesh;
    std::optional<std::filesystem::path> grass_texture;

    WriteOptions write;

    bool lod = false;
    std::optional<std::uint64_t> memory;
    std::string settings;  ///< Those that decide a world's bytes, as text that is the same on any machine.

    bool has_markings() const { return !overlays.empty() || legend.has_value(); }
};

}  // namespace terrabake
