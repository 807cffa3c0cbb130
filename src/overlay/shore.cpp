// The distances: Danielsson, "Euclidean Distance Mapping" (1980), from points found between the texels.
#include "overlay/shore.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <utility>

#include "field/resample.h"

namespace terrabake {
namespace {

constexpr float steps_per_texel = 16;
constexpr float shore_reach = 128 / steps_per_texel;

// Near zero, a blurred edge between -1 and 1 climbs by about `edge_slope` a sample.
constexpr double shore_sigma = 0.9;
constexpr float edge_slope = 0.85F;

/// The level of the water of known depth at or beside a sample, or NaN.
float deep_level_near(const WaterBodies& bodies, int column, int row) {
    const Heightfield& levels = bodies.levels;
    for (int z = std::max(row - 1, 0); z <= std::min(row + 1, levels.rows - 1); ++z) {
        for (int x = std::max(column - 1, 0); x <= std::min(column + 1, levels.columns - 1); ++x) {
            if (levels.at(x, z) > bodies.ground.at(x, z)) return levels.at(x, z);
        }
    }
    return NAN;
}

/// For each step to the next sample, on the steeper side.
float steepness_at(const Heightfield& ground, int column, int row) {
    const auto rise = [&](int across, int down) {
        const float other =
            ground.at(std::clamp(column + across, 0, ground.columns - 1), std::clamp(row + down, 0, ground.rows - 1));
        return std::abs(other - ground.at(column, row));
    };
    return glm::length(glm::vec2(std::max(rise(-1, 0), rise(1, 0)), std::max(rise(0, -1), rise(0, 1))));
}

/// Positive in the water, and zero on a smooth shore that leaves every sample on its own side.
Heightfield wetness_of(const WaterBodies& bodies) {
    Heightfield sides = bodies.levels;
    for (float& value : sides.heights) value = std::isnan(value) ? -1 : 1;
    Heightfield wetness = blur(sides, shore_sigma);
    tbb::parallel_for(0, sides.rows, [&](int row) {
        for (int column = 0; column < sides.columns; ++column) {
            float& value = wetness.at(column, row);
            const float side = sides.at(column, row);
            if (value * side > 0.95F) continue;
            // Skerries and narrow sounds would be blurred away.
            if (value * side <= 0) value = 0.3F * side;
            // Where the ground goes on under the water, it tells where between two samples the shore is.
            const float depth = deep_level_near(bodies, column, row) - bodies.ground.at(column, row);
            const float steepness = steepness_at(bodies.ground, column, row);
            if (depth * side >= 0 && steepness > 0)
                value = side * std::clamp(edge_slope * std::abs(depth) / steepness, 0.01F, 1.0F);
        }
    });
    return wetness;
}

/// Zero on land.
Heightfield depths_of(const WaterBodies& bodies) {
    Heightfield depths = bodies.levels;
    for (std::size_t i = 0; i < depths.heights.size(); ++i) {
        depths.heights[i] = std::isnan(depths.heights[i]) ? 0 : depths.heights[i] - bodies.ground.heights[i];
    }
    return depths;
}

/// The map's texels, over a terrain that may be wider than the water's grid.
struct TexelGrid {
    glm::ivec2 sides;
    glm::dvec2 size;

    std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * sides.x + x; }

