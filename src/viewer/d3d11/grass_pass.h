#pragma once

#include <cstddef>
#include <span>

#include "viewer/camera/visibility.h"
#include "viewer/d3d11/resources.h"

namespace terrabake::viewer {

/// All the tufts of a terrain or a tile, in one instanced draw straight from the file's table.
class GrassPass {
public:
    class Table {
    public:
        /// `tuft` is the root's grass, which has the mesh.
        Table(ID3D11Device* device, const Grass& tuft, const Grass& grass);

    private:
        friend GrassPass;

        std::size_t count_;
        Bounds roots_;
        Bounds reach_;
        ComPtr<ID3D11Buffer> instances_, constants_;
    };

    GrassPass(ID3D11Device* device, const Grass& tuft);

    /// Returns the number of tufts sent, which is `most` or fewer.
    std::size_t draw(ID3D11DeviceContext* context, const Table& table, std::span<const Eye> eyes, UINT eyes_a_pass,
                     bool multisampled, std::size_t most) const;

    float tuft_height() const { return tuft_height_; }
    std::size_t triangles_per_tuft() const { return index_count_ / 3; }

private:
    UINT index_count_;
    float tuft_height_;
    ComPtr<ID3D11Buffer> vertices_, indices_;
    ComPtr<ID3D11ShaderResourceView> texture_;
    VertexStage vertex_stage_;
    ComPtr<ID3D11PixelShader> pixel_shader_;
    ComPtr<ID3D11RasterizerState> two_sided_;
    ComPtr<ID3D11BlendState> alpha_to_coverage_;
};

}  // namespace terrabake::viewer
