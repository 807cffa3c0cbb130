#include "viewer/d3d11/renderer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <thread>
#include <vector>

#include "backdrop_bytecode.h"
#include "core/colour.h"
#include "core/shading_constants.h"
#include "field/sun_shadow.h"
#include "viewer/d3d11/gpu_tile.h"
#include "viewer/d3d11/plant_pass.h"
#include "viewer/d3d11/tile_binder.h"
#include "viewer/tuft_share.h"
#include "world/view/tile_constants.h"

namespace terrabake::viewer {
namespace {

/// Half of the processor, since the drawing thread and a headset's runtime must never wait for it.
int loading_threads() {
    return std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / 2, 1, 4);
}

Staging staging_for(ID3D11Device* device, const ViewOptions& options, bool is_pointed_at, float floor_side) {
    const glm::vec3 towards_sun = direction_to(options.sun_azimuth, options.sun_elevation);
    return {.towards_sun = towards_sun,
            .plinth = options.plinth,
            .rays = is_pointed_at,
            .prepare = [=](const LoadedTile& root, const LoadedTile& tile) {
                return std::make_shared<GpuTile>(device, root, tile, towards_sun, floor_side);
            }};
}

/// Near tiles come nearest first, so that the depth test spares hidden pixels the costly shader. Those so far off that
/// their depths may be equal come furthest first.
std::vector<ShownTile> in_drawing_order(const TileStream& stream, const View& view, int depth_bits) {
    const glm::dvec3 eye = view.eye();
    std::vector<ShownTile> tiles = stream.tiles_in_view(eye);
    if (!view.has_perspective()) return tiles;
    const double near_plane = view.projection[3][2] / view.projection[2][2] / glm::length(glm::dvec3(view.view[0]));
    const auto is_resolved = [&](const ShownTile& tile) {
        return tile.loaded->distance_from(eye) < std::ldexp(near_plane, depth_bits - 5);
    };
    std::reverse(std::ranges::partition_point(tiles, is_resolved), tiles.end());
    return tiles;
}

}  // namespace

struct Renderer::Parts {
    Parts(ID3D11Device* new_device, const World& world, const ViewOptions& options, bool is_pointed_at,
          const FloorShadow& floor)
        : device(new_device),
          context(context_of(new_device)),
          one_pass_stereo(has_one_pass_stereo(new_device)),
          binder(new_device),
          tuning_buffer(make_constants(new_device, shading_constants(world.root()))),
          wrapped(make_sampler(new_device, D3D11_TEXTURE_ADDRESS_WRAP)),
          clamped(make_sampler(new_device, D3D11_TEXTURE_ADDRESS_CLAMP)),
          floor_picture(make_texture(new_device, floor.picture)),
          depth_test(make_depth_test(new_device)),
          over(make_blending(new_device, D3D11_BLEND_SRC_ALPHA, D3D11_BLEND_INV_SRC_ALPHA)),
          fading(make_blending(new_device, D3D11_BLEND_BLEND_FACTOR, D3D11_BLEND_INV_BLEND_FACTOR)),
          terrain(new_device, world.root()),
          level_water(OverlayPass::for_level_water(new_device)),
          cut_water(OverlayPass::for_cut_water(new_device)),
          markings(OverlayPass::for_markings(new_device)),
          grass(new_device, world.root().grass),
          backdrop_stage(new_device, backdrop_vertex, backdrop_vertex_stereo, {}),
          backdrop_shader(make_pixel_shader(new_device, backdrop_pixel)),
          stream(world, staging_for(new_device, options, is_pointed_at, floor.side), loading_threads()),
          max_triangles(options.max_triangles),
          budget(ground_budget(stream.root(), options.max_triangles, options.memory)) {
        if (has_vegetation(world.root())) plants.emplace(new_device, world.root());
    }

