// Buffers, textures and shaders, made once and never changed.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "core/image.h"
#include "terrabake/terrain.h"
#include "viewer/d3d11/device.h"

namespace terrabake::viewer {

using Bytecode = std::span<const BYTE>;

/// Null for no bytes.
ComPtr<ID3D11Buffer> make_buffer(ID3D11Device* device, D3D11_BIND_FLAG use, std::span<const std::byte> bytes);

template <class Element>
ComPtr<ID3D11Buffer> make_buffer(ID3D11Device* device, D3D11_BIND_FLAG use, const std::vector<Element>& elements) {
    return make_buffer(device, use, std::as_bytes(std::span(elements)));
}

template <class Constants>
ComPtr<ID3D11Buffer> make_constants(ID3D11Device* device, const Constants& constants) {
    static_assert(sizeof(Constants) % 16 == 0);
    return make_buffer(device, D3D11_BIND_CONSTANT_BUFFER, std::as_bytes(std::span(&constants, 1)));
}

/// Null for a texture with no levels.
ComPtr<ID3D11ShaderResourceView> make_texture(ID3D11Device* device, const Texture& texture);
ComPtr<ID3D11ShaderResourceView> make_texture(ID3D11Device* device, const Image& image);

ComPtr<ID3D11PixelShader> make_pixel_shader(ID3D11Device* device, Bytecode bytecode);

ComPtr<ID3D11RasterizerState> make_rasteriser(ID3D11Device* device, D3D11_CULL_MODE cull,
                                              D3D11_FILL_MODE fill = D3D11_FILL_SOLID, float slope_bias = 0);

ComPtr<ID3D11BlendState> make_alpha_to_coverage(ID3D11Device* device);

/// Colours are mixed by these two factors, and alpha is laid over.
ComPtr<ID3D11BlendState> make_blending(ID3D11Device* device, D3D11_BLEND of_new, D3D11_BLEND of_old);

ComPtr<ID3D11SamplerState> make_sampler(ID3D11Device* device, D3D11_TEXTURE_ADDRESS_MODE edge);

/// Equal depths pass, so that the backdrop shows at the far plane, a wire on its face and a fading tile over itself.
ComPtr<ID3D11DepthStencilState> make_depth_test(ID3D11Device* device);

/// To the pixel shader.
void bind_textures(ID3D11DeviceContext* context, UINT first_slot,
                   std::span<const ComPtr<ID3D11ShaderResourceView>> textures);

/// Whether a vertex shader can choose the slice that it draws into, which stereo in one pass needs.
bool has_one_pass_stereo(ID3D11Device* device);

/// A vertex shader and its input layout for one eye a pass and, where the device has it, for two.
class VertexStage {
public:
    /// In stereo each instance is drawn twice running, once for each eye.
    VertexStage(ID3D11Device* device, Bytecode mono, Bytecode stereo, std::span<const D3D11_INPUT_ELEMENT_DESC> inputs);

    void bind(ID3D11DeviceContext* context, UINT eyes) const;

private:
    std::array<ComPtr<ID3D11VertexShader>, 2> shaders_;
    std::array<ComPtr<ID3D11InputLayout>, 2> layouts_;
};

}  // namespace terrabake::viewer
