// No one size suits both engines: Unity takes 2^n + 1 samples a side, and Unreal a multiple of 2^n - 1, plus one.
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "bundle/sections.h"
#include "core/ground.h"
#include "field/resample.h"
#include "write/png.h"

namespace terrabake::bundle {
namespace {

constexpr double top_level = 65535;

int unity_resolution(const Heightfield& field) {
    const auto cells = static_cast<unsigned>(std::max(field.columns, field.rows) - 1);
    return static_cast<int>(std::bit_ceil(std::clamp(cells, 32U, 4096U))) + 1;
}

struct Landscape {
    int section_quads = 63;
    int sections = 1;  ///< Along a component's side.
    glm::ivec2 components{1};

    glm::ivec2 resolution() const { return components * section_quads * sections + 1; }
};

/// The smallest components that Epic recommends of which 32 a side are enough.
Landscape landscape_for(const Heightfield& field) {
    constexpr int most_components = 32;
    const glm::ivec2 cells(field.columns - 1, field.rows - 1);
    Landscape landscape;
    if (std::max(cells.x, cells.y) > 63 * 8) landscape.sections = 2;
    if (std::max(cells.x, cells.y) > 126 * most_components) landscape.section_quads = 127;
    const int quads = landscape.section_quads * landscape.sections;
    landscape.components = glm::min((cells + quads - 1) / quads, most_components);
    return landscape;
}

std::vector<std::uint16_t> levels_of(const Heights& heights, const glm::ivec2& size) {
    const bool is_own_size = size == glm::ivec2(heights.field().columns, heights.field().rows);
    const Heightfield resampled = is_own_size ? Heightfield{} : resample_copy(heights.field(), size.x, size.y);
    const std::vector<float>& values = is_own_size ? heights.field().heights : resampled.heights;
    const double scale = top_level / (heights.high() - heights.low());
    std::vector<std::uint16_t> levels(values.size());
    std::ranges::transform(values, levels.begin(), [&](float height) {
        return static_cast<std::uint16_t>(std::lrint(std::clamp((height - heights.low()) * scale, 0.0, top_level)));
    });
    return levels;
}

std::string add_height_picture(Contents& contents, const std::string& name, const Heights& heights,
                               const glm::ivec2& size) {
    return contents.add(name, [&heights, size] { return encode_png(levels_of(heights, size), size.x, size.y); });
}

std::string little_endian_bytes(const std::vector<std::uint16_t>& levels) {
    std::string bytes(2 * levels.size(), '\0');
    for (std::size_t i = 0; i < levels.size(); ++i) {
        bytes[2 * i] = static_cast<char>(levels[i]);
        bytes[2 * i + 1] = static_cast<char>(levels[i] >> 8);
    }
    return bytes;
}

/// White where the middle of a cell has no ground.
Image hole_picture(const Terrain& terrain, int cells) {
    Image picture{cells, cells, std::vector<Rgba8>(static_cast<std::size_t>(cells) * cells)};
    const Ground ground(terrain.geometry);
    tbb::parallel_for(0, cells, [&](int row) {
        const double z = ((row + 0.5) / cells - 0.5) * terrain.size[2];
        for (int column = 0; column < cells; ++column) {
            picture.at(column, row)[0] =
                ground.height_at(((column + 0.5) / cells - 0.5) * terrain.size[0], z) ? 0 : 255;
        }
    });
    return picture;
}

Json unity_settings(const Terrain& terrain, const Heights& heights, int resolution) {
    return {{"resolution", resolution},
            {"depth", 16},
            {"byte_order", "Windows"},
            {"flip_vertically", true},
            {"size", {terrain.size[0], heights.high() - heights.low(), terrain.size[2]}},
            {"position", {-terrain.size[0] / 2, heights.low(), -terrain.size[2] / 2}}};
}

/// Unreal counts in centimetres, with Z up. A level stands for (level - 32768) / 128 times the scale.
Json unreal_settings(Contents& contents, const Terrain& terrain, const Heights& heights) {
    const Landscape landscape = landscape_for(heights.field());
    const glm::ivec2 size = landscape.resolution();
    const double level = 100 * (heights.high() - heights.low()) / top_level;
    return {{"heightmap", add_height_picture(contents, "unreal/heightmap.png", heights, size)},
            {"resolution", {size.x, size.y}},
            {"section_size", landscape.section_quads},
            {"sections_per_component", landscape.sections},
            {"components", {landscape.components.x, landscape.components.y}},
            {"scale", {100 * terrain.size[0] / (size.x - 1), 100 * terrain.size[2] / (size.y - 1), 128 * level}},
            {"location", {0, 0, 100 * heights.low() + 32768 * level}}};
}

}  // namespace

void add_heightmaps(Contents& contents, const Terrain& terrain, const Heights& heights, Remarks& remarks) {
    const glm::ivec2 own(heights.field().columns, heights.field().rows);
    const glm::ivec2 square(unity_resolution(heights.field()));
    Json& manifest = contents.manifest;
    const std::string heightmap = add_height_picture(contents, "heightmap.png", heights, square);
    manifest["heightmap"] = heightmap;
    manifest["heightmap_raw"] =
        contents.add("heightmap.raw", [&heights, square] { return little_endian_bytes(levels_of(heights, square)); });
    manifest["heightmap_size"] = {square.x, square.y};
    manifest["height_range"] = {heights.low(), heights.high()};
    manifest["heights_from"] = heights.is_from_mesh() ? "mesh" : "source";
    manifest["samples"] = own == square ? heightmap : add_height_picture(contents, "samples.png", heights, own);
    manifest["samples_size"] = {own.x, own.y};
    manifest["holes"] = nullptr;
    if (heights.has_holes()) {
        manifest["holes"] =
            contents.add_grey("holes.png", [&terrain, square] { return hole_picture(terrain, square.x - 1); });
    }
    manifest["unity"] = unity_settings(terrain, heights, square.x);
    manifest["unreal"] = unreal_settings(contents, terrain, heights);

    if (own.x > square.x || own.y > square.y) {
        remarks.warnings.push_back(
            fmt::format("the bundle's heightmap has {} samples a side, which is the most that Unity takes; its "
                        "samples.png has all {} x {}",
                        square.x, own.x, own.y));
    }
}

}  // namespace terrabake::bundle