    /// What is the same for each pass of a frame.
    struct Job {
        const Frame& frame;
        Outlook outlook;
        std::vector<ShownTile> tiles;
        UINT eyes_a_pass;
        bool multisampled;
        std::optional<PlantCounts> plants;
    };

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
        context->VSSetConstantBuffers(hlsl::tuning_constants_slot, 1, tuning_buffer.GetAddressOf());
        context->PSSetConstantBuffers(hlsl::tuning_constants_slot, 1, tuning_buffer.GetAddressOf());
        const std::array samplers{wrapped.Get(), clamped.Get()};
        context->PSSetSamplers(0, 2, samplers.data());
        context->PSSetShaderResources(hlsl::floor_texture_slot, 1, floor_picture.GetAddressOf());
        terrain.bind_layers(context.Get());
    }

    /// The water goes first, to hide its bed.
    void draw_surface(const Job& job, const ShownTile& tile, const LoadedTile& shaded_as, DrawCounts& counts) const {
        const GpuTile& gpu = GpuTile::of(*tile.loaded);
        binder.shade_as(context.Get(), shaded_as);
        if (shows_overlays(job.frame.mode)) {
            const WaterMesh& water = gpu.water;
            counts.triangles += level_water.draw(context.Get(), water, 0, water.first_cut, job.eyes_a_pass);
            counts.triangles +=
                cut_water.draw(context.Get(), water, water.first_cut, water.index_count, job.eyes_a_pass);
        }
        const DrawCounts ground =
            terrain.draw(context.Get(), tile, gpu.mesh, binder.eyes_in(*tile.loaded), job.eyes_a_pass, job.frame.mode);
        counts.chunks += ground.chunks;
        counts.triangles += ground.triangles;
    }

    /// A tile that fades is drawn in its parent's maps and shadow, and then again over that in its own.
    DrawCounts draw_ground(const Job& job) const {
        DrawCounts counts{.tiles = job.tiles.size()};
        for (const ShownTile& tile : job.tiles) {
            binder.place(context.Get(), tile, stream.root().tile.low[1]);
            if (tile.fades_from) {
                draw_surface(job, tile, *tile.fades_from, counts);
                const std::array shares{tile.fade, tile.fade, tile.fade, tile.fade};
                context->OMSetBlendState(fading.Get(), shares.data(), ~0U);
            }
            draw_surface(job, tile, *tile.loaded, counts);
            context->OMSetBlendState(nullptr, nullptr, ~0U);
        }
        return counts;
    }

    /// The triangles that the ground and the markings leave. In a world that is a constant, or each change of level
    /// would thin the plants.
    std::size_t room_for_plants(const DrawCounts& drawn) const {
        const LoadedTile& root = stream.root();
        const std::size_t ground = root.children.empty() ? drawn.triangles
                                                         : std::max(drawn.triangles, budget.triangles) +
                                                               drawn.tufts * grass.triangles_per_tuft();
        const std::size_t landmarks = (root.terrain.markings.indices.size() - root.first_landmark) / 3;
        return max_triangles - std::min(max_triangles, ground + landmarks);
    }

    void draw_tufts(const Job& job, DrawCounts& counts) const {
        const std::vector<std::size_t> most =
            share_tufts(stream.root(), job.tiles, room_for_plants(counts), job.frame.transparent);
        for (std::size_t i = 0; i < job.tiles.size(); ++i) {
            if (most[i] == 0) continue;
            const LoadedTile& tile = *job.tiles[i].loaded;
            binder.shade_as(context.Get(), tile);
            counts.tufts += grass.draw(context.Get(), GpuTile::of(tile).tufts, binder.eyes_in(tile), job.eyes_a_pass,
                                       job.multisampled, most[i]);
        }
        counts.triangles += counts.tufts * grass.triangles_per_tuft();
    }

    void draw_plants(Job& job, DrawCounts& counts) {
        if (!job.plants) {
            std::vector<VegetationInSight> sights;
            for (const ShownTile& tile : job.tiles) {
                sights.push_back(
                    {&*GpuTile::of(*tile.loaded).vegetation, sight_of(tile, job.outlook, job.frame.grass)});
            }
            job.plants = plants->select(device.Get(), sights, room_for_plants(counts));
        }
        for (std::size_t i = 0; i < job.tiles.size(); ++i) {
            binder.shade_as(context.Get(), *job.tiles[i].loaded);
            plants->draw(context.Get(), i, job.eyes_a_pass, job.multisampled);
        }
        counts.tufts += job.plants->tufts;
        counts.triangles += job.plants->triangles;
    }

    void draw_backdrop(const Job& job) const {
        binder.shade_as(context.Get(), stream.root());
        context->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
        backdrop_stage.bind(context.Get(), job.eyes_a_pass);
        context->RSSetState(nullptr);
        context->PSSetShader(backdrop_shader.Get(), nullptr, 0);
        context->DrawInstanced(3, job.eyes_a_pass, 0, 0);
    }

    void draw_markings(const Job& job, DrawCounts& counts) const {
        const auto draw = [&](const LoadedTile& tile, std::size_t from, std::size_t to) {
            if (from == to) return;
            const MarkingMesh& mesh = GpuTile::of(tile).markings;
            binder.shade_as(context.Get(), tile);
            context->PSSetShaderResources(hlsl::cutout_texture_slot, 1, mesh.shapes.GetAddressOf());
            counts.triangles += markings.draw(context.Get(), mesh, from, to, job.eyes_a_pass);
        };
        context->OMSetBlendState(over.Get(), nullptr, ~0U);
        for (const ShownTile& tile : job.tiles) draw(*tile.loaded, 0, tile.loaded->first_landmark);
        const LoadedTile& root = stream.root();
        draw(root, root.first_landmark, root.terrain.markings.indices.size());
        context->OMSetBlendState(nullptr, nullptr, ~0U);
    }

    /// The markings go last, to blend their edges with what is behind.
    DrawCounts draw_pass(Job& job) {
        const Frame& frame = job.frame;
        DrawCounts counts = draw_ground(job);
        if (frame.mode == ViewMode::shaded && !job.tiles.empty()) {
            if (frame.grass && !has_meadow(stream.root().terrain)) draw_tufts(job, counts);
            if (plants) draw_plants(job, counts);
        }
        if (!frame.transparent) draw_backdrop(job);
        if (shows_overlays(frame.mode)) draw_markings(job, counts);
        return counts;
    }

    ComPtr<ID3D11Device> device;
    ComPtr<ID3D11DeviceContext> context;
    bool one_pass_stereo;
    TileBinder binder;
    ComPtr<ID3D11Buffer> tuning_buffer;
    ComPtr<ID3D11SamplerState> wrapped, clamped;
    ComPtr<ID3D11ShaderResourceView> floor_picture;
    ComPtr<ID3D11DepthStencilState> depth_test;
    ComPtr<ID3D11BlendState> over, fading;
    TerrainPass terrain;
    OverlayPass level_water, cut_water, markings;
    GrassPass grass;
    std::optional<PlantPass> plants;
    VertexStage backdrop_stage;
    ComPtr<ID3D11PixelShader> backdrop_shader;
    TileStream stream;
    std::size_t max_triangles;
    TileBudget budget;
};

