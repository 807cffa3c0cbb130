// Where a terrain belongs: on the table that the wearer looks at, on the surface that it is let go near, or in the air.
#pragma once

#include <glm/vec2.hpp>
#include <optional>
#include <span>

#include "viewer/xr/pose.h"

namespace terrabake::xr {

/// A level rectangle in the room.
struct Surface {
    Pose pose;          ///< Of its middle, with its edges along X and Z.
    glm::vec2 size{0};  ///< Along those.
    bool is_floor = false;
};

/// From a plane as a headset reports one: in X and Y of its pose, facing +Z. Nothing if it slopes, faces down or is
/// too small to use.
std::optional<Surface> level_surface(const Pose& plane, const glm::vec2& size, bool is_floor);

/// Level and in the display, with the heightmap's top edge farthest away. It has its baked size unless that could be
/// seen whole only from beyond a room's length.
Transform float_in_view(const Pose& head, const FieldOfView& field, const Extent& extent);

/// On the table that the head faces, or nearly does, if there is one.
std::optional<Transform> set_on_table(const Pose& head, std::span<const Surface> surfaces, const Extent& extent);

/// The one that a terrain settles on when its foot is let go there, or null.
const Surface* surface_near(const glm::vec3& foot, std::span<const Surface> surfaces);

/// As near to `wish` as it can be while it stands wholly on the surface, lined up with its edges. It is turned
/// sideways before it is shrunk.
Transform fit_on(const Surface& surface, const Transform& wish, const Extent& extent);

/// For a terrain that was on the surface already: the size and the turn that the hands gave it stand.
Transform slide_on(const Surface& surface, const Transform& wish, const Extent& extent);

}  // namespace terrabake::xr
