#pragma once

#include <vector>

#include "core/image.h"
#include "viewer/d3d11/device.h"

namespace terrabake::viewer {

/// A colour and a depth texture to draw into, with a slice for each eye.
class Target {
public:
    /// Over the textures of a swap chain. They may be typeless, so the formats are named. Shaders write linear light:
    /// the colour format should be an sRGB or a floating-point one.
    Target(ID3D11Texture2D* colour, DXGI_FORMAT colour_format, ID3D11Texture2D* depth, DXGI_FORMAT depth_format);

    /// Over a window's back buffer, with a depth texture of its own.
    explicit Target(ID3D11Texture2D* colour);

    /// With textures of its own.
    static Target offscreen(ID3D11Device* device, int width, int height, int slices = 1, int samples = 1);

    /// The colour format of a window and of an offscreen target.
    static constexpr DXGI_FORMAT own_colour_format = DXGI_FORMAT_R8G8B8A8_UNORM_SRGB;

    /// The most samples a pixel, up to `wanted`, that the device has for those.
    static int available_samples(ID3D11Device* device, int wanted);

    /// The views through which a pass draws.
    struct Surface {
        ComPtr<ID3D11RenderTargetView> colour;
        ComPtr<ID3D11DepthStencilView> depth;
    };

    const Surface& all_slices() const { return all_slices_; }
    const Surface& slice(int index) const { return slices_.at(index); }
    int slice_count() const { return static_cast<int>(slices_.size()); }
    int width() const { return static_cast<int>(description_.Width); }
    int height() const { return static_cast<int>(description_.Height); }
    int depth_bits() const { return depth_bits_; }
    int samples() const { return static_cast<int>(description_.SampleDesc.Count); }

    /// One slice of an offscreen target, copied back from the GPU.
    Image read(int slice) const;

private:
    ComPtr<ID3D11Texture2D> colour_;
    D3D11_TEXTURE2D_DESC description_{};
    int depth_bits_;
    Surface all_slices_;
    std::vector<Surface> slices_;
};

}  // namespace terrabake::viewer
