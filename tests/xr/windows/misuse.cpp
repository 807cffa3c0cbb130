// Breaks OpenXR's rules on purpose, to show that the simulated runtime would catch the viewer doing so.
#include <fmt/format.h>

#include "viewer/xr/host/display.h"
#include "viewer/xr/host/input.h"

namespace terrabake::xr {
namespace {

class Misuse {
public:
    int run() {
        without_a_session();
        with_spaces_and_actions();
        with_scenes_and_anchors();
        out_of_the_life_cycle();
        with_images_and_layers();
        return mismatches_;
    }

private:
    void expect(XrResult expected, XrResult result, std::string_view what) {
        if (result == expected) return;
        fmt::print(stderr, "{}: {}, not {}\n", what, static_cast<int>(result), static_cast<int>(expected));
        ++mismatches_;
    }

    void without_a_session() {
        XrSystemGetInfo system_info{XR_TYPE_VIEW, nullptr, XR_FORM_FACTOR_HEAD_MOUNTED_DISPLAY};
        XrSystemId system = XR_NULL_SYSTEM_ID;
        expect(XR_ERROR_VALIDATION_FAILURE, xr_.GetSystem(xr_.instance.get(), &system_info, &system), "a wrong type");
        system_info.type = XR_TYPE_SYSTEM_GET_INFO;
        check(xr_.GetSystem(xr_.instance.get(), &system_info, &system), "find the headset");

        XrGraphicsBindingD3D11KHR binding{XR_TYPE_GRAPHICS_BINDING_D3D11_KHR};
        const XrSessionCreateInfo info{XR_TYPE_SESSION_CREATE_INFO, &binding, 0, system};
        const auto create_session = [&] { return xr_.CreateSession(xr_.instance.get(), &info, &session_); };
        expect(XR_ERROR_GRAPHICS_REQUIREMENTS_CALL_MISSING, create_session(), "a session before the requirements");
        XrGraphicsRequirementsD3D11KHR needs{XR_TYPE_GRAPHICS_REQUIREMENTS_D3D11_KHR};
        check(xr_.GetD3D11GraphicsRequirementsKHR(xr_.instance.get(), system, &needs), "name its adapter");
        expect(XR_ERROR_GRAPHICS_DEVICE_INVALID, create_session(), "a session with no device");
        const viewer::ComPtr<ID3D11Device> device = viewer::create_device(needs.adapterLuid);
        binding.device = device.Get();
        check(create_session(), "create a session");
    }

    void with_spaces_and_actions() {
        XrReferenceSpaceCreateInfo info{XR_TYPE_REFERENCE_SPACE_CREATE_INFO, nullptr, XR_REFERENCE_SPACE_TYPE_LOCAL};
        expect(XR_ERROR_POSE_INVALID, xr_.CreateReferenceSpace(session_, &info, &space_), "a pose of zeros");
        info.poseInReferenceSpace = to_xr({});
        check(xr_.CreateReferenceSpace(session_, &info, &space_), "create a space");
        XrSpaceLocation location{XR_TYPE_SPACE_LOCATION};
        expect(XR_ERROR_TIME_INVALID, xr_.LocateSpace(space_, space_, 0, &location), "no time");
        expect(XR_ERROR_HANDLE_INVALID, xr_.LocateSpace(space_, XR_NULL_HANDLE, 1, &location), "no base space");

        const Actions actions(xr_);
        const XrActiveActionSet active{actions.set.get()};
        const XrActionsSyncInfo sync{XR_TYPE_ACTIONS_SYNC_INFO, nullptr, 1, &active};
        expect(XR_ERROR_ACTIONSET_NOT_ATTACHED, xr_.SyncActions(session_, &sync), "actions that are not attached");
    }

    void with_scenes_and_anchors() {
        XrSceneObserverMSFT observer = XR_NULL_HANDLE;
        check(xr_.CreateSceneObserverMSFT(session_, nullptr, &observer), "observe");
        XrSceneMSFT scene = XR_NULL_HANDLE;
        expect(XR_ERROR_COMPUTE_NEW_SCENE_NOT_COMPLETED_MSFT, xr_.CreateSceneMSFT(observer, nullptr, &scene),
               "a scene before a scan");
        const XrSceneComputeFeatureMSFT planes = XR_SCENE_COMPUTE_FEATURE_PLANE_MSFT;
        XrNewSceneComputeInfoMSFT scan{XR_TYPE_NEW_SCENE_COMPUTE_INFO_MSFT,
                                       nullptr,
                                       1,
                                       &planes,
                                       XR_SCENE_COMPUTE_CONSISTENCY_OCCLUSION_OPTIMIZED_MSFT,
                                       {space_, 1}};
        expect(XR_ERROR_SCENE_COMPUTE_FEATURE_INCOMPATIBLE_MSFT, xr_.ComputeNewSceneMSFT(observer, &scan),
               "planes for occlusion");
        scan.consistency = XR_SCENE_COMPUTE_CONSISTENCY_SNAPSHOT_COMPLETE_MSFT;
        check(xr_.ComputeNewSceneMSFT(observer, &scan), "scan");
        expect(XR_ERROR_COMPUTE_NEW_SCENE_NOT_COMPLETED_MSFT, xr_.ComputeNewSceneMSFT(observer, &scan), "two scans");

        XrSpatialAnchorStoreConnectionMSFT store = XR_NULL_HANDLE;
        check(xr_.CreateSpatialAnchorStoreConnectionMSFT(session_, &store), "open the store");
        XrSpatialAnchorPersistenceNameMSFT name{};
        expect(XR_ERROR_SPATIAL_ANCHOR_NAME_INVALID_MSFT, xr_.UnpersistSpatialAnchorMSFT(store, &name), "no name");
        name = {"unknown"};
        expect(XR_ERROR_SPATIAL_ANCHOR_NAME_NOT_FOUND_MSFT, xr_.UnpersistSpatialAnchorMSFT(store, &name),
               "a wrong name");
    }

