// Spatial anchors, and the store that keeps them from one run to the next.
#include <glm/ext/matrix_transform.hpp>

#include "simulation.h"

struct XrSpatialAnchorMSFT_T {
    glm::mat4 pose;
    XrTime created;
};

struct XrSpatialAnchorStoreConnectionMSFT_T {};

namespace simulated {
namespace {

XrSpatialAnchorMSFT add_anchor(const glm::mat4& pose) {
    ++simulation().anchors;
    return add_object(XrSpatialAnchorMSFT_T{pose, world().time});
}

XrResult create_anchor(XrSession session, const XrSpatialAnchorCreateInfoMSFT* given, XrSpatialAnchorMSFT* anchor) {
    usable(session);
    const auto& info = typed(given, XR_TYPE_SPATIAL_ANCHOR_CREATE_INFO_MSFT);
    const std::optional<glm::mat4> space = locate(info.space, info.time);
    require(world().tracking != Tracking::guessed, XR_ERROR_CREATE_SPATIAL_ANCHOR_FAILED_MSFT,
            "a pose that is not tracked is no place for an anchor");
    if (!space || world().anchors_fail) return XR_ERROR_CREATE_SPATIAL_ANCHOR_FAILED_MSFT;
    *anchor = add_anchor(*space * matrix_of(info.pose));
    return XR_SUCCESS;
}

XrResult destroy_anchor(XrSpatialAnchorMSFT anchor) {
    destroy_object(anchor);
    --simulation().anchors;
    return XR_SUCCESS;
}

XrResult create_anchor_space(XrSession session, const XrSpatialAnchorSpaceCreateInfoMSFT* given, XrSpace* space) {
    usable(session);
    const auto& info = typed(given, XR_TYPE_SPATIAL_ANCHOR_SPACE_CREATE_INFO_MSFT);
    live(info.anchor);
    // The specification lets a new anchor take a while to be found.
    const auto origin = [anchor = info.anchor](XrTime time) -> std::optional<glm::mat4> {
        if (time <= live(anchor).created + frame_period || world().anchor_tracking == Tracking::lost) return {};
        return world().anchor_tracking == Tracking::good ? anchor->pose : glm::translate(anchor->pose, {0.2F, 0, 0});
    };
    *space = add_object(XrSpace_T{origin, matrix_of(info.poseInAnchorSpace), true});
    return XR_SUCCESS;
}

XrResult open_store(XrSession session, XrSpatialAnchorStoreConnectionMSFT* store) {
    require(!usable(session).running, XR_ERROR_RUNTIME_FAILURE, "opening the store is too slow for the frame loop");
    *store = add_object(XrSpatialAnchorStoreConnectionMSFT_T{});
    return XR_SUCCESS;
}

std::string checked_name(const XrSpatialAnchorPersistenceNameMSFT& name) {
    require(name.name[0] != '\0' && std::memchr(name.name, '\0', sizeof name.name),
            XR_ERROR_SPATIAL_ANCHOR_NAME_INVALID_MSFT, "an anchor's name is empty or has no end");
    return name.name;
}

auto stored_anchor(XrSpatialAnchorStoreConnectionMSFT store, const XrSpatialAnchorPersistenceNameMSFT& name) {
    live(store);
    const auto found = world().stored_anchors.find(checked_name(name));
    require(found != world().stored_anchors.end(), XR_ERROR_SPATIAL_ANCHOR_NAME_NOT_FOUND_MSFT, "no such anchor");
    return found;
}

XrResult persist_anchor(XrSpatialAnchorStoreConnectionMSFT store, const XrSpatialAnchorPersistenceInfoMSFT* given) {
    live(store);
    const auto& info = typed(given, XR_TYPE_SPATIAL_ANCHOR_PERSISTENCE_INFO_MSFT);
    world().stored_anchors[checked_name(info.spatialAnchorPersistenceName)] = live(info.spatialAnchor).pose;
    return XR_SUCCESS;
}

XrResult unpersist_anchor(XrSpatialAnchorStoreConnectionMSFT store, const XrSpatialAnchorPersistenceNameMSFT* name) {
    world().stored_anchors.erase(stored_anchor(store, *name));
    return XR_SUCCESS;
}

XrResult list_stored_anchors(XrSpatialAnchorStoreConnectionMSFT store, std::uint32_t capacity, std::uint32_t* count,
                             XrSpatialAnchorPersistenceNameMSFT* names) {
    live(store);
    auto next = world().stored_anchors.begin();
    return list(world().stored_anchors.size(), capacity, count, names,
                [&](XrSpatialAnchorPersistenceNameMSFT& name, std::size_t) {
                    name = {};
                    (next++)->first.copy(name.name, sizeof name.name - 1);
                });
}

XrResult load_anchor(XrSession session, const XrSpatialAnchorFromPersistedAnchorCreateInfoMSFT* given,
                     XrSpatialAnchorMSFT* anchor) {
    usable(session);
    const auto& info = typed(given, XR_TYPE_SPATIAL_ANCHOR_FROM_PERSISTED_ANCHOR_CREATE_INFO_MSFT);
    *anchor = add_anchor(stored_anchor(info.spatialAnchorStore, info.spatialAnchorPersistenceName)->second);
    return XR_SUCCESS;
}

}  // namespace

Functions anchor_functions() {
    return {SIMULATED_FUNCTION(CreateSpatialAnchorMSFT, create_anchor),
            SIMULATED_FUNCTION(DestroySpatialAnchorMSFT, destroy_anchor),
            SIMULATED_FUNCTION(CreateSpatialAnchorSpaceMSFT, create_anchor_space)};
}

Functions anchor_store_functions() {
    return {SIMULATED_FUNCTION(CreateSpatialAnchorStoreConnectionMSFT, open_store),
            SIMULATED_FUNCTION(DestroySpatialAnchorStoreConnectionMSFT,
                               destroy_object<XrSpatialAnchorStoreConnectionMSFT_T>),
            SIMULATED_FUNCTION(PersistSpatialAnchorMSFT, persist_anchor),
            SIMULATED_FUNCTION(UnpersistSpatialAnchorMSFT, unpersist_anchor),
            SIMULATED_FUNCTION(EnumeratePersistedSpatialAnchorNamesMSFT, list_stored_anchors),
            SIMULATED_FUNCTION(CreateSpatialAnchorFromPersistedNameMSFT, load_anchor)};
}

}  // namespace simulated
