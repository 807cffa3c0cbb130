// What a material set's TOML file says. docs/materials.md describes each key.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "material/painted_mask.h"
#include "terrabake/terrain.h"

namespace terrabake {

inline constexpr std::size_t max_set_layers = 2 * max_layers;

/// A number for each layer.
using LayerValues = std::array<float, max_set_layers>;

/// What a rule can ask of a point. Those from `elevation` on are measures of geography.
enum class Measure {
    height,
    slope,
    curvature,
    patches,
    strata,
    elevation,
    true_slope,
    latitude,
    treeline,
    snowline,
    dryness,
    extent,
    shore,
};

struct MeasureTraits {
    std::string_view key;
    bool is_length;  ///< In metres. Otherwise it is a plain number, from `least` to `most`.
    float spread;    ///< Zero where it is the terrain's own, and so has percentiles.
    float least = -1;
    float most = 1;
};

/// In the order of `Measure`.
inline constexpr auto measure_traits = std::to_array<MeasureTraits>({
    {"height", true, 0},
    {"slope", false, 0, 0, 180},
    {"curvature", false, 2},
    {"patches", false, 2},
    {"strata", false, 2},
    {"elevation", true, 0},
    {"true-slope", false, 0, 0, 180},
    {"latitude", false, 10, -90, 90},
    {"treeline", true, 1000},
    {"snowline", true, 1000},
    {"dryness", false, 1, 0, 1},
    {"extent", true, 1},
    {"shore", false, 2},
});
inline constexpr std::size_t measure_count = measure_traits.size();

constexpr const MeasureTraits& traits_of(Measure measure) {
    return measure_traits[static_cast<std::size_t>(measure)];
}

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
    std::optional<PaintedMask> mask;
    float strength = 1;

    // As shares of a measure's spread over the terrain.
    float softness = 0.1F;  ///< The width of an edge.
    float noise = 0.05F;    ///< How far an edge wanders.
    float gullies = 0;      ///< How much further an edge reaches in hollows; if negative, on ridges.

    /// It holds only outside the middle of the terrain, which has these shares of its width and depth.
    std::optional<std::array<float, 2>> outside;
};

struct MaterialLayer {
    Layer layer;  ///< As it is stored, but for `tile_size`.
    Level tile{Level::Unit::share, 0.1};
    float grass = 0;          ///< How densely tufts grow on it, from 0 to 1.
    std::vector<Rule> rules;  ///< It is painted over the layers before it wherever any of them holds.

    std::optional<std::array<float, 3>> dry_tint;  ///< Takes the place of the tint as the climate dries.
    std::optional<double> true_tile;               ///< Metres on a survey's ground.
    std::optional<std::array<float, 3>> life_tint;
    std::optional<std::size_t> pattern;  ///< Which has another form at life size.
    float bump = 1;
};

/// What a [[scatter]] says. Lengths are metres.
struct SpeciesRules {
    std::string name;
    std::string plant;  ///< A built-in mesh, unless there is a file.
    std::filesystem::path file;
    std::optional<double> size;  ///< Its height at scale 1. By default the mesh's own.
    double spacing = 1;          ///< The least distance between two.
    float clumping = 0;
    float lean = 0;  ///< 0 is upright, and 1 square to the ground.
    std::pair<float, float> scale{0.8F, 1.2F};
    std::array<std::array<std::uint8_t, 3>, 2> colours{{{255, 255, 255}, {255, 255, 255}}};
    std::uint64_t limit = 2'000'000;  ///< Of instances.
    bool is_life_only = false;
    LayerValues on_layers{1, 1, 1, 1, 1, 1, 1, 1};
    std::vector<Rule> rules;    ///< With none it grows everywhere.
    bool may_be_grown = false;  ///< Round the eye, where the limit leaves too few.
};

/// Layers, their finished textures and the rules that weight them. One set can dress many terrains at once.
struct MaterialSet {
    std::vector<MaterialLayer> layers;
    std::array<float, 3> base_colour{0.075F, 0.062F, 0.052F};  ///< Linear.
    std::vector<std::filesystem::path> files;  ///< Every file that it was read from; none for a built-in set.
    std::vector<Level> sea_level;              ///< A height, for a source that is no survey. Empty for no sea.
    std::vector<SpeciesRules> species;
};

/// False for a built-in set that should have tufts only if the user asks for them.
bool has_default_grass(const MaterialSet& set);

/// The name of the set for a terrain whose user has chosen none.
std::string default_material_set(const std::optional<Placement>& place);

/// The names of the sets that are compiled into the program.
std::vector<std::string> builtin_material_names();

/// May fill the textures of a layer that has a pattern, and says whether it has.
using ReadyPatterns = bool (*)(MaterialLayer& material);

/// A built-in set by name, or else a TOML file with the images that it names.
MaterialSet load_material_set(const std::string& name_or_path, ReadyPatterns ready = nullptr);

/// The `files` that it would have, found without opening any image.
std::vector<std::filesystem::path> material_set_files(const std::string& name_or_path);

}  // namespace terrabake
