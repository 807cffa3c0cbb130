#include "world/view/tile_shadow.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/vector_relational.hpp>

#include "core/geometry.h"
#include "field/sun_shadow.h"

namespace terrabake {
namespace {

constexpr int relief_cells = 128;

// In cells. The nearest ground is left to the normals. A child searches half as far as its parent.
constexpr int first_reach = 2;
constexpr int last_reach = 32;
constexpr int distant_reach = 14;

constexpr float no_relief = -1e30F;

std::size_t node_index(const TileGrid& grid, int x, int z) {
    return static_cast<std::size_t>(z) * (grid.cells.x + 1) + x;
}

TileGrid filled_like(const TileGrid& grid, float value) {
    return {grid.low, grid.spacing, grid.cells, std::vector<float>(node_index(grid, 0, grid.cells.y + 1), value)};
}

/// Bilinear, at a place given in cells.
float between_nodes(const TileGrid& grid, const glm::dvec2& place) {
    const glm::dvec2 at = glm::clamp(place, glm::dvec2(0), glm::dvec2(grid.cells));
    const glm::ivec2 first = glm::min(glm::ivec2(at), grid.cells - 1);
    const glm::vec2 share = at - glm::dvec2(first);
    const auto along = [&](int z) {
        const float* row = &grid.values[node_index(grid, first.x, z)];
        return row[0] + (row[1] - row[0]) * share.x;
    };
    return glm::mix(along(first.y), along(first.y + 1), share.y);
}

/// Corners are in the world. Nodes on an edge count, since the rim's must.
void raise_to_triangle(TileGrid& grid, const std::array<glm::dvec3, 3>& corners) {
    constexpr double slack = 1e-4;
    const auto flat = [&](int i) { return (glm::dvec2(corners[i].x, corners[i].z) - grid.low) / grid.spacing; };
    const auto wedge = [](const glm::dvec2& u, const glm::dvec2& v) { return u.x * v.y - u.y * v.x; };
    const glm::dvec2 a = flat(0), b = flat(1), c = flat(2);
    const double area = wedge(b - a, c - a);
    if (!(std::abs(area) > 1e-9)) return;
    const glm::dvec2 nodes = grid.cells + 1;
    const glm::ivec2 first = glm::clamp(glm::ceil(glm::min(a, glm::min(b, c)) - slack), glm::dvec2(0), nodes);
    const glm::ivec2 end = glm::clamp(glm::max(a, glm::max(b, c)) + slack + 1.0, glm::dvec2(0), nodes);
    for (int z = first.y; z < end.y; ++z) {
        for (int x = first.x; x < end.x; ++x) {
            const glm::dvec2 p(x, z);
            const glm::dvec3 shares = glm::dvec3(wedge(b - p, c - p), wedge(c - p, a - p), wedge(a - p, b - p)) / area;
            if (std::min({shares.x, shares.y, shares.z}) < -slack) continue;
            const double y = glm::dot(shares, glm::dvec3(corners[0].y, corners[1].y, corners[2].y));
            float& height = grid.values[node_index(grid, x, z)];
            height = std::max(height, static_cast<float>(y));
        }
    }
}

/// The heights of a tile and of `last_reach` cells round it.
class Surroundings {
public:
    explicit Surroundings(const TileGrid& own) : cells_(own.cells) {
        wide_ = filled_like({.spacing = own.spacing, .cells = own.cells + 2 * last_reach}, no_relief);
        add(own, {0, 0});
    }

    void add(const TileGrid& tile, const glm::ivec2& step) {
        const glm::ivec2 shift = last_reach + step * cells_;
        const glm::ivec2 first = glm::max(-shift, 0);
        const glm::ivec2 last = glm::min(wide_.cells - shift, cells_);
        for (int z = first.y; z <= last.y; ++z) {
            for (int x = first.x; x <= last.x; ++x) {
                float& height = wide_.values[node_index(wide_, x + shift.x, z + shift.y)];
                height = std::max(height, tile.values[node_index(tile, x, z)]);
            }
        }
    }

