// meshoptimizer does the work, but for meshes on which it takes quadratic time or leaves most of the cap unused.
#include "mesh/simplify.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cstdint>
#include <glm/geometric.hpp>
#include <limits>
#include <utility>
#include <vector>

#include "core/geometry.h"
#include "mesh/quadric_collapse.h"

namespace terrabake {
namespace {

// meshoptimizer's time goes as the squares of the vertices' valences, which on ordinary ground sum to 18 a triangle.
bool has_hubs(const Mesh& mesh) {
    constexpr std::uint64_t most_per_triangle = 300;
    std::vector<std::uint64_t> valences(mesh.points.size());
    for (const Triangle& triangle : mesh.triangles) {
        for (const std::uint32_t point : triangle) ++valences[point];
    }
    std::uint64_t squares = 0;
    for (const std::uint64_t valence : valences) squares += valence * valence;
    return squares > most_per_triangle * mesh.triangles.size() + 1'000'000;
}

class LibrarySimplifier {
public:
    LibrarySimplifier(const Mesh& mesh, std::size_t cap) : triangles_(mesh.triangles), cap_(cap) {
        positions_.reserve(mesh.points.size());
        for (const auto& point : mesh.points) positions_.emplace_back(to_metres(mesh.lattice, point));
        scale_ = meshopt_simplifyScale(&positions_[0].x, positions_.size(), sizeof(glm::vec3));
    }

    Simplified collapse_edges() const {
        return run([](float* error, auto... arguments) {
            return meshopt_simplify(arguments..., std::numeric_limits<float>::max(), 0, error);
        });
    }

    Simplified cluster_vertices() const {
        return run([](float* error, auto... arguments) { return meshopt_simplifySloppy(arguments..., 1, error); });
    }

    Simplified keep_largest() const {
        const auto area = [&](const Triangle& t) {
            return glm::length(glm::cross(positions_[t[1]] - positions_[t[0]], positions_[t[2]] - positions_[t[0]]));
        };
        std::vector<Triangle> largest = triangles_;
        std::ranges::stable_sort(largest, [&](const Triangle& a, const Triangle& b) { return area(a) > area(b); });
        largest.resize(cap_);
        return {std::move(largest), scale_};
    }

private:
    template <class Call>
    Simplified run(Call call) const {
        std::vector<Triangle> fewer(triangles_.size());
        float error = 0;
        const std::size_t indices = call(&error, reinterpret_cast<unsigned*>(fewer.data()),
                                         reinterpret_cast<const unsigned*>(triangles_.data()), 3 * fewer.size(),
                                         &positions_[0].x, positions_.size(), sizeof(glm::vec3), 3 * cap_);
        fewer.resize(indices / 3);
        return {std::move(fewer), error * scale_};
    }

    const std::vector<Triangle>& triangles_;
    std::size_t cap_;
    std::vector<glm::vec3> positions_;
    double scale_;
};

}  // namespace

double simplify_mesh(Mesh& mesh, std::span<const glm::dvec3> exact, std::size_t cap) {
    const auto fits = [&](const Simplified& result) {
        return !result.triangles.empty() && result.triangles.size() <= cap;
    };
    const LibrarySimplifier library(mesh, cap);
    const bool is_slow = has_hubs(mesh);
    Simplified best = is_slow ? collapse_by_quadrics(mesh.triangles, exact, cap) : library.collapse_edges();
    // Edge collapses can be held up. Clustering cannot, but under a very low cap it leaves nothing.
    if (!fits(best)) best = library.cluster_vertices();
    if (!fits(best)) best = library.keep_largest();
    if (!is_slow && 2 * best.triangles.size() < cap) {
        Simplified fuller = collapse_by_quadrics(mesh.triangles, exact, cap);
        if (fits(fuller) && fuller.triangles.size() > best.triangles.size()) best = std::move(fuller);
    }
    mesh.triangles = std::move(best.triangles);
    return best.error;
}

}  // namespace terrabake
