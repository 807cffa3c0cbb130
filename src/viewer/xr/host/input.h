// Hands and controllers, through OpenXR's actions.
#pragma once

#include <array>

#include "viewer/xr/gestures.h"
#include "viewer/xr/host/runtime.h"

namespace terrabake::xr {

/// What the viewer can be asked to do, bound to each kind of input. One set serves every session of a runtime.
struct Actions {
    explicit Actions(const Runtime& xr);

    std::array<XrPath, 2> sides;
    Owned<XrActionSet> set;
    Owned<XrAction> pinch;
    Owned<XrAction> grip;
    Owned<XrAction> aim;
    Owned<XrAction> quit;
};

struct InputState {
    Hands hands;
    bool quit = false;
};

class Input {
public:
    Input(const Runtime& xr, XrSession session, const Actions& actions);

    /// Call once a frame. While another app has the focus, no hand is seen.
    InputState read(XrSpace space, XrTime time);

private:
    XrActionStateBoolean button(XrAction action, XrPath side) const;
    std::optional<glm::vec3> fingertip(std::size_t side, XrSpace space, XrTime time) const;

    const Runtime& xr_;
    XrSession session_;
    const Actions& actions_;
    std::array<Owned<XrSpace>, 2> grips_;
    std::array<Owned<XrSpace>, 2> aims_;
    std::array<Owned<XrHandTrackerEXT>, 2> trackers_;
};

}  // namespace terrabake::xr
