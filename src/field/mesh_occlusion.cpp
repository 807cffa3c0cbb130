// Rays are marched through voxels, whose cost does not depend on how triangles are shaped or crowded. They start all
// over each face and are averaged onto its corners, since a vertex that is buried in a wall says little of the floor
// round it (Kavan, Bargteil and Sloan, "Least Squares Vertex Baking", 2011, with a lumped mass matrix).
#include "field/mesh_occlusion.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numeric>
#include <tuple>

#include "core/colour.h"
#include "core/geometry.h"
#include "core/random.h"

namespace terrabake {
namespace {

constexpr double finest_voxels = 256;

// As a share of the longest side. A room is not black, since its far walls are beyond it.
constexpr double occlusion_reach = 0.12;

// Rays are shared out by area, within these bounds for each face.
constexpr double rays_in_all = 600'000;
constexpr int fewest_rays = 8;
constexpr int most_rays = 256;

using FaceCorners = std::array<glm::vec3, 3>;

glm::vec3 twice_area_normal(const FaceCorners& face) {
    return glm::cross(face[1] - face[0], face[2] - face[0]);
}

// Which unit cubes the surface passes through.
class SurfaceVoxels {
public:
    explicit SurfaceVoxels(const glm::dvec3& size)
        : sides_(glm::uvec3(size) + 2U), bits_(std::size_t{sides_.x} * sides_.y * sides_.z / 64 + 1) {}

    // By points on lines along the longest edge, closer together than a voxel.
    void add(FaceCorners face) {
        constexpr float spacing = 0.6F;
        const auto edge = [&](int i) { return glm::distance(face[i], face[(i + 1) % 3]); };
        const int longer = edge(1) > edge(0) ? 1 : 0;
        std::rotate(face.begin(), face.begin() + (edge(2) > edge(longer) ? 2 : longer), face.end());
        const float length = edge(0);
        if (!(length > 0)) return;
        const int lines = static_cast<int>(glm::length(twice_area_normal(face)) / length / spacing) + 1;
        for (int line = 0; line <= lines; ++line) {
            const float up = static_cast<float>(line) / static_cast<float>(lines);
            const glm::vec3 start = glm::mix(face[0], face[2], up);
            const int steps = static_cast<int>(length * (1 - up) / spacing) + 1;
            const glm::vec3 step = (face[1] - face[0]) * ((1 - up) / static_cast<float>(steps));
            for (int i = 0; i <= steps; ++i) {
                const std::size_t cell =
                    index(glm::min(glm::uvec3(glm::ivec3(start + step * static_cast<float>(i))), sides_ - 1U));
                bits_[cell / 64] |= std::uint64_t{1} << cell % 64;
            }
        }
    }

    // 1 for a clear ray, and the less the nearer it is stopped.
    float openness(glm::vec3 point, const glm::vec3& direction, int steps) const {
        for (int step = 0; step < steps; ++step, point += direction) {
            // One more, so that a point just below zero is not rounded into the grid.
            const glm::uvec3 at = glm::uvec3(glm::ivec3(point + 1.0F)) - 1U;
            if (at.x >= sides_.x || at.y >= sides_.y || at.z >= sides_.z) return 1;
            const std::size_t cell = index(at);
            if ((bits_[cell / 64] >> cell % 64 & 1) == 0) continue;
            const float share = static_cast<float>(step) / static_cast<float>(steps);
            return share * share * share;
        }
        return 1;
    }

private:
    std::size_t index(const glm::uvec3& at) const { return (std::size_t{at.y} * sides_.z + at.z) * sides_.x + at.x; }

    glm::uvec3 sides_;
    std::vector<std::uint64_t> bits_;
};

// For each corner, the mean over the face as that corner weighs it. No sine is taken, which could differ by processor.
glm::vec3 face_openness(const SurfaceVoxels& voxels, const FaceCorners& face, std::size_t seed, int rays, int steps) {
    const glm::vec3 normal = glm::normalize(twice_area_normal(face));
    const glm::vec3 across =
        glm::normalize(glm::cross(normal, std::abs(normal.x) < 0.7F ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0)));
    const glm::vec3 along = glm::cross(normal, across);
    // Clear of every voxel that the face's own plane passes through.
    const glm::vec3 lift = normal * (std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z) + 0.05F);

    const glm::vec2 golden_turn(-0.73736888F, 0.67549029F);
    const glm::vec2 plastic_step(0.75487767F, 0.56984029F);
    glm::vec2 turn = glm::normalize(glm::vec2(random_unit(seed, 0) - 0.5F, random_unit(seed, 1) - 0.5F) + 0x1p-26F);
    glm::vec2 place(random_unit(seed, 2), random_unit(seed, 3));
    const float ring = random_unit(seed, 4);
    glm::vec3 open(0);
    glm::vec3 weight(0);
    for (int ray = 0; ray < rays; ++ray) {
        turn = {turn.x * golden_turn.x - turn.y * golden_turn.y, turn.x * golden_turn.y + turn.y * golden_turn.x};
        place = glm::fract(place + plastic_step);
        const glm::vec2 inside = place.x + place.y > 1 ? 1.0F - place : place;
        const glm::vec3 shares(std::max(1 - inside.x - inside.y, 0.0F), inside);
        // Even over a disc, and so by the cosine over the hemisphere.
        const float spread = (static_cast<float>(ray) + ring) / static_cast<float>(rays);
        const glm::vec3 direction =
            std::sqrt(spread) * (turn.x * across + turn.y * along) + std::sqrt(std::max(1 - spread, 0.0F)) * normal;
        const glm::vec3 start = face[0] * shares[0] + face[1] * shares[1] + face[2] * shares[2] + lift;
        open += shares * voxels.openness(start, direction, steps);
        weight += shares;
    }
    return open / weight;
}

