// What a material set's TOML file says. docs/materials.md describes each key.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/heightfield.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// What a rule can ask of a point. Height is in metres and slope in degrees; the others run from -1 to 1.
enum class Measure { height, slope, curvature, patches, strata };
inline constexpr std::size_t measure_count = 5;

/// A quantity that may depend on the terrain.
struct Level {
    enum class Unit {
        absolute,
        share,       ///< From 0 to 1, of the terrain's height; for a tile, of its longest side.
        percentile,  ///< From 0 to 1: the value that this share of the land lies below.
    };

    Unit unit = Unit::absolute;
    double value = 0;
};

/// One side of a band.
struct Bound {
    Measure measure = Measure::height;
    bool above = true;
    std::vector<Level> levels;  ///< One, or three of which the middle one counts.
};

/// Where a layer lies: within all of its bounds, and where its mask is white.
struct Rule {
    std::vector<Bound> bounds;
    std::optional<Heightfield> mask;  ///< From 0 to 1, on a square of side 1.
    float strength = 1;

    // As shares of a measure's spread over the terrain.
    float softness = 0.1F;  ///< The width of an edge.
    float noise = 0.05F;    ///< How far an edge wanders.
    float gullies = 0;      ///< How much further an edge reaches in hollows; if negative, on ridges.
};

struct MaterialLayer {
    Layer layer;  ///< As it is stored, but for `tile_size`.
    Level tile{Level::Unit::share, 0.1};
    float grass = 0;          ///< How densely tufts grow on it, from 0 to 1.
    std::vector<Rule> rules;  ///< It is painted over the layers before it wherever any of them holds.
};

/// Layers, their finished textures and the rules that weight them. One set can dress many terrains at once.
struct MaterialSet {
    std::vector<MaterialLayer> layers;
    std::array<float, 3> base_colour{0.075F, 0.062F, 0.052F};  ///< Linear.
    std::vector<std::filesystem::path> files;  ///< Every file that it was read from; none for a built-in set.
};

/// The names of the sets that are compiled into the program.
std::vector<std::string> builtin_material_names();

/// A built-in set by name, or else a TOML file with the images that it names.
MaterialSet load_material_set(const std::string& name_or_path);

/// The `files` that it would have, found without opening any image.
std::vector<std::filesystem::path> material_set_files(const std::string& name_or_path);

}  // namespace terrabake
