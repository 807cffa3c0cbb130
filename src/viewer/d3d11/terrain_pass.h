#pragma once

#include <span>
#include <vector>

#include "viewer/camera/visibility.h"
#include "viewer/d3d11/renderer.h"
#include "viewer/d3d11/resources.h"

namespace terrabake::viewer {

/// The mesh: one indexed strip draw for each chunk in view.
class TerrainPass {
public:
    TerrainPass(ID3D11Device* device, const Terrain& terrain);

    /// The maps and the layers, which the water reads too. Call it before either is drawn.
    void bind_textures(ID3D11DeviceContext* context) const;

    /// Sets the chunks and the triangles of the result.
    DrawCounts draw(ID3D11DeviceContext* context, std::span<const Eye> eyes, UINT eyes_a_pass, ViewMode mode) const;

private:
    std::vector<Chunk> chunks_;
    ComPtr<ID3D11Buffer> vertices_, weights_, upper_weights_, shades_, strips_, lattice_;
    std::vector<ComPtr<ID3D11ShaderResourceView>> textures_;
    VertexStage vertex_stage_;
    ComPtr<ID3D11PixelShader> shaded_, unlit_, inspection_, base_, wire_;
    ComPtr<ID3D11RasterizerState> solid_, behind_wires_, wires_;
};

}  // namespace terrabake::viewer
