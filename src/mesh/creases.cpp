#include "mesh/creases.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>

#include "core/geometry.h"

namespace terrabake {
namespace {

// Rough ground and scans bend sharply without being meant to show edges. A modeller's flat polygon, such as a ramp on
// a floor, is meant to look flat. So an edge is a crease at 80, 45 or 20 degrees, by how many of its sides are flat.
constexpr std::array<float, 3> cosine_of_crease{0.174F, 0.707F, 0.94F};
constexpr float cosine_of_coplanar = 0.999999F;

// More faces than this on one edge are no surface, and pairing them all would take quadratic time.
constexpr std::ptrdiff_t most_partners = 4;

// Corners are numbered three to a triangle.
class CornerIndex {
public:
    explicit CornerIndex(const Mesh& mesh)
        : mesh_(mesh), starts_(mesh.points.size() + 2), corners_(3 * mesh.triangles.size()) {
        for (std::uint32_t corner = 0; corner < corners_.size(); ++corner) ++starts_[point_at(corner, 0) + 2];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (std::uint32_t corner = 0; corner < corners_.size(); ++corner) {
            corners_[starts_[point_at(corner, 0) + 1]++] = {point_at(corner, 1), corner};
        }
        for (std::size_t point = 0; point < mesh.points.size(); ++point) {
            std::sort(corners_.data() + starts_[point], corners_.data() + starts_[point + 1]);
        }
    }

    /// Calls `visit(a, b)` for corners at one point whose triangles have an edge there in opposite directions.
    template <class Visit>
    void for_each_neighbouring_pair(Visit visit) const {
        for (std::size_t point = 0; point < mesh_.points.size(); ++point) {
            const Entry* const first = corners_.data() + starts_[point];
            const Entry* const end = corners_.data() + starts_[point + 1];
            for (const Entry* entry = first; entry != end; ++entry) {
                const std::uint32_t previous = point_at(entry->second, 2);
                const Entry* partner = std::lower_bound(first, end, Entry{previous, 0});
                const Entry* const last = partner + std::min(end - partner, most_partners);
                for (; partner != last && partner->first == previous; ++partner) visit(entry->second, partner->second);
            }
        }
    }

private:
    using Entry = std::pair<std::uint32_t, std::uint32_t>;  // The next point of the triangle, and the corner.

    std::uint32_t point_at(std::uint32_t corner, std::uint32_t ahead) const {
        return mesh_.triangles[corner / 3][(corner + ahead) % 3];
    }

    const Mesh& mesh_;
    std::vector<std::uint32_t> starts_;
    std::vector<Entry> corners_;
};

// Zero for a triangle with no area.
std::vector<glm::vec3> unit_face_normals(const Mesh& mesh) {
    std::vector<glm::vec3> normals;
    normals.reserve(mesh.triangles.size());
    for (const Triangle& triangle : mesh.triangles) {
        const auto corner = [&](std::size_t i) { return to_metres(mesh.lattice, mesh.points[triangle[i]]); };
        const glm::dvec3 normal = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
        const double length = glm::length(normal);
        normals.emplace_back(length > 0 ? normal / length : normal);
    }
    return normals;
}

// For each corner, the first of the corners at its point that it can reach without crossing a crease.
std::vector<std::uint32_t> smooth_sets(const Mesh& mesh) {
    const CornerIndex index(mesh);
    const std::vector<glm::vec3> normals = unit_face_normals(mesh);
    const auto cosine = [&](std::uint32_t a, std::uint32_t b) { return glm::dot(normals[a / 3], normals[b / 3]); };

    std::vector<bool> in_flat_polygon(mesh.triangles.size());
    index.for_each_neighbouring_pair([&](std::uint32_t a, std::uint32_t b) {
        if (cosine(a, b) > cosine_of_coplanar) in_flat_polygon[a / 3] = true;
    });

    std::vector<std::uint32_t> parent(3 * mesh.triangles.size());
    std::iota(parent.begin(), parent.end(), 0);
    const auto root = [&](std::uint32_t corner) {
        while (parent[corner] != corner) corner = parent[corner] = parent[parent[corner]];
        return corner;
    };
    index.for_each_neighbouring_pair([&](std::uint32_t a, std::uint32_t b) {
        const std::size_t flat_sides = (in_flat_polygon[a / 3] ? 1 : 0) + (in_flat_polygon[b / 3] ? 1 : 0);
        if (cosine(a, b) < cosine_of_crease[flat_sides]) return;
        const std::uint32_t root_a = root(a);
        const std::uint32_t root_b = root(b);
        parent[std::max(root_a, root_b)] = std::min(root_a, root_b);
    });
    for (std::uint32_t& corner : parent) corner = parent[corner];
    return parent;
}

}  // namespace

void split_at_creases(Mesh& mesh) {
    const std::vector<std::uint32_t> first_of_set = smooth_sets(mesh);
    const auto point_at = [&](std::uint32_t corner) -> std::uint32_t& {
        return mesh.triangles[corner / 3][corner % 3];
    };
    std::vector<std::array<std::int32_t, 3>> points;
    for (std::uint32_t corner = 0; corner < first_of_set.size(); ++corner) {
        if (first_of_set[corner] == corner) {
            points.push_back(mesh.points[point_at(corner)]);
            point_at(corner) = static_cast<std::uint32_t>(points.size() - 1);
        } else {
            point_at(corner) = point_at(first_of_set[corner]);
        }
    }
    mesh.points = std::move(points);
}

}  // namespace terrabake
