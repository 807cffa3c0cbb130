#include "write/preview/shading.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "core/colour.h"
#include "core/plinth.h"
#include "field/sun_shadow.h"
#include "material/weights.h"

namespace terrabake {
namespace {

using glm::vec2;
using glm::vec3;
using glm::vec4;

/// Where a texture's right and its bottom point, projected along X, Y and Z. On walls it stands upright.
constexpr std::array<vec3, 3> texture_right{vec3(0, 0, -1), vec3(1, 0, 0), vec3(1, 0, 0)};
constexpr std::array<vec3, 3> texture_down{vec3(0, -1, 0), vec3(0, 0, 1), vec3(0, -1, 0)};

/// Orange, green, blue and white: the colours of layers 0 to 3 in the weights mode.
constexpr std::array<vec3, 4> weight_colours{vec3(0.8F, 0.25F, 0.02F), vec3(0.02F, 0.4F, 0.15F),
                                             vec3(0.03F, 0.15F, 0.7F), vec3(0.85F, 0.85F, 0.85F)};

vec2 map_offset(const Terrain& terrain, const vec3& offset) {
    // A kept mesh may be a single wall, with no width or no depth.
    return vec2(offset.x, offset.z) / glm::max(vec2(terrain.size[0], terrain.size[2]), 1e-20F);
}

vec2 signed_pair(const vec4& texel) {
    return (vec2(texel) * 255.0F - 128.0F) / 127.0F;
}

std::uint32_t scramble(std::uint32_t x, std::uint32_t y) {
    std::uint32_t bits = x * 0x9E3779B1U + y * 0x85EBCA77U;
    bits = (bits ^ (bits >> 15)) * 0x2C1B3C6DU;
    return bits ^ (bits >> 13);
}

/// Leaves the middle tones alone and rolls the highlights off towards 1.
vec3 tone_map(const vec3& light) {
    const vec3 square = light * light;
    return light / glm::sqrt(glm::sqrt(1.0F + square * square));
}

/// For the modes that show numbers: the picture's bytes are 255 times the value.
vec3 as_data(const vec3& value) {
    return {srgb_to_linear(value.r), srgb_to_linear(value.g), srgb_to_linear(value.b)};
}

}  // namespace

SurfaceShader::SurfaceShader(const Terrain& terrain, float time)
    : terrain_(terrain),
      tuning_(shading_constants(terrain)),
      time_(time),
      normal_map_(terrain.maps.normal, Sampler::Edge::clamp),
      occlusion_map_(terrain.maps.occlusion, Sampler::Edge::clamp),
      weight_map_(terrain.maps.weights, Sampler::Edge::clamp) {
    for (const Layer& layer : terrain.layers) {
        colours_.emplace_back(layer.colour, Sampler::Edge::wrap);
        normals_.emplace_back(layer.normal, Sampler::Edge::wrap);
    }
}

vec3 SurfaceShader::rain(const Sampler& glyphs, const vec3& tint, const Projection& at) const {
    const vec2 cell = glm::floor(at.uv * 8.0F);
    const glm::uvec2 key = glm::ivec2(glm::clamp(cell, -1e9F, 1e9F));
    const std::uint32_t column = scramble(key.x, 1);
    const float speed = tuning_.rain_speed * (0.4F + 0.6F * (column & 255) / 255);
    const float behind = glm::fract((time_ * speed - cell.y) / tuning_.rain_period + (column >> 8 & 255) / 256.0F);

    const std::uint32_t place = scramble(column, key.y);
    const auto changes = static_cast<std::uint32_t>(time_ * tuning_.rain_flicker + (place & 255) / 256.0F);
    const std::uint32_t glyph = scramble(place, changes) & 63;
    const float ink = glyphs.sample(at.uv + (vec2(glyph & 7, glyph >> 3) - cell) / 8.0F, at.dx, at.dy).r;

    const float trail = tuning_.rain_idle + (1 - behind) * (1 - behind) * (1 - behind);
    const float head = std::clamp(2 - behind * tuning_.rain_period, 0.0F, 1.0F);
    return glm::mix(tint * trail, tuning_.rain_head, head) * (ink * tuning_.rain_glow);
}

void SurfaceShader::add_layers(const Fragment& fragment, const vec3& facing, Surface& surface) const {
    const vec3 lean = glm::abs(facing) / std::max({std::abs(facing.x), std::abs(facing.y), std::abs(facing.z)});
    vec3 bump(0);
    float total = 0;
    for (int i = 0; i < static_cast<int>(terrain_.layers.size()); ++i) {
        const float weight = surface.weights[i] - tuning_.least_weight;
        if (weight <= 0) continue;
        const Layer& layer = terrain_.layers[i];
        const vec3 tint = glm::make_vec3(layer.tint.data());
        vec3 blend = glm::max(glm::pow(lean, vec3(layer.sharpness)) - tuning_.least_projection, 0.0F);
        blend /= blend.x + blend.y + blend.z;

        for (int axis = 0; axis < 3; ++axis) {
            if (blend[axis] <= 0) continue;
            const auto project = [&](const vec3& v) {
                return vec2(glm::dot(v, texture_right[axis]), glm::dot(v, texture_down[axis])) / layer.tile_size;
            };
            const Projection at{project(fragment.position), project(fragment.dx), project(fragment.dy)};
            float share = weight * blend[axis];
            if (layer.kind == LayerKind::rain) {
                surface.albedo += share * tint * tuning_.rain_ground;
                surface.glow += share * rain(colours_[i], tint, at);
            } else {
                const vec4 colour = colours_[i].empty() ? vec4(1, 1, 1, 0.5F) : colours_[i].sample(at.uv, at.dx, at.dy);
                share *= std::exp2(tuning_.relief_contrast * (colour.a - 0.5F));
                surface.albedo += share * tint * vec3(colour);
                if (!normals_[i].empty()) {
                    const vec2 tilt = signed_pair(normals_[i].sample(at.uv, at.dx, at.dy));
                    bump += share * (tilt.x * texture_right[axis] - tilt.y * texture_down[axis]);
                }
            }
            total += share;
        }
    }
    total = std::max(total, 1e-6F);
    surface.albedo /= total;
    surface.glow /= total;
    surface.normal = glm::normalize(surface.map_normal + bump / total);
}

Surface SurfaceShader::surface_at(const Fragment& fragment) const {
    // At a crease the vertex normal is far from the face's, and would project the textures askew.
    const vec3 smooth = glm::normalize(fragment.normal);
    vec3 facing = smooth;
    const vec3 across = glm::cross(fragment.dy, fragment.dx);
    if (glm::dot(across, across) > 0) {
        const vec3 face = glm::normalize(across);
        const float trust = glm::smoothstep(tuning_.crease.x, tuning_.crease.y, glm::dot(face, smooth));
        facing = glm::normalize(glm::mix(face, smooth, trust));
    }

    Surface surface{.map_normal = glm::mix(smooth, facing, tuning_.crease_light), .weights = fragment.weights};
    if (!weight_map_.empty()) {
        const vec2 uv = map_offset(terrain_, fragment.position) + 0.5F;
        const vec2 dx = map_offset(terrain_, fragment.dx);
        const vec2 dy = map_offset(terrain_, fragment.dy);
        const vec2 xz = signed_pair(normal_map_.sample(uv, dx, dy));
        const vec3 mapped(xz.x, std::sqrt(std::max(1 - glm::dot(xz, xz), 0.0F)), xz.y);
        const float fade = glm::smoothstep(tuning_.map_fade.x, tuning_.map_fade.y, facing.y);
        surface.map_normal = glm::normalize(glm::mix(surface.map_normal, mapped, fade));
        surface.occlusion = glm::mix(1.0F, occlusion_map_.sample(uv, dx, dy).r, fade);
        surface.weights = weights_of_texel(weight_map_.sample(uv, dx, dy));
    }
    surface.weights /= std::max(glm::dot(surface.weights, vec4(1)), 1e-6F);
    add_layers(fragment, facing, surface);
    return surface;
}

PixelShader::PixelShader(const Terrain& terrain, const ViewOptions& options)
    : terrain_(terrain),
      tuning_(shading_constants(terrain)),
      mode_(options.mode),
      towards_sun_(direction_to(options.sun_azimuth, options.sun_elevation)),
      floor_height_(floor_height(terrain)),
      surface_(terrain, options.time),
      shadow_(sun_shadow(terrain, towards_sun_)) {}

vec3 PixelShader::light(const vec3& normal, float occlusion, float sun) const {
    const float direct =
        std::max(glm::dot(normal, towards_sun_), 0.0F) * glm::mix(1.0F, occlusion, tuning_.sun_occlusion);
    const vec3 ambient = glm::mix(tuning_.ground_light, tuning_.sky_light, 0.5F + 0.5F * normal.y);
    return tuning_.sun_light * (direct * sun) + ambient * occlusion;
}

vec3 PixelShader::terrain_colour(const Fragment& fragment) const {
    const Surface surface = surface_.surface_at(fragment);
    switch (mode_) {
        case ViewMode::hillshade:
            return as_data(vec3(glm::dot(surface.map_normal, towards_sun_)));
        case ViewMode::normals:
            return as_data(0.5F + 0.5F * surface.map_normal);
        case ViewMode::wireframe:
            return tone_map(tuning_.clay * light(glm::normalize(fragment.normal), 1, 1));
        case ViewMode::weights: {
            vec3 colour(0);
            for (int i = 0; i < 4; ++i) colour += surface.weights[i] * weight_colours[i];
            return colour * (0.6F + 0.4F * glm::dot(surface.map_normal, towards_sun_));
        }
        case ViewMode::shaded:
            break;
    }
    const float sun = shadow_.sample(map_offset(terrain_, fragment.position) + 0.5F).r;
    // The glow dims away from the light too, or the land under the rain would have no shape.
    const vec3 lit = light(surface.normal, surface.occlusion, sun);
    return tone_map(surface.albedo * lit + surface.glow * (tuning_.rain_light.x + tuning_.rain_light.y * lit.g));
}

vec3 PixelShader::base_colour(const Fragment& fragment) const {
    const auto side = static_cast<float>(std::max(terrain_.size[0], terrain_.size[2]));
    const float rise = std::max(fragment.position.y - floor_height_, 0.0F) / (tuning_.floor_shadow_width * side);
    const float open = 1 - tuning_.foot_shade * std::exp2(-rise);
    return tone_map(glm::make_vec3(terrain_.base_colour.data()) * light(glm::normalize(fragment.normal), open, open));
}

vec3 PixelShader::grass_colour(const Fragment& fragment, const vec3& albedo, float shade) const {
    // Small tufts in their full colours would be speckle.
    const float pixels =
        tuning_.tuft_height / std::max(std::min(glm::length(fragment.dx), glm::length(fragment.dy)), 1e-12F);
    const float nearness = glm::smoothstep(tuning_.tuft_pixels.x, tuning_.tuft_pixels.y, pixels);
    const vec3 blended =
        glm::mix(tuning_.turf * shade, albedo, glm::mix(tuning_.tuft_colour.x, tuning_.tuft_colour.y, nearness));
    const float sun = shadow_.sample(map_offset(terrain_, fragment.position) + 0.5F).r;
    return tone_map(blended * light(glm::normalize(fragment.normal), 1, sun));
}

vec3 PixelShader::backdrop_colour(const vec2& screen, const vec3& eye, const vec3& ray) const {
    const vec3 colour =
        glm::mix(tuning_.backdrop_centre, tuning_.backdrop_edge, glm::smoothstep(0.0F, 1.6F, glm::length(screen)));
    if (ray.y >= 0 || eye.y <= floor_height_) return colour;

    // A soft shadow around the terrain's foot, pushed away from the sun.
    const vec2 half_size = vec2(terrain_.size[0], terrain_.size[2]) / 2.0F;
    const float width = 2 * tuning_.floor_shadow_width * std::max(half_size.x, half_size.y);
    const vec3 on_floor = eye + ray * ((floor_height_ - eye.y) / ray.y) + towards_sun_ * (0.3F * width);
    const float outside =
        glm::length(glm::max(glm::abs(vec2(on_floor.x, on_floor.z)) - half_size + 0.3F * width, 0.0F));
    return colour * (1 - tuning_.floor_shadow * std::exp2(-3 * outside * outside / (width * width)));
}

}  // namespace terrabake
