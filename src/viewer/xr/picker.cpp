// The test of one triangle is Möller and Trumbore's, "Fast, Minimum Storage Ray/Triangle Intersection" (1997).
#include "viewer/xr/picker.h"

#include <algorithm>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <limits>
#include <span>

#include "core/geometry.h"

namespace terrabake::xr {
namespace {

constexpr std::size_t triangles_a_run = 64;
constexpr double no_hit = std::numeric_limits<double>::infinity();

/// So that no ray slips between two triangles, or past a flat box.
constexpr double pick_slack = 1e-9;

double distance_to_triangle(const glm::dvec3& origin, const glm::dvec3& direction, const glm::dvec3& a,
                            const glm::dvec3& b, const glm::dvec3& c) {
    const glm::dvec3 across = glm::cross(direction, c - a);
    const double determinant = glm::dot(b - a, across);
    if (determinant == 0) return no_hit;
    const glm::dvec3 along = glm::cross(origin - a, b - a);
    const double u = glm::dot(origin - a, across) / determinant;
    const double v = glm::dot(direction, along) / determinant;
    const double distance = glm::dot(c - a, along) / determinant;
    if (u < -pick_slack || v < -pick_slack || u + v > 1 + pick_slack || distance <= 0) return no_hit;
    return distance;
}

}  // namespace

Picker::Picker(const Terrain& terrain) {
    const Geometry& geometry = terrain.geometry;
    for (const Vertex& vertex : geometry.vertices) points_.emplace_back(to_metres(geometry.lattice, vertex.position));
    for (const Chunk& chunk : geometry.chunks) {
        for_each_triangle(geometry, chunk, [&](const Triangle& triangle) { add(triangle, chunk.is_base); });
    }
    const auto first = static_cast<std::uint32_t>(points_.size());
    for (const WaterVertex& vertex : terrain.water.vertices) points_.push_back(glm::make_vec3(vertex.position.data()));
    const std::vector<std::uint32_t>& indices = terrain.water.indices;
    for (std::size_t i = 0; i + 2 < indices.size(); i += 3) {
        const bool is_cut_edge = terrain.water.vertices[indices[i]].normal[1] < 0.5F;
        add({first + indices[i], first + indices[i + 1], first + indices[i + 2]}, is_cut_edge);
    }
}

void Picker::add(const Triangle& triangle, bool is_base) {
    if (runs_.empty() || runs_.back().count == triangles_a_run || runs_.back().is_base != is_base) {
        runs_.push_back({points_[triangle[0]], points_[triangle[0]], triangles_.size(), 0, is_base});
    }
    Run& run = runs_.back();
    for (const std::uint32_t corner : triangle) {
        run.low = glm::min(run.low, points_[corner]);
        run.high = glm::max(run.high, points_[corner]);
    }
    ++run.count;
    triangles_.push_back(triangle);
}

std::optional<glm::dvec3> Picker::pick(const glm::dvec3& origin, const glm::dvec3& direction) const {
    glm::dvec3 steepness;
    for (int axis = 0; axis < 3; ++axis) steepness[axis] = direction[axis] == 0 ? 1e300 : 1 / direction[axis];

    double nearest = no_hit;
    bool is_base = false;
    for (const Run& run : runs_) {
        const glm::dvec3 to_low = (glm::dvec3(run.low) - pick_slack - origin) * steepness;
        const glm::dvec3 to_high = (glm::dvec3(run.high) + pick_slack - origin) * steepness;
        const glm::dvec3 in = glm::min(to_low, to_high);
        const glm::dvec3 out = glm::max(to_low, to_high);
        if (std::max({in.x, in.y, in.z, 0.0}) > std::min({out.x, out.y, out.z, nearest})) continue;
        for (const Triangle& face : std::span(triangles_).subspan(run.first, run.count)) {
            const double distance =
                distance_to_triangle(origin, direction, points_[face[0]], points_[face[1]], points_[face[2]]);
            if (distance >= nearest) continue;
            nearest = distance;
            is_base = run.is_base;
        }
    }
    if (nearest == no_hit || is_base) return std::nullopt;
    return origin + nearest * direction;
}

}  // namespace terrabake::xr
