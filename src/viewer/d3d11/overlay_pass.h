// Water and markings, which are plain lists of triangles.
#pragma once

#include <cstddef>
#include <span>

#include "viewer/d3d11/resources.h"

namespace terrabake::viewer {

struct OverlayMesh {
    ComPtr<ID3D11Buffer> vertices, indices;
    UINT stride = 0;
};

struct WaterMesh : OverlayMesh {
    WaterMesh(ID3D11Device* device, const Water& water);

    std::size_t first_cut = 0;  ///< Among the indices: the level triangles come before the cut faces.
    std::size_t index_count = 0;
};

struct MarkingMesh : OverlayMesh {
    MarkingMesh(ID3D11Device* device, const Markings& markings);

    ComPtr<ID3D11ShaderResourceView> shapes;
};

class OverlayPass {
public:
    static OverlayPass for_level_water(ID3D11Device* device);
    static OverlayPass for_cut_water(ID3D11Device* device);
    static OverlayPass for_markings(ID3D11Device* device);

    /// From one of the indices up to another, with the textures and the blending that are bound. Returns the number of
    /// triangles sent.
    std::size_t draw(ID3D11DeviceContext* context, const OverlayMesh& mesh, std::size_t from, std::size_t to,
                     UINT eyes_a_pass) const;

private:
    OverlayPass(ID3D11Device* device, VertexStage vertex_stage, Bytecode pixel_shader, D3D11_CULL_MODE cull);

    VertexStage vertex_stage_;
    ComPtr<ID3D11PixelShader> pixel_shader_;
    ComPtr<ID3D11RasterizerState> rasteriser_;
};

}  // namespace terrabake::viewer
