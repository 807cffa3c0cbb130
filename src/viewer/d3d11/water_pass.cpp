#include "viewer/d3d11/water_pass.h"

#include <array>

#include "core/water_faces.h"
#include "water_bytecode.h"

namespace terrabake::viewer {
namespace {

constexpr std::array<D3D11_INPUT_ELEMENT_DESC, 3> water_inputs{{
    {"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(WaterVertex, position)},
    {"NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(WaterVertex, normal)},
    {"BELOW", 0, DXGI_FORMAT_R32_FLOAT, 1, 0},
}};

}  // namespace

WaterPass::WaterPass(ID3D11Device* device, const Water& water) {
    if (water.indices.empty()) return;
    WaterFaces faces = water_faces(water);
    level_indices_ = static_cast<UINT>(faces.level.size());
    cut_indices_ = static_cast<UINT>(faces.cut.size());
    faces.level.insert(faces.level.end(), faces.cut.begin(), faces.cut.end());
    vertices_ = make_buffer(device, D3D11_BIND_VERTEX_BUFFER, water.vertices);
    depths_ = make_buffer(device, D3D11_BIND_VERTEX_BUFFER, faces.below);
    indices_ = make_buffer(device, D3D11_BIND_INDEX_BUFFER, faces.level);
    vertex_stage_.emplace(device, water_vertex, water_vertex_stereo, water_inputs);
    level_ = make_pixel_shader(device, level_water_pixel);
    cut_ = make_pixel_shader(device, cut_water_pixel);
    solid_ = make_rasteriser(device, D3D11_CULL_BACK);
}

std::size_t WaterPass::draw(ID3D11DeviceContext* context, UINT eyes_a_pass) const {
    if (!vertex_stage_) return 0;
    const std::array buffers{vertices_.Get(), depths_.Get()};
    constexpr std::array<UINT, 2> strides{sizeof(WaterVertex), sizeof(float)}, offsets{};
    context->IASetVertexBuffers(0, 2, buffers.data(), strides.data(), offsets.data());
    context->IASetIndexBuffer(indices_.Get(), DXGI_FORMAT_R32_UINT, 0);
    context->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    vertex_stage_->bind(context, eyes_a_pass);
    context->RSSetState(solid_.Get());
    context->PSSetShader(level_.Get(), nullptr, 0);
    context->DrawIndexedInstanced(level_indices_, eyes_a_pass, 0, 0, 0);
    context->PSSetShader(cut_.Get(), nullptr, 0);
    context->DrawIndexedInstanced(cut_indices_, eyes_a_pass, level_indices_, 0, 0);
    return (level_indices_ + cut_indices_) / 3;
}

}  // namespace terrabake::viewer
