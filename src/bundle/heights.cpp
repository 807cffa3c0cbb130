#include "bundle/heights.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>

#include "core/geometry.h"
#include "core/ground.h"
#include "field/voids.h"

namespace terrabake::bundle {
namespace {

/// Past this, a grid would only repeat what the mesh's planes say.
constexpr std::uint32_t most_cells_from_mesh = 4096;

glm::ivec2 grid_for_mesh(const Terrain& terrain) {
    if (terrain.grid[0] < 2 || terrain.grid[1] < 2) {
        // About four cells along a triangle's edge.
        const auto wanted = static_cast<std::uint32_t>(3 * std::sqrt(triangle_count(terrain.geometry)));
        return glm::ivec2(static_cast<int>(std::bit_ceil(std::clamp(wanted, 256U, most_cells_from_mesh))) + 1);
    }
    return {std::min(terrain.grid[0], most_cells_from_mesh + 1), std::min(terrain.grid[1], most_cells_from_mesh + 1)};
}

/// NaN where there is no ground.
Heightfield heights_of_mesh(const Terrain& terrain) {
    const glm::ivec2 grid = grid_for_mesh(terrain);
    Heightfield field{grid.x, grid.y, terrain.size[0], terrain.size[2],
                      std::vector<float>(static_cast<std::size_t>(grid.x) * grid.y)};
    const Ground ground(terrain.geometry);
    // A hair inward, so that rounding puts no sample of the rim off the mesh.
    constexpr double inward = 1 - 1e-10;
    tbb::parallel_for(0, field.rows, [&](int row) {
        for (int column = 0; column < field.columns; ++column) {
            const std::optional<double> height =
                ground.height_at(inward * field.x_of(column), inward * field.z_of(row));
            field.at(column, row) = height ? static_cast<float>(*height) : std::numeric_limits<float>::quiet_NaN();
        }
    });
    return field;
}

bool covers_rectangle(const Terrain& terrain) {
    double twice_area = 0;
    for (const Chunk& chunk : terrain.geometry.chunks) {
        if (chunk.is_base) continue;
        for_each_triangle(terrain.geometry, chunk, [&](const Triangle& face) {
            const auto [a, b, c] = corners_in_metres(terrain.geometry, face);
            twice_area += glm::cross(b - a, c - a).y;
        });
    }
    return twice_area >= 2 * (1 - 1e-8) * terrain.size[0] * terrain.size[2];
}

}  // namespace

Heights::Heights(const Terrain& terrain, const Heightfield* samples)
    : samples_(samples != nullptr && !samples->heights.empty() ? samples : nullptr) {
    const bool is_kept = terrain.mesh_kind == MeshKind::keep;
    const Bounds bounds = bounds_of(terrain.geometry);
    // From the whole height and not from the samples alone, so that tiles which share a --range share a scale.
    low_ = is_kept ? bounds.low[1] : 0;
    high_ = is_kept ? bounds.high[1] : terrain.size[1];
    has_holes_ = !is_kept && !covers_rectangle(terrain);
    if (is_from_mesh()) {
        of_mesh_ = heights_of_mesh(terrain);
        const auto voids = std::ranges::count_if(of_mesh_.heights, [](float height) { return std::isnan(height); });
        if (voids == std::ssize(of_mesh_.heights)) {
            std::ranges::fill(of_mesh_.heights, static_cast<float>(low_));
        } else if (voids > 0) {
            fill_voids(of_mesh_);
        }
        if (is_kept) has_holes_ = voids > 0;
    }
    const auto [lowest, highest] = std::ranges::minmax(field().heights);
    // A float's rounding of the whole height is no reason to change the scale.
    const double slack = 1e-6 * (high_ - low_);
    if (lowest < low_ - slack) low_ = lowest;
    if (highest > high_ + slack) high_ = highest;
    if (!(high_ > low_)) high_ = low_ + 1;
}

}  // namespace terrabake::bundle
