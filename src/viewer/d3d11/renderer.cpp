#include "viewer/d3d11/renderer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/matrix.hpp>
#include <optional>
#include <vector>

#include "backdrop_bytecode.h"
#include "core/colour.h"
#include "core/shading_constants.h"
#include "core/triangle_budget.h"
#include "field/sun_shadow.h"
#include "shading/constants.h"
#include "viewer/d3d11/grass_pass.h"
#include "viewer/d3d11/marking_pass.h"
#include "viewer/d3d11/plant_pass.h"
#include "viewer/d3d11/shader_interface.h"
#include "viewer/d3d11/terrain_pass.h"
#include "viewer/d3d11/water_pass.h"

namespace terrabake::viewer {
namespace {

// Animation starts again each day, while a float still counts the frames apart.
constexpr double animation_period = 86401;

constexpr std::size_t headset_triangles = 100'000;
constexpr std::size_t desktop_triangles = 2'000'000;

std::size_t base_triangles(const Terrain& terrain) {
    std::size_t count = 0;
    for (const Chunk& chunk : terrain.geometry.chunks) count += chunk.is_base ? chunk.triangle_count : 0;
    return count;
}

hlsl::EyeConstants eye_constants(const Eye& eye) {
    return {eye.clip_from_terrain(), glm::inverse(glm::dmat4(eye.clip_from_terrain()))};
}

template <class Constants>
ComPtr<ID3D11Buffer> make_changing_constants(ID3D11Device* device) {
    static_assert(sizeof(Constants) % 16 == 0);
    const D3D11_BUFFER_DESC description{sizeof(Constants), D3D11_USAGE_DEFAULT, D3D11_BIND_CONSTANT_BUFFER};
    ComPtr<ID3D11Buffer> buffer;
    check(device->CreateBuffer(&description, nullptr, &buffer), "make a buffer");
    return buffer;
}

ComPtr<ID3D11SamplerState> make_sampler(ID3D11Device* device, D3D11_TEXTURE_ADDRESS_MODE edge) {
    const D3D11_SAMPLER_DESC description{.Filter = D3D11_FILTER_MIN_MAG_MIP_LINEAR,
                                         .AddressU = edge,
                                         .AddressV = edge,
                                         .AddressW = edge,
                                         .ComparisonFunc = D3D11_COMPARISON_NEVER,
                                         .MaxLOD = D3D11_FLOAT32_MAX};
    ComPtr<ID3D11SamplerState> sampler;
    check(device->CreateSamplerState(&description, &sampler), "make a sampler");
    return sampler;
}

/// Equal depths pass, so that the backdrop shows at the far plane and a wire on its face.
ComPtr<ID3D11DepthStencilState> make_depth_test(ID3D11Device* device) {
    constexpr D3D11_DEPTH_STENCILOP_DESC keep{D3D11_STENCIL_OP_KEEP, D3D11_STENCIL_OP_KEEP, D3D11_STENCIL_OP_KEEP,
                                              D3D11_COMPARISON_ALWAYS};
    const D3D11_DEPTH_STENCIL_DESC description{.DepthEnable = TRUE,
                                               .DepthWriteMask = D3D11_DEPTH_WRITE_MASK_ALL,
                                               .DepthFunc = D3D11_COMPARISON_LESS_EQUAL,
                                               .FrontFace = keep,
                                               .BackFace = keep};
    ComPtr<ID3D11DepthStencilState> state;
    check(device->CreateDepthStencilState(&description, &state), "set the depth test up");
    return state;
}

}  // namespace

struct Renderer::Parts {
    Parts(ID3D11Device* new_device, const Terrain& source, const glm::vec3& towards_sun, const FloorShadow& floor)
        : device(new_device),
          context(context_of(new_device)),
          one_pass_stereo(has_one_pass_stereo(new_device)),
          pass_buffer(make_changing_constants<hlsl::PassConstants>(new_device)),
          frame_buffer(make_changing_constants<shading::FrameConstants>(new_device)),
          terrain_buffer(make_constants(new_device, shading::terrain_constants(source, towards_sun, floor.side))),
          tuning_buffer(make_constants(new_device, shading_constants(source))),
          wrapped(make_sampler(new_device, D3D11_TEXTURE_ADDRESS_WRAP)),
          clamped(make_sampler(new_device, D3D11_TEXTURE_ADDRESS_CLAMP)),
          shadow(make_texture(new_device, sun_shadow(source, towards_sun))),
          floor_picture(make_texture(new_device, floor.picture)),
          depth_test(make_depth_test(new_device)),
          terrain(new_device, source),
          water(new_device, source.water),
          markings(new_device, source.markings),
          grass(new_device, source.grass),
          tufts(new_device, source.grass, source.grass),
          most_tufts(tufts_within(headset_triangles, source, overlay_triangles(source))),
          most_headset_tufts(
              tufts_within(headset_triangles, source, overlay_triangles(source) + base_triangles(source))),
          backdrop_stage(new_device, backdrop_vertex, backdrop_vertex_stereo, {}),
          backdrop_shader(make_pixel_shader(new_device, backdrop_pixel)),
          is_life(source.look == Look::life),
          has_meadow(!source.grass_cover.density.levels.empty()),
          marking_triangles(source.markings.indices.size() / 3) {
        if (!has_meadow && source.scatter.empty()) return;
        plants.emplace(new_device, source);
        planted = source;
        vegetation.emplace(planted);
    }

