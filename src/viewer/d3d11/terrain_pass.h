#pragma once

#include <array>
#include <span>
#include <vector>

#include "viewer/camera/visibility.h"
#include "viewer/d3d11/renderer.h"
#include "viewer/d3d11/resources.h"
#include "world/view/loaded_tile.h"

namespace terrabake::viewer {

struct TerrainMesh {
    TerrainMesh(ID3D11Device* device, const LoadedTile& tile);

    std::array<ComPtr<ID3D11Buffer>, 5> streams;
    ComPtr<ID3D11Buffer> strips;
};

/// The mesh: one indexed strip draw for each chunk in view.
class TerrainPass {
public:
    /// From a terrain, or a world's root, which has the layers for all its tiles.
    TerrainPass(ID3D11Device* device, const Terrain& root);

    /// The water reads them too. Call it before either is drawn.
    void bind_layers(ID3D11DeviceContext* context) const;

    /// The eyes are in the tile's space, and its constants and maps are bound. Sets the chunks and the triangles of the
    /// result.
    DrawCounts draw(ID3D11DeviceContext* context, const ShownTile& tile, const TerrainMesh& mesh,
                    std::span<const Eye> eyes, UINT eyes_a_pass, ViewMode mode) const;

private:
    std::vector<ComPtr<ID3D11ShaderResourceView>> layer_textures_;
    VertexStage vertex_stage_;
    ComPtr<ID3D11PixelShader> shaded_, unlit_, inspection_, base_, wire_;
    ComPtr<ID3D11RasterizerState> solid_, behind_wires_, wires_;
};

}  // namespace terrabake::viewer
