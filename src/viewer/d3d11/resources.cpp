#include "viewer/d3d11/resources.h"

#include <d3d11_3.h>

#include <limits>

#include "core/texture.h"

namespace terrabake::viewer {
namespace {

DXGI_FORMAT dxgi_format(TextureFormat format) {
    switch (format) {
        case TextureFormat::bc1:
            return DXGI_FORMAT_BC1_UNORM;
        case TextureFormat::bc1_srgb:
            return DXGI_FORMAT_BC1_UNORM_SRGB;
        case TextureFormat::bc3:
            return DXGI_FORMAT_BC3_UNORM;
        case TextureFormat::bc3_srgb:
            return DXGI_FORMAT_BC3_UNORM_SRGB;
        case TextureFormat::bc4:
            return DXGI_FORMAT_BC4_UNORM;
        case TextureFormat::bc5:
            return DXGI_FORMAT_BC5_UNORM;
        case TextureFormat::rgba8:
            return DXGI_FORMAT_R8G8B8A8_UNORM;
    }
    return DXGI_FORMAT_UNKNOWN;
}

ComPtr<ID3D11ShaderResourceView> upload(ID3D11Device* device, DXGI_FORMAT format, UINT width, UINT height,
                                        std::span<const D3D11_SUBRESOURCE_DATA> levels) {
    const D3D11_TEXTURE2D_DESC description{.Width = width,
                                           .Height = height,
                                           .MipLevels = static_cast<UINT>(levels.size()),
                                           .ArraySize = 1,
                                           .Format = format,
                                           .SampleDesc = {1, 0},
                                           .Usage = D3D11_USAGE_IMMUTABLE,
                                           .BindFlags = D3D11_BIND_SHADER_RESOURCE};
    ComPtr<ID3D11Texture2D> resource;
    check(device->CreateTexture2D(&description, levels.data(), &resource), "make a texture");
    ComPtr<ID3D11ShaderResourceView> view;
    check(device->CreateShaderResourceView(resource.Get(), nullptr, &view), "make a texture");
    return view;
}

}  // namespace

ComPtr<ID3D11Buffer> make_buffer(ID3D11Device* device, D3D11_BIND_FLAG use, std::span<const std::byte> bytes) {
    if (bytes.empty()) return nullptr;
    if (bytes.size() > std::numeric_limits<UINT>::max()) check(E_OUTOFMEMORY, "make a buffer");
    const D3D11_BUFFER_DESC description{static_cast<UINT>(bytes.size()), D3D11_USAGE_IMMUTABLE, static_cast<UINT>(use)};
    const D3D11_SUBRESOURCE_DATA data{bytes.data()};
    ComPtr<ID3D11Buffer> buffer;
    check(device->CreateBuffer(&description, &data, &buffer), "make a buffer");
    return buffer;
}

ComPtr<ID3D11ShaderResourceView> make_texture(ID3D11Device* device, const Texture& texture) {
    if (texture.levels.empty()) return nullptr;
    std::vector<D3D11_SUBRESOURCE_DATA> levels;
    for (std::size_t level = 0; level < texture.levels.size(); ++level) {
        levels.push_back({texture.levels[level].data(), static_cast<UINT>(level_row_bytes(texture, level))});
    }
    return upload(device, dxgi_format(texture.format), texture.width, texture.height, levels);
}

ComPtr<ID3D11ShaderResourceView> make_texture(ID3D11Device* device, const Image& image) {
    const D3D11_SUBRESOURCE_DATA level{image.pixels.data(), static_cast<UINT>(image.width * sizeof(Rgba8))};
    return upload(device, DXGI_FORMAT_R8G8B8A8_UNORM, image.width, image.height, {&level, 1});
}

ComPtr<ID3D11PixelShader> make_pixel_shader(ID3D11Device* device, Bytecode bytecode) {
    ComPtr<ID3D11PixelShader> shader;
    check(device->CreatePixelShader(bytecode.data(), bytecode.size(), nullptr, &shader), "load a pixel shader");
    return shader;
}

ComPtr<ID3D11RasterizerState> make_rasteriser(ID3D11Device* device, D3D11_CULL_MODE cull, D3D11_FILL_MODE fill,
                                              float slope_bias) {
    const D3D11_RASTERIZER_DESC description{.FillMode = fill,
                                            .CullMode = cull,
                                            .FrontCounterClockwise = TRUE,
                                            .SlopeScaledDepthBias = slope_bias,
                                            .DepthClipEnable = TRUE,
                                            .MultisampleEnable = TRUE};
    ComPtr<ID3D11RasterizerState> state;
    check(device->CreateRasterizerState(&description, &state), "set the rasteriser up");
    return state;
}

ComPtr<ID3D11BlendState> make_alpha_to_coverage(ID3D11Device* device) {
    ComPtr<ID3D11BlendState> state;
    D3D11_BLEND_DESC blend{.AlphaToCoverageEnable = TRUE};
    blend.RenderTarget[0] = {FALSE,           D3D11_BLEND_ONE,  D3D11_BLEND_ZERO,   D3D11_BLEND_OP_ADD,
                             D3D11_BLEND_ONE, D3D11_BLEND_ZERO, D3D11_BLEND_OP_ADD, D3D11_COLOR_WRITE_ENABLE_ALL};
    check(device->CreateBlendState(&blend, &state), "set blending up");
    return state;
}

ComPtr<ID3D11SamplerState> make_sampler(ID3D11Device* device, D3D11_TEXTURE_ADDRESS_MODE edge) {
    const D3D11_SAMPLER_DESC description{.Filter = D3D11_FILTER_MIN_MAG_MIP_LINEAR,
                                         .AddressU = edge,
                                         .AddressV = edge,
                                         .AddressW = edge,
                                         .ComparisonFunc = D3D11_COMPARISON_NEVER,
                                         .MaxLOD = D3D11_FLOAT32_MAX};
    ComPtr<ID3D11SamplerState> sampler;
    check(device->CreateSamplerState(&description, &sampler), "make a sampler");
    return sampler;
}

ComPtr<ID3D11DepthStencilState> make_depth_test(ID3D11Device* device) {
    constexpr D3D11_DEPTH_STENCILOP_DESC keep{D3D11_STENCIL_OP_KEEP, D3D11_STENCIL_OP_KEEP, D3D11_STENCIL_OP_KEEP,
                                              D3D11_COMPARISON_ALWAYS};
    const D3D11_DEPTH_STENCIL_DESC description{.DepthEnable = TRUE,
                                               .DepthWriteMask = D3D11_DEPTH_WRITE_MASK_ALL,
                                               .DepthFunc = D3D11_COMPARISON_LESS_EQUAL,
                                               .FrontFace = keep,
                                               .BackFace = keep};
    ComPtr<ID3D11DepthStencilState> state;
    check(device->CreateDepthStencilState(&description, &state), "set the depth test up");
    return state;
}

ComPtr<ID3D11BlendState> make_blending(ID3D11Device* device, D3D11_BLEND of_new, D3D11_BLEND of_old) {
    D3D11_BLEND_DESC blend{};
    blend.RenderTarget[0] = {TRUE,
                             of_new,
                             of_old,
                             D3D11_BLEND_OP_ADD,
                             D3D11_BLEND_ONE,
                             D3D11_BLEND_INV_SRC_ALPHA,
                             D3D11_BLEND_OP_ADD,
                             D3D11_COLOR_WRITE_ENABLE_ALL};
    ComPtr<ID3D11BlendState> state;
    check(device->CreateBlendState(&blend, &state), "set blending up");
    return state;
}

void bind_textures(ID3D11DeviceContext* context, UINT first_slot,
                   std::span<const ComPtr<ID3D11ShaderResourceView>> textures) {
    for (const auto& texture : textures) context->PSSetShaderResources(first_slot++, 1, texture.GetAddressOf());
}

bool has_one_pass_stereo(ID3D11Device* device) {
    D3D11_FEATURE_DATA_D3D11_OPTIONS3 options{};
    return SUCCEEDED(device->CheckFeatureSupport(D3D11_FEATURE_D3D11_OPTIONS3, &options, sizeof(options))) &&
           options.VPAndRTArrayIndexFromAnyShaderFeedingRasterizer;
}

VertexStage::VertexStage(ID3D11Device* device, Bytecode mono, Bytecode stereo,
                         std::span<const D3D11_INPUT_ELEMENT_DESC> inputs) {
    for (UINT eyes = 1; eyes <= (has_one_pass_stereo(device) ? 2U : 1U); ++eyes) {
        const Bytecode code = eyes == 1 ? mono : stereo;
        check(device->CreateVertexShader(code.data(), code.size(), nullptr, &shaders_[eyes - 1]),
              "load a vertex shader");
        if (inputs.empty()) continue;
        std::vector elements(inputs.begin(), inputs.end());
        for (D3D11_INPUT_ELEMENT_DESC& element : elements) element.InstanceDataStepRate *= eyes;
        check(device->CreateInputLayout(elements.data(), static_cast<UINT>(elements.size()), code.data(), code.size(),
                                        &layouts_[eyes - 1]),
              "describe the vertices");
    }
}

void VertexStage::bind(ID3D11DeviceContext* context, UINT eyes) const {
    context->IASetInputLayout(layouts_[eyes - 1].Get());
    context->VSSetShader(shaders_[eyes - 1].Get(), nullptr, 0);
}

}  // namespace terrabake::viewer