    void out_of_the_life_cycle() {
        const XrSessionBeginInfo begin{XR_TYPE_SESSION_BEGIN_INFO, nullptr, stereo_views};
        expect(XR_ERROR_SESSION_NOT_READY, xr_.BeginSession(session_, &begin), "beginning while idle");
        expect(XR_ERROR_SESSION_NOT_RUNNING, xr_.WaitFrame(session_, nullptr, &frame_), "a frame before beginning");
        for (int idle_then_ready = 0; idle_then_ready < 2; ++idle_then_ready) {
            XrEventDataBuffer event{XR_TYPE_EVENT_DATA_BUFFER};
            check(xr_.PollEvent(xr_.instance.get(), &event), "read its events");
        }
        check(xr_.BeginSession(session_, &begin), "begin");
        expect(XR_ERROR_SESSION_RUNNING, xr_.BeginSession(session_, &begin), "beginning twice");
        expect(XR_ERROR_SESSION_NOT_STOPPING, xr_.EndSession(session_), "ending unasked");
        expect(XR_ERROR_CALL_ORDER_INVALID, xr_.BeginFrame(session_, nullptr), "a frame without waiting");
    }

    void with_images_and_layers() {
        XrSwapchainCreateInfo info{XR_TYPE_SWAPCHAIN_CREATE_INFO,
                                   nullptr,
                                   0,
                                   XR_SWAPCHAIN_USAGE_COLOR_ATTACHMENT_BIT,
                                   DXGI_FORMAT_R8_UNORM,
                                   1,
                                   8,
                                   8,
                                   1,
                                   2,
                                   1};
        XrSwapchain swapchain = XR_NULL_HANDLE;
        expect(XR_ERROR_SWAPCHAIN_FORMAT_UNSUPPORTED, xr_.CreateSwapchain(session_, &info, &swapchain),
               "a format of our own");
        info.format = DXGI_FORMAT_B8G8R8A8_UNORM_SRGB;
        check(xr_.CreateSwapchain(session_, &info, &swapchain), "create a swapchain");

        const XrCompositionLayerProjectionView view{
            XR_TYPE_COMPOSITION_LAYER_PROJECTION_VIEW, nullptr, to_xr({}), {}, {swapchain, {{0, 0}, {9, 8}}}};
        const std::array views{view, view};
        const XrCompositionLayerProjection layer{
            XR_TYPE_COMPOSITION_LAYER_PROJECTION, nullptr, 0, space_, 2, views.data()};
        const auto* header = reinterpret_cast<const XrCompositionLayerBaseHeader*>(&layer);
        check(xr_.WaitFrame(session_, nullptr, &frame_), "wait for a frame");
        XrFrameEndInfo end{XR_TYPE_FRAME_END_INFO,           nullptr, frame_.predictedDisplayTime,
                           XR_ENVIRONMENT_BLEND_MODE_OPAQUE, 1,       &header};
        expect(XR_ERROR_CALL_ORDER_INVALID, xr_.EndFrame(session_, &end), "ending a frame that has not begun");
        check(xr_.BeginFrame(session_, nullptr), "begin a frame");
        expect(XR_ERROR_ENVIRONMENT_BLEND_MODE_UNSUPPORTED, xr_.EndFrame(session_, &end), "a blend mode of our own");
        end.environmentBlendMode = XR_ENVIRONMENT_BLEND_MODE_ADDITIVE;
        expect(XR_ERROR_LAYER_INVALID, xr_.EndFrame(session_, &end), "an image that was never released");

        const XrSwapchainImageWaitInfo wait{XR_TYPE_SWAPCHAIN_IMAGE_WAIT_INFO};
        expect(XR_ERROR_CALL_ORDER_INVALID, xr_.WaitSwapchainImage(swapchain, &wait), "waiting without acquiring");
        std::uint32_t index = 0;
        check(xr_.AcquireSwapchainImage(swapchain, nullptr, &index), "acquire");
        expect(XR_ERROR_CALL_ORDER_INVALID, xr_.ReleaseSwapchainImage(swapchain, nullptr), "releasing without waiting");
        check(xr_.WaitSwapchainImage(swapchain, &wait), "wait");
        check(xr_.ReleaseSwapchainImage(swapchain, nullptr), "release");
        expect(XR_ERROR_SWAPCHAIN_RECT_INVALID, xr_.EndFrame(session_, &end), "a rectangle past the image");
    }

    Runtime xr_;
    XrSession session_ = XR_NULL_HANDLE;
    XrSpace space_ = XR_NULL_HANDLE;
    XrFrameState frame_{XR_TYPE_FRAME_STATE};
    int mismatches_ = 0;
};

}  // namespace
}  // namespace terrabake::xr

int main() {
    try {
        return terrabake::xr::Misuse().run();
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        return 1;
    }
}
