// One OpenXR session from its creation to its end, with the Direct3D device that it is bound to.
#pragma once

#include <optional>

#include "terrabake/terrain.h"
#include "viewer/d3d11/renderer.h"
#include "viewer/xr/host/display.h"
#include "viewer/xr/host/hologram.h"
#include "viewer/xr/host/input.h"

namespace terrabake::xr {

/// Any member may throw SessionLost, RuntimeLost or viewer::DeviceLost, after which only destruction is left.
class Session {
public:
    Session(const Runtime& xr, const Actions& actions, const Terrain& terrain);

    /// Replaces the terrain, and leaves it where the last one stood.
    void show(const Terrain& terrain);

    /// Answers the runtime's events. False once the user has closed the app.
    bool handle_events();

    /// Whether the runtime expects frames.
    bool is_running() const { return running_; }

    /// Waits for the next frame's turn, and submits it.
    void run_frame();

private:
    bool enter_state(XrSessionState state);
    std::optional<Eyes> locate_eyes(XrTime time) const;
    const XrCompositionLayerBaseHeader* draw(XrTime time);

    const Runtime& xr_;
    XrSystemId system_;
    XrEnvironmentBlendMode blend_mode_;
    viewer::ComPtr<ID3D11Device> device_;
    Owned<XrSession> session_;
    Owned<XrSpace> space_;
    Display display_;
    Input input_;
    Hologram hologram_;
    std::optional<viewer::Renderer> renderer_;
    float radius_ = 0;
    bool running_ = false;
    std::optional<XrTime> first_frame_;
};

}  // namespace terrabake::xr
