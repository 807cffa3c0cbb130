#include "viewer/d3d11/gpu_tile.h"

#include "core/texture.h"
#include "viewer/d3d11/shader_interface.h"
#include "world/view/tile_constants.h"

namespace terrabake::viewer {

GpuTile::GpuTile(ID3D11Device* device, const LoadedTile& root, const LoadedTile& tile, const glm::vec3& towards_sun,
                 float floor_side)
    : constants(make_constants(device, tile_constants(root, tile, towards_sun, floor_side))),
      shadow(make_texture(device, tile.shadow.picture)),
      mesh(device, tile),
      water(device, tile.terrain.water),
      markings(device, tile.terrain.markings),
      tufts(device, root.terrain.grass, tile.terrain.grass) {
    const Terrain& terrain = tile.terrain;
    for (const Texture* map : {&terrain.maps.normal, &terrain.maps.occlusion, &weight_map(terrain.maps),
                               &terrain.water.map, &terrain.drape, &terrain.maps.upper_weights}) {
        maps.push_back(make_texture(device, *map));
    }
    if (has_vegetation(root.terrain)) vegetation.emplace(root.terrain, terrain);
}

void GpuTile::bind(ID3D11DeviceContext* context) const {
    context->VSSetConstantBuffers(hlsl::terrain_constants_slot, 1, constants.GetAddressOf());
    context->PSSetConstantBuffers(hlsl::terrain_constants_slot, 1, constants.GetAddressOf());
    context->PSSetShaderResources(hlsl::sun_texture_slot, 1, shadow.GetAddressOf());
    bind_textures(context, hlsl::first_map_slot, maps);
}

}  // namespace terrabake::viewer
