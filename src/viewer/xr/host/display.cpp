#include "viewer/xr/host/display.h"

#include <algorithm>
#include <initializer_list>

namespace terrabake::xr {
namespace {

constexpr std::uint32_t eye_count = 2;
constexpr DXGI_FORMAT own_depth_format = DXGI_FORMAT_D16_UNORM;

/// The runtime lists its formats with the cheapest first.
std::optional<DXGI_FORMAT> first_format(const std::vector<std::int64_t>& offered,
                                        std::initializer_list<DXGI_FORMAT> usable) {
    const auto found = std::find_first_of(offered.begin(), offered.end(), usable.begin(), usable.end());
    return found == offered.end() ? std::nullopt : std::optional(static_cast<DXGI_FORMAT>(*found));
}

DXGI_FORMAT choose_colour_format(const std::vector<std::int64_t>& offered) {
    auto format = first_format(
        offered, {DXGI_FORMAT_B8G8R8A8_UNORM_SRGB, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, DXGI_FORMAT_R16G16B16A16_FLOAT});
    // A runtime reads these as linear light, which is right, but eight bits of it show bands in the shadows.
    if (!format) format = first_format(offered, {DXGI_FORMAT_B8G8R8A8_UNORM, DXGI_FORMAT_R8G8B8A8_UNORM});
    if (!format) throw Error("the OpenXR runtime offers no colour format with alpha; make another one active");
    return *format;
}

}  // namespace

Display::Display(const Runtime& xr, XrSystemId system, XrSession session, ID3D11Device* device) : xr_(xr) {
    for (const XrViewConfigurationView& view :
         enumerate("describe the display", XrViewConfigurationView{XR_TYPE_VIEW_CONFIGURATION_VIEW},
                   xr.EnumerateViewConfigurationViews, xr.instance.get(), system, stereo_views)) {
        size_.width = std::max(size_.width, static_cast<std::int32_t>(view.recommendedImageRectWidth));
        size_.height = std::max(size_.height, static_cast<std::int32_t>(view.recommendedImageRectHeight));
    }
    const auto formats = enumerate("list its image formats", std::int64_t{}, xr.EnumerateSwapchainFormats, session);
    colour_ = create_swapchain(session, choose_colour_format(formats), XR_SWAPCHAIN_USAGE_COLOR_ATTACHMENT_BIT);

    const auto depth_format = first_format(formats, {DXGI_FORMAT_D16_UNORM, DXGI_FORMAT_D32_FLOAT,
                                                     DXGI_FORMAT_D24_UNORM_S8_UINT, DXGI_FORMAT_D32_FLOAT_S8X24_UINT});
    if (xr.has_depth_layers && depth_format) {
        depth_ = create_swapchain(session, *depth_format, XR_SWAPCHAIN_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    } else {
        const D3D11_TEXTURE2D_DESC description{.Width = static_cast<UINT>(size_.width),
                                               .Height = static_cast<UINT>(size_.height),
                                               .MipLevels = 1,
                                               .ArraySize = eye_count,
                                               .Format = own_depth_format,
                                               .SampleDesc = {1, 0},
                                               .BindFlags = D3D11_BIND_DEPTH_STENCIL};
        viewer::check(device->CreateTexture2D(&description, nullptr, own_depth_.GetAddressOf()),
                      "create a depth buffer");
    }
}

Display::Swapchain Display::create_swapchain(XrSession session, DXGI_FORMAT format, XrSwapchainUsageFlags usage) const {
    const XrSwapchainCreateInfo info{.type = XR_TYPE_SWAPCHAIN_CREATE_INFO,
                                     .usageFlags = usage | XR_SWAPCHAIN_USAGE_SAMPLED_BIT,
                                     .format = format,
                                     .sampleCount = 1,
                                     .width = static_cast<std::uint32_t>(size_.width),
                                     .height = static_cast<std::uint32_t>(size_.height),
                                     .faceCount = 1,
                                     .arraySize = eye_count,
                                     .mipCount = 1};
    Swapchain swapchain{create("create a swapchain", xr_.CreateSwapchain, xr_.DestroySwapchain, session, &info),
                        format};
    const auto list_images = [&](std::uint32_t capacity, std::uint32_t* count, XrSwapchainImageD3D11KHR* images) {
        return xr_.EnumerateSwapchainImages(swapchain.handle.get(), capacity, count,
                                            reinterpret_cast<XrSwapchainImageBaseHeader*>(images));
    };
    swapchain.images =
        enumerate("list its images", XrSwapchainImageD3D11KHR{XR_TYPE_SWAPCHAIN_IMAGE_D3D11_KHR}, list_images);
    return swapchain;
}

ID3D11Texture2D* Display::acquire_image(const Swapchain& swapchain) const {
    const XrSwapchainImageAcquireInfo acquire_info{XR_TYPE_SWAPCHAIN_IMAGE_ACQUIRE_INFO};
    std::uint32_t index = 0;
    check(xr_.AcquireSwapchainImage(swapchain.handle.get(), &acquire_info, &index), "acquire an image");
    const XrSwapchainImageWaitInfo wait_info{XR_TYPE_SWAPCHAIN_IMAGE_WAIT_INFO, nullptr, XR_INFINITE_DURATION};
    check(xr_.WaitSwapchainImage(swapchain.handle.get(), &wait_info), "wait for an image");
    return swapchain.images.at(index).texture;
}

const viewer::Target& Display::acquire() {
    ID3D11Texture2D* colour = acquire_image(colour_);
    ID3D11Texture2D* depth = depth_ ? acquire_image(*depth_) : own_depth_.Get();
    const DXGI_FORMAT depth_format = depth_ ? depth_->format : own_depth_format;
    return targets_.try_emplace({colour, depth}, colour, colour_.format, depth, depth_format).first->second;
}

const XrCompositionLayerBaseHeader* Display::release(XrSpace space, const Eyes& eyes, const DepthRange& range) {
    const XrSwapchainImageReleaseInfo info{XR_TYPE_SWAPCHAIN_IMAGE_RELEASE_INFO};
    check(xr_.ReleaseSwapchainImage(colour_.handle.get(), &info), "release an image");
    if (depth_) check(xr_.ReleaseSwapchainImage(depth_->handle.get(), &info), "release a depth image");

    const XrRect2Di whole{{0, 0}, size_};
    for (std::uint32_t eye = 0; eye < eye_count; ++eye) {
        if (depth_) {
            layer_depths_[eye] = {.type = XR_TYPE_COMPOSITION_LAYER_DEPTH_INFO_KHR,
                                  .subImage = {depth_->handle.get(), whole, eye},
                                  .minDepth = 0,
                                  .maxDepth = 1,
                                  .nearZ = range.nearest,
                                  .farZ = range.farthest};
        }
        layer_views_[eye] = {.type = XR_TYPE_COMPOSITION_LAYER_PROJECTION_VIEW,
                             .next = depth_ ? &layer_depths_[eye] : nullptr,
                             .pose = eyes[eye].pose,
                             .fov = eyes[eye].fov,
                             .subImage = {colour_.handle.get(), whole, eye}};
    }
    // An additive display ignores alpha, but its photographs and videos need it.
    layer_ = {.type = XR_TYPE_COMPOSITION_LAYER_PROJECTION,
              .layerFlags = XR_COMPOSITION_LAYER_BLEND_TEXTURE_SOURCE_ALPHA_BIT,
              .space = space,
              .viewCount = eye_count,
              .views = layer_views_.data()};
    return reinterpret_cast<const XrCompositionLayerBaseHeader*>(&layer_);
}

}  // namespace terrabake::xr
