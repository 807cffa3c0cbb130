#include "write/preview/shading.h"

#include <glm/gtc/type_ptr.hpp>
#include <utility>
#include <vector>

#include "core/shading_constants.h"
#include "core/texture.h"
#include "core/weights.h"
#include "field/sun_shadow.h"
#include "shading/constants.h"
#include "world/view/tile_constants.h"
#include "write/preview/sampler.h"

namespace terrabake {
namespace shading {

/// A root's, which all its tiles share.
struct LayerSamplers {
    explicit LayerSamplers(const Terrain& root) {
        for (std::size_t i = 0; i < layer_count(root); ++i) {
            const Layer& layer = layer_at(root, i);
            roughness.emplace_back(layer.roughness_texture, Sampler::Edge::wrap);
            colours.emplace_back(layer.colour, Sampler::Edge::wrap);
            normals.emplace_back(layer.normal, Sampler::Edge::wrap);
        }
    }

    std::vector<Sampler> colours, normals, roughness;
};

/// What are globals on a GPU are members here. No function changes them.
struct Host {
    Host(const Terrain& root, const Terrain& source, std::shared_ptr<const LayerSamplers> shared = nullptr)
        : tuning(shading_constants(root)),
          normal_map(source.maps.normal, Sampler::Edge::clamp),
          occlusion_map(source.maps.occlusion, Sampler::Edge::clamp),
          weights_map(weight_map(source.maps), Sampler::Edge::clamp),
          upper_map(source.maps.upper_weights, Sampler::Edge::clamp),
          water_map(source.water.map, Sampler::Edge::clamp),
          drape_picture(source.drape, Sampler::Edge::clamp),
          shapes(source.markings.shapes, Sampler::Edge::clamp),
          samplers(shared ? std::move(shared) : std::make_shared<LayerSamplers>(root)) {}

    ShadingConstants tuning;
    TerrainConstants terrain{};
    FrameConstants frame{};
    Sampler normal_map, occlusion_map, weights_map, upper_map, water_map, drape_picture, shapes, sun_picture,
        floor_picture;
    std::shared_ptr<const LayerSamplers> samplers;

    static float4 read(const Sampler& sampler, const Footprint& at) { return sampler.sample(at.uv, at.dx, at.dy); }
    float4 read_normal_map(const Footprint& at) const { return read(normal_map, at); }
    float4 read_occlusion_map(const Footprint& at) const { return read(occlusion_map, at); }
    float4 read_weight_map(const Footprint& at) const { return read(weights_map, at); }
    float4 read_upper_map(const Footprint& at) const { return read(upper_map, at); }
    float4 read_layer_roughness(int layer, const Footprint& at) const { return read(samplers->roughness[layer], at); }
    float4 read_water_map(const Footprint& at) const { return read(water_map, at); }
    float4 read_drape(const Footprint& at) const { return read(drape_picture, at); }
    float4 read_shapes(const Footprint& at) const { return read(shapes, at); }
    float4 read_layer_colour(int layer, const Footprint& at) const { return read(samplers->colours[layer], at); }
    float4 read_layer_normal(int layer, const Footprint& at) const { return read(samplers->normals[layer], at); }
    float4 read_sun_shadow(const float2& uv) const { return sun_picture.sample(uv); }
    float4 read_floor_shadow(const float2& uv) const { return floor_picture.sample(uv); }

#include "shading/shading.hlsli"
};

}  // namespace shading

struct Shader::Program : shading::Host {
    using Host::Host;

