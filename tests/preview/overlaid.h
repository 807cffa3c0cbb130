// Terrains with water, a drape, contours and markings, made by hand. They are a metre square, with one plain layer.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <glm/vec3.hpp>
#include <utility>

#include "material/mips.h"
#include "support/dressed.h"
#include "support/surfaces.h"
#include "support/terrains.h"
#include "tbk/picture/block_codec.h"

namespace terrabake::test {

template <class Height>
Terrain red_land(int samples, Height height) {
    Terrain terrain = grid_terrain(sample_surface(samples, samples, height));
    terrain.layers[0].tint = {0.5F, 0, 0};
    return terrain;
}

/// Climbs by 0.2 towards +X, from y = 0.
inline Terrain red_ramp() {
    return red_land(5, [](double x, double) { return 0.1 + 0.2 * x; });
}

/// The ramp under water up to x = 0. The level triangles run on to x = 0.25, and the face at +Z is cut.
inline Terrain flooded_ramp() {
    Terrain terrain = red_ramp();
    Water& water = terrain.water;
    const auto texel = [](int x, int) {
        const double inward = 16 - (x + 0.5);
        return Rgba8{static_cast<std::uint8_t>(std::clamp(128 + 16 * inward, 0.0, 255.0)),
                     static_cast<std::uint8_t>(255 * std::sqrt(std::max(inward, 0.0) / 16)), 0, 255};
    };
    water.map = mipmapped_texture(painted(32, 32, texel), TextureFormat::bc5);
    water.deepest = 0.1F;
    water.vertices = {{{-0.5F, 0.1F, -0.5F}, {0, 1, 0}}, {{-0.5F, 0.1F, 0.5F}, {0, 1, 0}},
                      {{0.25F, 0.1F, 0.5F}, {0, 1, 0}},  {{0.25F, 0.1F, -0.5F}, {0, 1, 0}},
                      {{-0.5F, 0.1F, 0.5F}, {0, 0, 1}},  {{-0.5F, 0, 0.5F}, {0, 0, 1}},
                      {{0, 0.1F, 0.5F}, {0, 0, 1}}};
    water.indices = {0, 1, 2, 0, 2, 3, 4, 5, 6};
    return terrain;
}

/// Green at the top left and blue at the top right, with no data in the lower half.
inline Texture half_drape(int side) {
    const auto texel = [&](int x, int y) {
        const std::uint8_t alpha = y < side / 2 ? 255 : 0;
        return x < side / 2 ? Rgba8{0, 255, 0, alpha} : Rgba8{0, 0, 255, alpha};
    };
    return compress_texture({painted(side, side, texel)}, TextureFormat::bc3_srgb);
}

/// A square label of 20 cm centred on a point: green ink on its left half, and blue paper on its right.
inline Markings square_label(const glm::vec3& at) {
    Markings markings;
    for (const auto& [u, v] : {std::pair{0.0F, 0.0F}, {0, 1}, {1, 1}, {1, 0}}) {
        markings.vertices.push_back(
            {{at.x, at.y, at.z}, {}, {0.2F * u - 0.1F, 0.1F - 0.2F * v}, {u, v}, {0, 255, 0, 255}, {0, 0, 255, 255}});
    }
    markings.indices = {0, 1, 2, 0, 2, 3};
    markings.shapes =
        mipmapped_texture(painted(8, 8, [](int x, int) { return grey(240 - 32 * x); }), TextureFormat::bc4);
    return markings;
}

/// The half of the level ground where x + z is negative.
inline Terrain red_triangle() {
    Mesh mesh;
    mesh.lattice.step = {0.5, 0.5, 0.5};
    mesh.points = {{-1, 0, -1}, {-1, 0, 1}, {1, 0, -1}};
    mesh.triangles = {{0, 1, 2}};
    Terrain terrain = terrain_of(std::move(mesh), MeshKind::adaptive);
    terrain.layers[0].tint = {0.5F, 0, 0};
    return terrain;
}

}  // namespace terrabake::test
