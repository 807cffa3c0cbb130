#include "viewer/xr/host/session.h"

#include <algorithm>

namespace terrabake::xr {
namespace {

/// The runtime's first choice among those that show the room, if there are any.
XrEnvironmentBlendMode choose_blend_mode(const Runtime& xr, XrSystemId system) {
    const auto modes = enumerate("list its blend modes", XrEnvironmentBlendMode{}, xr.EnumerateEnvironmentBlendModes,
                                 xr.instance.get(), system, stereo_views);
    const auto clear =
        std::find_if(modes.begin(), modes.end(), [](auto mode) { return mode != XR_ENVIRONMENT_BLEND_MODE_OPAQUE; });
    return clear == modes.end() ? XR_ENVIRONMENT_BLEND_MODE_OPAQUE : *clear;
}

viewer::ComPtr<ID3D11Device> create_headset_device(const Runtime& xr, XrSystemId system) {
    XrGraphicsRequirementsD3D11KHR needs{XR_TYPE_GRAPHICS_REQUIREMENTS_D3D11_KHR};
    check(xr.GetD3D11GraphicsRequirementsKHR(xr.instance.get(), system, &needs), "name its graphics adapter");
    viewer::ComPtr<ID3D11Device> device = viewer::create_device(needs.adapterLuid);
    if (device->GetFeatureLevel() < needs.minFeatureLevel) {
        throw Error("the graphics adapter is below the feature level that the headset needs; update its driver");
    }
    return device;
}

Owned<XrSession> create_session(const Runtime& xr, XrSystemId system, ID3D11Device* device) {
    const XrGraphicsBindingD3D11KHR binding{XR_TYPE_GRAPHICS_BINDING_D3D11_KHR, nullptr, device};
    const XrSessionCreateInfo info{XR_TYPE_SESSION_CREATE_INFO, &binding, 0, system};
    return create("create a session", xr.CreateSession, xr.DestroySession, xr.instance.get(), &info);
}

XrReferenceSpaceType room_space_type(const Runtime& xr) {
    return xr.has_unbounded_space ? XR_REFERENCE_SPACE_TYPE_UNBOUNDED_MSFT : XR_REFERENCE_SPACE_TYPE_LOCAL;
}

Owned<XrSpace> create_room_space(const Runtime& xr, XrSession session) {
    const XrReferenceSpaceCreateInfo info{XR_TYPE_REFERENCE_SPACE_CREATE_INFO, nullptr, room_space_type(xr), to_xr({})};
    return create("track the room", xr.CreateReferenceSpace, xr.DestroySpace, session, &info);
}

}  // namespace

Session::Session(const Runtime& xr, const Actions& actions, Terrains& terrains, const Log& log)
    : xr_(xr),
      system_(xr.find_headset()),
      blend_mode_(choose_blend_mode(xr, system_)),
      device_(create_headset_device(xr, system_)),
      session_(create_session(xr, system_, device_.Get())),
      space_(create_room_space(xr, session_.get())),
      input_(xr, session_.get(), actions),
      presenter_(xr, system_, session_.get(), space_.get(), device_.Get(), terrains, log) {}

bool Session::handle_events() {
    while (true) {
        XrEventDataBuffer event{XR_TYPE_EVENT_DATA_BUFFER};
        if (check(xr_.PollEvent(xr_.instance.get(), &event), "read its events") != XR_SUCCESS) return true;

        if (event.type == XR_TYPE_EVENT_DATA_INSTANCE_LOSS_PENDING) {
            throw RuntimeLost("the OpenXR runtime is shutting down; start the headset's software again");
        }
        if (event.type == XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED) {
            const auto* change = reinterpret_cast<const XrEventDataSessionStateChanged*>(&event);
            if (change->session == session_.get() && !enter_state(change->state)) return false;
        }
        if (event.type == XR_TYPE_EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING) {
            const auto* change = reinterpret_cast<const XrEventDataReferenceSpaceChangePending*>(&event);
            if (change->referenceSpaceType == room_space_type(xr_)) presenter_.expect(*change);
        }
    }
}

bool Session::enter_state(XrSessionState state) {
    if (state == XR_SESSION_STATE_READY) {
        const XrSessionBeginInfo info{XR_TYPE_SESSION_BEGIN_INFO, nullptr, stereo_views};
        check(xr_.BeginSession(session_.get(), &info), "begin the session");
        running_ = true;
    } else if (state == XR_SESSION_STATE_STOPPING) {
        running_ = false;
        presenter_.skip_frame();
        check(xr_.EndSession(session_.get()), "end the session");
    } else if (state == XR_SESSION_STATE_LOSS_PENDING) {
        throw SessionLost("the headset's session was lost; check that it is connected");
    }
    return state != XR_SESSION_STATE_EXITING;
}

bool Session::run_frame() {
    try {
        presenter_.keep_loading();
        if (running_) submit_frame();
        return running_;
    } catch (const Error&) {
        // The runtime may be the first to meet a removed device, and has no error of its own for that.
        viewer::check(device_->GetDeviceRemovedReason(), "draw for the headset");
        throw;
    }
}

void Session::submit_frame() {
    const XrFrameWaitInfo wait{XR_TYPE_FRAME_WAIT_INFO};
    XrFrameState frame{XR_TYPE_FRAME_STATE};
    check(xr_.WaitFrame(session_.get(), &wait, &frame), "wait for a frame");
    const XrFrameBeginInfo begin{XR_TYPE_FRAME_BEGIN_INFO};
    check(xr_.BeginFrame(session_.get(), &begin), "begin a frame");

    // A frame with nothing to show is ended all the same, with no layer.
    const XrTime time = frame.predictedDisplayTime;
    const XrCompositionLayerBaseHeader* layer = frame.shouldRender == XR_TRUE ? draw(time) : nullptr;
    if (!layer) presenter_.skip_frame();
    const XrFrameEndInfo end{XR_TYPE_FRAME_END_INFO, nullptr, time, blend_mode_, layer ? 1U : 0U, &layer};
    check(xr_.EndFrame(session_.get(), &end), "end a frame");
}

const XrCompositionLayerBaseHeader* Session::draw(XrTime time) {
    const InputState input = input_.read(space_.get(), time);
    if (input.quit) check(xr_.RequestExitSession(session_.get()), "close the session");

    const XrViewLocateInfo info{XR_TYPE_VIEW_LOCATE_INFO, nullptr, stereo_views, time, space_.get()};
    XrViewState state{XR_TYPE_VIEW_STATE};
    Eyes eyes{{{XR_TYPE_VIEW}, {XR_TYPE_VIEW}}};
    std::uint32_t count = 0;
    check(xr_.LocateViews(session_.get(), &info, &state, static_cast<std::uint32_t>(eyes.size()), &count, eyes.data()),
          "locate the eyes");
    // A guess is good enough to draw from, but not to place anything by.
    constexpr XrViewStateFlags valid = XR_VIEW_STATE_POSITION_VALID_BIT | XR_VIEW_STATE_ORIENTATION_VALID_BIT;
    constexpr XrViewStateFlags tracked = XR_VIEW_STATE_POSITION_TRACKED_BIT | XR_VIEW_STATE_ORIENTATION_TRACKED_BIT;
    if ((state.viewStateFlags & valid) != valid) return nullptr;
    return presenter_.draw(time, eyes, (state.viewStateFlags & tracked) == tracked, input.hands,
                           blend_mode_ == XR_ENVIRONMENT_BLEND_MODE_ADDITIVE);
}

}  // namespace terrabake::xr
