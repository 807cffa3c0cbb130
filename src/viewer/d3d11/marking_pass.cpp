#include "viewer/d3d11/marking_pass.h"

#include <array>

#include "marking_bytecode.h"
#include "viewer/d3d11/shader_interface.h"

namespace terrabake::viewer {
namespace {

constexpr std::array<D3D11_INPUT_ELEMENT_DESC, 6> marking_inputs{{
    {"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(MarkingVertex, position)},
    {"NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(MarkingVertex, normal)},
    {"OFFSET", 0, DXGI_FORMAT_R32G32_FLOAT, 0, offsetof(MarkingVertex, offset)},
    {"TEXCOORD", 0, DXGI_FORMAT_R32G32_FLOAT, 0, offsetof(MarkingVertex, uv)},
    {"INK", 0, DXGI_FORMAT_R8G8B8A8_UNORM, 0, offsetof(MarkingVertex, ink)},
    {"PAPER", 0, DXGI_FORMAT_R8G8B8A8_UNORM, 0, offsetof(MarkingVertex, paper)},
}};

}  // namespace

MarkingPass::MarkingPass(ID3D11Device* device, const Markings& markings)
    : index_count_(static_cast<UINT>(markings.indices.size())) {
    if (markings.indices.empty()) return;
    vertices_ = make_buffer(device, D3D11_BIND_VERTEX_BUFFER, markings.vertices);
    indices_ = make_buffer(device, D3D11_BIND_INDEX_BUFFER, markings.indices);
    shapes_ = markings.shapes.levels.empty() ? make_texture(device, Image{1, 1, {{255, 255, 255, 255}}})
                                             : make_texture(device, markings.shapes);
    vertex_stage_.emplace(device, marking_vertex, marking_vertex_stereo, marking_inputs);
    pixel_shader_ = make_pixel_shader(device, marking_pixel);
    two_sided_ = make_rasteriser(device, D3D11_CULL_NONE);
    D3D11_BLEND_DESC blend{};
    blend.RenderTarget[0] = {TRUE,
                             D3D11_BLEND_SRC_ALPHA,
                             D3D11_BLEND_INV_SRC_ALPHA,
                             D3D11_BLEND_OP_ADD,
                             D3D11_BLEND_ONE,
                             D3D11_BLEND_INV_SRC_ALPHA,
                             D3D11_BLEND_OP_ADD,
                             D3D11_COLOR_WRITE_ENABLE_ALL};
    check(device->CreateBlendState(&blend, &over_), "set blending up");
}

std::size_t MarkingPass::draw(ID3D11DeviceContext* context, UINT eyes_a_pass) const {
    if (!vertex_stage_) return 0;
    constexpr UINT stride = sizeof(MarkingVertex), offset = 0;
    context->IASetVertexBuffers(0, 1, vertices_.GetAddressOf(), &stride, &offset);
    context->IASetIndexBuffer(indices_.Get(), DXGI_FORMAT_R32_UINT, 0);
    context->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    vertex_stage_->bind(context, eyes_a_pass);
    context->RSSetState(two_sided_.Get());
    context->PSSetShader(pixel_shader_.Get(), nullptr, 0);
    context->PSSetShaderResources(hlsl::cutout_texture_slot, 1, shapes_.GetAddressOf());
    context->OMSetBlendState(over_.Get(), nullptr, ~0U);
    context->DrawIndexedInstanced(index_count_, eyes_a_pass, 0, 0, 0);
    context->OMSetBlendState(nullptr, nullptr, ~0U);
    return index_count_ / 3;
}

}  // namespace terrabake::viewer
