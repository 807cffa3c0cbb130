// Draws the panel and the readout. It needs no terrain, so it has something to show while the first one loads.
#pragma once

#include <array>
#include <map>
#include <span>
#include <string>

#include "viewer/d3d11/resources.h"
#include "viewer/d3d11/target.h"
#include "viewer/xr/card.h"
#include "viewer/xr/host/lettering.h"

namespace terrabake::xr {

class CardPass {
public:
    explicit CardPass(ID3D11Device* device);

    /// For a frame in which no terrain is drawn.
    void clear(const viewer::Target& target) const;

    /// Over what the target holds, with their own depth.
    void draw(const viewer::Target& target, const std::array<View, 2>& views, std::span<const Card> cards);

private:
    struct Line {
        viewer::ComPtr<ID3D11ShaderResourceView> picture;
        glm::vec2 ems{1};
        bool is_used = false;
    };

    const Line& line_of(const Card& card);
    void bind(const viewer::Target& target, UINT eyes) const;

    viewer::ComPtr<ID3D11Device> device_;
    viewer::ComPtr<ID3D11DeviceContext> context_;
    UINT eyes_a_pass_;
    viewer::VertexStage vertex_stage_;
    viewer::ComPtr<ID3D11PixelShader> pixel_shader_;
    viewer::ComPtr<ID3D11RasterizerState> rasteriser_;
    viewer::ComPtr<ID3D11Buffer> constants_;
    viewer::ComPtr<ID3D11SamplerState> sampler_;
    viewer::ComPtr<ID3D11BlendState> blend_;
    viewer::ComPtr<ID3D11DepthStencilState> depth_;
    Lettering lettering_;
    std::map<std::string, Line> lines_;  ///< Those of the last frame.
};

}  // namespace terrabake::xr
