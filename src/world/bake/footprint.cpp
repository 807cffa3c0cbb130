#include "world/bake/footprint.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <utility>

#include "mesh/cut/clipping.h"
#include "mesh/cut/cut_tile.h"
#include "world/bake/jobs.h"

namespace terrabake::world {
namespace {

/// Of the full grid. The longest side then still fits a `cut::Corner`.
constexpr int outline_units_per_cell = 256;

glm::dvec2 point_of(const cut::Corner& corner) {
    return glm::dvec2(corner.x, corner.z) / double{outline_units_per_cell};
}

/// Calls `visit` for the start of an edge and then, in order, where it crosses the four lines round a box. A crossing
/// depends on the edge and the line alone.
template <class Visit>
void split_at_box(const glm::dvec2& from, const glm::dvec2& to, const SampleBox& box, Visit visit) {
    visit(from);
    std::vector<std::pair<double, glm::dvec2>> crossings;
    for (int axis = 0; axis < 2; ++axis) {
        for (const double line : {box.first[axis], box.last[axis]}) {
            if (line <= std::min(from[axis], to[axis]) || line >= std::max(from[axis], to[axis])) continue;
            const double share = (line - from[axis]) / (to[axis] - from[axis]);
            glm::dvec2 point = from + (to - from) * share;
            point[axis] = line;
            crossings.emplace_back(share, point);
        }
    }
    if (crossings.size() > 1) std::ranges::stable_sort(crossings, {}, &std::pair<double, glm::dvec2>::first);
    for (const auto& crossing : crossings) visit(crossing.second);
}

cut::Ring box_ring(const glm::ivec2& first, const glm::ivec2& last) {
    return {{first.x, first.y}, {last.x, first.y}, {last.x, last.y}, {first.x, last.y}};
}

}  // namespace

Footprint::Footprint(const Quadtree& tree, const Outline* outline, const glm::dvec2& size) : tree_(tree) {
    if (outline == nullptr) return;
    const glm::ivec2 last = tree.cells() * outline_units_per_cell;
    const cut::Frame frame{size, {last.x, last.y}};
    const cut::Rings exact = frame.rings_of(*outline);
    levels_.resize(tree.finest() + 1);
    run_jobs(levels_.size(), [&](std::size_t number) {
        const auto level = static_cast<std::uint32_t>(number);
        const int cell = outline_units_per_cell * tree.stride(level);
        const int tolerance = level == tree.finest() ? cell / 64 : cell / 4;
        // Drawing it in by a hair parts rings that touch each other, or touch a border between tiles.
        levels_[level].rings = untangle_rings(simplify_rings(exact, tolerance), cell / 128, frame);
        levels_[level].covers = find_covers(level);
        levels_[level].has_tile.resize(levels_[level].covers.size());
    });
    for (const TileKey& key : tree.tiles_within({}, tree.finest())) {
        const Cover cover = levels_.back().covers[index_of(key)];
        if (cover == Cover::none || (cover == Cover::part && clipped(key).empty())) continue;
        for (std::uint32_t level = 0; level <= key.level; ++level) {
            levels_[level].has_tile[index_of(ancestor_of(key, level))] = true;
        }
    }
}

std::size_t Footprint::index_of(const TileKey& key) const {
    return std::size_t{key.row} * tree_.tiles_across(key.level).x + key.column;
}

std::vector<Footprint::Cover> Footprint::find_covers(std::uint32_t level) const {
    const glm::ivec2 tiles = tree_.tiles_across(level);
    const double side = tree_.tile_side(level);
    Outline in_tiles;
    for (const cut::Ring& ring : levels_[level].rings) {
        OutlineRing& points = in_tiles.rings.emplace_back();
        for (const cut::Corner& corner : ring) points.push_back(point_of(corner) / side);
    }
    // A tile that no edge comes near is as its middle is. The mask needs two points each way.
    const std::vector<std::uint8_t> middles =
        outline_mask(in_tiles, tiles.x + 1, tiles.y + 1, glm::dvec2(0.5), glm::dvec2(tiles) + 0.5);
    std::vector<Cover> covers;
    for (const TileKey& key : tree_.tiles_within({}, level)) {
        covers.push_back(middles[std::size_t{key.row} * (tiles.x + 1) + key.column] != 0 ? Cover::all : Cover::none);
    }
    const auto mark_round = [&](const glm::dvec2& point) {
        constexpr double reach = 0.07;  // Over half of the step between points.
        for (const glm::dvec2& way : {glm::dvec2(-1, -1), glm::dvec2(1, -1), glm::dvec2(-1, 1), glm::dvec2(1, 1)}) {
            const glm::uvec2 tile = glm::clamp(point + way * reach, glm::dvec2(0), glm::dvec2(tiles - 1));
            covers[index_of({level, tile.x, tile.y})] = Cover::part;
        }
    };
    for (const OutlineRing& ring : in_tiles.rings) {
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const glm::dvec2 run = ring[(i + 1) % ring.size()] - ring[i];
            const int steps = static_cast<int>(8 * std::max(std::abs(run.x), std::abs(run.y))) + 1;
            for (int step = 0; step < steps; ++step) mark_round(ring[i] + run * (1.0 * step / steps));
        }
    }
    return covers;
}

