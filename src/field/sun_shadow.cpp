#include "field/sun_shadow.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/vec2.hpp>
#include <numeric>
#include <vector>

#include "core/colour.h"
#include "core/fill_transparent.h"
#include "core/geometry.h"
#include "core/ground.h"
#include "core/maths.h"
#include "core/shading_constants.h"
#include "field/sun_shadow_plants.h"

namespace terrabake {
namespace {

constexpr int shadow_side = 512;
/// Half the angle of the lamp, in radians: a studio's, far wider than the sun's, which hides the mesh's facets.
constexpr float lamp_radius = 0.2F;

constexpr float no_ground = -1e30F;

double cross_of(const glm::dvec2& a, const glm::dvec2& b) {
    return a.x * b.y - a.y * b.x;
}

/// Calls `visit(index)` for each texel whose centre lies in a triangle, whose corners are given in texels.
template <class Visit>
void for_each_texel_in(const std::array<glm::dvec2, 3>& corners, const glm::ivec2& texels, Visit visit) {
    const auto& [a, b, c] = corners;
    const double area = cross_of(b - a, c - a);
    if (area == 0) return;
    const glm::ivec2 first =
        glm::clamp(glm::ceil(glm::min(a, glm::min(b, c)) - 0.5), glm::dvec2(0), glm::dvec2(texels));
    const glm::ivec2 end = glm::clamp(glm::max(a, glm::max(b, c)) + 0.5, glm::dvec2(0), glm::dvec2(texels));
    for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) {
            const glm::dvec2 p(x + 0.5, y + 0.5);
            if (cross_of(a - p, b - p) * area < 0 || cross_of(b - p, c - p) * area < 0) continue;
            if (cross_of(c - p, a - p) * area >= 0) visit(static_cast<std::size_t>(y) * texels.x + x);
        }
    }
}

/// Of the ground, or of the water that covers it.
std::vector<float> heights_at_texels(const Terrain& terrain, const glm::ivec2& texels) {
    const glm::dvec2 size(terrain.size[0], terrain.size[2]);
    const Ground ground(terrain.geometry);
    std::vector<float> heights;
    heights.reserve(static_cast<std::size_t>(texels.x) * texels.y);
    for (int y = 0; y < texels.y; ++y) {
        for (int x = 0; x < texels.x; ++x) {
            const auto point = ground.at(((x + 0.5) / texels.x - 0.5) * size.x, ((y + 0.5) / texels.y - 0.5) * size.y);
            heights.push_back(point ? static_cast<float>(point->height) : no_ground);
        }
    }
    const Water& water = terrain.water;
    for (std::size_t first = 0; first + 2 < water.indices.size(); first += 3) {
        std::array<glm::dvec2, 3> corners;
        for (int i = 0; i < 3; ++i) {
            const auto& position = water.vertices[water.indices[first + i]].position;
            corners[i] = (glm::dvec2(position[0], position[2]) / size + 0.5) * glm::dvec2(texels);
        }
        const float level = water.vertices[water.indices[first]].position[1];
        for_each_texel_in(corners, texels, [&](std::size_t i) { heights[i] = std::max(heights[i], level); });
    }
    return heights;
}

/// Calls `visit(corners, is_marking)`. Labels have no area until they are turned to an eye.
template <class Visit>
void for_each_solid_triangle(const Terrain& terrain, Visit visit) {
    for (const Chunk& chunk : terrain.geometry.chunks) {
        for_each_triangle(terrain.geometry, chunk, [&](const Triangle& triangle) {
            visit(corners_in_metres(terrain.geometry, triangle), false);
        });
    }
    const Markings& markings = terrain.markings;
    for (std::size_t first = 0; first + 2 < markings.indices.size(); first += 3) {
        std::array<glm::dvec3, 3> corners;
        for (int i = 0; i < 3; ++i) {
            corners[i] = glm::make_vec3(markings.vertices[markings.indices[first + i]].position.data());
        }
        visit(corners, true);
    }
}

