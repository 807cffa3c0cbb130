#pragma once

#include <cstddef>
#include <span>

#include "viewer/camera/visibility.h"
#include "viewer/d3d11/resources.h"

namespace terrabake::viewer {

/// All the tufts, in one instanced draw straight from the file's table.
class GrassPass {
public:
    GrassPass(ID3D11Device* device, const Grass& grass);

    /// Returns the number of tufts sent, which is `most` or fewer.
    std::size_t draw(ID3D11DeviceContext* context, std::span<const Eye> eyes, UINT eyes_a_pass, bool multisampled,
                     std::size_t most) const;

    float tuft_height() const { return tuft_height_; }
    std::size_t triangles_per_tuft() const { return index_count_ / 3; }

private:
    std::size_t count_;
    UINT index_count_;
    float tuft_height_;
    Bounds roots_;
    Bounds reach_;
    ComPtr<ID3D11Buffer> vertices_, indices_, instances_, constants_;
    ComPtr<ID3D11ShaderResourceView> texture_;
    VertexStage vertex_stage_;
    ComPtr<ID3D11PixelShader> pixel_shader_;
    ComPtr<ID3D11RasterizerState> two_sided_;
    ComPtr<ID3D11BlendState> alpha_to_coverage_;
};

}  // namespace terrabake::viewer
