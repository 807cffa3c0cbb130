// One OpenXR session from its creation to its end, with the Direct3D device that it is bound to.
#pragma once

#include "viewer/xr/host/input.h"
#include "viewer/xr/host/presenter.h"

namespace terrabake::xr {

/// Any member may throw SessionLost, RuntimeLost or viewer::DeviceLost, after which only destruction is left.
class Session {
public:
    Session(const Runtime& xr, const Actions& actions, Terrains& terrains, const Log& log);

    /// Answers the runtime's events. False once the user has closed the app.
    bool handle_events();

    /// Waits for the next frame's turn, and submits it. False while the runtime expects none.
    bool run_frame();

private:
    bool enter_state(XrSessionState state);
    void submit_frame();
    const XrCompositionLayerBaseHeader* draw(XrTime time);

    const Runtime& xr_;
    XrSystemId system_;
    XrEnvironmentBlendMode blend_mode_;
    viewer::ComPtr<ID3D11Device> device_;
    Owned<XrSession> session_;
    Owned<XrSpace> space_;
    Input input_;
    Presenter presenter_;
    bool running_ = false;
};

}  // namespace terrabake::xr
