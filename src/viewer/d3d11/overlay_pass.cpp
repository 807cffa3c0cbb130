#include "viewer/d3d11/overlay_pass.h"

#include <array>
#include <utility>
#include <vector>

#include "core/water_faces.h"
#include "marking_bytecode.h"
#include "water_bytecode.h"

namespace terrabake::viewer {
namespace {

struct DeepWaterVertex {
    WaterVertex vertex;
    float below;
};

constexpr std::array<D3D11_INPUT_ELEMENT_DESC, 3> water_inputs{{
    {"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(WaterVertex, position)},
    {"NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(WaterVertex, normal)},
    {"BELOW", 0, DXGI_FORMAT_R32_FLOAT, 0, offsetof(DeepWaterVertex, below)},
}};

constexpr std::array<D3D11_INPUT_ELEMENT_DESC, 6> marking_inputs{{
    {"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(MarkingVertex, position)},
    {"NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(MarkingVertex, normal)},
    {"OFFSET", 0, DXGI_FORMAT_R32G32_FLOAT, 0, offsetof(MarkingVertex, offset)},
    {"TEXCOORD", 0, DXGI_FORMAT_R32G32_FLOAT, 0, offsetof(MarkingVertex, uv)},
    {"INK", 0, DXGI_FORMAT_R8G8B8A8_UNORM, 0, offsetof(MarkingVertex, ink)},
    {"PAPER", 0, DXGI_FORMAT_R8G8B8A8_UNORM, 0, offsetof(MarkingVertex, paper)},
}};

template <class ListVertex>
OverlayMesh upload_list(ID3D11Device* device, const std::vector<ListVertex>& vertices,
                        const std::vector<std::uint32_t>& indices) {
    return {make_buffer(device, D3D11_BIND_VERTEX_BUFFER, vertices),
            make_buffer(device, D3D11_BIND_INDEX_BUFFER, indices), sizeof(ListVertex)};
}

}  // namespace

WaterMesh::WaterMesh(ID3D11Device* device, const Water& water) {
    WaterFaces faces = water_faces(water);
    first_cut = faces.level.size();
    faces.level.insert(faces.level.end(), faces.cut.begin(), faces.cut.end());
    index_count = faces.level.size();
    std::vector<DeepWaterVertex> deep;
    deep.reserve(water.vertices.size());
    for (const WaterVertex& vertex : water.vertices) deep.push_back({vertex, faces.below[deep.size()]});
    OverlayMesh::operator=(upload_list(device, deep, faces.level));
}

MarkingMesh::MarkingMesh(ID3D11Device* device, const Markings& markings)
    : OverlayMesh(upload_list(device, markings.vertices, markings.indices)),
      shapes(make_texture(device, markings.shapes)) {
    if (indices && !shapes) shapes = make_texture(device, Image{1, 1, {{255, 255, 255, 255}}});
}

OverlayPass::OverlayPass(ID3D11Device* device, VertexStage vertex_stage, Bytecode pixel_shader, D3D11_CULL_MODE cull)
    : vertex_stage_(std::move(vertex_stage)),
      pixel_shader_(make_pixel_shader(device, pixel_shader)),
      rasteriser_(make_rasteriser(device, cull)) {}

OverlayPass OverlayPass::for_level_water(ID3D11Device* device) {
    return {device, {device, water_vertex, water_vertex_stereo, water_inputs}, level_water_pixel, D3D11_CULL_BACK};
}

OverlayPass OverlayPass::for_cut_water(ID3D11Device* device) {
    return {device, {device, water_vertex, water_vertex_stereo, water_inputs}, cut_water_pixel, D3D11_CULL_BACK};
}

OverlayPass OverlayPass::for_markings(ID3D11Device* device) {
    return {device, {device, marking_vertex, marking_vertex_stereo, marking_inputs}, marking_pixel, D3D11_CULL_NONE};
}

std::size_t OverlayPass::draw(ID3D11DeviceContext* context, const OverlayMesh& mesh, std::size_t from, std::size_t to,
                              UINT eyes_a_pass) const {
    if (from == to) return 0;
    constexpr UINT offset = 0;
    context->IASetVertexBuffers(0, 1, mesh.vertices.GetAddressOf(), &mesh.stride, &offset);
    context->IASetIndexBuffer(mesh.indices.Get(), DXGI_FORMAT_R32_UINT, 0);
    context->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    vertex_stage_.bind(context, eyes_a_pass);
    context->RSSetState(rasteriser_.Get());
    context->PSSetShader(pixel_shader_.Get(), nullptr, 0);
    context->DrawIndexedInstanced(static_cast<UINT>(to - from), eyes_a_pass, static_cast<UINT>(from), 0, 0);
    return (to - from) / 3;
}

}  // namespace terrabake::viewer
