#include "viewer/d3d11/terrain_pass.h"

#include <algorithm>
#include <array>
#include <cstddef>

#include "core/weights.h"
#include "shading/constants.h"
#include "terrain_bytecode.h"
#include "viewer/d3d11/shader_interface.h"
#include "world/view/skirts.h"

namespace terrabake::viewer {
namespace {

/// What only a tile below the root has.
struct TileVertex {
    VertexMorph morph;
    glm::vec3 unfolding{0};  ///< Zero but at the foot of a skirt.
};

// The position is read with an unused fourth component, since Wine has no format of three integers.
// A slot that a terrain has nothing for is left empty, and read as zero.
constexpr std::array<D3D11_INPUT_ELEMENT_DESC, 8> terrain_inputs{{
    {"POSITION", 0, DXGI_FORMAT_R32G32B32A32_SINT, 0, offsetof(Vertex, position)},
    {"NORMAL", 0, DXGI_FORMAT_R16G16_SNORM, 0, offsetof(Vertex, normal)},
    {"WEIGHTS", 0, DXGI_FORMAT_R8G8B8A8_UNORM, 1, 0},
    {"UPPER", 0, DXGI_FORMAT_R8G8B8A8_UNORM, 2, 0},
    {"SHADE", 0, DXGI_FORMAT_R8G8B8A8_UNORM, 3, 0},
    {"RISE", 0, DXGI_FORMAT_R32_FLOAT, 4, offsetof(VertexMorph, rise)},
    {"COARSE", 0, DXGI_FORMAT_R16G16_SNORM, 4, offsetof(VertexMorph, normal)},
    {"UNFOLDING", 0, DXGI_FORMAT_R32G32B32_FLOAT, 4, offsetof(TileVertex, unfolding)},
}};

constexpr std::array<UINT, 5> terrain_strides{sizeof(Vertex), sizeof(LayerWeights), sizeof(LayerWeights),
                                              sizeof(LayerWeights), sizeof(TileVertex)};

std::vector<TileVertex> tile_vertices(const LoadedTile& tile) {
    std::vector<TileVertex> vertices;
    vertices.reserve(tile.morphs.size());
    for (const VertexMorph& morph : tile.morphs) vertices.push_back({morph});
    for (std::size_t foot = tile.first_skirt_vertex() + 1; foot < vertices.size(); foot += 2) {
        vertices[foot].unfolding = skirt_unfolding(tile.terrain, tile.terrain.geometry.vertices[foot]);
    }
    return vertices;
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

TerrainMesh::TerrainMesh(ID3D11Device* device, const LoadedTile& tile)
    : strips(make_buffer(device, D3D11_BIND_INDEX_BUFFER, tile.terrain.geometry.strips)) {
    const Terrain& terrain = tile.terrain;
    const auto stream = [&](const auto& values) { return make_buffer(device, D3D11_BIND_VERTEX_BUFFER, values); };
    streams = {stream(terrain.geometry.vertices), stream(terrain.vertex_weights),
               stream(padded(terrain.upper_vertex_weights, terrain)), stream(vertex_shades(terrain)),
               stream(tile_vertices(tile))};
}

TerrainPass::TerrainPass(ID3D11Device* device, const Terrain& root)
    : vertex_stage_(device, terrain_vertex, terrain_vertex_stereo, terrain_inputs),
      shaded_(make_pixel_shader(
          device, shading::has_plain_layers(root) ? Bytecode(terrain_pixel) : Bytecode(terrain_pixel_rich))),
      unlit_(make_pixel_shader(device, unlit_pixel_rich)),
      inspection_(make_pixel_shader(device, inspection_pixel_rich)),
      base_(make_pixel_shader(device, base_pixel)),
      wire_(make_pixel_shader(device, wire_pixel)),
      solid_(make_rasteriser(device, D3D11_CULL_BACK)),
      behind_wires_(make_rasteriser(device, D3D11_CULL_BACK, D3D11_FILL_SOLID, 1.5F)),
      wires_(make_rasteriser(device, D3D11_CULL_BACK, D3D11_FILL_WIREFRAME)) {
    for (const auto texture : {&Layer::colour, &Layer::normal, &Layer::roughness_texture}) {
        for (std::size_t i = 0; i < 2 * max_layers; ++i) {
            layer_textures_.push_back(i < layer_count(root) ? make_texture(device, layer_at(root, i).*texture)
                                                            : nullptr);
        }
    }
}

void TerrainPass::bind_layers(ID3D11DeviceContext* context) const {
    bind_textures(context, hlsl::first_layer_slot, layer_textures_);
}

DrawCounts TerrainPass::draw(ID3D11DeviceContext* context, const ShownTile& tile, const TerrainMesh& mesh,
                             std::span<const Eye> eyes, UINT eyes_a_pass, ViewMode mode) const {
    const std::span<const Chunk> chunks = tile.loaded->terrain.geometry.chunks;
    // A tile that morphs or has skirts has left its chunks' bounds.
    const bool is_plain = tile.fade == 1 && tile.skirt_depth == 0;
    DrawCounts counts;
    std::vector<const Chunk*> visible;
    for (const Chunk& chunk : chunks.first(tile.skirt_depth > 0 ? chunks.size() : tile.loaded->first_skirt)) {
        if (is_plain && std::ranges::none_of(eyes, [&](const Eye& eye) { return eye.may_see(chunk.bounds); })) continue;
        visible.push_back(&chunk);
        counts.triangles += chunk.triangle_count;
    }
    counts.chunks = visible.size();
    // Nearest first, so that the depth test spares hidden pixels the costly shader.
    std::ranges::stable_sort(visible, {}, [&](const Chunk* chunk) { return eyes[0].distance_to(chunk->bounds); });

    std::array<ID3D11Buffer*, terrain_strides.size()> buffers{};
    std::ranges::transform(mesh.streams, buffers.begin(), [](const auto& stream) { return stream.Get(); });
    constexpr decltype(terrain_strides) offsets{};
    context->IASetVertexBuffers(0, static_cast<UINT>(buffers.size()), buffers.data(), terrain_strides.data(),
                                offsets.data());
    context->IASetIndexBuffer(mesh.strips.Get(), DXGI_FORMAT_R16_UINT, 0);
    context->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP);
    vertex_stage_.bind(context, eyes_a_pass);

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
