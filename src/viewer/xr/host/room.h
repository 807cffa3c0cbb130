// The tables and the floor around the wearer, through XR_MSFT_scene_understanding.
#pragma once

#include <optional>
#include <vector>

#include "viewer/xr/host/runtime.h"
#include "viewer/xr/placing.h"

namespace terrabake::xr {

class Room {
public:
    /// Surfaces are in `space`.
    Room(const Runtime& xr, XrSystemId system, XrSession session, XrSpace space, Log log);

    /// Call once a frame while the head is tracked. It scans once, and then only while `keep_scanning`, since a scan
    /// costs the headset seconds of work. Nothing until one has succeeded.
    std::optional<std::vector<Surface>> update(const Pose& head, XrTime time, bool keep_scanning);

private:
    struct Plane {
        glm::vec2 size;
        bool is_floor;
    };

    bool works_or_tells(XrResult result);
    void tell(std::string_view cause);
    bool start_scan(const Pose& head, XrTime time);
    bool finish_scan();
    void add_planes(XrSceneObjectTypeMSFT kind);
    std::vector<Surface> locate(XrTime time) const;

    const Runtime& xr_;
    XrSession session_;
    XrSpace space_;
    Log log_;
    bool can_scan_ = false;
    bool has_told_ = false;
    bool is_scanning_ = false;
    std::optional<XrTime> last_scan_;
    Owned<XrSceneObserverMSFT> observer_;
    Owned<XrSceneMSFT> scene_;
    std::vector<XrUuidMSFT> ids_;
    std::vector<Plane> planes_;
};

}  // namespace terrabake::xr
