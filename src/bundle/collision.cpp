#include "bundle/collision.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "bundle/hausdorff.h"
#include "core/edge_loops.h"
#include "core/geometry.h"
#include "core/units.h"

#include "mesh/mesher.h"
#include "mesh/pack.h"
#include "mesh/simplify.h"
#include "terrabake/error.h"
#include "write/weld.h"

namespace terrabake::bundle {
namespace {

Mesh welded_ground(const Geometry& geometry) {
    const Weld weld = weld_vertices(geometry, WeldBy::position);
    Mesh mesh{geometry.lattice};
    for (const std::uint32_t vertex : weld.vertex_of) mesh.points.push_back(geometry.vertices[vertex].position);
    for (const Chunk& chunk : geometry.chunks) {
        if (chunk.is_base) continue;
        for_each_triangle(geometry, chunk, [&](const Triangle& face) {
            mesh.triangles.push_back({weld.number_of[face[0]], weld.number_of[face[1]], weld.number_of[face[2]]});
        });
    }
    return mesh;
}

Outline outline_of(const Geometry& geometry) {
    Outline outline;
    for (const EdgeLoop& loop : edge_loops(geometry)) {
        OutlineRing& ring = outline.rings.emplace_back();
        for (const auto& point : loop) {
            const glm::dvec3 metres = to_metres(geometry.lattice, point);
            ring.emplace_back(metres.x, metres.z);
        }
        std::ranges::reverse(ring);
    }
    return outline;
}

Error bound_too_fine(double bound, double least, std::string_view reason) {
    return Error(fmt::format("--collision-error {} is finer than {}; give {} or more", length_argument(bound), reason,
                             length_argument(least, Rounding::up)));
}

Collider collider_of_field(const Terrain& terrain, const Heights& heights, double bound) {
    // Heights that are read off the mesh bring its error with them.
    const double inherited = heights.is_from_mesh() ? terrain.max_error : 0;
    if (bound < inherited) throw bound_too_fine(bound, inherited, "the stored mesh, which is all that is left");
    Mesh drawn = welded_ground(terrain.geometry);
    if (bound > inherited || bound < terrain.max_error) {
        const Outline outline = heights.has_holes() ? outline_of(terrain.geometry) : Outline{};
        const MeshOptions options{.max_error = bound - inherited, .outline = heights.has_holes() ? &outline : nullptr};
        MeshResult made = mesh_adaptive(heights.field(), heights.high() - heights.low(), options);
        const double error = made.max_error + inherited;
        const bool holds = made.max_error <= bound - inherited || bound == 0;
        if (terrain.max_error > bound && !holds) throw bound_too_fine(bound, error, "heights are stored");
        if (terrain.max_error > bound || (holds && made.mesh.triangles.size() < drawn.triangles.size())) {
            return {pack_geometry(std::move(made.mesh)), error};
        }
    }
    return {pack_geometry(std::move(drawn)), terrain.max_error};
}

/// The simplifier only estimates its error, so each of its results is checked, in a search for the fewest triangles.
Collider collider_of_kept_mesh(const Terrain& terrain, double bound) {
    const Mesh drawn = welded_ground(terrain.geometry);
    std::vector<glm::dvec3> points;
    points.reserve(drawn.points.size());
    for (const auto& point : drawn.points) points.push_back(to_metres(drawn.lattice, point));

    Mesh best = drawn;
    std::size_t too_few = std::max<std::size_t>(drawn.triangles.size() / 256, 1);
    std::size_t enough = drawn.triangles.size();
    while (bound > 0 && 2 * enough > 3 * too_few + 2) {
        const auto cap = static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(too_few) * enough)));
        Mesh fewer = drawn;
        simplify_mesh(fewer, points, cap);
        const bool holds = lie_within(points, drawn.triangles, fewer.triangles, bound);
        (holds ? enough : too_few) = cap;
        if (holds) best = std::move(fewer);
    }
    return {pack_geometry(std::move(best)), enough < drawn.triangles.size() ? bound : 0};
}

}  // namespace

Collider make_collider(const Terrain& terrain, const Heights& heights, std::optional<double> bound) {
    if (terrain.mesh_kind == MeshKind::keep) {
        return collider_of_kept_mesh(terrain, bound.value_or(0.002 * std::ranges::max(terrain.size)));
    }
    const double usual = std::max(3 * terrain.max_error, 0.0025 * terrain.size[1]);
    return collider_of_field(terrain, heights, bound.value_or(usual));
}

}  // namespace terrabake::bundle
