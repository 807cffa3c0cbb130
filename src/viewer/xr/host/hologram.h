// Keeps the terrain at its place in the room, and moves it with the hands.
#pragma once

#include <optional>
#include <vector>

#include "viewer/xr/gestures.h"
#include "viewer/xr/host/runtime.h"

namespace terrabake::xr {

class Hologram {
public:
    /// Poses and hands are all in `space`.
    Hologram(const Runtime& xr, XrSession session, XrSpace space);

    /// Call for each frame in which the head is located. `radius` is the terrain's.
    const Placement& update(const Pose& head, const Hands& hands, XrTime time, float radius);

    /// Call for a frame without `update`, so that a hand that has moved unseen does not drag the hologram after it.
    void let_go() { gestures_ = {}; }

    /// The runtime is about to move the origin of `space`.
    void expect(const XrEventDataReferenceSpaceChangePending& change) { origin_changes_.push_back(change); }

private:
    struct Anchor {
        Owned<XrSpatialAnchorMSFT> handle;
        Owned<XrSpace> space;
    };

    void follow_origin(XrTime time);
    void follow_anchor(XrTime time);
    void try_to_anchor(XrTime time);

    const Runtime& xr_;
    XrSession session_;
    XrSpace space_;
    Placement placement_;
    bool placed_ = false;
    Gestures gestures_;
    std::optional<Anchor> anchor_;
    XrTime next_anchor_attempt_ = 0;
    std::vector<XrEventDataReferenceSpaceChangePending> origin_changes_;
};

}  // namespace terrabake::xr
