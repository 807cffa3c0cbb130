#include "viewer/xr/host/room.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace terrabake::xr {
namespace {

constexpr float scan_radius = 5;
constexpr XrDuration pause_between_scans = 2'000'000'000;
constexpr XrSceneComputeFeatureMSFT plane_feature = XR_SCENE_COMPUTE_FEATURE_PLANE_MSFT;

}  // namespace

Room::Room(const Runtime& xr, XrSystemId system, XrSession session, XrSpace space, Log log)
    : xr_(xr), session_(session), space_(space), log_(std::move(log)) {
    if (xr.has_scenes) {
        const auto features = enumerate("list what it finds in a room", XrSceneComputeFeatureMSFT{},
                                        xr.EnumerateSceneComputeFeaturesMSFT, xr.instance.get(), system);
        can_scan_ = std::ranges::count(features, plane_feature) > 0;
    }
    if (!can_scan_) log_("this OpenXR runtime finds no tables, so the terrain floats");
}

/// The specification has no error for a refused permission, so any failure may be one.
void Room::tell(std::string_view cause) {
    if (std::exchange(has_told_, true)) return;
    log_(fmt::format("the room cannot be scanned for tables ({}); allow it under Settings > Privacy > Environment",
                     cause));
}

bool Room::works_or_tells(XrResult result) {
    if (!works(result)) tell(result_name(result));
    return XR_SUCCEEDED(result);
}

bool Room::start_scan(const Pose& head, XrTime time) {
    if (!observer_) {
        const XrSceneObserverCreateInfoMSFT info{XR_TYPE_SCENE_OBSERVER_CREATE_INFO_MSFT};
        XrSceneObserverMSFT handle = XR_NULL_HANDLE;
        if (!works_or_tells(xr_.CreateSceneObserverMSFT(session_, &info, &handle))) return false;
        observer_ = {handle, {xr_.DestroySceneObserverMSFT}};
    }
    const XrSceneSphereBoundMSFT sphere{to_xr(head).position, scan_radius};
    // The complete kind would also invent what the headset has not seen, and take longer.
    const XrNewSceneComputeInfoMSFT info{.type = XR_TYPE_NEW_SCENE_COMPUTE_INFO_MSFT,
                                         .requestedFeatureCount = 1,
                                         .requestedFeatures = &plane_feature,
                                         .consistency = XR_SCENE_COMPUTE_CONSISTENCY_SNAPSHOT_INCOMPLETE_FAST_MSFT,
                                         .bounds = {space_, time, 1, &sphere}};
    return works_or_tells(xr_.ComputeNewSceneMSFT(observer_.get(), &info));
}

/// False while it is still under way.
bool Room::finish_scan() {
    XrSceneComputeStateMSFT state = XR_SCENE_COMPUTE_STATE_NONE_MSFT;
    if (!works_or_tells(xr_.GetSceneComputeStateMSFT(observer_.get(), &state))) return true;
    if (state == XR_SCENE_COMPUTE_STATE_UPDATING_MSFT) return false;
    if (state != XR_SCENE_COMPUTE_STATE_COMPLETED_MSFT) {
        tell("the scan failed");
        return true;
    }
    const XrSceneCreateInfoMSFT info{XR_TYPE_SCENE_CREATE_INFO_MSFT};
    XrSceneMSFT handle = XR_NULL_HANDLE;
    if (!works_or_tells(xr_.CreateSceneMSFT(observer_.get(), &info, &handle))) return true;
    scene_ = {handle, {xr_.DestroySceneMSFT}};
    ids_.clear();
    planes_.clear();
    add_planes(XR_SCENE_OBJECT_TYPE_PLATFORM_MSFT);
    add_planes(XR_SCENE_OBJECT_TYPE_FLOOR_MSFT);
    return true;
}

void Room::add_planes(XrSceneObjectTypeMSFT kind) {
    constexpr XrScenePlaneAlignmentTypeMSFT horizontal = XR_SCENE_PLANE_ALIGNMENT_TYPE_HORIZONTAL_MSFT;
    const XrScenePlaneAlignmentFilterInfoMSFT by_slope{XR_TYPE_SCENE_PLANE_ALIGNMENT_FILTER_INFO_MSFT, nullptr, 1,
                                                       &horizontal};
    const XrSceneObjectTypesFilterInfoMSFT by_kind{XR_TYPE_SCENE_OBJECT_TYPES_FILTER_INFO_MSFT, &by_slope, 1, &kind};
    const XrSceneComponentsGetInfoMSFT info{XR_TYPE_SCENE_COMPONENTS_GET_INFO_MSFT, &by_kind,
                                            XR_SCENE_COMPONENT_TYPE_PLANE_MSFT};
    XrSceneComponentsMSFT list{XR_TYPE_SCENE_COMPONENTS_MSFT};
    if (!works_or_tells(xr_.GetSceneComponentsMSFT(scene_.get(), &info, &list))) return;
    const std::uint32_t count = list.componentCountOutput;
    if (count == 0) return;

    std::vector<XrSceneComponentMSFT> components(count);
    std::vector<XrScenePlaneMSFT> planes(count);
    XrScenePlanesMSFT plane_list{XR_TYPE_SCENE_PLANES_MSFT, nullptr, count, planes.data()};
    list = {XR_TYPE_SCENE_COMPONENTS_MSFT, &plane_list, count, 0, components.data()};
    if (!works_or_tells(xr_.GetSceneComponentsMSFT(scene_.get(), &info, &list))) return;
    for (std::uint32_t i = 0; i < count; ++i) {
        ids_.push_back(components[i].id);
        planes_.push_back({{planes[i].size.width, planes[i].size.height}, kind == XR_SCENE_OBJECT_TYPE_FLOOR_MSFT});
    }
}

std::vector<Surface> Room::locate(XrTime time) const {
    const auto count = static_cast<std::uint32_t>(ids_.size());
    std::vector<XrSceneComponentLocationMSFT> locations(count);
    const XrSceneComponentsLocateInfoMSFT info{
        XR_TYPE_SCENE_COMPONENTS_LOCATE_INFO_MSFT, nullptr, space_, time, count, ids_.data()};
    XrSceneComponentLocationsMSFT list{XR_TYPE_SCENE_COMPONENT_LOCATIONS_MSFT, nullptr, count, locations.data()};
    if (count == 0 || !works(xr_.LocateSceneComponentsMSFT(scene_.get(), &info, &list))) return {};

    std::vector<Surface> surfaces;
    for (std::uint32_t i = 0; i < count; ++i) {
        // A scene is a snapshot, which no runtime need call tracked. It is as good as the head's tracking.
        if ((locations[i].flags & valid_pose) != valid_pose) continue;
        const std::optional<Surface> surface =
            level_surface(from_xr(locations[i].pose), planes_[i].size, planes_[i].is_floor);
        if (surface) surfaces.push_back(*surface);
    }
    return surfaces;
}

std::optional<std::vector<Surface>> Room::update(const Pose& head, XrTime time, bool keep_scanning) {
    if (!can_scan_) return std::nullopt;
    if (is_scanning_) {
        is_scanning_ = !finish_scan();
        last_scan_ = time;
    } else if (!last_scan_ || (keep_scanning && time - *last_scan_ >= pause_between_scans)) {
        is_scanning_ = start_scan(head, time);
        last_scan_ = time;
    }
    return scene_ ? std::optional(locate(time)) : std::nullopt;
}

}  // namespace terrabake::xr
