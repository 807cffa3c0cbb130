#include "viewer/xr/host/card_pass.h"

#include <utility>

#include "card_bytecode.h"
#include "core/colour.h"

namespace terrabake::xr {
namespace {

/// As in card.hlsl.
struct CardConstants {
    std::array<glm::mat4, 2> clip_from_card;
    glm::vec3 paper;
    float corner_radius;
    glm::vec4 ink;
    glm::vec2 half_size;
    glm::vec2 text_size;
};

glm::vec3 linear_of_srgb(const Srgb& colour) {
    return {linear_of_byte(colour[0]), linear_of_byte(colour[1]), linear_of_byte(colour[2])};
}

}  // namespace

CardPass::CardPass(ID3D11Device* device)
    : device_(device),
      context_(viewer::context_of(device)),
      eyes_a_pass_(viewer::has_one_pass_stereo(device) ? 2 : 1),
      vertex_stage_(device, card_vertex, card_vertex_stereo, {}),
      pixel_shader_(viewer::make_pixel_shader(device, card_pixel)),
      rasteriser_(viewer::make_rasteriser(device, D3D11_CULL_BACK)) {
    const D3D11_BUFFER_DESC buffer{sizeof(CardConstants), D3D11_USAGE_DEFAULT, D3D11_BIND_CONSTANT_BUFFER};
    viewer::check(device->CreateBuffer(&buffer, nullptr, &constants_), "make a buffer");

    constexpr D3D11_TEXTURE_ADDRESS_MODE edge = D3D11_TEXTURE_ADDRESS_CLAMP;
    const D3D11_SAMPLER_DESC sampler{D3D11_FILTER_MIN_MAG_MIP_LINEAR, edge, edge, edge, 0, 1, D3D11_COMPARISON_NEVER};
    viewer::check(device->CreateSamplerState(&sampler, &sampler_), "make a sampler");

    D3D11_BLEND_DESC blend{};
    blend.RenderTarget[0] = {TRUE,
                             D3D11_BLEND_ONE,
                             D3D11_BLEND_INV_SRC_ALPHA,
                             D3D11_BLEND_OP_ADD,
                             D3D11_BLEND_ONE,
                             D3D11_BLEND_INV_SRC_ALPHA,
                             D3D11_BLEND_OP_ADD,
                             D3D11_COLOR_WRITE_ENABLE_ALL};
    viewer::check(device->CreateBlendState(&blend, &blend_), "set blending up");

    // No hill may hide a card. The headset steadies each pixel by its depth, so that is still written.
    const D3D11_DEPTH_STENCIL_DESC depth{TRUE, D3D11_DEPTH_WRITE_MASK_ALL, D3D11_COMPARISON_ALWAYS};
    viewer::check(device->CreateDepthStencilState(&depth, &depth_), "set the depth test up");
}

void CardPass::clear(const viewer::Target& target) const {
    constexpr std::array<float, 4> transparent_black{};
    context_->ClearRenderTargetView(target.all_slices().colour.Get(), transparent_black.data());
    context_->ClearDepthStencilView(target.all_slices().depth.Get(), D3D11_CLEAR_DEPTH, 1, 0);
}

const CardPass::Line& CardPass::line_of(const Card& card) {
    Line& line = lines_[card.text];
    line.is_used = true;
    if (!line.picture && !card.text.empty()) {
        const Image image = lettering_.draw(card.text, card.size.x / card.text_size);
        line.picture = viewer::make_texture(device_.Get(), image);
        line.ems = glm::vec2(image.width, image.height) / Lettering::em;
    }
    return line;
}

void CardPass::bind(const viewer::Target& target, UINT eyes) const {
    context_->ClearState();
    const D3D11_VIEWPORT viewport{0, 0, static_cast<float>(target.width()), static_cast<float>(target.height()), 0, 1};
    context_->RSSetViewports(1, &viewport);
    context_->RSSetState(rasteriser_.Get());
    context_->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP);
    vertex_stage_.bind(context_.Get(), eyes);
    context_->VSSetConstantBuffers(0, 1, constants_.GetAddressOf());
    context_->PSSetConstantBuffers(0, 1, constants_.GetAddressOf());
    context_->PSSetShader(pixel_shader_.Get(), nullptr, 0);
    context_->PSSetSamplers(0, 1, sampler_.GetAddressOf());
    context_->OMSetBlendState(blend_.Get(), nullptr, ~0U);
    context_->OMSetDepthStencilState(depth_.Get(), 0);
}

void CardPass::draw(const viewer::Target& target, const std::array<View, 2>& views, std::span<const Card> cards) {
    bind(target, eyes_a_pass_);
    for (UINT first_eye = 0; first_eye < views.size(); first_eye += eyes_a_pass_) {
        const viewer::Target::Surface& surface =
            eyes_a_pass_ == 2 ? target.all_slices() : target.slice(static_cast<int>(first_eye));
        context_->OMSetRenderTargets(1, surface.colour.GetAddressOf(), surface.depth.Get());
        for (const Card& card : cards) {
            const auto to_clip = [&](const View& view) {
                return glm::mat4(view.projection * view.view) * card.pose.matrix();
            };
            // Wine goes on reading the last texture where none is bound, so a blank card's ink is its paper.
            const Line& line = line_of(card);
            const CardConstants constants{{to_clip(views[first_eye]), to_clip(views[1])},
                                          linear_of_srgb(card.paper),
                                          card.corner_radius,
                                          {linear_of_srgb(line.picture ? card.ink : card.paper), 1},
                                          card.size / 2.0F,
                                          line.picture ? line.ems * card.text_size : card.size};
            context_->UpdateSubresource(constants_.Get(), 0, nullptr, &constants, 0, 0);
            context_->PSSetShaderResources(0, 1, line.picture.GetAddressOf());
            context_->DrawInstanced(4, eyes_a_pass_, 0, 0);
        }
    }
    context_->OMSetRenderTargets(0, nullptr, nullptr);

    std::erase_if(lines_, [](const auto& entry) { return !entry.second.is_used; });
    for (auto& [text, line] : lines_) line.is_used = false;
}

}  // namespace terrabake::xr