cut::Rings Footprint::clipped(const TileKey& key) const {
    const SampleBox box = tree_.box_of(key);
    const glm::ivec2 last = tree_.cells_of(key) * cut::tile_steps_per_cell;
    const glm::dvec2 steps_per_sample = glm::dvec2(last) / glm::dvec2(box.cells());
    cut::Rings rings;
    for (const cut::Ring& ring : levels_[key.level].rings) {
        // What lies outside is pressed onto a slightly larger box, which leaves the clipper few corners.
        cut::Ring pressed;
        const auto add = [&](const glm::dvec2& point) {
            glm::ivec2 place{};
            for (int axis = 0; axis < 2; ++axis) {
                const double steps = std::round((point[axis] - box.first[axis]) * steps_per_sample[axis]);
                place[axis] = static_cast<int>(
                    std::clamp<double>(steps, -cut::tile_steps_per_cell, last[axis] + cut::tile_steps_per_cell));
            }
            const cut::Corner corner{place.x, place.y};
            while (pressed.size() >= 2 && doubled_area(pressed[pressed.size() - 2], pressed.back(), corner) == 0 &&
                   (pressed.back().x == corner.x || pressed.back().z == corner.z)) {
                pressed.pop_back();
            }
            pressed.push_back(corner);
        };
        for (std::size_t i = 0; i < ring.size(); ++i) {
            split_at_box(point_of(ring[i]), point_of(ring[(i + 1) % ring.size()]), box, add);
        }
        if (pressed.size() >= 3) rings.push_back(std::move(pressed));
    }
    rings = intersect_rings(rings, {box_ring({}, last)});
    constexpr std::int64_t least_doubled_area = 64;
    std::erase_if(rings, [](const cut::Ring& ring) { return std::abs(doubled_area(ring)) < least_doubled_area; });
    return rings;
}

bool Footprint::has(const TileKey& key) const {
    const glm::uvec2 tiles = tree_.tiles_across(key.level);
    if (key.column >= tiles.x || key.row >= tiles.y) return false;
    return levels_.empty() || levels_[key.level].has_tile[index_of(key)];
}

std::vector<TileKey> Footprint::tiles_within(const TileKey& key, std::uint32_t level) const {
    std::vector<TileKey> keys = tree_.tiles_within(key, level);
    std::erase_if(keys, [&](const TileKey& each) { return !has(each); });
    return keys;
}

OpenSides Footprint::open_sides(const TileKey& key) const {
    const auto [level, column, row] = key;
    return {column > 0 && has({level, column - 1, row}), row > 0 && has({level, column, row - 1}),
            has({level, column + 1, row}), has({level, column, row + 1})};
}

std::optional<cut::Rings> Footprint::rings_of(const TileKey& key) const {
    if (levels_.empty() || levels_[key.level].covers[index_of(key)] == Cover::all) return std::nullopt;
    cut::Rings rings = clipped(key);
    const glm::ivec2 last = tree_.cells_of(key) * cut::tile_steps_per_cell;
    if (rings.size() == 1 && doubled_area(rings[0]) == std::int64_t{2} * last.x * last.y) return std::nullopt;
    return rings;
}

cut::Rings Footprint::speck_of(const TileKey& key) const {
    const TileKey leaf = tiles_within(key, tree_.finest()).front();
    const std::optional<cut::Rings> land = rings_of(leaf);
    glm::ivec2 sample = tree_.box_of(leaf).first - tree_.box_of(key).first;
    if (land) sample += glm::ivec2(land->front().front().x, land->front().front().z) / cut::tile_steps_per_cell;
    const glm::ivec2 cell = glm::min(sample / tree_.stride(key.level), tree_.cells_of(key) - 1);
    // Clear of the tile's sides, which no neighbour would continue.
    const glm::ivec2 first = cell * cut::tile_steps_per_cell + cut::tile_steps_per_cell / 4;
    return {box_ring(first, first + cut::tile_steps_per_cell / 2)};
}

}  // namespace terrabake::world
