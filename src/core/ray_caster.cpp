// A hierarchy of boxes, halved at the median. The test of one triangle is Möller and Trumbore's, "Fast, Minimum Storage
// Ray/Triangle Intersection" (1997).
#include "core/ray_caster.h"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <span>

#include "core/geometry.h"

namespace terrabake {
namespace {

constexpr std::uint32_t faces_per_box = 8;
constexpr double never = std::numeric_limits<double>::infinity();

double distance_to_triangle(const glm::dvec3& origin, const glm::dvec3& direction, const glm::dvec3& a,
                            const glm::dvec3& b, const glm::dvec3& c) {
    constexpr double slack = 1e-7;  // So that no ray slips between two triangles, or two tiles.
    const glm::dvec3 across = glm::cross(direction, c - a);
    const double determinant = glm::dot(b - a, across);
    if (determinant == 0) return never;
    const glm::dvec3 along = glm::cross(origin - a, b - a);
    const double u = glm::dot(origin - a, across) / determinant;
    const double v = glm::dot(direction, along) / determinant;
    const double distance = glm::dot(c - a, along) / determinant;
    return u >= -slack && v >= -slack && u + v <= 1 + slack && distance >= 0 ? distance : never;
}

}  // namespace

std::optional<double> distance_to_box(const glm::dvec3& origin, const glm::dvec3& direction, const glm::dvec3& low,
                                      const glm::dvec3& high, double reach) {
    double enters = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (direction[axis] == 0) {
            if (!(origin[axis] >= low[axis] && origin[axis] <= high[axis])) return std::nullopt;
            continue;
        }
        const double to_low = (low[axis] - origin[axis]) / direction[axis];
        const double to_high = (high[axis] - origin[axis]) / direction[axis];
        enters = std::max(std::min(to_low, to_high), enters);
        reach = std::min(std::max(to_low, to_high), reach);
        if (!(enters <= reach)) return std::nullopt;
    }
    return enters;
}

RayCaster::RayCaster(const Terrain& terrain) {
    const Geometry& geometry = terrain.geometry;
    for (const Vertex& vertex : geometry.vertices) points_.push_back(to_metres(geometry.lattice, vertex.position));
    for (const Chunk& chunk : geometry.chunks) {
        const Part part = chunk.is_base ? Part::base : Part::ground;
        for_each_triangle(geometry, chunk, [&](const Triangle& corners) { faces_.push_back({corners, part}); });
    }
    const auto first = static_cast<std::uint32_t>(points_.size());
    for (const WaterVertex& vertex : terrain.water.vertices)
        points_.emplace_back(glm::make_vec3(vertex.position.data()));
    const std::vector<std::uint32_t>& indices = terrain.water.indices;
    for (std::size_t i = 0; i + 2 < indices.size(); i += 3) {
        const bool is_cut_edge = terrain.water.vertices[indices[i]].normal[1] < 0.5F;
        faces_.push_back({{first + indices[i], first + indices[i + 1], first + indices[i + 2]},
                          is_cut_edge ? Part::base : Part::water});
    }
    if (faces_.empty()) return;
    nodes_.resize(1);
    build(0, 0, static_cast<std::uint32_t>(faces_.size()));
}

void RayCaster::build(std::size_t node, std::uint32_t first, std::uint32_t count) {
    const std::span<Face> faces = std::span(faces_).subspan(first, count);
    glm::dvec3 low(never);
    glm::dvec3 high(-never);
    for (const Face& face : faces) {
        for (const std::uint32_t corner : face.corners) {
            low = glm::min(low, points_[corner]);
            high = glm::max(high, points_[corner]);
        }
    }
    const glm::dvec3 size = high - low;
    const glm::dvec3 rounding = 1e-6 * (glm::abs(low) + glm::abs(high) + size.x + size.z);
    nodes_[node] = {low - rounding, high + rounding, first, count};
    if (count <= faces_per_box) return;

    const int axis = size.y > std::max(size.x, size.z) ? 1 : size.x >= size.z ? 0 : 2;
    const std::uint32_t half = count / 2;
    std::ranges::nth_element(faces, faces.begin() + half, {}, [&](const Face& face) {
        return points_[face.corners[0]][axis] + points_[face.corners[1]][axis] + points_[face.corners[2]][axis];
    });
    const auto children = static_cast<std::uint32_t>(nodes_.size());
    nodes_[node].first = children;
    nodes_[node].face_count = 0;
    nodes_.resize(children + 2);
    build(children, first, half);
    build(children + 1, first + half, count - half);
}

std::optional<RayCaster::Hit> RayCaster::cast(const glm::dvec3& origin, const glm::dvec3& direction,
                                              double reach) const {
    const Face* nearest = nullptr;
    std::array<std::uint32_t, 40> waiting{};
    for (std::size_t count = nodes_.empty() ? 0 : 1; count > 0;) {
        const Node& node = nodes_[waiting[--count]];
        if (!distance_to_box(origin, direction, node.low, node.high, reach)) continue;
        if (node.face_count == 0) {
            const glm::dvec3 apart = nodes_[node.first + 1].low - nodes_[node.first].low;
            const std::uint32_t nearer = glm::dot(apart, direction) < 0 ? 1 : 0;
            waiting[count++] = node.first + 1 - nearer;
            waiting[count++] = node.first + nearer;
            continue;
        }
        for (const Face& face : std::span(faces_).subspan(node.first, node.face_count)) {
            const auto& [a, b, c] = face.corners;
            const double distance = distance_to_triangle(origin, direction, points_[a], points_[b], points_[c]);
            if (distance == never || distance > reach) continue;
            reach = distance;
            nearest = &face;
        }
    }
    if (nearest == nullptr) return std::nullopt;
    const auto& [a, b, c] = nearest->corners;
    return Hit{reach, nearest->part, glm::normalize(glm::cross(points_[b] - points_[a], points_[c] - points_[a]))};
}

}  // namespace terrabake
