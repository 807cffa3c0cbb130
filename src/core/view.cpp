#include "core/view.h"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <limits>
#include <vector>

#include "core/geometry.h"
#include "core/maths.h"
#include "core/plinth.h"

namespace terrabake {
namespace {

/// The share of the picture's width or height that the terrain fills by default.
constexpr float picture_fill = 0.92F;

/// The corners of the terrain's foot, and of a coarse set of boxes that together hold its surface. Unlike one box,
/// these leave no empty sky over a terrain that has a single peak.
std::vector<glm::vec3> outline_points(const Terrain& terrain, const glm::vec3& low, const glm::vec3& high) {
    constexpr int cells = 48;
    const glm::vec3 cell = glm::max(high - low, std::numeric_limits<float>::min() * cells) / float{cells};
    std::vector<float> tops(std::size_t{cells} * cells, -HUGE_VALF);
    for (const Vertex& vertex : terrain.geometry.vertices) {
        const glm::vec3 point = to_metres(terrain.geometry.lattice, vertex.position);
        const glm::ivec3 at = glm::clamp((point - low) / cell, 0.0F, cells - 1.0F);
        tops[at.z * cells + at.x] = std::max(tops[at.z * cells + at.x], point.y);
    }
    std::vector<glm::vec3> points;
    for (int i = 0; i < cells * cells; ++i) {
        if (tops[i] == -HUGE_VALF) continue;
        for (const glm::ivec2& corner : {glm::ivec2(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
            const glm::vec3 foot = low + cell * glm::vec3(glm::ivec3(i % cells + corner.x, 0, i / cells + corner.y));
            points.insert(points.end(), {foot, {foot.x, tops[i], foot.z}});
        }
    }
    return points;
}

/// The vertices of the water and the markings, with labels turned to an eye.
std::vector<glm::vec3> overlay_points(const Terrain& terrain, const LabelAxes& axes) {
    std::vector<glm::vec3> points;
    points.reserve(terrain.water.vertices.size() + terrain.markings.vertices.size());
    for (const WaterVertex& vertex : terrain.water.vertices) points.push_back(glm::make_vec3(vertex.position.data()));
    for (const MarkingVertex& vertex : terrain.markings.vertices) {
        points.push_back(glm::make_vec3(vertex.position.data()) + vertex.offset[0] * axes.right +
                         vertex.offset[1] * axes.up);
    }
    return points;
}

/// Where, in the axes of `turn`, the nearest eye stands that sees every point within these tangents of its axis.
glm::vec3 nearest_eye(const std::vector<glm::vec3>& points, const glm::mat3& turn, const glm::vec2& tangents) {
    // Each side of the frustum is pushed in until it touches a point. Opposite sides then meet at the eye.
    glm::vec2 upper(-std::numeric_limits<float>::max());
    glm::vec2 lower(std::numeric_limits<float>::max());
    for (const glm::vec3& point : points) {
        const glm::vec3 turned = turn * point;
        upper = glm::max(upper, glm::vec2(turned) + tangents * turned.z);
        lower = glm::min(lower, glm::vec2(turned) - tangents * turned.z);
    }
    const glm::vec2 back = (upper - lower) / (2.0F * tangents);
    return {(upper + lower) / 2.0F, std::max(back.x, back.y)};
}

View view_from_above(const Terrain& terrain, glm::vec3 low, glm::vec3 high, const ViewOptions& options, float aspect) {
    if (terrain.mesh_kind != MeshKind::keep) {
        // The maps reach as far as this, even if an outline stops short or a base goes further.
        high = {terrain.size[0] / 2, high.y, terrain.size[2] / 2};
        low = {-high.x, low.y, -high.z};
    }
    for (const glm::vec3& point : overlay_points(terrain, {{1, 0, 0}, {0, 0, -1}})) high.y = std::max(high.y, point.y);
    const glm::vec3 target = options.target.value_or((low + high) / 2.0F);
    const float half = options.distance ? *options.distance * maths::tan(glm::radians(options.field_of_view) / 2)
                                        : std::max(high.z - low.z, (high.x - low.x) / aspect) / 2;
    const float clearance = glm::distance(low, high);
    const glm::vec3 eye(target.x, high.y + clearance, target.z);
    return {glm::lookAtRH(eye, {eye.x, low.y, eye.z}, {0, 0, -1}),
            glm::orthoRH_ZO(-half * aspect, half * aspect, -half, half, 0.0F, 3 * clearance)};
}

}  // namespace

glm::dvec3 View::eye() const {
    return glm::inverse(view)[3];
}

View View::from(const glm::dvec3& origin) const {
    return {glm::translate(view, origin), projection};
}

Frustum::Frustum(const View& view) {
    const glm::dmat4 rows = glm::transpose(view.projection * view.view);
    planes_ = {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1], rows[2], rows[3] - rows[2]};
}

bool Frustum::may_hold(const glm::dvec3& low, const glm::dvec3& high) const {
    return std::ranges::all_of(planes_, [&](const glm::dvec4& plane) {
        const glm::dvec3 innermost = glm::mix(low, high, glm::greaterThan(glm::dvec3(plane), glm::dvec3(0)));
        return glm::dot(plane, glm::dvec4(innermost, 1)) >= 0;
    });
}

glm::dmat4 perspective(double field_of_view, double aspect, double near_plane, double far_plane) {
    const double top = near_plane * maths::tan(glm::radians(field_of_view) / 2);
    return glm::frustumRH_ZO(-top * aspect, top * aspect, -top, top, near_plane, far_plane);
}

View frame_view(const Terrain& terrain, const ViewOptions& options) {
    const Bounds bounds = bounds_of(terrain.geometry);
    const glm::vec3 low(bounds.low[0], floor_height(terrain), bounds.low[2]);
    const glm::vec3 high = glm::make_vec3(bounds.high.data());
    const float aspect = static_cast<float>(options.width) / static_cast<float>(options.height);
    if (is_map(options.mode)) return view_from_above(terrain, low, high, options, aspect);

    const glm::vec3 back = direction_to(options.azimuth, options.elevation);
    const glm::vec3 right = direction_to(options.azimuth - 90, 0);
    const glm::mat3 turn = glm::transpose(glm::mat3(right, glm::cross(back, right), back));
    const glm::vec2 tangents =
        picture_fill * maths::tan(glm::radians(options.field_of_view) / 2) * glm::vec2(aspect, 1);

    const glm::vec3 middle = turn * ((low + high) / 2.0F);
    float radius = glm::distance(low, high) / 2;
    std::vector<glm::vec3> points = outline_points(terrain, low, high);
    for (const glm::vec3& point : overlay_points(terrain, label_axes(right, back))) {
        points.push_back(point);
        radius = std::max(radius, glm::distance(point, (low + high) / 2.0F));
    }
    glm::vec3 eye = nearest_eye(points, turn, tangents);
    const float distance = options.distance.value_or(eye.z - middle.z);
    if (options.target || options.distance) {
        eye = (options.target ? turn * *options.target : middle) + glm::vec3(0, 0, distance);
    }

    const float away = glm::distance(eye, middle);
    const float near_plane = std::max((away - radius) / 2, std::clamp(distance, radius / 1e5F, radius) / 100);
    const glm::dmat4 projection = perspective(options.field_of_view, aspect, near_plane, away + 2 * radius);
    if (!options.target) return {glm::translate(glm::mat4(1), -eye) * glm::mat4(turn), projection};
    const View of_target{glm::translate(glm::dmat4(1), glm::dvec3(0, 0, -distance)) * glm::dmat4(turn), projection};
    return of_target.from(-glm::dvec3(*options.target));
}

LabelAxes label_axes(const glm::vec3& right, const glm::vec3& back) {
    const glm::vec3 level(right.x, 0, right.z);
    const glm::vec3 along = glm::normalize(glm::length(level) > 0.1F * glm::length(right) ? level : right);
    return {along, glm::normalize(glm::cross(back, along))};
}

glm::vec3 direction_to(float azimuth, float elevation) {
    const float bearing = glm::radians(azimuth);
    const float rise = glm::radians(elevation);
    return {maths::sin(bearing) * maths::cos(rise), maths::sin(rise), -maths::cos(bearing) * maths::cos(rise)};
}

}  // namespace terrabake
