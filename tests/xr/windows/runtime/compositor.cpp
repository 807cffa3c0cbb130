// Swapchains of real Direct3D textures, and what becomes of a submitted layer.
#include <fstream>
#include <utility>

#include "simulation.h"

namespace simulated {
namespace {

struct ImageFormat {
    DXGI_FORMAT typeless;  ///< What a runtime really makes, so that the application's views must name the format.
    UINT pixel_bytes;
    bool is_depth;
};

ImageFormat image_format(std::int64_t format) {
    switch (format) {
        case DXGI_FORMAT_B8G8R8A8_UNORM_SRGB:
            return {DXGI_FORMAT_B8G8R8A8_TYPELESS, 4, false};
        case DXGI_FORMAT_D16_UNORM:
            return {DXGI_FORMAT_R16_TYPELESS, 2, true};
        case DXGI_FORMAT_D32_FLOAT:
            return {DXGI_FORMAT_R32_TYPELESS, 4, true};
        default:
            return {DXGI_FORMAT_R8G8B8A8_TYPELESS, 4, false};
    }
}

XrResult list_formats(XrSession session, std::uint32_t capacity, std::uint32_t* count, std::int64_t* formats) {
    usable(session);
    return list(world().formats.size(), capacity, count, formats,
                [](std::int64_t& format, std::size_t i) { format = world().formats[i]; });
}

XrResult create_swapchain(XrSession session, const XrSwapchainCreateInfo* given, XrSwapchain* handle) {
    usable(session);
    const auto& info = typed(given, XR_TYPE_SWAPCHAIN_CREATE_INFO);
    require(std::count(world().formats.begin(), world().formats.end(), info.format) > 0,
            XR_ERROR_SWAPCHAIN_FORMAT_UNSUPPORTED, "the format was not offered");
    require(info.width > 0 && info.height > 0 && info.arraySize > 0 && info.mipCount > 0 && info.sampleCount > 0 &&
                info.faceCount == 1,
            XR_ERROR_VALIDATION_FAILURE, "a swapchain's count or size is wrong");
    const ImageFormat format = image_format(info.format);
    D3D11_TEXTURE2D_DESC description{info.width,     info.height,     info.mipCount,
                                     info.arraySize, format.typeless, {info.sampleCount, 0}};
    if (info.usageFlags & XR_SWAPCHAIN_USAGE_SAMPLED_BIT) description.BindFlags |= D3D11_BIND_SHADER_RESOURCE;
    if (info.usageFlags & XR_SWAPCHAIN_USAGE_COLOR_ATTACHMENT_BIT) description.BindFlags |= D3D11_BIND_RENDER_TARGET;
    if (info.usageFlags & XR_SWAPCHAIN_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)
        description.BindFlags |= D3D11_BIND_DEPTH_STENCIL;

    // Of unequal lengths, so that an application cannot take one index for both.
    XrSwapchain_T swapchain{info, std::vector<ComPtr<ID3D11Texture2D>>(format.is_depth ? 2 : 3)};
    for (ComPtr<ID3D11Texture2D>& image : swapchain.images) {
        require(SUCCEEDED(session->device->CreateTexture2D(&description, nullptr, image.GetAddressOf())),
                XR_ERROR_FEATURE_UNSUPPORTED, "the usage does not suit the format");
    }
    *handle = add_object(std::move(swapchain));
    return XR_SUCCESS;
}

XrResult list_images(XrSwapchain swapchain, std::uint32_t capacity, std::uint32_t* count,
                     XrSwapchainImageBaseHeader* images) {
    return list(live(swapchain).images.size(), capacity, count, reinterpret_cast<XrSwapchainImageD3D11KHR*>(images),
                [&](XrSwapchainImageD3D11KHR& image, std::size_t i) {
                    typed(&image, XR_TYPE_SWAPCHAIN_IMAGE_D3D11_KHR).texture = swapchain->images[i].Get();
                });
}

XrResult acquire_image(XrSwapchain handle, const XrSwapchainImageAcquireInfo* info, std::uint32_t* index) {
    XrSwapchain_T& swapchain = live(handle);
    if (info) typed(info, XR_TYPE_SWAPCHAIN_IMAGE_ACQUIRE_INFO);
    require(swapchain.acquired.size() < swapchain.images.size(), XR_ERROR_CALL_ORDER_INVALID, "every image is out");
    *index = swapchain.acquired.emplace_back(swapchain.next++ % swapchain.images.size());
    return XR_SUCCESS;
}

XrResult wait_image(XrSwapchain handle, const XrSwapchainImageWaitInfo* info) {
    XrSwapchain_T& swapchain = live(handle);
    typed(info, XR_TYPE_SWAPCHAIN_IMAGE_WAIT_INFO);
    require(!swapchain.acquired.empty() && !swapchain.waited, XR_ERROR_CALL_ORDER_INVALID, "acquire an image first");
    swapchain.waited = true;
    return XR_SUCCESS;
}

XrResult release_image(XrSwapchain handle, const XrSwapchainImageReleaseInfo* info) {
    XrSwapchain_T& swapchain = live(handle);
    if (info) typed(info, XR_TYPE_SWAPCHAIN_IMAGE_RELEASE_INFO);
    require(std::exchange(swapchain.waited, false), XR_ERROR_CALL_ORDER_INVALID, "wait for the image first");
    swapchain.released = swapchain.acquired.front();
    swapchain.acquired.pop_front();
    return XR_SUCCESS;
}

void append_pixels(const XrSwapchainSubImage& image, std::ofstream& file) {
    ID3D11Texture2D* texture = image.swapchain->images[image.swapchain->released.value()].Get();
    D3D11_TEXTURE2D_DESC description{};
    texture->GetDesc(&description);
    description.Usage = D3D11_USAGE_STAGING;
    description.BindFlags = 0;
    description.CPUAccessFlags = D3D11_CPU_ACCESS_READ;

    ID3D11Device* device = simulation().session->device.Get();
    ComPtr<ID3D11DeviceContext> context;
    device->GetImmediateContext(context.GetAddressOf());
    ComPtr<ID3D11Texture2D> copy;
    if (FAILED(device->CreateTexture2D(&description, nullptr, copy.GetAddressOf())))
        throw Failure{XR_ERROR_RUNTIME_FAILURE};
    context->CopyResource(copy.Get(), texture);

    const UINT slice = image.imageArrayIndex * description.MipLevels;
    D3D11_MAPPED_SUBRESOURCE mapped{};
    if (FAILED(context->Map(copy.Get(), slice, D3D11_MAP_READ, 0, &mapped))) throw Failure{XR_ERROR_RUNTIME_FAILURE};
    const std::size_t bytes = image_format(image.swapchain->info.format).pixel_bytes;
    const auto& [corner, size] = image.imageRect;
    for (int row = corner.y; row < corner.y + size.height; ++row) {
        file.write(static_cast<const char*>(mapped.pData) + std::size_t{mapped.RowPitch} * row + bytes * corner.x,
                   static_cast<std::streamsize>(bytes * size.width));
    }
    context->Unmap(copy.Get(), slice);
}

std::string json_list(const std::vector<double>& numbers) {
    std::string text;
    for (const double number : numbers) text += (text.empty() ? "" : ", ") + std::to_string(number);
    return "[" + text + "]";
}

/// Checks an image, adds it to the capture, and gives its format, width, height and samples.
std::string take_image(const XrSwapchainSubImage& image, bool is_depth, std::ofstream& capture) {
    const XrSwapchainCreateInfo& info = live(image.swapchain).info;
    require(image.swapchain->released.has_value(), XR_ERROR_LAYER_INVALID, "no image of the swapchain was released");
    require(image_format(info.format).is_depth == is_depth, XR_ERROR_LAYER_INVALID, "colour and depth are mixed up");
    require(image.imageArrayIndex < info.arraySize, XR_ERROR_VALIDATION_FAILURE, "the swapchain has no such slice");
    const auto& [corner, size] = image.imageRect;
    require(corner.x >= 0 && corner.y >= 0 && size.width > 0 && size.height > 0 &&
                corner.x + size.width <= static_cast<int>(info.width) &&
                corner.y + size.height <= static_cast<int>(info.height),
            XR_ERROR_SWAPCHAIN_RECT_INVALID, "the rectangle leaves the image");
    if (capture.is_open()) append_pixels(image, capture);
    return json_list({static_cast<double>(info.format), 1.0 * size.width, 1.0 * size.height, 1.0 * info.sampleCount});
}

std::string take_view(const XrCompositionLayerProjectionView& view, const glm::mat4& space, std::ofstream& capture) {
    typed(&view, XR_TYPE_COMPOSITION_LAYER_PROJECTION_VIEW);
    const glm::mat4 eye = space * matrix_of(view.pose);
    std::string text = "{\"pose\": " + json_matrix(eye) + ", \"fov\": " +
                       json_list({view.fov.angleLeft, view.fov.angleRight, view.fov.angleUp, view.fov.angleDown});
    text += ", \"colour\": " + take_image(view.subImage, false, capture);
    if (view.next) {
        require(is_enabled(XR_KHR_COMPOSITION_LAYER_DEPTH_EXTENSION_NAME), XR_ERROR_VALIDATION_FAILURE,
                "depth is not on");
        const auto& depth = typed(static_cast<const XrCompositionLayerDepthInfoKHR*>(view.next),
                                  XR_TYPE_COMPOSITION_LAYER_DEPTH_INFO_KHR);
        require(depth.minDepth >= 0 && depth.minDepth < depth.maxDepth && depth.maxDepth <= 1 && depth.nearZ > 0 &&
                    depth.farZ > 0 && depth.nearZ != depth.farZ,
                XR_ERROR_VALIDATION_FAILURE, "the depth range is wrong");
        text += ", \"range\": " + json_list({depth.minDepth, depth.maxDepth, depth.nearZ, depth.farZ});
        text += ", \"depth\": " + take_image(depth.subImage, true, capture);
    }
    return text + "}";
}

}  // namespace

std::string json_matrix(const glm::mat4& matrix) {
    std::vector<double> columns(16);
    for (int i = 0; i < 16; ++i) columns[i] = matrix[i / 4][i % 4];
    return json_list(columns);
}

std::string composite(const XrFrameEndInfo& frame) {
    const std::string capture_path = std::exchange(world().capture, "");
    if (frame.layerCount == 0) return ", \"views\": []";
    require(frame.layerCount == 1, XR_ERROR_LAYER_LIMIT_EXCEEDED, "a HoloLens is fast with one layer only");
    require(frame.layers && frame.layers[0], XR_ERROR_LAYER_INVALID, "a layer is missing");
    const auto& layer = typed(reinterpret_cast<const XrCompositionLayerProjection*>(frame.layers[0]),
                              XR_TYPE_COMPOSITION_LAYER_PROJECTION);
    require(layer.viewCount == 2, XR_ERROR_VALIDATION_FAILURE, "a layer needs a view for each eye");
    const std::optional<glm::mat4> space = locate(layer.space, frame.displayTime);
    require(space.has_value(), XR_ERROR_POSE_INVALID, "there is no pose to draw from while tracking is lost");

    std::ofstream capture;
    if (!capture_path.empty()) capture.open(capture_path, std::ios::binary);
    const std::string left = take_view(layer.views[0], *space, capture);
    const std::string right = take_view(layer.views[1], *space, capture);
    return ", \"flags\": " + std::to_string(layer.layerFlags) + ", \"views\": [" + left + ", " + right + "]";
}

Functions swapchain_functions() {
    return {SIMULATED_FUNCTION(EnumerateSwapchainFormats, list_formats),
            SIMULATED_FUNCTION(CreateSwapchain, create_swapchain),
            SIMULATED_FUNCTION(DestroySwapchain, destroy_object<XrSwapchain_T>),
            SIMULATED_FUNCTION(EnumerateSwapchainImages, list_images),
            SIMULATED_FUNCTION(AcquireSwapchainImage, acquire_image),
            SIMULATED_FUNCTION(WaitSwapchainImage, wait_image),
            SIMULATED_FUNCTION(ReleaseSwapchainImage, release_image)};
}

}  // namespace simulated