Renderer::Renderer(ID3D11Device* device, const World& world, const ViewOptions& options, bool is_pointed_at)
    : parts_(std::make_unique<Parts>(device, world, options, is_pointed_at, floor_shadow(world.root()))) {}

Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

const TileStream& Renderer::tiles() const {
    return parts_->stream;
}

std::vector<std::string> Renderer::take_problems() {
    return parts_->stream.take_problems();
}

DrawCounts Renderer::draw(const Target& target, std::span<const View> views, const Frame& frame) {
    Parts& parts = *parts_;
    ID3D11DeviceContext* context = parts.context.Get();
    check(parts.device->GetDeviceRemovedReason(), "draw");

    Outlook outlook{{}, target.height()};
    for (const View& view : views) outlook.views.push_back({view.view * frame.model, view.projection});
    if (frame.is_still) {
        parts.stream.settle(outlook, parts.budget);
    } else {
        parts.stream.update(outlook, parts.budget, frame.elapsed);
    }
    const bool is_one_pass = views.size() == 2 && parts.one_pass_stereo && frame.stereo == StereoPath::one_pass;
    Parts::Job job{frame, outlook, in_drawing_order(parts.stream, outlook.views[0], target.depth_bits()),
                   is_one_pass ? 2U : 1U, target.samples() > 1};
    const hlsl::PassConstants shared{
        .thinning_distance = Eye(outlook.views[0]).thinning_distance(parts.grass.tuft_height()),
        .brightness_floor = srgb_to_linear(frame.brightness_floor),
        .samples = static_cast<UINT>(target.samples())};
    const bool has_sky = parts.stream.root().terrain.look == Look::life && !frame.transparent;

    parts.begin(target);
    DrawCounts counts;
    const int passes = is_one_pass ? 1 : static_cast<int>(views.size());
    for (int pass = 0; pass < passes; ++pass) {
        const Target::Surface& surface = is_one_pass ? target.all_slices() : target.slice(pass);
        context->OMSetRenderTargets(1, surface.colour.GetAddressOf(), surface.depth.Get());
        parts.binder.begin(outlook, pass, frame, shared, has_sky);
        counts = parts.draw_pass(job);
    }
    // Bound, the target could be neither resized nor handed back to its swap chain.
    context->OMSetRenderTargets(0, nullptr, nullptr);
    counts.passes = passes;
    return counts;
}

}  // namespace terrabake::viewer
