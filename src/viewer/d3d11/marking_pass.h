#pragma once

#include <cstddef>
#include <optional>

#include "viewer/d3d11/resources.h"

namespace terrabake::viewer {

/// Routes, pins, labels and the legend, in one draw.
class MarkingPass {
public:
    MarkingPass(ID3D11Device* device, const Markings& markings);

    /// Returns the number of triangles sent.
    std::size_t draw(ID3D11DeviceContext* context, UINT eyes_a_pass) const;

private:
    UINT index_count_;
    ComPtr<ID3D11Buffer> vertices_, indices_;
    ComPtr<ID3D11ShaderResourceView> shapes_;
    std::optional<VertexStage> vertex_stage_;
    ComPtr<ID3D11PixelShader> pixel_shader_;
    ComPtr<ID3D11RasterizerState> two_sided_;
    ComPtr<ID3D11BlendState> over_;
};

}  // namespace terrabake::viewer
