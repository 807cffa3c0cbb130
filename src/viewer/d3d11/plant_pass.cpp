#include "viewer/d3d11/plant_pass.h"

#include <algorithm>
#include <array>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include "core/tuft_part.h"
#include "plant_bytecode.h"
#include "viewer/d3d11/shader_interface.h"

namespace terrabake::viewer {
namespace {

constexpr float foliage_pliancy = 0.1F;

struct PlantInstance {
    glm::vec4 root_and_scale;
    glm::vec4 rotation;
    Rgba8 colour;
    glm::vec2 girth_and_fade;
};

constexpr auto per_plant = D3D11_INPUT_PER_INSTANCE_DATA;
constexpr std::array<D3D11_INPUT_ELEMENT_DESC, 8> plant_inputs{{
    {"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(SpeciesVertex, position)},
    {"NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(SpeciesVertex, normal)},
    {"TEXCOORD", 0, DXGI_FORMAT_R32G32_FLOAT, 0, offsetof(SpeciesVertex, uv)},
    {"COLOR", 0, DXGI_FORMAT_R8G8B8A8_UNORM, 0, offsetof(SpeciesVertex, colour)},
    {"PLACE", 0, DXGI_FORMAT_R32G32B32A32_FLOAT, 1, offsetof(PlantInstance, root_and_scale), per_plant, 1},
    {"ROTATION", 0, DXGI_FORMAT_R32G32B32A32_FLOAT, 1, offsetof(PlantInstance, rotation), per_plant, 1},
    {"TINT", 0, DXGI_FORMAT_R8G8B8A8_UNORM, 1, offsetof(PlantInstance, colour), per_plant, 1},
    {"FORM", 0, DXGI_FORMAT_R32G32_FLOAT, 1, offsetof(PlantInstance, girth_and_fade), per_plant, 1},
}};

}  // namespace

PlantPass::Part PlantPass::make_part(ID3D11Device* device, const SpeciesPart& part, ID3D11ShaderResourceView* texture,
                                     float pliancy) {
    float height = 1e-6F;
    for (const SpeciesVertex& vertex : part.vertices) height = std::max(height, vertex.position[1]);
    return {make_buffer(device, D3D11_BIND_VERTEX_BUFFER, part.vertices),
            make_buffer(device, D3D11_BIND_INDEX_BUFFER, part.indices),
            make_constants(device, hlsl::PartConstants{height, part.is_foliage ? pliancy : 0, part.faces_eye}), texture,
            static_cast<UINT>(part.indices.size())};
}

PlantPass::PlantPass(ID3D11Device* device, const Terrain& root)
    : vertex_stage_(device, plant_vertex, plant_vertex_stereo, plant_inputs),
      plant_shader_(make_pixel_shader(device, plant_pixel)),
      meadow_shader_(make_pixel_shader(device, meadow_pixel)),
      two_sided_(make_rasteriser(device, D3D11_CULL_NONE)),
      alpha_to_coverage_(make_alpha_to_coverage(device)) {
    const auto white = make_texture(device, Image{1, 1, {{255, 255, 255, 255}}});
    const auto blades = make_texture(device, root.grass.texture);
    tuft_ = make_part(device, tuft_part(root.grass), (blades ? blades : white).Get(), 1);
    for (const Species& species : root.scatter) {
        std::vector<ComPtr<ID3D11ShaderResourceView>> textures{white};
        for (const Texture& texture : species.textures) textures.push_back(make_texture(device, texture));
        auto& levels = species_.emplace_back();
        for (const std::vector<SpeciesPart>& level : species.levels) {
            std::vector<Part>& parts = levels.emplace_back();
            for (const SpeciesPart& part : level) {
                parts.push_back(make_part(device, part, textures[part.texture + 1].Get(), foliage_pliancy));
            }
        }
    }
}

PlantCounts PlantPass::select(ID3D11Device* device, std::span<const VegetationInSight> tiles, std::size_t budget) {
    visible_ = select_plants(tiles, budget);
    std::vector<PlantInstance> instances;
    const auto append = [&](const std::vector<PlantPose>& plants) {
        for (const auto& [pose, colour, girth, fade] : plants) {
            const glm::quat& turn = pose.rotation;
            instances.push_back({{pose.position, pose.scale},
                                 {turn.x, turn.y, turn.z, turn.w},
                                 {colour[0], colour[1], colour[2], 255},
                                 {girth, fade}});
        }
    };
    PlantCounts counts;
    first_instances_.clear();
    for (const VisiblePlants& plants : visible_) {
        first_instances_.push_back(instances.size());
        append(plants.tufts);
        for (const PlantBatch& batch : plants.batches) append(batch.plants);
        counts.tufts += plants.tufts.size();
        counts.triangles += plants.triangles;
    }
    instances_ = make_buffer(device, D3D11_BIND_VERTEX_BUFFER, instances);
    return counts;
}

void PlantPass::draw(ID3D11DeviceContext* context, std::size_t tile, UINT eyes_a_pass, bool multisampled) const {
    const VisiblePlants& plants = visible_[tile];
    if (plants.triangles == 0) return;
    context->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    vertex_stage_.bind(context, eyes_a_pass);
    context->RSSetState(two_sided_.Get());
    if (multisampled) context->OMSetBlendState(alpha_to_coverage_.Get(), nullptr, ~0U);
    const auto draw_part = [&](const Part& part, std::size_t first, std::size_t count) {
        if (count == 0 || part.index_count == 0) return;
        const std::array buffers{part.vertices.Get(), instances_.Get()};
        constexpr std::array<UINT, 2> strides{sizeof(SpeciesVertex), sizeof(PlantInstance)};
        const std::array<UINT, 2> offsets{0, static_cast<UINT>(first * sizeof(PlantInstance))};
        context->IASetVertexBuffers(0, 2, buffers.data(), strides.data(), offsets.data());
        context->IASetIndexBuffer(part.indices.Get(), DXGI_FORMAT_R32_UINT, 0);
        context->VSSetConstantBuffers(hlsl::own_constants_slot, 1, part.constants.GetAddressOf());
        context->PSSetConstantBuffers(hlsl::own_constants_slot, 1, part.constants.GetAddressOf());
        context->PSSetShaderResources(hlsl::cutout_texture_slot, 1, part.texture.GetAddressOf());
        context->DrawIndexedInstanced(part.index_count, static_cast<UINT>(count) * eyes_a_pass, 0, 0, 0);
    };
    context->PSSetShader(meadow_shader_.Get(), nullptr, 0);
    std::size_t first = first_instances_[tile];
    draw_part(tuft_, first, plants.tufts.size());
    first += plants.tufts.size();
    context->PSSetShader(plant_shader_.Get(), nullptr, 0);
    for (const PlantBatch& batch : plants.batches) {
        for (const Part& part : species_[batch.species][batch.level]) draw_part(part, first, batch.plants.size());
        first += batch.plants.size();
    }
    context->OMSetBlendState(nullptr, nullptr, ~0U);
}

}  // namespace terrabake::viewer
