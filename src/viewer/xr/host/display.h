// The images that the headset shows, and the projection layer that describes them.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "viewer/d3d11/target.h"
#include "viewer/xr/host/runtime.h"

namespace terrabake::xr {

inline constexpr XrViewConfigurationType stereo_views = XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO;

using Eyes = std::array<XrView, 2>;

/// One colour and one depth swapchain of two slices, with no multisampling: the path that a HoloLens shows uncopied.
class Display {
public:
    Display(const Runtime& xr, XrSystemId system, XrSession session, ID3D11Device* device);

    /// Waits for the next images.
    const viewer::Target& acquire();

    /// Hands the images back, as drawn for these eyes. The layer is valid until the next call.
    const XrCompositionLayerBaseHeader* release(XrSpace space, const Eyes& eyes, const DepthRange& range);

private:
    struct Swapchain {
        Owned<XrSwapchain> handle;
        DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;
        std::vector<XrSwapchainImageD3D11KHR> images;
    };

    Swapchain create_swapchain(XrSession session, DXGI_FORMAT format, XrSwapchainUsageFlags usage) const;
    ID3D11Texture2D* acquire_image(const Swapchain& swapchain) const;

    const Runtime& xr_;
    XrExtent2Di size_{};
    Swapchain colour_;
    std::optional<Swapchain> depth_;
    viewer::ComPtr<ID3D11Texture2D> own_depth_;  ///< Where the runtime takes no depth.
    /// The two swapchains need not turn in step.
    std::map<std::pair<ID3D11Texture2D*, ID3D11Texture2D*>, viewer::Target> targets_;

    XrCompositionLayerProjection layer_{};
    std::array<XrCompositionLayerProjectionView, 2> layer_views_{};
    std::array<XrCompositionLayerDepthInfoKHR, 2> layer_depths_{};
};

}  // namespace terrabake::xr