/// Blurs each row of a square, and returns it with rows and columns swapped.
std::vector<float> blur_and_transpose(const std::vector<float>& values, int side, float sigma) {
    const int reach = static_cast<int>(3 * sigma);
    std::vector<float> weights;
    for (int i = -reach; i <= reach; ++i) weights.push_back(maths::exp(-0.5F * (i / sigma) * (i / sigma)));
    const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
    std::vector<float> blurred(values.size());
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            float sum = 0;
            for (int i = std::max(x - reach, 0); i <= std::min(x + reach, side - 1); ++i) {
                sum += weights[i - x + reach] * values[y * side + i];
            }
            blurred[x * side + y] = sum / total;
        }
    }
    return blurred;
}

/// Only faces that look at the sun cast shadows, so that a scanned room is lit as a doll's house is.
Image depths_from_sun(const Terrain& terrain, const glm::dvec3& towards_sun, const glm::dvec4& sphere) {
    constexpr int side = 1024;
    Image depths{side, side, std::vector<Rgba8>(std::size_t{side} * side, {255, 255, 255, 255})};
    const glm::dvec3 right = glm::normalize(glm::dvec3(towards_sun.z, 0, 1e-6 - towards_sun.x));
    const glm::dvec3 down = glm::cross(right, towards_sun);
    for_each_solid_triangle(terrain, [&](const std::array<glm::dvec3, 3>& points, bool is_marking) {
        const glm::dvec3 across = glm::cross(points[1] - points[0], points[2] - points[0]);
        const double sunward = glm::dot(across, towards_sun);
        if (is_marking || !(sunward > 0)) return;
        const auto in_sphere = [&](int i) { return (points[i] - glm::dvec3(sphere)) / (2 * sphere.w); };
        std::array<glm::dvec2, 3> corners;
        for (int i = 0; i < 3; ++i) {
            corners[i] = (glm::dvec2(glm::dot(in_sphere(i), right), glm::dot(in_sphere(i), down)) + 0.5) * double{side};
        }
        for_each_texel_in(corners, glm::ivec2(side), [&](std::size_t i) {
            const glm::dvec2 at = (glm::dvec2(glm::uvec2(i % side, i / side)) + 0.5) / double{side} - 0.5;
            const double depth = 0.5 - glm::dot(in_sphere(0) - at.x * right - at.y * down, across) / sunward;
            depths.pixels[i][0] = std::min(depths.pixels[i][0], to_byte(static_cast<float>(depth)));
        });
    });
    add_plant_shadows_from_sun(depths, terrain, towards_sun, sphere);
    return depths;
}

}  // namespace

float sunlit_share(float horizon_slope, const glm::vec3& towards_sun) {
    if (horizon_slope <= 0 && towards_sun.y > 0.01F) return 1;
    const float sun = maths::atan2(towards_sun.y, glm::length(glm::vec2(towards_sun.x, towards_sun.z)));
    const float radius = std::clamp(sun, 0.01F, lamp_radius);  // So that level ground never shades itself.
    return glm::smoothstep(-radius, radius, sun - maths::atan(horizon_slope));
}

glm::vec4 shadow_sphere(const Terrain& terrain) {
    if (terrain.mesh_kind != MeshKind::keep || terrain.vertex_occlusion.empty()) return glm::vec4(0);
    const Bounds bounds = bounds_of(terrain.geometry);
    const glm::vec3 low = glm::make_vec3(bounds.low.data());
    const glm::vec3 high = glm::make_vec3(bounds.high.data());
    return {(low + high) / 2.0F, glm::distance(low, high) / 2};
}

