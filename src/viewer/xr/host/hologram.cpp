#include "viewer/xr/host/hologram.h"

#include <utility>

namespace terrabake::xr {

Hologram::Hologram(const Runtime& xr, XrSession session, XrSpace space) : xr_(xr), session_(session), space_(space) {}

const Placement& Hologram::update(const Pose& head, const Hands& hands, XrTime time, float radius) {
    follow_origin(time);
    follow_anchor(time);
    const Gesture gesture = gestures_.update(hands, static_cast<double>(time) * 1e-9, radius, placement_);
    if (!placed_ || gesture == Gesture::double_tap) placement_ = place_ahead(head);

    // An anchor cannot move, so a hologram that does gets a new one when it comes to rest.
    if (!std::exchange(placed_, true) || gesture != Gesture::none) {
        anchor_.reset();
        next_anchor_attempt_ = time;
    }
    if (xr_.has_anchors && !anchor_ && gesture != Gesture::holding) try_to_anchor(time);
    return placement_;
}

void Hologram::follow_origin(XrTime time) {
    while (!origin_changes_.empty() && origin_changes_.front().changeTime <= time) {
        const XrEventDataReferenceSpaceChangePending& change = origin_changes_.front();
        if (change.poseValid == XR_TRUE) {
            placement_.pose = relative_to(from_xr(change.poseInPreviousSpace), placement_.pose);
        } else {
            placed_ = false;
        }
        // The hands' earlier positions were in the old space.
        let_go();
        origin_changes_.erase(origin_changes_.begin());
    }
}

void Hologram::follow_anchor(XrTime time) {
    if (!anchor_) return;
    XrSpaceLocation location{XR_TYPE_SPACE_LOCATION};
    check(xr_.LocateSpace(anchor_->space.get(), space_, time, &location), "locate the anchor");
    // A new anchor may take some frames to be found. The hologram stays where it was until then.
    constexpr XrSpaceLocationFlags found =
        XR_SPACE_LOCATION_POSITION_VALID_BIT | XR_SPACE_LOCATION_ORIENTATION_VALID_BIT;
    if ((location.locationFlags & found) != found) return;
    placement_.pose = from_xr(location.pose);
    placed_ = true;
}

void Hologram::try_to_anchor(XrTime time) {
    if (time < next_anchor_attempt_) return;
    constexpr XrDuration half_a_second = 500'000'000;
    next_anchor_attempt_ = time + half_a_second;

    const XrSpatialAnchorCreateInfoMSFT info{XR_TYPE_SPATIAL_ANCHOR_CREATE_INFO_MSFT, nullptr, space_,
                                             to_xr(placement_.pose), time};
    XrSpatialAnchorMSFT handle = XR_NULL_HANDLE;
    const XrResult result = xr_.CreateSpatialAnchorMSFT(session_, &info, &handle);
    if (result == XR_ERROR_CREATE_SPATIAL_ANCHOR_FAILED_MSFT) return;  // Tracking is too poor for now.
    check(result, "create an anchor");
    Anchor anchor{Owned<XrSpatialAnchorMSFT>(handle, {xr_.DestroySpatialAnchorMSFT})};

    const XrSpatialAnchorSpaceCreateInfoMSFT space_info{XR_TYPE_SPATIAL_ANCHOR_SPACE_CREATE_INFO_MSFT, nullptr, handle,
                                                        to_xr({})};
    anchor.space = create("track an anchor", xr_.CreateSpatialAnchorSpaceMSFT, xr_.DestroySpace, session_, &space_info);
    anchor_ = std::move(anchor);
}

}  // namespace terrabake::xr
