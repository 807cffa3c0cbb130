// The colour of one pixel. The viewer's HLSL does the same, step for step.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <vector>

#include "core/shading_constants.h"
#include "core/view.h"
#include "terrabake/terrain.h"
#include "write/preview/sampler.h"

namespace terrabake {

/// A point of the terrain, as one pixel or texel sees it.
struct Fragment {
    glm::vec3 position{};
    glm::vec3 dx{};  ///< Along the surface to the next pixel on the right, as seen from the front.
    glm::vec3 dy{};  ///< And to the next below. With both zero, the sharpest mips and the vertex normal are used.
    glm::vec3 normal{0, 1, 0};      ///< The vertex normals, interpolated.
    glm::vec4 weights{1, 0, 0, 0};  ///< The vertex weights, interpolated, at any scale. Unused where there are maps.
};

/// The terrain at a point before any light falls on it. Colours are linear.
struct Surface {
    glm::vec3 albedo{};
    glm::vec3 glow{};        ///< The light that `rain` gives off.
    glm::vec3 normal{};      ///< With the layers' normal textures.
    glm::vec3 map_normal{};  ///< Without them.
    glm::vec4 weights{};     ///< Summing to 1.
    float occlusion = 1;
};

/// Blends the maps and the triplanar layers. Safe to use from many threads. The terrain must outlive it.
class SurfaceShader {
public:
    explicit SurfaceShader(const Terrain& terrain, float time = 0);

    Surface surface_at(const Fragment& fragment) const;

private:
    struct Projection {
        glm::vec2 uv, dx, dy;
    };

    glm::vec3 rain(const Sampler& glyphs, const glm::vec3& tint, const Projection& at) const;
    void add_layers(const Fragment& fragment, const glm::vec3& facing, Surface& surface) const;

    const Terrain& terrain_;
    ShadingConstants tuning_;
    float time_;
    Sampler normal_map_, occlusion_map_, weight_map_;
    std::vector<Sampler> colours_, normals_;
};

/// Lights the terrain, its base and its grass, and paints the backdrop. Results are linear, from 0 to 1.
class PixelShader {
public:
    PixelShader(const Terrain& terrain, const ViewOptions& options);

    glm::vec3 terrain_colour(const Fragment& fragment) const;
    glm::vec3 base_colour(const Fragment& fragment) const;
    /// `albedo` is the instance's colour times the texture's. Both sides of a blade share its normal.
    /// `shade` is the texel's brightness over the texture's mean, which keeps blades apart in the turf's colour.
    glm::vec3 grass_colour(const Fragment& fragment, const glm::vec3& albedo, float shade) const;
    /// `screen` runs from -1 to 1, with Y up. The pixel's ray leaves `eye` along `ray`.
    glm::vec3 backdrop_colour(const glm::vec2& screen, const glm::vec3& eye, const glm::vec3& ray) const;

private:
    glm::vec3 light(const glm::vec3& normal, float occlusion, float sun) const;

    const Terrain& terrain_;
    ShadingConstants tuning_;
    ViewMode mode_;
    glm::vec3 towards_sun_;
    float floor_height_;
    SurfaceShader surface_;
    Sampler shadow_;
};

}  // namespace terrabake
