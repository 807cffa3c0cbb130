#include "world/export/level.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>
#include <vector>

#include "core/units.h"
#include "world/export/level_parts.h"
#include "world/export/root_markings.h"

namespace terrabake {
namespace {

constexpr std::uint64_t default_level_triangles = 2'000'000;
constexpr double default_level_texels = 4200;  // A little over 4096, for margins and rounding.

void check_level_size(const World& world, std::uint32_t level) {
    const std::vector<WorldLevel>& levels = world.levels();
    if (level == 0 || levels[level].triangles <= most_level_triangles) return;
    std::uint32_t fitting = level - 1;
    while (fitting > 0 && levels[fitting].triangles > most_level_triangles) --fitting;
    throw Error(
        fmt::format("level {} has {} triangles, past the {} of one mesh; use --level {}, or write 3D Tiles "
                    "with -o DIR/tileset.json",
                    level, format_count(levels[level].triangles), format_count(most_level_triangles), fitting));
}

/// Row by row.
std::vector<Tile> tiles_of_level(const World& world, std::uint32_t level) {
    std::vector<Tile> tiles{world.root_tile()};
    for (std::uint32_t above = 0; above < level; ++above) {
        for (const Tile& parent : std::exchange(tiles, {})) {
            for (const Tile& child : world.children(parent)) tiles.push_back(child);
        }
    }
    if (tiles.empty()) throw Error(fmt::format("the file is damaged: level {} has no tiles; bake it again", level));
    std::ranges::sort(tiles, {}, [](const Tile& tile) { return std::pair(tile.key.row, tile.key.column); });
    return tiles;
}

/// Of a tile or the root, all that is no part of its mesh or its water.
void strip_to_mesh(Terrain& terrain) {
    terrain.maps = {};
    terrain.drape = {};
    terrain.grass = {};
    terrain.grass_cover = {};
    terrain.scatter = {};
    terrain.markings = {};
}

template <class Part>
void append_triangles(Part& whole, const Part& part, const std::array<double, 2>& centre) {
    const auto first = static_cast<std::uint32_t>(whole.vertices.size());
    for (const std::uint32_t index : part.indices) whole.indices.push_back(first + index);
    for (auto vertex : part.vertices) {
        vertex.position[0] = static_cast<float>(vertex.position[0] + centre[0]);
        vertex.position[2] = static_cast<float>(vertex.position[2] + centre[1]);
        whole.vertices.push_back(vertex);
    }
}

void join_water_and_markings(std::span<const Terrain> tiles, Terrain& whole) {
    whole.water.vertices.clear();
    whole.water.indices.clear();
    const Markings signs = take_signs(whole.markings);
    whole.markings = {.shapes = signs.shapes};
    for (const Terrain& tile : tiles) {
        append_triangles(whole.water, tile.water, tile.tile.centre);
        append_triangles(whole.markings, tile.markings, tile.tile.centre);
    }
    append_triangles(whole.markings, signs, {});
}

/// Plants may grow in a tile, and yet be too few to show in the root.
void adopt_covers(std::span<const Terrain> tiles, Terrain& whole) {
    const auto is_grown = [](const GrassCover& cover) { return !cover.density.levels.empty(); };
    for (const Terrain& tile : tiles) {
        if (is_grown(tile.grass_cover) && !is_grown(whole.grass_cover)) whole.grass_cover = tile.grass_cover;
        for (std::size_t number = 0; number < whole.scatter.size(); ++number) {
            const SpeciesCover& cover = tile.scatter[number].cover;
            if (is_grown(cover.growth) && !is_grown(whole.scatter[number].cover.growth))
                whole.scatter[number].cover = cover;
        }
    }
}

void describe_level(std::span<const Tile> index, std::span<const Terrain> tiles, Terrain& whole) {
    whole.max_error = 0;
    double squares = 0;
    double area = 0;
    std::array<double, 2> spacing{};
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        const Terrain& tile = tiles[i];
        whole.max_error = std::max(whole.max_error, index[i].max_error);
        squares += index[i].rms_error * index[i].rms_error * tile.size[0] * tile.size[2];
        area += tile.size[0] * tile.size[2];
        for (std::size_t axis = 0; axis < 2; ++axis) {
            spacing[axis] = std::max(spacing[axis], tile.size[2 * axis] / (std::max(tile.grid[axis], 2U) - 1));
        }
    }
    if (!(area > 0)) throw Error("the file is damaged: its tiles have no size; bake it again");
    whole.rms_error = std::sqrt(squares / area);
    whole.height_step = tiles.front().height_step;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const double cells = std::ceil(whole.size[2 * axis] / spacing[axis] - 1e-6);
        whole.grid[axis] = static_cast<std::uint32_t>(std::clamp(cells, 1.0, 1e9)) + 1;
    }
}

}  // namespace

std::uint32_t default_level(const World& world, Remarks& remarks) {
    const std::vector<WorldLevel>& levels = world.levels();
    if (levels.size() == 1) return 0;
    const double side = std::max(world.root().size[0], world.root().size[2]);
    std::uint32_t level = 0;
    for (Tile tile = world.root_tile(); tile.child_count > 0; ++level) {
        tile = world.children(tile).front();
        if (levels[level + 1].triangles > default_level_triangles) break;
        if (tile.texel_size > 0 && side / tile.texel_size > default_level_texels) break;
    }
    const std::string figures = fmt::format("{} triangles, within {}", format_count(levels[level].triangles),
                                            format_length(levels[level].max_error));
    const bool is_finest = level + 1 == levels.size();
    remarks.inferences.push_back({"level", std::to_string(level),
                                  fmt::format("level {}{}: {}", level, is_finest ? ", the finest" : "", figures),
                                  "--level"});
    if (!is_finest) {
        remarks.warnings.push_back(
            fmt::format("this is level {} of the world; level {} has all its detail, in {} triangles: choose with "
                        "--level, or write 3D Tiles with -o DIR/tileset.json",
                        level, levels.size() - 1, format_count(levels.back().triangles)));
    }
    return level;
}

void check_level(const World& world, std::uint32_t level) {
    const std::size_t count = world.levels().size();
    if (level < count) return;
    throw Error(count == 1
                    ? fmt::format("it has no level {}, only level 0; bake it with --lod for more", level)
                    : fmt::format("it has no level {}; give --level from 0, the coarsest, to {}", level, count - 1),
                Error::Kind::usage);
}

Terrain level_terrain(const World& world, std::uint32_t level, LevelContent content, Remarks& remarks,
                      const std::function<void(double)>& progress) {
    check_level(world, level);
    check_level_size(world, level);
    Terrain whole = world.root();
    if (level == 0) return whole;
    if (content == LevelContent::mesh) strip_to_mesh(whole);

    const std::vector<Tile> index = tiles_of_level(world, level);
    std::vector<Terrain> tiles(index.size());
    std::mutex counting;
    double done = 0;
    tbb::parallel_for(std::size_t{0}, tiles.size(), [&](std::size_t i) {
        tiles[i] = world.load(index[i]);
        if (content == LevelContent::mesh) strip_to_mesh(tiles[i]);
        tiles[i].scatter.resize(whole.scatter.size());
        keep_needed_mips(tiles[i], whole);
        const std::lock_guard lock(counting);
        if (progress) progress(++done / static_cast<double>(tiles.size()));
    });

    describe_level(index, tiles, whole);
    adopt_covers(tiles, whole);
    join_pictures(tiles, whole, remarks);
    join_meshes(tiles, whole);
    join_water_and_markings(tiles, whole);
    join_plants(tiles, whole, remarks);
    return whole;
}

}  // namespace terrabake
