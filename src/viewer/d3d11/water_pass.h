#pragma once

#include <cstddef>
#include <optional>

#include "viewer/d3d11/resources.h"

namespace terrabake::viewer {

/// The water's own triangles: one draw for the level ones, and one for the cut faces.
class WaterPass {
public:
    WaterPass(ID3D11Device* device, const Water& water);

    /// Returns the number of triangles sent. The terrain's textures must be bound.
    std::size_t draw(ID3D11DeviceContext* context, UINT eyes_a_pass) const;

private:
    UINT level_indices_ = 0;
    UINT cut_indices_ = 0;
    ComPtr<ID3D11Buffer> vertices_, depths_, indices_;
    std::optional<VertexStage> vertex_stage_;
    ComPtr<ID3D11PixelShader> level_, cut_;
    ComPtr<ID3D11RasterizerState> solid_;
};

}  // namespace terrabake::viewer