Image sun_shadow(const Terrain& terrain, const glm::vec3& towards_sun) {
    if (const glm::vec4 sphere = shadow_sphere(terrain); sphere.w > 0)
        return depths_from_sun(terrain, towards_sun, sphere);
    const glm::vec2 bearing(towards_sun.x, towards_sun.z);
    const glm::dvec2 size(terrain.size[0], terrain.size[2]);
    const bool has_ground = terrain.mesh_kind != MeshKind::keep && size.x > 0 && size.y > 0;
    if (!has_ground || glm::length(bearing) < 1e-3F) return {1, 1, {{255, 255, 255, 255}}};

    const glm::ivec2 texels = glm::max(glm::ceil(size / std::max(size.x, size.y) * double{shadow_side}), 1.0);
    const glm::vec2 texel = size / glm::dvec2(texels);
    Image shadow{texels.x, texels.y, std::vector<Rgba8>(static_cast<std::size_t>(texels.x) * texels.y)};
    const std::vector<float> heights = heights_at_texels(terrain, texels);

    // The steepest rise towards the sun. The nearest ground is left to the normals, which know it better.
    std::vector<float> horizon(heights.size(), -1e3F);
    for (int reach = 3; reach < shadow_side; reach += 1 + reach / 12) {
        const glm::ivec2 step = glm::round(glm::normalize(bearing) * static_cast<float>(reach));
        const float per_run = 1 / glm::length(glm::vec2(step) * texel);
        for (int y = std::max(0, -step.y); y < std::min(texels.y, texels.y - step.y); ++y) {
            const int row = y * texels.x;
            const int offset = step.y * texels.x + step.x;
            for (int i = row + std::max(0, -step.x); i < row + std::min(texels.x, texels.x - step.x); ++i) {
                horizon[i] = std::max(horizon[i], (heights[i + offset] - heights[i]) * per_run);
            }
        }
    }

    for (std::size_t i = 0; i < horizon.size(); ++i) {
        const std::uint8_t lit = to_byte(sunlit_share(horizon[i], towards_sun));
        shadow.pixels[i] = {lit, 255, 255, 255};
        if (heights[i] == no_ground) shadow.pixels[i] = {};
    }
    fill_transparent(shadow);
    for (Rgba8& pixel : shadow.pixels) pixel[1] = pixel[2] = pixel[3] = 255;
    shade_with_plants(shadow, terrain, towards_sun);
    return shadow;
}

FloorShadow floor_shadow(const Terrain& terrain) {
    constexpr int texels = 192;
    constexpr float plaque_cover = 0.6F;  // It is low, and keeps less of the sky from the floor.
    if (terrain.mesh_kind == MeshKind::keep) return {};
    const double width = ShadingConstants{}.floor_shadow_width * std::max(terrain.size[0], terrain.size[2]);
    double area = 0;
    double reach = 0;
    for_each_solid_triangle(terrain, [&](const std::array<glm::dvec3, 3>& points, bool is_marking) {
        if (!is_marking) area += std::max(glm::cross(points[1] - points[0], points[2] - points[0]).y, 0.0) / 2;
        for (const glm::dvec3& point : points) reach = std::max({reach, std::abs(point.x), std::abs(point.z)});
    });
    const bool is_rectangle = !(std::abs(area / (terrain.size[0] * terrain.size[2]) - 1) > 1e-3);
    if (is_rectangle && terrain.markings.indices.empty()) return {};

    const double side = 2 * reach + 3 * width;
    std::vector<float> covered(std::size_t{texels} * texels);
    for_each_solid_triangle(terrain, [&](const std::array<glm::dvec3, 3>& points, bool is_marking) {
        std::array<glm::dvec2, 3> corners;
        for (int i = 0; i < 3; ++i) corners[i] = (glm::dvec2(points[i].x, points[i].z) / side + 0.5) * double{texels};
        const float cover = is_marking ? plaque_cover : 1;
        for_each_texel_in(corners, glm::ivec2(texels),
                          [&](std::size_t i) { covered[i] = std::max(covered[i], cover); });
    });

    // Beside a straight edge these numbers give the shadow that a rectangle has.
    const auto sigma = static_cast<float>(0.42 * width / side * texels);
    FloorShadow shadow{{texels, texels}, static_cast<float>(side)};
    for (const float share : blur_and_transpose(blur_and_transpose(covered, texels, sigma), texels, sigma)) {
        const std::uint8_t dark = to_byte(1 - maths::pow(std::max(1 - share, 0.0F), 2.5F));
        shadow.picture.pixels.push_back({dark, dark, dark, 255});
    }
    return shadow;
}

}  // namespace terrabake
