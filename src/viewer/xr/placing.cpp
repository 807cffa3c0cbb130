#include "viewer/xr/placing.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

namespace terrabake::xr {
namespace {

constexpr float quarter_turn = std::numbers::pi_v<float> / 2;

/// A headset measures a level table to within about a degree.
constexpr float steepest_surface = glm::radians(3.0F);
constexpr float narrowest_surface = 0.15F;

/// How far away the terrain is ever put.
constexpr float room_length = 4;

/// The head points well above what the eyes rest on.
constexpr float widest_glance = glm::radians(25.0F);

// How near a surface the terrain must be let go. Nobody wants to kneel to reach the floor.
constexpr float table_reach = 0.15F;
constexpr float floor_reach = 0.35F;

/// A terrain that is turned by hand to within this of an edge is lined up with it.
constexpr float edge_snap = glm::radians(8.0F);

glm::vec3 nearest_point_of(const Surface& surface, const glm::vec3& point) {
    const glm::vec3 half(surface.size.x / 2, 0, surface.size.y / 2);
    return surface.pose.to_room(glm::clamp(surface.pose.to_local(point), -half, half));
}

struct Glance {
    glm::vec3 spot{0};
    float angle = std::numeric_limits<float>::infinity();  ///< From the gaze. Zero where that meets the surface.
    float distance = 0;

    bool is_better_than(const Glance& other) const {
        return std::pair(angle, distance) < std::pair(other.angle, other.distance);
    }
};

/// The point of a surface that lies nearest to the gaze.
Glance glance_at(const Surface& surface, const Pose& head) {
    const glm::vec3 gaze = head.forward();
    Glance best;
    const auto consider = [&](float along) {
        const glm::vec3 spot = nearest_point_of(surface, head.position + along * gaze);
        const glm::vec3 way = spot - head.position;
        const float angle = std::atan2(glm::length(glm::cross(way, gaze)), glm::dot(way, gaze));
        const Glance glance{spot, angle < 1e-3F ? 0 : angle, glm::length(way)};
        if (glance.distance <= room_length && glance.angle < best.angle) best = glance;
    };
    if (gaze.y < -1e-3F) consider((surface.pose.position.y - head.position.y) / gaze.y);
    constexpr int steps = 40;
    for (int step = 1; step <= steps; ++step) consider(room_length * static_cast<float>(step) / steps);
    return best;
}

float turn_on(const Surface& surface, const Transform& transform) {
    return heading_of(relative_to(surface.pose, transform.pose).forward());
}

/// What the terrain covers along the surface's two edges, at scale 1.
glm::vec2 footprint_at(float turn, const Extent& extent) {
    const float along = std::abs(std::cos(turn));
    const float across = std::abs(std::sin(turn));
    return {along * extent.size.x + across * extent.size.z, across * extent.size.x + along * extent.size.z};
}

/// It keeps within the edges, or where it is the larger, it keeps the surface covered.
Transform stand_on(const Surface& surface, const glm::vec3& near_to, float turn, float scale, const Extent& extent) {
    const glm::vec2 play = glm::abs(surface.size - scale * footprint_at(turn, extent));
    return {{surface.pose.orientation * looking(turn), nearest_point_of({surface.pose, play}, near_to)}, scale};
}

}  // namespace

std::optional<Surface> level_surface(const Pose& plane, const glm::vec2& size, bool is_floor) {
    const bool is_level = -plane.forward().y >= std::cos(steepest_surface);
    if (!is_level || !(size.x >= narrowest_surface && size.y >= narrowest_surface)) return std::nullopt;
    return Surface{{looking(heading_of(plane.orientation * glm::vec3(0, 1, 0))), plane.position}, size, is_floor};
}

Transform float_in_view(const Pose& head, const FieldOfView& field, const Extent& extent) {
    // A terrain is best seen from above, so it goes as low in the display as it safely can.
    const float gaze = pitch_of(head.forward());
    const float pitch = gaze + std::clamp(glm::radians(-25.0F) - gaze, std::min(0.4F * field.down, 0.0F), 0.0F);

    const float radius = glm::length(extent.size) / 2;
    const float seen_whole_from = radius / std::sin(std::min(-field.left, field.right));
    const float scale = std::min(1.0F, room_length / seen_whole_from);
    // Nearer, rather than under the floor.
    constexpr float longest_drop = 1;
    const float farthest = std::max(longest_drop / std::max(-std::sin(pitch), 1e-3F), 0.5F + scale * radius);
    const float distance = std::max(1.0F, std::min(scale * seen_whole_from, farthest));

    const float heading = heading_of(head);
    const glm::vec3 middle = head.position + looking(heading, pitch) * glm::vec3(0, 0, -distance);
    return {{looking(heading), middle - glm::vec3(0, scale * extent.size.y / 2, 0)}, scale};
}

std::optional<Transform> set_on_table(const Pose& head, std::span<const Surface> surfaces, const Extent& extent) {
    const Surface* table = nullptr;
    Glance best{.angle = widest_glance};
    for (const Surface& surface : surfaces) {
        if (surface.is_floor || surface.pose.position.y >= head.position.y) continue;
        const Glance glance = glance_at(surface, head);
        if (!glance.is_better_than(best)) continue;
        best = glance;
        table = &surface;
    }
    if (!table) return std::nullopt;
    return fit_on(*table, {{looking(heading_of(head)), best.spot}}, extent);
}

const Surface* surface_near(const glm::vec3& foot, std::span<const Surface> surfaces) {
    const Surface* best = nullptr;
    float least = std::numeric_limits<float>::infinity();
    for (const Surface& surface : surfaces) {
        const glm::vec3 gap = foot - nearest_point_of(surface, foot);
        // Nothing belongs under the floor, however far it was pushed.
        const bool is_near = surface.is_floor ? gap.y <= floor_reach : std::abs(gap.y) <= table_reach;
        if (!is_near || std::hypot(gap.x, gap.z) > table_reach || glm::length(gap) >= least) continue;
        least = glm::length(gap);
        best = &surface;
    }
    return best;
}

Transform fit_on(const Surface& surface, const Transform& wish, const Extent& extent) {
    const auto scale_at = [&](float turn) {
        const glm::vec2 room = surface.size / footprint_at(turn, extent);
        const float most = std::min(room.x, room.y);
        return most > 0.9999F * wish.scale ? wish.scale : most;
    };
    const float wished = turn_on(surface, wish);
    const float nearest = quarter_turn * std::round(wished / quarter_turn);
    const float sideways = nearest + std::copysign(quarter_turn, wished - nearest);
    // Facing the wearer is worth a few per cent of size, but not the baked size itself.
    const bool gains = scale_at(sideways) > 1.05F * scale_at(nearest) ||
                       (scale_at(sideways) == wish.scale && scale_at(nearest) < wish.scale);
    const float turn = gains ? sideways : nearest;
    return stand_on(surface, wish.pose.position, turn, scale_at(turn), extent);
}

Transform slide_on(const Surface& surface, const Transform& wish, const Extent& extent) {
    const float wished = turn_on(surface, wish);
    const float lined_up = quarter_turn * std::round(wished / quarter_turn);
    const float turn = std::abs(wished - lined_up) <= edge_snap ? lined_up : wished;
    return stand_on(surface, wish.pose.position, turn, wish.scale, extent);
}

}  // namespace terrabake::xr
