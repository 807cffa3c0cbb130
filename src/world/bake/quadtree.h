// Where a world's tiles lie on its full grid.
#pragma once

#include <algorithm>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <tuple>
#include <vector>

#include "terrabake/world.h"

namespace terrabake::world {

/// Samples from `first` to `last` inclusive, with columns as x and rows as y.
struct SampleBox {
    glm::ivec2 first{};
    glm::ivec2 last{};

    glm::ivec2 cells() const { return last - first; }
    glm::ivec2 samples() const { return last - first + 1; }
};

inline glm::ivec2 divided_up(const glm::ivec2& count, int by) {
    return (count + by - 1) / by;
}

/// Level by level, and row by row within each.
struct KeyOrder {
    bool operator()(const TileKey& a, const TileKey& b) const {
        return std::tie(a.level, a.row, a.column) < std::tie(b.level, b.row, b.column);
    }
};

inline TileKey ancestor_of(const TileKey& key, std::uint32_t level) {
    return {level, key.column >> (key.level - level), key.row >> (key.level - level)};
}

class Quadtree {
public:
    /// `tile_cells` is a power of two.
    Quadtree(const glm::ivec2& cells, int tile_cells) : cells_(cells), tile_cells_(tile_cells) {
        while (tile_cells_ << finest_ < std::max(cells.x, cells.y)) ++finest_;
    }

    const glm::ivec2& cells() const { return cells_; }
    int tile_cells() const { return tile_cells_; }
    std::uint32_t finest() const { return finest_; }

    /// The cells of the full grid that make one of this level.
    int stride(std::uint32_t level) const { return 1 << (finest_ - level); }
    int tile_side(std::uint32_t level) const { return tile_cells_ * stride(level); }
    glm::ivec2 tiles_across(std::uint32_t level) const { return divided_up(cells_, tile_side(level)); }

    SampleBox box_of(const TileKey& key) const {
        const glm::ivec2 first = glm::ivec2(key.column, key.row) * tile_side(key.level);
        return {first, glm::min(first + tile_side(key.level), cells_)};
    }

    /// Of the grid that a tile is meshed on. On a far edge they are a little smaller than its level's, so as to fit.
    glm::ivec2 cells_of(const TileKey& key) const { return divided_up(box_of(key).cells(), stride(key.level)); }

    /// Those on `level` that lie within a tile, row by row.
    std::vector<TileKey> tiles_within(const TileKey& key, std::uint32_t level) const {
        const SampleBox box = box_of(key);
        const glm::uvec2 first = box.first / tile_side(level);
        const glm::uvec2 end = divided_up(box.last, tile_side(level));
        std::vector<TileKey> keys;
        for (std::uint32_t row = first.y; row < end.y; ++row) {
            for (std::uint32_t column = first.x; column < end.x; ++column) keys.push_back({level, column, row});
        }
        return keys;
    }

private:
    glm::ivec2 cells_;
    int tile_cells_;
    std::uint32_t finest_ = 0;
};

}  // namespace terrabake::world
