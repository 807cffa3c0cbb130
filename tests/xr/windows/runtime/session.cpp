// The session's life cycle and the frame loop.
#include <utility>

#include "simulation.h"

namespace simulated {
namespace {

void enter(XrSessionState state) {
    simulation().session->state = state;
    queue_event(XrEventDataSessionStateChanged{XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED, nullptr, simulation().session,
                                               state, world().time});
}

XrSession_T& running(XrSession session) {
    require(usable(session).running, XR_ERROR_SESSION_NOT_RUNNING, "the session has not begun");
    return *session;
}

XrResult create_session(XrInstance instance, const XrSessionCreateInfo* given, XrSession* session) {
    const auto& info = typed(given, XR_TYPE_SESSION_CREATE_INFO);
    require_system(instance, info.systemId);
    require(!simulation().session, XR_ERROR_LIMIT_REACHED, "there is a session already");
    require(instance->graphics_asked, XR_ERROR_GRAPHICS_REQUIREMENTS_CALL_MISSING, "ask for the adapter first");
    const auto* binding = static_cast<const XrGraphicsBindingD3D11KHR*>(info.next);
    require(binding && binding->type == XR_TYPE_GRAPHICS_BINDING_D3D11_KHR && binding->device &&
                SUCCEEDED(binding->device->GetDeviceRemovedReason()),
            XR_ERROR_GRAPHICS_DEVICE_INVALID, "a session needs a working device");
    require(!awaits_player(), XR_ERROR_INITIALIZATION_FAILED, "a session needs the Player");
    if (world().failures_of_session > 0) {
        --world().failures_of_session;
        return XR_ERROR_INITIALIZATION_FAILED;
    }
    *session = simulation().session = add_object(XrSession_T{binding->device});
    watch_uploads(binding->device);
    report("session created");
    enter(XR_SESSION_STATE_IDLE);
    return XR_SUCCESS;
}

XrResult destroy_session(XrSession session) {
    destroy_object(session);
    simulation().session = XR_NULL_HANDLE;
    // The headset may come back on another adapter.
    simulation().instance->graphics_asked = false;
    std::erase_if(simulation().instance->events, [](const XrEventDataBuffer& event) {
        return event.type != XR_TYPE_EVENT_DATA_INSTANCE_LOSS_PENDING;
    });
    report("session destroyed");
    return XR_SUCCESS;
}

XrResult begin_session(XrSession handle, const XrSessionBeginInfo* info) {
    XrSession_T& session = usable(handle);
    require_stereo(typed(info, XR_TYPE_SESSION_BEGIN_INFO).primaryViewConfigurationType);
    require(!session.running, XR_ERROR_SESSION_RUNNING, "the session has begun already");
    require(session.state == XR_SESSION_STATE_READY, XR_ERROR_SESSION_NOT_READY, "wait for READY");
    session.running = true;
    session.frame_waited = session.frame_begun = false;
    report("session begun");
    return XR_SUCCESS;
}

XrResult end_session(XrSession handle) {
    XrSession_T& session = running(handle);
    require(session.state == XR_SESSION_STATE_STOPPING, XR_ERROR_SESSION_NOT_STOPPING, "wait for STOPPING");
    session.running = false;
    report("session ended");
    enter(XR_SESSION_STATE_IDLE);
    if (session.exit_requested) enter(XR_SESSION_STATE_EXITING);
    return XR_SUCCESS;
}

XrResult request_exit(XrSession session) {
    running(session).exit_requested = true;
    move_session_to(XR_SESSION_STATE_STOPPING);
    return XR_SUCCESS;
}

XrResult wait_frame(XrSession handle, const XrFrameWaitInfo* info, XrFrameState* given) {
    XrSession_T& session = running(handle);
    if (info) typed(info, XR_TYPE_FRAME_WAIT_INFO);
    XrFrameState& frame = typed(given, XR_TYPE_FRAME_STATE);
    // A real runtime would block here for ever.
    require(!session.frame_waited, XR_ERROR_CALL_ORDER_INVALID, "begin the last frame before waiting for another");
    session.frame_waited = true;
    frame.predictedDisplayTime = world().time += frame_period;
    frame.predictedDisplayPeriod = frame_period;
    frame.shouldRender = session.state == XR_SESSION_STATE_VISIBLE || session.state == XR_SESSION_STATE_FOCUSED;
    return XR_SUCCESS;
}

XrResult begin_frame(XrSession handle, const XrFrameBeginInfo* info) {
    XrSession_T& session = running(handle);
    if (info) typed(info, XR_TYPE_FRAME_BEGIN_INFO);
    require(std::exchange(session.frame_waited, false), XR_ERROR_CALL_ORDER_INVALID, "wait for a frame first");
    if (std::exchange(session.frame_begun, true)) return report_failure({XR_FRAME_DISCARDED, "a frame was not ended"});
    return XR_SUCCESS;
}

XrResult end_frame(XrSession handle, const XrFrameEndInfo* given) {
    XrSession_T& session = running(handle);
    const auto& frame = typed(given, XR_TYPE_FRAME_END_INFO);
    require(session.frame_begun, XR_ERROR_CALL_ORDER_INVALID, "begin a frame first");
    require(frame.displayTime == world().time, XR_ERROR_TIME_INVALID, "the time is not the predicted one");
    require(frame.environmentBlendMode == world().blend_mode, XR_ERROR_ENVIRONMENT_BLEND_MODE_UNSUPPORTED,
            "the blend mode was not offered");
    if (FAILED(session.device->GetDeviceRemovedReason())) return XR_ERROR_RUNTIME_FAILURE;
    const std::string layers = composite(frame);
    session.frame_begun = false;
    if (session.state == XR_SESSION_STATE_READY) enter(XR_SESSION_STATE_SYNCHRONIZED);
    std::string stored;
    for (const auto& [name, pose] : world().stored_anchors) {
        stored += (stored.empty() ? "\"" : ", \"") + name + "\": " + json_matrix(pose);
    }
    hand_over("frame", layers + ", \"anchors\": " + std::to_string(simulation().anchors) + ", \"stored\": {" + stored +
                           "}, \"scans\": " + std::to_string(world().scans) +
                           ", \"upload_waits\": " + std::to_string(is_upload_waiting()));
    return XR_SUCCESS;
}

}  // namespace

XrSession_T& usable(XrSession session) {
    live(session);
    usable(simulation().instance);
    if (session->lost) throw Failure{XR_ERROR_SESSION_LOST};
    return *session;
}

void move_session_to(XrSessionState state) {
    const XrSessionState& now = simulation().session->state;
    const auto is_shown = [](XrSessionState s) {
        return s >= XR_SESSION_STATE_SYNCHRONIZED && s <= XR_SESSION_STATE_FOCUSED;
    };
    const XrSessionState via = state == XR_SESSION_STATE_STOPPING ? XR_SESSION_STATE_SYNCHRONIZED : state;
    while (is_shown(now) && is_shown(via) && now != via) enter(static_cast<XrSessionState>(now + (now < via ? 1 : -1)));
    if (now != state) enter(state);
}

Functions session_functions() {
    return {SIMULATED_FUNCTION(CreateSession, create_session),    SIMULATED_FUNCTION(DestroySession, destroy_session),
            SIMULATED_FUNCTION(BeginSession, begin_session),      SIMULATED_FUNCTION(EndSession, end_session),
            SIMULATED_FUNCTION(RequestExitSession, request_exit), SIMULATED_FUNCTION(WaitFrame, wait_frame),
            SIMULATED_FUNCTION(BeginFrame, begin_frame),          SIMULATED_FUNCTION(EndFrame, end_frame)};
}

}  // namespace simulated