    /// Raises `horizon` to the steepest rise towards the sun, between two reaches.
    void search(const glm::vec3& towards_sun, int from, int to, TileGrid& horizon) {
        if (receivers_.empty()) find_receivers();
        const glm::dvec2 bearing = glm::normalize(glm::dvec2(towards_sun.x, towards_sun.z));
        const double cell = std::max(wide_.spacing.x, wide_.spacing.y);
        for (int reach = from; reach <= to; reach += 1 + reach / 10) {
            const glm::ivec2 step = glm::round(bearing * (reach * cell) / wide_.spacing);
            const auto per_run = static_cast<float>(1 / glm::length(glm::dvec2(step) * wide_.spacing));
            const glm::ivec2 shift = step + last_reach;
            const glm::ivec2 first = glm::max(-shift, 0);
            const glm::ivec2 last = glm::min(wide_.cells - shift, cells_);
            for (int z = first.y; z <= last.y; ++z) {
                for (int x = first.x; x <= last.x; ++x) {
                    const std::size_t node = node_index(horizon, x, z);
                    const float rise = wide_.values[node_index(wide_, x + shift.x, z + shift.y)] - receivers_[node];
                    horizon.values[node] = std::max(horizon.values[node], rise * per_run);
                }
            }
        }
    }

private:
    /// A node just off the ground is filtered into it, so it stands as high as the ground beside it.
    void find_receivers() {
        const auto at = [&](int x, int z) { return wide_.values[node_index(wide_, x + last_reach, z + last_reach)]; };
        for (int z = 0; z <= cells_.y; ++z) {
            for (int x = 0; x <= cells_.x; ++x) {
                float height = at(x, z);
                for (int i = 0; i < 9 && at(x, z) == no_relief; ++i) {
                    height = std::max(height, at(x + i % 3 - 1, z + i / 3 - 1));
                }
                receivers_.push_back(height == no_relief ? -no_relief : height);
            }
        }
    }

