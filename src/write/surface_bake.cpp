#include "write/surface_bake.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "core/colour.h"
#include "core/geometry.h"
#include "field/ground.h"
#include "write/preview/shading.h"

namespace terrabake {
namespace {

// Twice as fine as the maps, to show some grain of the layers; a power of two, which older viewers need for mips.
int texture_side(const Terrain& terrain, std::size_t axis) {
    const std::uint32_t map_side = std::max(terrain.maps.normal.width, terrain.maps.normal.height);
    const std::uint32_t longest = std::max(std::clamp(2 * map_side, 512U, 2048U), std::min(map_side, 8192U));
    const double share = terrain.size[axis] / std::max(terrain.size[0], terrain.size[2]);
    return static_cast<int>(std::max(std::bit_ceil(static_cast<unsigned>(share * std::bit_floor(longest))), 4U));
}

glm::vec4 vertex_weights_of(const Terrain& terrain, std::size_t vertex) {
    const LayerWeights& weights = terrain.vertex_weights[vertex];
    return {weights[0], weights[1], weights[2], weights[3]};
}

Fragment fragment_at(const Terrain& terrain, const Ground::Point& point, const glm::dvec2& at, const glm::vec2& texel) {
    const glm::vec3& face = point.face_normal;
    Fragment fragment{glm::vec3(at.x, point.height, at.y),
                      texel.x * glm::vec3(1, -face.x / face.y, 0),
                      texel.y * glm::vec3(0, -face.z / face.y, 1),
                      point.normal,
                      {1, 0, 0, 0}};
    if (!terrain.vertex_weights.empty()) {
        fragment.weights = glm::vec4(0);
        for (int i = 0; i < 3; ++i) fragment.weights += point.shares[i] * vertex_weights_of(terrain, point.face[i]);
    }
    return fragment;
}

}  // namespace

glm::vec3 surface_tangent(const glm::vec3& normal) {
    const glm::vec3 along(normal.y, -normal.x, 0);
    return glm::length(along) > 1e-6F ? glm::normalize(along) : glm::vec3(1, 0, 0);
}

SurfaceTextures bake_surface_textures(const Terrain& terrain) {
    const int width = texture_side(terrain, 0);
    const int height = texture_side(terrain, 2);
    const Image blank{width, height,
                      std::vector<Rgba8>(static_cast<std::size_t>(width) * height, {128, 128, 255, 255})};
    SurfaceTextures textures{blank, blank};
    const glm::dvec2 size(terrain.size[0], terrain.size[2]);
    const glm::dvec2 texel = size / glm::dvec2(width, height);
    const Ground ground(terrain.geometry);
    const Shader shader(terrain);

    tbb::parallel_for(0, height, [&](int y) {
        std::optional<Ground::Point> point;
        for (int x = 0; x < width; ++x) {
            const glm::dvec2 at = glm::dvec2(x + 0.5, y + 0.5) * texel - size / 2.0;
            // Most texels lie on the same face as the one before.
            if (point) point = point_on_face(terrain.geometry, point->face, at.x, at.y, 0);
            if (!point) point = ground.at(at.x, at.y);
            if (!point) continue;
            const Surface surface = shader.surface_at(fragment_at(terrain, *point, at, texel));
            const glm::vec3 paint = shader.unlit_colour(surface);
            const glm::vec3 tangent = surface_tangent(point->normal);
            const std::array frame{tangent, glm::cross(point->normal, tangent), point->normal};
            for (int channel = 0; channel < 3; ++channel) {
                textures.colour.at(x, y)[channel] = srgb_byte(paint[channel]);
                textures.normal.at(x, y)[channel] = to_byte(0.5F + glm::dot(surface.normal, frame[channel]) / 2);
            }
        }
    });
    return textures;
}

std::vector<glm::vec3> bake_vertex_colours(const Terrain& terrain) {
    const Geometry& geometry = terrain.geometry;
    const Shader shader(terrain);
    // Vertices are too far apart to carry a texture's pattern, so each takes the mean of a whole tile.
    const float footprint = std::ranges::max(terrain.layers, {}, &Layer::tile_size).tile_size;
    std::vector<glm::vec3> colours(geometry.vertices.size());
    tbb::parallel_for(std::size_t{0}, colours.size(), [&](std::size_t i) {
        const glm::vec3 normal = decode_normal(geometry.vertices[i].normal);
        const glm::vec3 right = footprint * surface_tangent(normal);
        Fragment fragment{to_metres(geometry.lattice, geometry.vertices[i].position),
                          right,
                          glm::cross(right, normal),
                          normal,
                          {1, 0, 0, 0}};
        if (!terrain.vertex_weights.empty()) fragment.weights = vertex_weights_of(terrain, i);
        colours[i] = shader.unlit_colour(shader.surface_at(fragment));
    });
    return colours;
}

}  // namespace terrabake
