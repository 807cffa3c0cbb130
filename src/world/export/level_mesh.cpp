#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "core/geometry.h"
#include "mesh/base.h"
#include "mesh/pack.h"
#include "mesh/surface.h"
#include "terrabake/error.h"
#include "world/export/level_parts.h"

namespace terrabake {
namespace {

/// From rim to rim. A float holds no more, and a base can be put under this many.
constexpr double most_joined_steps = 0x1p23;

/// Tiles on the far edges and along an outline have steps of their own. This is the longest that divides them all or,
/// if that is too short, one that keeps the samples of the other tiles.
double joined_step(std::span<const Terrain> tiles, std::size_t axis, double length) {
    std::set<double> steps;
    for (const Terrain& tile : tiles) steps.insert(tile.geometry.lattice.step[axis]);
    const auto centre = [&](const Terrain& tile) { return tile.tile.centre[axis / 2]; };
    double usual = std::ranges::min_element(tiles, {}, centre)->geometry.lattice.step[axis];
    while (length / usual > most_joined_steps * (1 + 1e-9)) usual *= 2;

    const auto most_parts =
        static_cast<unsigned>(std::clamp(most_joined_steps * usual / length, 1.0, most_joined_steps));
    for (unsigned parts = 1; parts <= most_parts; ++parts) {
        const auto is_multiple = [&](double step) {
            const double ratio = step * parts / usual;
            return std::abs(ratio - std::nearbyint(ratio)) < 1e-11 * ratio;
        };
        if (std::ranges::all_of(steps, is_multiple)) return usual / parts;
    }
    return usual / std::bit_floor(most_parts);
}

SurfacePoint joined_point(const Lattice& lattice, const Terrain& tile, const Vertex& vertex) {
    const glm::dvec3 metres =
        to_metres(tile.geometry.lattice, vertex.position) + glm::dvec3(tile.tile.centre[0], 0, tile.tile.centre[1]);
    SurfacePoint point;
    for (int axis = 0; axis < 3; ++axis) {
        // A little over a half, so that two tiles round a shared point alike even where it lies halfway.
        const double steps = std::floor((metres[axis] - lattice.origin[axis]) / lattice.step[axis] + 0.50012);
        if (!(std::abs(steps) < 0x1p31)) throw Error("the file is damaged: a tile lies off its world; bake it again");
        point[axis] = static_cast<std::int32_t>(steps);
    }
    return point;
}

/// What the vertices hold where there are no maps.
struct PointValues {
    std::pair<std::int32_t, std::int32_t> plan;
    LayerWeights weights{255, 0, 0, 0};
    LayerWeights upper_weights{};
    std::uint8_t occlusion = 255;
};

PointValues values_of(const Terrain& tile, std::size_t vertex, const SurfacePoint& point) {
    PointValues values{{point[0], point[2]}};
    if (!tile.vertex_weights.empty()) values.weights = tile.vertex_weights[vertex];
    if (!tile.upper_vertex_weights.empty()) values.upper_weights = tile.upper_vertex_weights[vertex];
    if (!tile.vertex_occlusion.empty()) values.occlusion = tile.vertex_occlusion[vertex];
    return values;
}

void set_vertex_values(std::vector<PointValues> known, bool has_occlusion, Terrain& whole) {
    whole.vertex_weights.clear();
    whole.upper_vertex_weights.clear();
    whole.vertex_occlusion.clear();
    if (known.empty()) return;
    std::ranges::stable_sort(known, {}, &PointValues::plan);
    for (const Vertex& vertex : whole.geometry.vertices) {
        const std::pair plan(vertex.position[0], vertex.position[2]);
        const PointValues& values =
            *std::min(std::ranges::lower_bound(known, plan, {}, &PointValues::plan), known.end() - 1);
        whole.vertex_weights.push_back(values.weights);
        if (!whole.upper_layers.empty()) whole.upper_vertex_weights.push_back(values.upper_weights);
        if (has_occlusion) whole.vertex_occlusion.push_back(values.occlusion);
    }
}

}  // namespace

void join_meshes(std::span<Terrain> tiles, Terrain& whole) {
    Mesh mesh{tiles.front().geometry.lattice};
    for (const std::size_t axis : {0, 2}) {
        mesh.lattice.origin[axis] = -whole.size[axis] / 2;
        mesh.lattice.step[axis] = joined_step(tiles, axis, whole.size[axis]);
    }
    const bool has_maps = !whole.maps.normal.levels.empty();
    const bool has_occlusion = !tiles.front().vertex_occlusion.empty();
    std::vector<PointValues> values;
    for (Terrain& tile : tiles) {
        for (const Chunk& chunk : tile.geometry.chunks) {
            if (chunk.is_base) continue;
            const auto shift = static_cast<std::uint32_t>(mesh.points.size()) - chunk.first_vertex;
            for (std::size_t i = chunk.first_vertex; i < chunk.first_vertex + chunk.vertex_count; ++i) {
                mesh.points.push_back(joined_point(mesh.lattice, tile, tile.geometry.vertices[i]));
                if (!has_maps) values.push_back(values_of(tile, i, mesh.points.back()));
            }
            for_each_triangle(tile.geometry, chunk, [&](const Triangle& face) {
                mesh.triangles.push_back({face[0] + shift, face[1] + shift, face[2] + shift});
            });
        }
        tile.geometry = {};
    }
    weld_surface(mesh);
    if (mesh.triangles.empty()) throw Error("the file is damaged: its tiles have no ground; bake it again");

    const std::optional<double> depth = base_depth(whole.geometry);
    whole.geometry = pack_geometry(std::move(mesh));
    if (depth) add_base(whole.geometry, *depth);
    set_vertex_values(std::move(values), has_occlusion, whole);
}

}  // namespace terrabake