// For each vertex, one that stands for all its copies in other chunks.
std::vector<std::uint32_t> shared_vertices(const std::vector<Vertex>& vertices) {
    std::vector<std::uint32_t> order(vertices.size());
    std::iota(order.begin(), order.end(), 0);
    tbb::parallel_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
        return std::tie(vertices[a].position, vertices[a].normal, a) <
               std::tie(vertices[b].position, vertices[b].normal, b);
    });
    std::vector<std::uint32_t> shared(vertices.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
        shared[order[i]] = i > 0 && vertices[order[i]] == vertices[order[i - 1]] ? shared[order[i - 1]] : order[i];
    }
    return shared;
}

// The mean at each vertex, by area, of what the faces round it give their corners.
std::vector<float> mean_at_vertices(std::size_t count, const std::vector<Triangle>& faces,
                                    const std::vector<float>& areas, const std::vector<glm::vec3>& values) {
    std::vector<glm::dvec2> sums(count, glm::dvec2(0));
    for (std::size_t i = 0; i < faces.size(); ++i) {
        for (int c = 0; c < 3; ++c) sums[faces[i][c]] += glm::dvec2(values[i][c], 1) * static_cast<double>(areas[i]);
    }
    std::vector<float> means(count);
    std::ranges::transform(sums, means.begin(),
                           [](const glm::dvec2& sum) { return static_cast<float>(sum.y > 0 ? sum.x / sum.y : 1); });
    return means;
}

}  // namespace

std::vector<std::uint8_t> mesh_occlusion(const Geometry& geometry) {
    std::vector<std::uint8_t> occlusion(geometry.vertices.size(), 255);
    const std::vector<std::uint32_t> shared = shared_vertices(geometry.vertices);
    std::vector<Triangle> faces;
    double area = 0;
    for (const Chunk& chunk : geometry.chunks) {
        if (chunk.is_base) continue;
        for_each_triangle(geometry, chunk, [&](const Triangle& face) {
            faces.push_back({shared[face[0]], shared[face[1]], shared[face[2]]});
            const auto [a, b, c] = corners_in_metres(geometry, face);
            area += glm::length(glm::cross(b - a, c - a)) / 2;
        });
    }
    if (!(area > 0)) return occlusion;

    const auto [least, greatest] = lattice_box(geometry.vertices);
    const glm::dvec3 low = to_metres(geometry.lattice, least);
    const glm::dvec3 size = to_metres(geometry.lattice, greatest) - low;
    const double longest = std::max({size.x, size.y, size.z});
    // Coarser for a stack of large faces, which would otherwise fill the same voxels over and over.
    const double most_voxels_filled = 1e6 + 20 * static_cast<double>(faces.size());
    const double voxel = std::max(longest / finest_voxels, std::sqrt(area / most_voxels_filled));
    // A margin holds the start of every ray.
    constexpr double margin = 2.5;
    const auto corners_of_face = [&](std::size_t i) {
        const auto [a, b, c] = corners_in_metres(geometry, faces[i]);
        return FaceCorners{(a - low) / voxel + margin, (b - low) / voxel + margin, (c - low) / voxel + margin};
    };
    SurfaceVoxels voxels(size / voxel + 2 * margin);
    for (std::size_t i = 0; i < faces.size(); ++i) voxels.add(corners_of_face(i));

    const int steps = std::max(static_cast<int>(occlusion_reach * longest / voxel), 2);
    std::vector<float> areas(faces.size());
    std::vector<glm::vec3> open(faces.size(), glm::vec3(1));
    tbb::parallel_for(std::size_t{0}, faces.size(), [&](std::size_t i) {
        const auto [a, b, c] = corners_in_metres(geometry, faces[i]);
        const FaceCorners face = corners_of_face(i);
        if (!(glm::length(twice_area_normal(face)) > 1e-12F)) return;
        areas[i] = static_cast<float>(glm::length(glm::cross(b - a, c - a)) / 2 / area);
        const int rays = std::clamp(static_cast<int>(rays_in_all * areas[i]), fewest_rays, most_rays);
        open[i] = face_openness(voxels, face, i, rays, steps);
    });

    // Faces with few rays are noisy, and small enough to blur.
    std::vector<float> means = mean_at_vertices(shared.size(), faces, areas, open);
    for (int pass = 0; pass < 2; ++pass) {
        for (std::size_t i = 0; i < faces.size(); ++i) {
            const glm::vec3 own(means[faces[i][0]], means[faces[i][1]], means[faces[i][2]]);
            open[i] = rays_in_all * areas[i] < most_rays / 4.0 ? glm::vec3((own.x + own.y + own.z) / 3) : own;
        }
        means = mean_at_vertices(shared.size(), faces, areas, open);
    }
    for (std::size_t i = 0; i < occlusion.size(); ++i) occlusion[i] = to_byte(means[shared[i]]);
    return occlusion;
}

}  // namespace terrabake