    glm::ivec2 cells_;
    TileGrid wide_;
    std::vector<float> receivers_;
};

bool is_overhead(const glm::vec3& towards_sun) {
    return glm::length(glm::vec2(towards_sun.x, towards_sun.z)) < 1e-3F;
}

/// With `times` as many cells, and texel centres on the nodes.
void paint_sunlight(TileShadow& shadow, TileGrid horizon, const glm::vec3& towards_sun, int times) {
    for (float& value : horizon.values) value = sunlit_share(value, towards_sun);
    const glm::ivec2 texels = horizon.cells * times + 1;
    shadow.centre = horizon.middle();
    shadow.size = horizon.spacing * glm::dvec2(texels) / static_cast<double>(times);
    shadow.picture = {texels.x, texels.y};
    shadow.picture.pixels.reserve(static_cast<std::size_t>(texels.x) * texels.y);
    for (int z = 0; z < texels.y; ++z) {
        for (int x = 0; x < texels.x; ++x) {
            const float lit = between_nodes(horizon, glm::dvec2(x, z) / static_cast<double>(times));
            shadow.picture.pixels.push_back({static_cast<std::uint8_t>(std::lrint(255 * lit)), 255, 255, 255});
        }
    }
}

}  // namespace

TileRelief relief_of(const Terrain& root, const Terrain& tile, const TileKey& key, const glm::vec3& towards_sun) {
    const glm::dvec2 centre = glm::make_vec2(tile.tile.centre.data());
    glm::dvec2 square(tile.size[0], tile.size[2]);
    const glm::dvec2 low = centre - square / 2.0;
    // Only the last tile of a row or a column is smaller than the others.
    if (key.column > 0) square.x = (low.x + root.size[0] / 2) / key.column;
    if (key.row > 0) square.y = (low.y + root.size[2] / 2) / key.row;
    square = glm::max(square, 1e-12);
    const glm::dvec2 cells = glm::max(glm::round(square * (relief_cells / std::max(square.x, square.y))), 1.0);

    TileRelief relief{filled_like({low, square / cells, cells}, no_relief), plant_shades(root, tile, towards_sun)};
    for (PlantShade& plant : relief.plants) plant.foot += glm::vec2(centre - relief.heights.middle());
    relief.cover = cover_shade(root, tile, towards_sun);
    relief.cover.corner += glm::vec2(centre - relief.heights.middle());
    const glm::dvec3 origin(centre.x, 0, centre.y);
    for (const Chunk& chunk : tile.geometry.chunks) {
        if (chunk.is_base) continue;
        for_each_triangle(tile.geometry, chunk, [&](const Triangle& face) {
            const auto [a, b, c] = corners_in_metres(tile.geometry, face);
            raise_to_triangle(relief.heights, {a + origin, b + origin, c + origin});
        });
    }
    const Water& water = tile.water;
    for (std::size_t first = 0; first + 2 < water.indices.size(); first += 3) {
        const auto corner = [&](std::size_t i) {
            return origin + glm::dvec3(glm::make_vec3(water.vertices[water.indices[first + i]].position.data()));
        };
        raise_to_triangle(relief.heights, {corner(0), corner(1), corner(2)});
    }
    return relief;
}

TileGrid distant_horizon(const TileRelief& root, const glm::vec3& towards_sun) {
    TileGrid horizon = filled_like(root.heights, 0);
    if (!is_overhead(towards_sun)) {
        Surroundings(root.heights).search(towards_sun, distant_reach, 3 * relief_cells / 2, horizon);
    }
    return horizon;
}

TileShadow tile_shadow(const Terrain& root, const TileRelief& tile, const NeighbourRelief& neighbour,
                       const TileGrid& parent_distant, const glm::vec3& towards_sun, bool is_finest) {
    TileShadow shadow;
    if (is_overhead(towards_sun)) return shadow;
    const TileGrid& heights = tile.heights;
    Surroundings land(heights);
    std::vector<PlantShade> plants = tile.plants;
    for (int i = 0; i < 9; ++i) {
        const glm::ivec2 step(i % 3 - 1, i / 3 - 1);
        const bool is_sunward = step.x * towards_sun.x >= 0 && step.y * towards_sun.z >= 0;
        // A crown also hangs over the border on the side that is away from the sun.
        if (step == glm::ivec2(0) || (!is_sunward && tile.plants.empty())) continue;
        const std::shared_ptr<const TileRelief> other = neighbour(step);
        if (!other || other->heights.cells != heights.cells) continue;
        land.add(other->heights, step);
        for (PlantShade plant : other->plants) {
            plant.foot += glm::vec2(other->heights.middle() - heights.middle());
            plants.push_back(plant);
        }
    }

    TileGrid horizon = filled_like(heights, 0);
    for (int z = 0; z <= heights.cells.y; ++z) {
        for (int x = 0; x <= heights.cells.x; ++x) {
            const glm::dvec2 place = heights.low + glm::dvec2(x, z) * heights.spacing - parent_distant.low;
            horizon.values[node_index(horizon, x, z)] = between_nodes(parent_distant, place / parent_distant.spacing);
        }
    }
    land.search(towards_sun, distant_reach, last_reach, horizon);
    if (!is_finest) shadow.distant = horizon;
    land.search(towards_sun, first_reach, distant_reach - 1, horizon);

    paint_sunlight(shadow, std::move(horizon), towards_sun, plants.empty() ? 1 : is_finest ? 4 : 2);
    if (!plants.empty()) add_plant_shadows(shadow.picture, shadow.size, root, plants, towards_sun);
    add_cover_shade(shadow.picture, shadow.size, tile.cover);
    return shadow;
}

}  // namespace terrabake
