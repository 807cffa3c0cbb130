#include "viewer/xr/host/session.h"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "core/geometry.h"

namespace terrabake::xr {
namespace {

/// Anything darker is as good as transparent on a display that adds light.
constexpr float additive_brightness_floor = 16.0F / 255;

XrSystemId find_headset(const Runtime& xr) {
    const XrSystemGetInfo info{XR_TYPE_SYSTEM_GET_INFO, nullptr, XR_FORM_FACTOR_HEAD_MOUNTED_DISPLAY};
    XrSystemId system = XR_NULL_SYSTEM_ID;
    check(xr.GetSystem(xr.instance.get(), &info, &system), "find the headset");
    return system;
}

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

/// The displays of some headsets are angled outwards, so neither eye alone tells where the head faces.
Pose head_between(const Eyes& eyes) {
    const Pose left = from_xr(eyes[0].pose);
    const Pose right = from_xr(eyes[1].pose);
    return {glm::slerp(left.orientation, right.orientation, 0.5F), (left.position + right.position) / 2.0F};
}

}  // namespace

Session::Session(const Runtime& xr, const Actions& actions, const Terrain& terrain)
    : xr_(xr),
      system_(find_headset(xr)),
      blend_mode_(choose_blend_mode(xr, system_)),
      device_(create_headset_device(xr, system_)),
      session_(create_session(xr, system_, device_.Get())),
      space_(create_room_space(xr, session_.get())),
      display_(xr, system_, session_.get(), device_.Get()),
      input_(xr, session_.get(), actions),
      hologram_(xr, session_.get(), space_.get()) {
    show(terrain);
}

void Session::show(const Terrain& terrain) {
    renderer_ = viewer::Renderer(device_.Get(), terrain);
    const Bounds bounds = bounds_of(terrain.geometry);
    radius_ = glm::length(glm::max(-glm::make_vec3(bounds.low.data()), glm::make_vec3(bounds.high.data())));
}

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
            if (change->referenceSpaceType == room_space_type(xr_)) hologram_.expect(*change);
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
        check(xr_.EndSession(session_.get()), "end the session");
    } else if (state == XR_SESSION_STATE_LOSS_PENDING) {
        throw SessionLost("the headset's session was lost; check that it is connected");
    }
    return state != XR_SESSION_STATE_EXITING;
}

void Session::run_frame() {
    try {
        const XrFrameWaitInfo wait{XR_TYPE_FRAME_WAIT_INFO};
        XrFrameState frame{XR_TYPE_FRAME_STATE};
        check(xr_.WaitFrame(session_.get(), &wait, &frame), "wait for a frame");
        const XrFrameBeginInfo begin{XR_TYPE_FRAME_BEGIN_INFO};
        check(xr_.BeginFrame(session_.get(), &begin), "begin a frame");

        // A frame with nothing to show is ended all the same, with no layer.
        const XrTime time = frame.predictedDisplayTime;
        const XrCompositionLayerBaseHeader* layer = frame.shouldRender == XR_TRUE ? draw(time) : nullptr;
        if (!layer) hologram_.let_go();
        const XrFrameEndInfo end{XR_TYPE_FRAME_END_INFO, nullptr, time, blend_mode_, layer ? 1U : 0U, &layer};
        check(xr_.EndFrame(session_.get(), &end), "end a frame");
    } catch (const Error&) {
        // The runtime may be the first to meet a removed device, and has no error of its own for that.
        viewer::check(device_->GetDeviceRemovedReason(), "draw for the headset");
        throw;
    }
}

std::optional<Eyes> Session::locate_eyes(XrTime time) const {
    const XrViewLocateInfo info{XR_TYPE_VIEW_LOCATE_INFO, nullptr, stereo_views, time, space_.get()};
    XrViewState state{XR_TYPE_VIEW_STATE};
    Eyes eyes{{{XR_TYPE_VIEW}, {XR_TYPE_VIEW}}};
    std::uint32_t count = 0;
    check(xr_.LocateViews(session_.get(), &info, &state, static_cast<std::uint32_t>(eyes.size()), &count, eyes.data()),
          "locate the eyes");
    constexpr XrViewStateFlags valid = XR_VIEW_STATE_POSITION_VALID_BIT | XR_VIEW_STATE_ORIENTATION_VALID_BIT;
    return (state.viewStateFlags & valid) == valid ? std::optional(eyes) : std::nullopt;
}

const XrCompositionLayerBaseHeader* Session::draw(XrTime time) {
    const InputState input = input_.read(space_.get(), time);
    if (input.quit) check(xr_.RequestExitSession(session_.get()), "close the session");

    const std::optional<Eyes> eyes = locate_eyes(time);
    if (!eyes) return nullptr;
    const Pose head = head_between(*eyes);
    const Placement& placement = hologram_.update(head, input.hands, time, radius_);
    const DepthRange range = depth_range(head, placement, radius_);

    std::array<View, 2> views;
    for (std::size_t eye = 0; eye < views.size(); ++eye) {
        const XrFovf& fov = (*eyes)[eye].fov;
        views[eye] =
            eye_view(from_xr((*eyes)[eye].pose), {fov.angleLeft, fov.angleRight, fov.angleUp, fov.angleDown}, range);
    }
    if (!first_frame_) first_frame_ = time;
    const bool additive = blend_mode_ == XR_ENVIRONMENT_BLEND_MODE_ADDITIVE;
    renderer_->draw(display_.acquire(), views,
                    {.model = model_matrix(placement),
                     .seconds = static_cast<double>(time - *first_frame_) * 1e-9,
                     .transparent = true,
                     .brightness_floor = additive ? additive_brightness_floor : 0});
    return display_.release(space_.get(), *eyes, range);
}

}  // namespace terrabake::xr