    std::vector<float> sample(Heightfield field, float outside) const {
        const glm::ivec2 corners =
            glm::max(glm::ivec2(glm::dvec2(sides) * glm::dvec2(field.width, field.depth) / size + 1.5), 2);
        field = resample(std::move(field), corners.x, corners.y);
        std::vector<float> values(index(0, sides.y));
        tbb::parallel_for(0, sides.y, [&](int y) {
            for (int x = 0; x < sides.x; ++x) {
                const glm::dvec2 at = ((glm::dvec2(x, y) + 0.5) / glm::dvec2(sides) - 0.5) * size;
                const bool is_inside = 2 * std::abs(at.x) <= field.width && 2 * std::abs(at.y) <= field.depth;
                values[index(x, y)] = is_inside ? field.height_at(at.x, at.y) : outside;
            }
        });
        return values;
    }
};

/// Finer than a small grid, whose shore would otherwise have corners.
TexelGrid texels_for(const Heightfield& grid, double width, double depth) {
    const double longest = std::clamp(4 * std::max(grid.columns, grid.rows), 256, 1024);
    const glm::dvec2 blocks = glm::ceil(glm::dvec2(width, depth) / std::max(width, depth) * longest / 4.0);
    return {4 * glm::max(glm::ivec2(blocks), 1), {width, depth}};
}

/// From a texel to the shore if that passes between it and a neighbour, and otherwise far.
glm::vec2 step_to_shore(const TexelGrid& grid, const std::vector<float>& wetness, const glm::ivec2& texel) {
    const float here = wetness[grid.index(texel.x, texel.y)];
    glm::vec2 per_crossing(0);  // One over the way to the shore along each axis.
    for (int axis = 0; axis < 2; ++axis) {
        for (const int way : {-1, 1}) {
            glm::ivec2 other = texel;
            other[axis] = std::clamp(other[axis] + way, 0, grid.sides[axis] - 1);
            const float there = wetness[grid.index(other.x, other.y)];
            if ((here > 0) == (there > 0)) continue;
            const float per_way = 1 / std::max(here / (here - there), 1e-3F);
            if (per_way > std::abs(per_crossing[axis])) per_crossing[axis] = static_cast<float>(way) * per_way;
        }
    }
    const float square = glm::dot(per_crossing, per_crossing);
    return square > 0 ? per_crossing / square : glm::vec2(4 * shore_reach);
}

std::vector<glm::vec2> steps_to_shore(const TexelGrid& grid, const std::vector<float>& wetness) {
    std::vector<glm::vec2> steps(wetness.size());
    tbb::parallel_for(0, grid.sides.y, [&](int y) {
        for (int x = 0; x < grid.sides.x; ++x) steps[grid.index(x, y)] = step_to_shore(grid, wetness, {x, y});
    });
    // Each texel offers its point of the shore to those that the sweep has yet to reach.
    for (const int way : {1, -1}) {
        for (int row = 0; row < grid.sides.y; ++row) {
            for (int column = 0; column < grid.sides.x; ++column) {
                const glm::ivec2 texel = way > 0 ? glm::ivec2(column, row) : grid.sides - 1 - glm::ivec2(column, row);
                const glm::vec2 step = steps[grid.index(texel.x, texel.y)];
                if (glm::dot(step, step) > shore_reach * shore_reach) continue;
                for (const glm::ivec2 ahead : {glm::ivec2(1, 0), {-1, 1}, {0, 1}, {1, 1}}) {
                    const glm::ivec2 other = texel + way * ahead;
                    if (other != glm::clamp(other, glm::ivec2(0), grid.sides - 1)) continue;
                    const glm::vec2 offer = step - glm::vec2(way * ahead);
                    glm::vec2& best = steps[grid.index(other.x, other.y)];
                    if (glm::dot(offer, offer) < glm::dot(best, best)) best = offer;
                }
            }
        }
    }
    return steps;
}

}  // namespace

Image paint_water_map(const WaterBodies& bodies, double width, double depth, float deepest,
                      std::optional<glm::ivec2> sides) {
    const TexelGrid grid = sides ? TexelGrid{*sides, {width, depth}} : texels_for(bodies.levels, width, depth);
    const std::vector<float> wetness = grid.sample(wetness_of(bodies), -1);
    const std::vector<glm::vec2> steps = steps_to_shore(grid, wetness);
    const std::vector<float> depths = deepest > 0 ? grid.sample(depths_of(bodies), 0) : std::vector<float>{};

    Image map{grid.sides.x, grid.sides.y, std::vector<Rgba8>(wetness.size())};
    tbb::parallel_for(0, map.height, [&](int y) {
        for (std::size_t i = grid.index(0, y); i < grid.index(0, y + 1); ++i) {
            // No texel is left on the shore itself, so that each is plainly wet or dry.
            const float distance = std::max(steps_per_texel * glm::length(steps[i]), 1.0F);
            const float red = std::clamp(128.5F + (wetness[i] > 0 ? distance : -distance), 0.0F, 255.0F);
            const float green =
                deepest > 0 && depths[i] > 0 ? std::ceil(255 * std::sqrt(std::min(depths[i] / deepest, 1.0F))) : 0;
            map.pixels[i] = {static_cast<std::uint8_t>(red), static_cast<std::uint8_t>(green), 0, 255};
        }
    });
    return map;
}

float wet_share(const Image& map, const Outline& outline, const Terrain& terrain) {
    const glm::dvec2 last =
        glm::dvec2(terrain.size[0], terrain.size[2]) * (0.5 - 0.5 / glm::dvec2(map.width, map.height));
    const std::vector<std::uint8_t> inside = outline_mask(outline, map.width, map.height, -last, last);
    std::size_t texels = 0;
    std::size_t wet = 0;
    for (std::size_t i = 0; i < inside.size(); ++i) {
        texels += inside[i];
        wet += map.pixels[i][0] > 128 ? inside[i] : 0;
    }
    return static_cast<float>(wet) / static_cast<float>(std::max<std::size_t>(texels, 1));
}

}  // namespace terrabake
