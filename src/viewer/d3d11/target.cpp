#include "viewer/d3d11/target.h"

#include <cstring>

namespace terrabake::viewer {
namespace {

constexpr DXGI_FORMAT own_depth_format = DXGI_FORMAT_D32_FLOAT;

ComPtr<ID3D11Device> device_of(ID3D11DeviceChild* child) {
    ComPtr<ID3D11Device> device;
    child->GetDevice(&device);
    return device;
}

ComPtr<ID3D11Texture2D> make_picture(ID3D11Device* device, const D3D11_TEXTURE2D_DESC& description) {
    ComPtr<ID3D11Texture2D> texture;
    check(device->CreateTexture2D(&description, nullptr, &texture), "make a picture to draw into");
    return texture;
}

ComPtr<ID3D11Texture2D> make_depth_for(ID3D11Texture2D* colour) {
    D3D11_TEXTURE2D_DESC description{};
    colour->GetDesc(&description);
    description.Format = own_depth_format;
    description.BindFlags = D3D11_BIND_DEPTH_STENCIL;
    description.MiscFlags = 0;
    return make_picture(device_of(colour).Get(), description);
}

}  // namespace

Target::Target(ID3D11Texture2D* colour, DXGI_FORMAT colour_format, ID3D11Texture2D* depth, DXGI_FORMAT depth_format)
    : colour_(colour), depth_bits_(depth_format == DXGI_FORMAT_D16_UNORM ? 16 : 24) {
    colour->GetDesc(&description_);
    description_.Format = colour_format;
    const ComPtr<ID3D11Device> device = device_of(colour);

    const auto make_surface = [&](UINT first, UINT count) {
        D3D11_RENDER_TARGET_VIEW_DESC colour_view{.Format = colour_format};
        D3D11_DEPTH_STENCIL_VIEW_DESC depth_view{.Format = depth_format};
        if (samples() > 1) {
            colour_view.ViewDimension = D3D11_RTV_DIMENSION_TEXTURE2DMSARRAY;
            colour_view.Texture2DMSArray = {first, count};
            depth_view.ViewDimension = D3D11_DSV_DIMENSION_TEXTURE2DMSARRAY;
            depth_view.Texture2DMSArray = {first, count};
        } else {
            colour_view.ViewDimension = D3D11_RTV_DIMENSION_TEXTURE2DARRAY;
            colour_view.Texture2DArray = {0, first, count};
            depth_view.ViewDimension = D3D11_DSV_DIMENSION_TEXTURE2DARRAY;
            depth_view.Texture2DArray = {0, first, count};
        }
        Surface surface;
        check(device->CreateRenderTargetView(colour, &colour_view, &surface.colour), "draw into a colour texture");
        check(device->CreateDepthStencilView(depth, &depth_view, &surface.depth), "draw into a depth texture");
        return surface;
    };
    all_slices_ = make_surface(0, description_.ArraySize);
    for (UINT index = 0; index < description_.ArraySize; ++index) slices_.push_back(make_surface(index, 1));
}

Target::Target(ID3D11Texture2D* colour)
    : Target(colour, own_colour_format, make_depth_for(colour).Get(), own_depth_format) {}

Target Target::offscreen(ID3D11Device* device, int width, int height, int slices, int samples) {
    const D3D11_TEXTURE2D_DESC description{.Width = static_cast<UINT>(width),
                                           .Height = static_cast<UINT>(height),
                                           .MipLevels = 1,
                                           .ArraySize = static_cast<UINT>(slices),
                                           .Format = own_colour_format,
                                           .SampleDesc = {static_cast<UINT>(samples), 0},
                                           .BindFlags = D3D11_BIND_RENDER_TARGET};
    return Target(make_picture(device, description).Get());
}

int Target::available_samples(ID3D11Device* device, int wanted) {
    const auto has = [&](DXGI_FORMAT format) {
        UINT qualities = 0;
        return SUCCEEDED(device->CheckMultisampleQualityLevels(format, wanted, &qualities)) && qualities > 0;
    };
    while (wanted > 1 && !(has(own_colour_format) && has(own_depth_format))) --wanted;
    return wanted;
}

Image Target::read(int slice) const {
    const ComPtr<ID3D11Device> device = device_of(colour_.Get());
    const ComPtr<ID3D11DeviceContext> context = context_of(device.Get());
    D3D11_TEXTURE2D_DESC description = description_;
    description.ArraySize = 1;
    description.SampleDesc = {1, 0};
    ComPtr<ID3D11Texture2D> source = colour_;
    if (samples() > 1) {
        source = make_picture(device.Get(), description);
        context->ResolveSubresource(source.Get(), 0, colour_.Get(), slice, description_.Format);
        slice = 0;
    }
    description.Usage = D3D11_USAGE_STAGING;
    description.BindFlags = 0;
    description.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    const ComPtr<ID3D11Texture2D> staging = make_picture(device.Get(), description);
    context->CopySubresourceRegion(staging.Get(), 0, 0, 0, 0, source.Get(), slice, nullptr);

    Image image{width(), height(), std::vector<Rgba8>(static_cast<std::size_t>(width()) * height())};
    D3D11_MAPPED_SUBRESOURCE mapped{};
    check(context->Map(staging.Get(), 0, D3D11_MAP_READ, 0, &mapped), "read the picture back");
    for (int y = 0; y < height(); ++y) {
        const std::byte* row = static_cast<const std::byte*>(mapped.pData) + std::size_t{mapped.RowPitch} * y;
        std::memcpy(&image.at(0, y), row, width() * sizeof(Rgba8));
    }
    context->Unmap(staging.Get(), 0);
    return image;
}

}  // namespace terrabake::viewer
