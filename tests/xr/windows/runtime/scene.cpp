// XR_MSFT_scene_understanding, for planes.
#include <cmath>

#include "simulation.h"

struct XrSceneObserverMSFT_T {
    XrSceneComputeStateMSFT state = XR_SCENE_COMPUTE_STATE_NONE_MSFT;
    XrTime done_at = 0;
    std::vector<simulated::Plane> found;
};

struct XrSceneMSFT_T {
    std::vector<simulated::Plane> planes;
    std::uint8_t number;  ///< Part of each id, so that those of another scene are not found.
};

namespace simulated {
namespace {

/// The specification says only "roughly".
XrScenePlaneAlignmentTypeMSFT alignment_of(const Plane& plane) {
    const float upward = std::abs(plane.pose[2].y);
    return upward > 0.96F   ? XR_SCENE_PLANE_ALIGNMENT_TYPE_HORIZONTAL_MSFT
           : upward < 0.26F ? XR_SCENE_PLANE_ALIGNMENT_TYPE_VERTICAL_MSFT
                            : XR_SCENE_PLANE_ALIGNMENT_TYPE_NON_ORTHOGONAL_MSFT;
}

template <class Structure>
const Structure* chained(const void* next, XrStructureType type) {
    const auto* link = static_cast<const XrBaseInStructure*>(next);
    while (link && link->type != type) link = link->next;
    return reinterpret_cast<const Structure*>(link);
}

XrResult list_scene_features(XrInstance instance, XrSystemId system, std::uint32_t capacity, std::uint32_t* count,
                             XrSceneComputeFeatureMSFT* features) {
    require_system(instance, system);
    return list(1, capacity, count, features,
                [](XrSceneComputeFeatureMSFT& feature, std::size_t) { feature = XR_SCENE_COMPUTE_FEATURE_PLANE_MSFT; });
}

XrResult create_observer(XrSession session, const XrSceneObserverCreateInfoMSFT* info, XrSceneObserverMSFT* observer) {
    usable(session);
    if (info) typed(info, XR_TYPE_SCENE_OBSERVER_CREATE_INFO_MSFT);
    if (world().permission == "refused-at-once") return XR_ERROR_RUNTIME_FAILURE;
    *observer = add_object(XrSceneObserverMSFT_T{});
    return XR_SUCCESS;
}

XrResult compute_scene(XrSceneObserverMSFT handle, const XrNewSceneComputeInfoMSFT* given) {
    XrSceneObserverMSFT_T& observer = live(handle);
    const auto& info = typed(given, XR_TYPE_NEW_SCENE_COMPUTE_INFO_MSFT);
    require(observer.state != XR_SCENE_COMPUTE_STATE_UPDATING_MSFT, XR_ERROR_COMPUTE_NEW_SCENE_NOT_COMPLETED_MSFT,
            "a scan is under way");
    require(info.requestedFeatureCount == 1 && info.requestedFeatures[0] == XR_SCENE_COMPUTE_FEATURE_PLANE_MSFT &&
                info.consistency != XR_SCENE_COMPUTE_CONSISTENCY_OCCLUSION_OPTIMIZED_MSFT,
            XR_ERROR_SCENE_COMPUTE_FEATURE_INCOMPATIBLE_MSFT, "this headset finds planes, in snapshots");
    const std::optional<glm::mat4> space = locate(info.bounds.space, info.bounds.time);
    require(space && world().tracking == Tracking::good, XR_ERROR_POSE_INVALID, "a scan's bounds are a guess");

    observer = {XR_SCENE_COMPUTE_STATE_UPDATING_MSFT, world().time + 3 * frame_period};
    for (const Plane& plane : world().planes) {
        const auto reaches = [&](const XrSceneSphereBoundMSFT& sphere) {
            require(sphere.radius > 0 && std::isfinite(sphere.radius), XR_ERROR_VALIDATION_FAILURE, "a bad radius");
            const glm::vec4 centre = *space * glm::vec4(sphere.center.x, sphere.center.y, sphere.center.z, 1);
            return glm::distance(centre, plane.pose[3]) <= sphere.radius + glm::length(plane.size) / 2;
        };
        if (std::any_of(info.bounds.spheres, info.bounds.spheres + info.bounds.sphereCount, reaches)) {
            observer.found.push_back(plane);
        }
    }
    ++world().scans;
    return XR_SUCCESS;
}

XrResult get_scan_state(XrSceneObserverMSFT handle, XrSceneComputeStateMSFT* state) {
    XrSceneObserverMSFT_T& observer = live(handle);
    if (observer.state == XR_SCENE_COMPUTE_STATE_UPDATING_MSFT && world().time >= observer.done_at) {
        const bool granted = world().permission == "granted";
        observer.state =
            granted ? XR_SCENE_COMPUTE_STATE_COMPLETED_MSFT : XR_SCENE_COMPUTE_STATE_COMPLETED_WITH_ERROR_MSFT;
        if (!granted) observer.found.clear();
    }
    *state = observer.state;
    return XR_SUCCESS;
}

XrResult create_scene(XrSceneObserverMSFT observer, const XrSceneCreateInfoMSFT* info, XrSceneMSFT* scene) {
    if (info) typed(info, XR_TYPE_SCENE_CREATE_INFO_MSFT);
    require(live(observer).state >= XR_SCENE_COMPUTE_STATE_COMPLETED_MSFT,
            XR_ERROR_COMPUTE_NEW_SCENE_NOT_COMPLETED_MSFT, "no scan is done");
    *scene = add_object(XrSceneMSFT_T{observer->found, static_cast<std::uint8_t>(world().scans)});
    return XR_SUCCESS;
}

XrResult get_components(XrSceneMSFT scene, const XrSceneComponentsGetInfoMSFT* given, XrSceneComponentsMSFT* result) {
    const auto& info = typed(given, XR_TYPE_SCENE_COMPONENTS_GET_INFO_MSFT);
    auto& components = typed(result, XR_TYPE_SCENE_COMPONENTS_MSFT);
    require(info.componentType == XR_SCENE_COMPONENT_TYPE_PLANE_MSFT, XR_ERROR_SCENE_COMPONENT_TYPE_MISMATCH_MSFT,
            "this headset lists planes only");
    const auto* kinds =
        chained<XrSceneObjectTypesFilterInfoMSFT>(info.next, XR_TYPE_SCENE_OBJECT_TYPES_FILTER_INFO_MSFT);
    const auto* slopes =
        chained<XrScenePlaneAlignmentFilterInfoMSFT>(info.next, XR_TYPE_SCENE_PLANE_ALIGNMENT_FILTER_INFO_MSFT);
    std::vector<std::uint8_t> matches;
    for (std::size_t i = 0; i < live(scene).planes.size(); ++i) {
        const Plane& plane = scene->planes[i];
        if (kinds && !std::count(kinds->objectTypes, kinds->objectTypes + kinds->objectTypeCount, plane.kind)) continue;
        if (slopes && !std::count(slopes->alignments, slopes->alignments + slopes->alignmentCount, alignment_of(plane)))
            continue;
        matches.push_back(static_cast<std::uint8_t>(i));
    }
    const auto* planes = chained<XrScenePlanesMSFT>(components.next, XR_TYPE_SCENE_PLANES_MSFT);
    require(!planes || planes->scenePlaneCount >= components.componentCapacityInput, XR_ERROR_SIZE_INSUFFICIENT,
            "the planes do not fit");
    return list(matches.size(), components.componentCapacityInput, &components.componentCountOutput,
                components.components, [&](XrSceneComponentMSFT& component, std::size_t i) {
                    component = {XR_SCENE_COMPONENT_TYPE_PLANE_MSFT, {{matches[i], scene->number}}};
                    const Plane& plane = scene->planes[matches[i]];
                    if (planes) planes->scenePlanes[i] = {alignment_of(plane), {plane.size.x, plane.size.y}};
                });
}

XrResult locate_components(XrSceneMSFT scene, const XrSceneComponentsLocateInfoMSFT* given,
                           XrSceneComponentLocationsMSFT* result) {
    const auto& info = typed(given, XR_TYPE_SCENE_COMPONENTS_LOCATE_INFO_MSFT);
    require(typed(result, XR_TYPE_SCENE_COMPONENT_LOCATIONS_MSFT).locationCount >= info.componentIdCount,
            XR_ERROR_SIZE_INSUFFICIENT, "the locations do not fit");
    const std::optional<glm::mat4> space = locate(info.baseSpace, info.time);
    for (std::uint32_t i = 0; i < info.componentIdCount; ++i) {
        const std::uint8_t* id = info.componentIds[i].bytes;
        result->locations[i] = {0, nonsense_pose};
        if (!space || id[1] != live(scene).number || id[0] >= scene->planes.size()) continue;
        result->locations[i] = {only_valid, pose_of(glm::inverse(*space) * scene->planes[id[0]].pose)};
    }
    return XR_SUCCESS;
}

}  // namespace

Functions scene_functions() {
    return {SIMULATED_FUNCTION(EnumerateSceneComputeFeaturesMSFT, list_scene_features),
            SIMULATED_FUNCTION(CreateSceneObserverMSFT, create_observer),
            SIMULATED_FUNCTION(DestroySceneObserverMSFT, destroy_object<XrSceneObserverMSFT_T>),
            SIMULATED_FUNCTION(ComputeNewSceneMSFT, compute_scene),
            SIMULATED_FUNCTION(GetSceneComputeStateMSFT, get_scan_state),
            SIMULATED_FUNCTION(CreateSceneMSFT, create_scene),
            SIMULATED_FUNCTION(DestroySceneMSFT, destroy_object<XrSceneMSFT_T>),
            SIMULATED_FUNCTION(GetSceneComponentsMSFT, get_components),
            SIMULATED_FUNCTION(LocateSceneComponentsMSFT, locate_components)};
}

}  // namespace simulated
