#include "viewer/d3d11/grass_pass.h"

#include <algorithm>
#include <array>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <limits>

#include "grass_bytecode.h"
#include "viewer/d3d11/shader_interface.h"

namespace terrabake::viewer {
namespace {

constexpr auto per_tuft = D3D11_INPUT_PER_INSTANCE_DATA;
constexpr std::array<D3D11_INPUT_ELEMENT_DESC, 6> grass_inputs{{
    {"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(GrassVertex, position)},
    {"NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(GrassVertex, normal)},
    {"TEXCOORD", 0, DXGI_FORMAT_R32G32_FLOAT, 0, offsetof(GrassVertex, uv)},
    {"PLACE", 0, DXGI_FORMAT_R16G16B16A16_UNORM, 1, offsetof(GrassInstance, position), per_tuft, 1},
    {"UP", 0, DXGI_FORMAT_R16G16_SNORM, 1, offsetof(GrassInstance, up), per_tuft, 1},
    {"COLOR", 0, DXGI_FORMAT_R8G8B8A8_UNORM, 1, offsetof(GrassInstance, colour), per_tuft, 1},
}};

/// From the root to the farthest vertex, which serves for a flat or a hanging mesh too.
float measure_tuft(const Grass& grass) {
    float length = std::numeric_limits<float>::min();
    for (const GrassVertex& vertex : grass.vertices) {
        length = std::max(length, glm::length(glm::make_vec3(vertex.position.data())));
    }
    return length;
}

Bounds grown(Bounds bounds, float margin) {
    for (float& low : bounds.low) low -= margin;
    for (float& high : bounds.high) high += margin;
    return bounds;
}

}  // namespace

GrassPass::Table::Table(ID3D11Device* device, const Grass& tuft, const Grass& grass)
    : count_(grass.instances.size()),
      roots_(grass.roots),
      // A fifth more for the sway.
      reach_(grown(roots_, 1.2F * measure_tuft(tuft) * std::ranges::max(grass.scale_range))),
      instances_(make_buffer(device, D3D11_BIND_VERTEX_BUFFER, grass.instances)),
      constants_(make_constants(device, hlsl::GrassConstants{.roots_low = glm::make_vec3(roots_.low.data()),
                                                             .scale_low = grass.scale_range[0],
                                                             .roots_high = glm::make_vec3(roots_.high.data()),
                                                             .scale_high = grass.scale_range[1],
                                                             .tuft_height = measure_tuft(tuft),
                                                             .count = static_cast<float>(count_),
                                                             .fade_factor = grass_fade_factor,
                                                             .has_texture = !tuft.texture.levels.empty()})) {}

GrassPass::GrassPass(ID3D11Device* device, const Grass& tuft)
    : index_count_(static_cast<UINT>(tuft.indices.size())),
      tuft_height_(measure_tuft(tuft)),
      vertices_(make_buffer(device, D3D11_BIND_VERTEX_BUFFER, tuft.vertices)),
      indices_(make_buffer(device, D3D11_BIND_INDEX_BUFFER, tuft.indices)),
      texture_(make_texture(device, tuft.texture)),
      vertex_stage_(device, grass_vertex, grass_vertex_stereo, grass_inputs),
      pixel_shader_(make_pixel_shader(device, grass_pixel)),
      two_sided_(make_rasteriser(device, D3D11_CULL_NONE)),
      alpha_to_coverage_(make_alpha_to_coverage(device)) {}

std::size_t GrassPass::draw(ID3D11DeviceContext* context, const Table& table, std::span<const Eye> eyes,
                            UINT eyes_a_pass, bool multisampled, std::size_t most) const {
    const auto sees = [&](const Eye& eye) { return eye.may_see(table.reach_); };
    if (table.count_ == 0 || index_count_ == 0 || std::ranges::none_of(eyes, sees)) return 0;
    const std::size_t tufts = std::min(eyes[0].tufts_needed(table.count_, table.roots_, tuft_height_), most);

    const std::array buffers{vertices_.Get(), table.instances_.Get()};
    constexpr std::array<UINT, 2> strides{sizeof(GrassVertex), sizeof(GrassInstance)}, offsets{};
    context->IASetVertexBuffers(0, 2, buffers.data(), strides.data(), offsets.data());
    context->IASetIndexBuffer(indices_.Get(), DXGI_FORMAT_R16_UINT, 0);
    context->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    vertex_stage_.bind(context, eyes_a_pass);
    context->VSSetConstantBuffers(hlsl::own_constants_slot, 1, table.constants_.GetAddressOf());
    context->RSSetState(two_sided_.Get());
    context->PSSetShader(pixel_shader_.Get(), nullptr, 0);
    context->PSSetConstantBuffers(hlsl::own_constants_slot, 1, table.constants_.GetAddressOf());
    context->PSSetShaderResources(hlsl::cutout_texture_slot, 1, texture_.GetAddressOf());
    if (multisampled) context->OMSetBlendState(alpha_to_coverage_.Get(), nullptr, ~0U);
    context->DrawIndexedInstanced(index_count_, static_cast<UINT>(tufts) * eyes_a_pass, 0, 0, 0);
    context->OMSetBlendState(nullptr, nullptr, ~0U);
    return tufts;
}

}  // namespace terrabake::viewer