    void begin(const Target& target) const {
        // A headset's runtime shares the context, and may have left anything bound.
        context->ClearState();
        constexpr std::array<float, 4> transparent_black{};
        context->ClearRenderTargetView(target.all_slices().colour.Get(), transparent_black.data());
        context->ClearDepthStencilView(target.all_slices().depth.Get(), D3D11_CLEAR_DEPTH, 1, 0);

        const D3D11_VIEWPORT viewport{0, 0, static_cast<float>(target.width()), static_cast<float>(target.height()),
                                      0, 1};
        context->RSSetViewports(1, &viewport);
        context->OMSetDepthStencilState(depth_test.Get(), 0);
        const std::array buffers{pass_buffer.Get(), terrain_buffer.Get(), tuning_buffer.Get(), frame_buffer.Get()};
        context->VSSetConstantBuffers(0, 4, buffers.data());
        context->PSSetConstantBuffers(0, 4, buffers.data());
        const std::array samplers{wrapped.Get(), clamped.Get()};
        context->PSSetSamplers(0, 2, samplers.data());
        const std::array shadows{shadow.Get(), floor_picture.Get()};
        context->PSSetShaderResources(0, 2, shadows.data());
        terrain.bind_textures(context.Get());
    }

    void draw_backdrop(UINT eyes_a_pass) const {
        context->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
        backdrop_stage.bind(context.Get(), eyes_a_pass);
        context->RSSetState(nullptr);
        context->PSSetShader(backdrop_shader.Get(), nullptr, 0);
        context->DrawInstanced(3, eyes_a_pass, 0, 0);
    }

