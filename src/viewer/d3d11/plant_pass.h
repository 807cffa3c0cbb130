#pragma once

#include <cstddef>
#include <vector>

#include "vegetation/vegetation.h"
#include "viewer/d3d11/resources.h"

namespace terrabake::viewer {

/// Species and the meadow round the eye: one instanced draw for each part of each level of detail in view.
class PlantPass {
public:
    PlantPass(ID3D11Device* device, const Terrain& terrain);

    /// Chooses a frame's plants for all its passes, and sends them to the GPU.
    const VisiblePlants& select(ID3D11Device* device, const Sight& sight, std::size_t budget);
    void draw(ID3D11DeviceContext* context, UINT eyes_a_pass, bool multisampled) const;

private:
    struct Part {
        ComPtr<ID3D11Buffer> vertices, indices, constants;
        ComPtr<ID3D11ShaderResourceView> texture;
        UINT index_count;
    };

    static Part make_part(ID3D11Device* device, const SpeciesPart& part, ID3D11ShaderResourceView* texture,
                          float pliancy);

    Terrain terrain_;  ///< What `vegetation_` reads.
    Vegetation vegetation_;
    std::vector<std::vector<std::vector<Part>>> species_;  ///< By species and level.
    Part tuft_;
    VisiblePlants visible_;
    ComPtr<ID3D11Buffer> instances_;
    VertexStage vertex_stage_;
    ComPtr<ID3D11PixelShader> plant_shader_, meadow_shader_;
    ComPtr<ID3D11RasterizerState> two_sided_;
    ComPtr<ID3D11BlendState> alpha_to_coverage_;
};

}  // namespace terrabake::viewer
