// All that the renderer makes of one tile. It needs only the device, so a loading thread makes it.
#pragma once

#include <optional>
#include <vector>

#include "vegetation/vegetation.h"
#include "viewer/d3d11/grass_pass.h"
#include "viewer/d3d11/overlay_pass.h"
#include "viewer/d3d11/terrain_pass.h"

namespace terrabake::viewer {

struct GpuTile {
    GpuTile(ID3D11Device* device, const LoadedTile& root, const LoadedTile& tile, const glm::vec3& towards_sun,
            float floor_side);

    static GpuTile& of(const LoadedTile& tile) { return *static_cast<GpuTile*>(tile.prepared.get()); }

    /// Its constants, its shadow and its maps.
    void bind(ID3D11DeviceContext* context) const;

    ComPtr<ID3D11Buffer> constants;
    ComPtr<ID3D11ShaderResourceView> shadow;
    std::vector<ComPtr<ID3D11ShaderResourceView>> maps;
    TerrainMesh mesh;
    WaterMesh water;
    MarkingMesh markings;
    GrassPass::Table tufts;
    std::optional<Vegetation> vegetation;  ///< If the world has species or a meadow.
};

inline bool has_meadow(const Terrain& root) {
    return !root.grass_cover.density.levels.empty();
}

inline bool has_vegetation(const Terrain& root) {
    return has_meadow(root) || !root.scatter.empty();
}

}  // namespace terrabake::viewer