    ComPtr<ID3D11Device> device;
    ComPtr<ID3D11DeviceContext> context;
    bool one_pass_stereo;
    ComPtr<ID3D11Buffer> pass_buffer, frame_buffer, terrain_buffer, tuning_buffer;
    ComPtr<ID3D11SamplerState> wrapped, clamped;
    ComPtr<ID3D11ShaderResourceView> shadow, floor_picture;
    ComPtr<ID3D11DepthStencilState> depth_test;
    TerrainPass terrain;
    WaterPass water;
    MarkingPass markings;
    GrassPass grass;
    GrassPass::Table tufts;
    std::size_t most_tufts;
    std::size_t most_headset_tufts;  ///< A plinth is added after the bake, which left it no room in the budget.
    VertexStage backdrop_stage;
    ComPtr<ID3D11PixelShader> backdrop_shader;
    bool is_life;
    bool has_meadow;  ///< Which is drawn in place of the table of tufts.
    std::size_t marking_triangles;
    std::optional<PlantPass> plants;
    Terrain planted;  ///< What `vegetation` reads.
    std::optional<Vegetation> vegetation;
};

Renderer::Renderer(ID3D11Device* device, const Terrain& terrain, const glm::vec3& towards_sun)
    : parts_(std::make_unique<Parts>(device, terrain, towards_sun, floor_shadow(terrain))) {}

Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

DrawCounts Renderer::draw(const Target& target, std::span<const View> views, const Frame& frame) {
    Parts& parts = *parts_;
    ID3D11DeviceContext* context = parts.context.Get();
    check(parts.device->GetDeviceRemovedReason(), "draw");

    std::vector<Eye> eyes;
    for (const View& view : views) eyes.emplace_back(view, frame.model);
    const UINT eyes_a_pass = eyes.size() == 2 && parts.one_pass_stereo && frame.stereo == StereoPath::one_pass ? 2 : 1;
    const int passes = static_cast<int>(eyes.size() / eyes_a_pass);

    parts.begin(target);
    const auto seconds = static_cast<float>(std::fmod(frame.seconds, animation_period));
    const shading::FrameConstants frame_constants = shading::frame_constants(
        {views[0].view * frame.model, views[0].projection}, frame.mode, seconds, parts.is_life && !frame.transparent);
    context->UpdateSubresource(parts.frame_buffer.Get(), 0, nullptr, &frame_constants, 0, 0);
    DrawCounts counts;
    std::optional<PlantCounts> plants;
    for (int pass = 0; pass < passes; ++pass) {
        const hlsl::PassConstants constants{.left = eye_constants(eyes[pass]),
                                            .right = eye_constants(eyes.back()),
                                            .viewpoint = eyes[0].position(),
                                            .thinning_distance = eyes[0].thinning_distance(parts.grass.tuft_height()),
                                            .brightness_floor = srgb_to_linear(frame.brightness_floor),
                                            .samples = static_cast<UINT>(target.samples())};
        context->UpdateSubresource(parts.pass_buffer.Get(), 0, nullptr, &constants, 0, 0);
        const Target::Surface& surface = eyes_a_pass == 2 ? target.all_slices() : target.slice(pass);
        context->OMSetRenderTargets(1, surface.colour.GetAddressOf(), surface.depth.Get());

        // The water goes first, to hide its bed, and the markings last, to blend their edges with what is behind.
        const bool overlaid = shows_overlays(frame.mode);
        const std::size_t water = overlaid ? parts.water.draw(context, eyes_a_pass) : 0;
        counts = parts.terrain.draw(context, eyes, eyes_a_pass, frame.mode);
        counts.triangles += water;
        if (frame.grass && !parts.has_meadow && frame.mode == ViewMode::shaded) {
            counts.tufts = parts.grass.draw(context, parts.tufts, eyes, eyes_a_pass, target.samples() > 1,
                                            frame.transparent ? parts.most_headset_tufts : parts.most_tufts);
            counts.triangles += counts.tufts * parts.grass.triangles_per_tuft();
        }
        if (parts.plants && frame.mode == ViewMode::shaded) {
            if (!plants) {
                const std::size_t budget = frame.transparent ? headset_triangles : desktop_triangles;
                const std::size_t room = budget - std::min(budget, counts.triangles + parts.marking_triangles);
                Sight sight{eyes[0].position(),
                            {},
                            std::abs(views[0].projection[1][1]) * static_cast<float>(target.height()) / 2,
                            frame.grass};
                for (const Eye& eye : eyes) sight.clip_from_terrain.push_back(eye.clip_from_terrain());
                const VegetationInSight seen{&*parts.vegetation, sight};
                plants = parts.plants->select(parts.device.Get(), {&seen, 1}, room);
            }
            parts.plants->draw(context, 0, eyes_a_pass, target.samples() > 1);
            counts.tufts += plants->tufts;
            counts.triangles += plants->triangles;
        }
        if (!frame.transparent) parts.draw_backdrop(eyes_a_pass);
        if (overlaid) counts.triangles += parts.markings.draw(context, eyes_a_pass);
    }
    // Bound, the target could be neither resized nor handed back to its swap chain.
    context->OMSetRenderTargets(0, nullptr, nullptr);
    counts.passes = passes;
    return counts;
}

}  // namespace terrabake::viewer
