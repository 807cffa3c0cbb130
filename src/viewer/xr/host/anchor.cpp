#include "viewer/xr/host/anchor.h"

#include <fmt/format.h>

#include <utility>

namespace terrabake::xr {
namespace {

std::string forgetting(XrResult result) {
    return fmt::format("the headset cannot store anchors ({}), so the terrain's place is not kept",
                       result_name(result));
}

}  // namespace

Anchor::Anchor(const Runtime& xr, XrSession session, XrSpace space, Log log)
    : xr_(xr), session_(session), space_(space), log_(std::move(log)) {
    if (!xr.has_anchor_store) return;
    XrSpatialAnchorStoreConnectionMSFT handle = XR_NULL_HANDLE;
    if (const XrResult result = xr.CreateSpatialAnchorStoreConnectionMSFT(session, &handle); works(result)) {
        store_ = {handle, {xr.DestroySpatialAnchorStoreConnectionMSFT}};
    } else {
        log_(forgetting(result));
    }
}

std::vector<XrSpatialAnchorPersistenceNameMSFT> Anchor::stored_names() const {
    std::uint32_t count = 0;
    if (!store_ || !works(xr_.EnumeratePersistedSpatialAnchorNamesMSFT(store_.get(), 0, &count, nullptr))) return {};
    std::vector<XrSpatialAnchorPersistenceNameMSFT> names(count);
    if (!works(xr_.EnumeratePersistedSpatialAnchorNamesMSFT(store_.get(), count, &count, names.data()))) return {};
    // Every program that uses the Remoting Player shares its store.
    std::erase_if(names, [](const XrSpatialAnchorPersistenceNameMSFT& stored) { return !sizing_in(stored.name); });
    return names;
}

bool Anchor::hold(XrResult result, XrSpatialAnchorMSFT handle) {
    if (!works(result)) return false;
    handle_ = {handle, {xr_.DestroySpatialAnchorMSFT}};
    const XrSpatialAnchorSpaceCreateInfoMSFT info{XR_TYPE_SPATIAL_ANCHOR_SPACE_CREATE_INFO_MSFT, nullptr, handle,
                                                  to_xr({})};
    anchor_space_ = create("track an anchor", xr_.CreateSpatialAnchorSpaceMSFT, xr_.DestroySpace, session_, &info);
    return true;
}

std::optional<Sizing> Anchor::load() {
    for (const XrSpatialAnchorPersistenceNameMSFT& stored : stored_names()) {
        const XrSpatialAnchorFromPersistedAnchorCreateInfoMSFT info{
            XR_TYPE_SPATIAL_ANCHOR_FROM_PERSISTED_ANCHOR_CREATE_INFO_MSFT, nullptr, store_.get(), stored};
        XrSpatialAnchorMSFT handle = XR_NULL_HANDLE;
        const XrResult result = xr_.CreateSpatialAnchorFromPersistedNameMSFT(session_, &info, &handle);
        if (hold(result, handle)) return sizing_in(stored.name);
    }
    return std::nullopt;
}

void Anchor::store(const std::string& name) {
    if (!store_) return;
    XrSpatialAnchorPersistenceInfoMSFT info{XR_TYPE_SPATIAL_ANCHOR_PERSISTENCE_INFO_MSFT, nullptr, {}, handle_.get()};
    name.copy(info.spatialAnchorPersistenceName.name, XR_MAX_SPATIAL_ANCHOR_NAME_SIZE_MSFT - 1);
    if (const XrResult result = xr_.PersistSpatialAnchorMSFT(store_.get(), &info); !works(result)) {
        log_(forgetting(result));
        return;
    }
    // Only now, so that there is always one.
    for (const XrSpatialAnchorPersistenceNameMSFT& stored : stored_names()) {
        if (stored.name != name) works(xr_.UnpersistSpatialAnchorMSFT(store_.get(), &stored));
    }
}

std::optional<Pose> Anchor::locate(XrTime time) const {
    return anchor_space_ ? xr_.tracked_pose(anchor_space_.get(), space_, time) : std::nullopt;
}

void Anchor::serve(Hologram& hologram, XrTime time) {
    if (!xr_.has_anchors || hologram.is_anchored()) return;
    anchor_space_.reset();
    handle_.reset();
    const std::optional<Pose> pose = hologram.anchor_wanted();
    if (!pose || time < next_attempt_) return;

    const XrSpatialAnchorCreateInfoMSFT info{XR_TYPE_SPATIAL_ANCHOR_CREATE_INFO_MSFT, nullptr, space_, to_xr(*pose),
                                             time};
    XrSpatialAnchorMSFT handle = XR_NULL_HANDLE;
    const XrResult result = xr_.CreateSpatialAnchorMSFT(session_, &info, &handle);
    if (hold(result, handle)) {
        hologram.note_anchored();
        store(anchor_name(hologram.sizing()));
    } else {
        // Tracking is too poor for now.
        constexpr XrDuration half_a_second = 500'000'000;
        next_attempt_ = time + half_a_second;
    }
}

}  // namespace terrabake::xr
