#include "mesh/surface.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "core/geometry.h"
#include "terrabake/error.h"

namespace terrabake {

Mesh fine_surface(const Geometry& geometry) {
    constexpr std::int32_t most_fine_steps = 1 << 21;
    const auto [low, high] = lattice_box(geometry.vertices);
    const std::int32_t last = std::max({high[0], high[2], 1});
    if (std::min(low[0], low[2]) < 0 || last > 4 * most_fine_steps) {
        throw Error("the mesh does not lie on a grid of samples; bake it again with --mesh adaptive");
    }
    std::int32_t scale = 1;
    while (2 * scale * last <= most_fine_steps) scale *= 2;

    Mesh mesh{geometry.lattice};
    mesh.lattice.step[0] /= scale;
    mesh.lattice.step[2] /= scale;
    for (const Chunk& chunk : geometry.chunks) {
        if (chunk.is_base) continue;
        const auto shift = static_cast<std::uint32_t>(mesh.points.size()) - chunk.first_vertex;
        for (const Vertex& vertex : std::span(geometry.vertices).subspan(chunk.first_vertex, chunk.vertex_count)) {
            mesh.points.push_back({vertex.position[0] * scale, vertex.position[1], vertex.position[2] * scale});
        }
        for_each_triangle(geometry, chunk, [&](const Triangle& face) {
            mesh.triangles.push_back({face[0] + shift, face[1] + shift, face[2] + shift});
        });
    }
    weld_surface(mesh);
    return mesh;
}

void split_edges(Mesh& mesh, const std::function<std::optional<SurfacePoint>(std::uint32_t, std::uint32_t)>& cut_of) {
    const std::size_t count = mesh.triangles.size();
    for (std::size_t i = 0; i < count; ++i) {
        const Triangle triangle = mesh.triangles[i];
        std::array<std::uint32_t, 6> polygon{};
        std::size_t corners = 0;
        std::size_t last_cut = 0;
        for (std::size_t k = 0; k < 3; ++k) {
            std::uint32_t from = triangle[k];
            std::uint32_t to = triangle[(k + 1) % 3];
            polygon[corners++] = from;
            const auto plan = [&](std::uint32_t p) { return std::pair(mesh.points[p][0], mesh.points[p][2]); };
            if (plan(to) < plan(from)) std::swap(from, to);
            if (const std::optional<SurfacePoint> cut = cut_of(from, to)) {
                last_cut = corners;
                polygon[corners++] = static_cast<std::uint32_t>(mesh.points.size());
                mesh.points.push_back(*cut);
            }
        }
        if (corners == 3) continue;
        // A fan from one cut has an edge to the other.
        const auto corner = [&](std::size_t k) { return polygon[(last_cut + k) % corners]; };
        mesh.triangles[i] = {corner(0), corner(1), corner(2)};
        for (std::size_t k = 3; k < corners; ++k) mesh.triangles.push_back({corner(0), corner(k - 1), corner(k)});
    }
}

void weld_surface(Mesh& mesh) {
    const auto plan = [&](std::uint32_t point) { return std::pair(mesh.points[point][2], mesh.points[point][0]); };
    std::vector<std::uint32_t> order(mesh.points.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, plan);
    std::vector<std::uint32_t> numbers(order.size());
    std::vector<SurfacePoint> points;
    for (std::size_t i = 0; i < order.size(); ++i) {
        if (i == 0 || plan(order[i]) != plan(order[i - 1])) points.push_back(mesh.points[order[i]]);
        numbers[order[i]] = static_cast<std::uint32_t>(points.size() - 1);
    }
    mesh.points = std::move(points);
    for (Triangle& t : mesh.triangles) t = {numbers[t[0]], numbers[t[1]], numbers[t[2]]};
    std::erase_if(mesh.triangles, [](const Triangle& t) { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0]; });
}

SurfacePoint point_between(const SurfacePoint& from, const SurfacePoint& to, double share) {
    const auto along = [&](std::size_t axis) {
        return static_cast<std::int32_t>(
            std::lround(from[axis] + share * (static_cast<double>(to[axis]) - from[axis])));
    };
    return {along(0), along(1), along(2)};
}

std::optional<double> base_depth(const Geometry& geometry) {
    if (std::ranges::none_of(geometry.chunks, &Chunk::is_base)) return std::nullopt;
    return -to_metres(geometry.lattice, lattice_box(geometry.vertices)[0]).y;
}

}  // namespace terrabake
