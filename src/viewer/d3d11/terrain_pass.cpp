#include "viewer/d3d11/terrain_pass.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <glm/gtc/type_ptr.hpp>

#include "core/texture.h"
#include "core/weights.h"
#include "shading/constants.h"
#include "terrain_bytecode.h"
#include "viewer/d3d11/shader_interface.h"

namespace terrabake::viewer {
namespace {

// The position is read with an unused fourth component, since Wine has no format of three integers.
// With maps the slots of weights and shade are left empty, and read as zero.
constexpr std::array<D3D11_INPUT_ELEMENT_DESC, 5> terrain_inputs{{
    {"POSITION", 0, DXGI_FORMAT_R32G32B32A32_SINT, 0, offsetof(Vertex, position)},
    {"NORMAL", 0, DXGI_FORMAT_R16G16_SNORM, 0, offsetof(Vertex, normal)},
    {"WEIGHTS", 0, DXGI_FORMAT_R8G8B8A8_UNORM, 1, 0},
    {"UPPER", 0, DXGI_FORMAT_R8G8B8A8_UNORM, 2, 0},
    {"SHADE", 0, DXGI_FORMAT_R8G8B8A8_UNORM, 3, 0},
}};

hlsl::LatticeConstants lattice_constants(const Lattice& lattice) {
    return {{glm::make_vec3(lattice.origin.data()), 0}, {glm::make_vec3(lattice.step.data()), 0}};
}

/// A plinth's vertices come last, and have none.
std::vector<LayerWeights> padded(std::vector<LayerWeights> values, const Terrain& terrain) {
    if (!values.empty()) values.resize(terrain.geometry.vertices.size());
    return values;
}

std::vector<LayerWeights> vertex_shades(const Terrain& terrain) {
    std::vector<LayerWeights> shades;
    shades.reserve(terrain.vertex_occlusion.size());
    for (const std::uint8_t open : terrain.vertex_occlusion) shades.push_back({static_cast<std::uint8_t>(255 - open)});
    return padded(std::move(shades), terrain);
}

}  // namespace

TerrainPass::TerrainPass(ID3D11Device* device, const Terrain& terrain)
    : chunks_(terrain.geometry.chunks),
      vertices_(make_buffer(device, D3D11_BIND_VERTEX_BUFFER, terrain.geometry.vertices)),
      weights_(make_buffer(device, D3D11_BIND_VERTEX_BUFFER, terrain.vertex_weights)),
      upper_weights_(make_buffer(device, D3D11_BIND_VERTEX_BUFFER, padded(terrain.upper_vertex_weights, terrain))),
      shades_(make_buffer(device, D3D11_BIND_VERTEX_BUFFER, vertex_shades(terrain))),
      strips_(make_buffer(device, D3D11_BIND_INDEX_BUFFER, terrain.geometry.strips)),
      lattice_(make_constants(device, lattice_constants(terrain.geometry.lattice))),
      vertex_stage_(device, terrain_vertex, terrain_vertex_stereo, terrain_inputs),
      shaded_(make_pixel_shader(
          device, shading::has_plain_layers(terrain) ? Bytecode(terrain_pixel) : Bytecode(terrain_pixel_rich))),
      unlit_(make_pixel_shader(device, unlit_pixel_rich)),
      inspection_(make_pixel_shader(device, inspection_pixel_rich)),
      base_(make_pixel_shader(device, base_pixel)),
      wire_(make_pixel_shader(device, wire_pixel)),
      solid_(make_rasteriser(device, D3D11_CULL_BACK)),
      behind_wires_(make_rasteriser(device, D3D11_CULL_BACK, D3D11_FILL_SOLID, 1.5F)),
      wires_(make_rasteriser(device, D3D11_CULL_BACK, D3D11_FILL_WIREFRAME)) {
    for (const Texture* map : {&terrain.maps.normal, &terrain.maps.occlusion, &weight_map(terrain.maps),
                               &terrain.water.map, &terrain.drape, &terrain.maps.upper_weights}) {
        textures_.push_back(make_texture(device, *map));
    }
    for (const auto texture : {&Layer::colour, &Layer::normal, &Layer::roughness_texture}) {
        for (std::size_t i = 0; i < 2 * max_layers; ++i) {
            textures_.push_back(i < layer_count(terrain) ? make_texture(device, layer_at(terrain, i).*texture)
                                                         : nullptr);
        }
    }
}

void TerrainPass::bind_textures(ID3D11DeviceContext* context) const {
    for (UINT i = 0; i < textures_.size(); ++i) {
        context->PSSetShaderResources(hlsl::first_surface_texture_slot + i, 1, textures_[i].GetAddressOf());
    }
}

DrawCounts TerrainPass::draw(ID3D11DeviceContext* context, std::span<const Eye> eyes, UINT eyes_a_pass,
                             ViewMode mode) const {
    DrawCounts counts;
    std::vector<const Chunk*> visible;
    for (const Chunk& chunk : chunks_) {
        if (std::ranges::none_of(eyes, [&](const Eye& eye) { return eye.may_see(chunk.bounds); })) continue;
        visible.push_back(&chunk);
        counts.triangles += chunk.triangle_count;
    }
    counts.chunks = visible.size();
    // Nearest first, so that the depth test spares hidden pixels the costly shader.
    std::ranges::stable_sort(visible, {}, [&](const Chunk* chunk) { return eyes[0].distance_to(chunk->bounds); });

    const std::array buffers{vertices_.Get(), weights_.Get(), upper_weights_.Get(), shades_.Get()};
    constexpr std::array<UINT, 4> strides{sizeof(Vertex), sizeof(LayerWeights), sizeof(LayerWeights),
                                          sizeof(LayerWeights)},
        offsets{};
    context->IASetVertexBuffers(0, 4, buffers.data(), strides.data(), offsets.data());
    context->IASetIndexBuffer(strips_.Get(), DXGI_FORMAT_R16_UINT, 0);
    context->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP);
    vertex_stage_.bind(context, eyes_a_pass);
    context->VSSetConstantBuffers(hlsl::own_constants_slot, 1, lattice_.GetAddressOf());

    const auto draw_chunks = [&](bool base, ID3D11PixelShader* shader, ID3D11RasterizerState* rasteriser) {
        context->PSSetShader(shader, nullptr, 0);
        context->RSSetState(rasteriser);
        for (const Chunk* chunk : visible) {
            if (chunk->is_base != base) continue;
            context->DrawIndexedInstanced(chunk->index_count, eyes_a_pass, chunk->first_index,
                                          static_cast<INT>(chunk->first_vertex), 0);
        }
    };
    const auto& surface = mode == ViewMode::shaded ? shaded_ : mode == ViewMode::colour ? unlit_ : inspection_;
    const bool wireframe = mode == ViewMode::wireframe;
    draw_chunks(true, base_.Get(), solid_.Get());
    draw_chunks(false, surface.Get(), (wireframe ? behind_wires_ : solid_).Get());
    if (wireframe) draw_chunks(false, wire_.Get(), wires_.Get());
    return counts;
}

}  // namespace terrabake::viewer
