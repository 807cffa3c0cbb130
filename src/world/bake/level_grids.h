// The heights of each level. Sample i of a level lies at sample i * stride of the full grid, and one past the far edge
// repeats the edge. Each level is the next finer one under a tent filter, so no height depends on the window.
#pragma once

#include <functional>
#include <vector>

#include "core/heightfield.h"
#include "world/bake/quadtree.h"
#include "world/dress/level_window.h"

namespace terrabake::world {

/// Gives heights of the full grid, row by row. Many threads call it.
using ReadSamples = std::function<std::vector<float>(const SampleBox&)>;

/// Windows of one place, each of twice the stride of the one before.
class Pyramid {
public:
    /// From the full grid up to `coarsest_stride`. Each window holds the box and `apron(stride)` of its own samples
    /// more.
    Pyramid(const ReadSamples& read, const glm::ivec2& world_cells, const SampleBox& box, int coarsest_stride,
            int (*apron)(int stride));

    /// All of the world, from an overview of about `overview_stride` upward. It keeps none finer than `finest_stride`.
    Pyramid(const Heightfield& overview, int overview_stride, const glm::ivec2& world_cells, int finest_stride);

    bool has(int stride) const { return !windows_.empty() && stride >= windows_.front().stride; }
    const LevelWindow& at(int stride) const;

private:
    std::vector<LevelWindow> windows_;
};

/// What a tile is meshed from. Neighbours get the same heights along the side that they share.
Heightfield tile_field(const Quadtree& tree, const TileKey& key, const LevelWindow& window,
                       const glm::dvec2& cell_size);

}  // namespace terrabake::world