    void light_up(const LoadedTile& root, const LoadedTile& tile, const ViewOptions& options, const View& view,
                  float floor_side) {
        terrain = tile_constants(root, tile, direction_to(options.sun_azimuth, options.sun_elevation), floor_side);
        frame = shading::frame_constants(view.from(tile.origin()), options.mode, options.time,
                                         root.terrain.look == Look::life);
    }
};

Shader::Shader(const Terrain& terrain, float time, Contouring contouring)
    : Shader(terrain, terrain, time, contouring) {}

Shader::Shader(const Terrain& tile, const Terrain& root, float time, Contouring contouring)
    : program_(std::make_shared<Program>(root, tile)) {
    program_->terrain = shading::terrain_constants(root, tile, {0, 1, 0}, 0);
    if (contouring == Contouring::left_out) program_->terrain.contour_spacing = 0;
    program_->frame.seconds = time;
}

Shader::Shader(const LoadedTile& root, const ViewOptions& options, const View& view)
    : program_(std::make_shared<Program>(root.terrain, root.terrain)) {
    const FloorShadow floor = floor_shadow(root.terrain);
    program_->light_up(root, root, options, view, floor.side);
    program_->floor_picture = Sampler(floor.picture);
    program_->sun_picture = Sampler(root.shadow.picture);
}

Shader::Shader(const Shader& root_shader, const LoadedTile& root, const LoadedTile& tile, const ViewOptions& options,
               const View& view) {
    if (&tile == &root) {
        program_ = root_shader.program_;
        return;
    }
    program_ = std::make_shared<Program>(root.terrain, tile.terrain, root_shader.program_->samplers);
    program_->light_up(root, tile, options, view, 0);
    program_->sun_picture = Sampler(tile.shadow.picture);
}

Shader::~Shader() = default;

void add_vertex_values(Fragment& fragment, const Terrain& terrain, std::size_t vertex, float share) {
    const auto of = [&](const std::vector<LayerWeights>& weights) {
        return vertex < weights.size() ? share * glm::vec4(glm::make_vec4(weights[vertex].data())) : glm::vec4(0);
    };
    fragment.weights += of(terrain.vertex_weights);
    fragment.upper_weights += of(terrain.upper_vertex_weights) / 255.0F;
    if (vertex < terrain.vertex_occlusion.size())
        fragment.shade += share * (1 - terrain.vertex_occlusion[vertex] / 255.0F);
}

Surface Shader::surface_at(const Fragment& fragment) const {
    return program_->surface_at(fragment);
}

glm::vec3 Shader::unlit_colour(const Surface& surface) const {
    return program_->unlit_colour(surface);
}

glm::vec3 Shader::tuft_albedo(const glm::vec3& turf, const glm::vec3& own, float nearness) const {
    return program_->tuft_albedo(turf, own, nearness);
}

bool Shader::is_flooded(const glm::vec3& position) const {
    return program_->is_flooded(position);
}

glm::vec3 Shader::mapped_water_albedo(const glm::vec4& texel) const {
    return program_->mapped_water_albedo(texel);
}

glm::vec3 Shader::cut_water_albedo(float below) const {
    return program_->cut_water_albedo(below);
}

glm::vec3 Shader::terrain_colour(const Fragment& fragment) const {
    const auto mode = static_cast<ViewMode>(program_->frame.mode);
    if (mode == ViewMode::shaded) return program_->lit_colour(fragment, surface_at(fragment));
    return mode == ViewMode::colour ? unlit_colour(surface_at(fragment)) : program_->inspection_colour(fragment);
}

glm::vec3 Shader::base_colour(const Fragment& fragment) const {
    return program_->base_colour(fragment);
}

glm::vec3 Shader::cut_water_colour(const Fragment& fragment, float below) const {
    return program_->cut_water_colour(fragment, below);
}

glm::vec3 Shader::turf_texel_place() const {
    return program_->turf_texel_place();
}

glm::vec3 Shader::grass_colour(const Fragment& fragment, const glm::vec3& tint, const glm::vec3& texel,
                               const glm::vec3& turf_texel) const {
    return program_->grass_colour(fragment, tint, texel, turf_texel);
}

glm::vec3 Shader::plant_colour(const Fragment& fragment, const glm::vec3& albedo, float rise, bool is_foliage) const {
    return program_->plant_colour(fragment, albedo, rise, is_foliage);
}

glm::vec3 Shader::card_right(const glm::vec3& root, const glm::vec3& up) const {
    return program_->card_right(root, up);
}

glm::vec3 Shader::marking_position(const MarkingVertex& vertex) const {
    return program_->marking_position(glm::make_vec3(vertex.position.data()), glm::make_vec2(vertex.offset.data()));
}

glm::vec4 Shader::marking_colour(const glm::vec3& position, const glm::vec3& normal, const glm::vec4& ink,
                                 const glm::vec4& paper, const shading::Footprint& at) const {
    return program_->marking_colour(position, normal, ink, paper, at);
}

glm::vec3 Shader::backdrop_colour(const glm::vec2& screen, const glm::vec3& eye, const glm::vec3& ray) const {
    return program_->backdrop_colour(screen, eye, ray);
}

}  // namespace terrabake
