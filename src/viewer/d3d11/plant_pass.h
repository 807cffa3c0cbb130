#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "vegetation/vegetation.h"
#include "viewer/d3d11/resources.h"

namespace terrabake::viewer {

struct PlantCounts {
    std::size_t tufts = 0;
    std::size_t triangles = 0;
};

/// Species and the meadow round the eye: one instanced draw for each part of each level of detail in view.
class PlantPass {
public:
    /// From a terrain, or a world's root, which has the meshes for all its tiles.
    PlantPass(ID3D11Device* device, const Terrain& root);

    /// Chooses a frame's plants for all its passes, and sends them to the GPU.
    PlantCounts select(ID3D11Device* device, std::span<const VegetationInSight> tiles, std::size_t budget);

    /// Those of one of these tiles, whose constants and shadow must be bound.
    void draw(ID3D11DeviceContext* context, std::size_t tile, UINT eyes_a_pass, bool multisampled) const;

private:
    struct Part {
        ComPtr<ID3D11Buffer> vertices, indices, constants;
        ComPtr<ID3D11ShaderResourceView> texture;
        UINT index_count;
    };

    static Part make_part(ID3D11Device* device, const SpeciesPart& part, ID3D11ShaderResourceView* texture,
                          float pliancy);

    std::vector<std::vector<std::vector<Part>>> species_;  ///< By species and level.
    Part tuft_;
    std::vector<VisiblePlants> visible_;
    std::vector<std::size_t> first_instances_;  ///< For each tile.
    ComPtr<ID3D11Buffer> instances_;
    VertexStage vertex_stage_;
    ComPtr<ID3D11PixelShader> plant_shader_, meadow_shader_;
    ComPtr<ID3D11RasterizerState> two_sided_;
    ComPtr<ID3D11BlendState> alpha_to_coverage_;
};

}  // namespace terrabake::viewer
