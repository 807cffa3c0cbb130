#include "mesh/fill_water.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <iterator>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "core/geometry.h"
#include "core/ground.h"
#include "mesh/base.h"
#include "mesh/cut/delaunay.h"
#include "mesh/pack.h"
#include "mesh/surface.h"
#include "tbk/picture/block_codec.h"

namespace terrabake {
namespace {

constexpr std::int32_t no_water = std::numeric_limits<std::int32_t>::min();

Geometry water_geometry(const Water& water, const Lattice& lattice) {
    Mesh mesh{lattice};
    for (const WaterVertex& vertex : water.vertices) {
        SurfacePoint& point = mesh.points.emplace_back();
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double steps = (vertex.position[axis] - lattice.origin[axis]) / lattice.step[axis];
            point[axis] = static_cast<std::int32_t>(std::lround(std::clamp(steps, -2e9, 2e9)));
        }
    }
    for (std::size_t i = 0; i + 2 < water.indices.size(); i += 3) {
        if (water.vertices[water.indices[i]].normal[1] < 0.5F) continue;
        mesh.triangles.push_back({water.indices[i], water.indices[i + 1], water.indices[i + 2]});
    }
    return pack_geometry(std::move(mesh));
}

// For each point, the level of the water that it lies under.
std::vector<std::int32_t> levels_over(const Mesh& mesh, const Terrain& terrain) {
    const Geometry water = water_geometry(terrain.water, mesh.lattice);
    const Ground surface(water);
    std::vector<std::int32_t> levels(mesh.points.size(), no_water);
    // Asked inside the faces, since a point on the model's edge may just miss the water's.
    for (const Triangle& triangle : mesh.triangles) {
        const auto corner = [&](std::size_t i) { return to_metres(mesh.lattice, mesh.points[triangle[i]]); };
        const glm::dvec3 centre = (corner(0) + corner(1) + corner(2)) / 3.0;
        for (std::size_t i = 0; i < 3; ++i) {
            const glm::dvec3 at = glm::mix(corner(i), centre, 0.1);
            const std::optional<double> height = surface.height_at(at.x, at.z);
            if (!height) continue;
            const auto level =
                static_cast<std::int32_t>(std::lround((*height - mesh.lattice.origin[1]) / mesh.lattice.step[1]));
            if (level > mesh.points[triangle[i]][1]) levels[triangle[i]] = std::max(levels[triangle[i]], level);
        }
    }
    // The water's triangles also span dry land that lies lower, such as a polder, which the map tells apart.
    constexpr std::uint8_t a_texel_inland = 128 - 16;
    const Image map = decompress_level(terrain.water.map, 0);
    const glm::dvec2 texels(map.width, map.height);
    for (std::size_t i = 0; i < levels.size(); ++i) {
        const glm::dvec3 at = to_metres(mesh.lattice, mesh.points[i]);
        const glm::dvec2 uv = glm::dvec2(at.x / terrain.size[0], at.z / terrain.size[2]) + 0.5;
        const glm::ivec2 texel = glm::min(texels - 1.0, glm::max(glm::dvec2(0), uv * texels));
        if (map.at(texel.x, texel.y)[0] < a_texel_inland) levels[i] = no_water;
    }
    return levels;
}

void raise_to_levels(Mesh& mesh, const std::vector<std::int32_t>& levels) {
    // Rounding a cut that is nearer than this to an end could turn a triangle over.
    constexpr double least_steps = 64;
    split_edges(mesh, [&](std::uint32_t from, std::uint32_t to) -> std::optional<SurfacePoint> {
        const SurfacePoint& a = mesh.points[from];
        const SurfacePoint& b = mesh.points[to];
        const std::int32_t level = std::max(levels[from], levels[to]);
        if (std::min(levels[from], levels[to]) != no_water || level == no_water || std::max(a[1], b[1]) <= level) {
            return std::nullopt;
        }
        const double share = (static_cast<double>(level) - a[1]) / (static_cast<double>(b[1]) - a[1]);
        const double steps = std::max(std::abs(b[0] - a[0]), std::abs(b[2] - a[2]));
        if (std::min(share, 1 - share) * steps < least_steps) return std::nullopt;
        return point_between(a, b, share);
    });
    for (std::size_t i = 0; i < levels.size(); ++i) mesh.points[i][1] = std::max(mesh.points[i][1], levels[i]);
    weld_surface(mesh);
}

// Level ground needs no vertices but those round it.
void thin_level_ground(Mesh& mesh) {
    const auto is_level = [&](const Triangle& t) {
        return mesh.points[t[0]][1] == mesh.points[t[1]][1] && mesh.points[t[0]][1] == mesh.points[t[2]][1];
    };
    std::vector<cut::Segment> edges;
    for (const Triangle& t : mesh.triangles) {
        if (is_level(t)) edges.insert(edges.end(), {{t[0], t[1]}, {t[1], t[2]}, {t[2], t[0]}});
    }
    std::ranges::sort(edges);
    std::vector<cut::Segment> shore;
    std::ranges::copy_if(edges, std::back_inserter(shore), [&](const cut::Segment& edge) {
        return !std::ranges::binary_search(edges, cut::Segment{edge[1], edge[0]});
    });
    std::vector<std::uint32_t> points;
    std::vector<cut::Corner> corners;
    for (const auto& [from, to] : shore) {
        if (!points.empty() && points.back() == from) continue;
        points.push_back(from);
        corners.push_back({mesh.points[from][0], mesh.points[from][2]});
    }
    for (cut::Segment& edge : shore) {
        for (std::uint32_t& end : edge) {
            const auto place = std::ranges::lower_bound(points, end);
            if (place == points.end()) return;
            end = static_cast<std::uint32_t>(place - points.begin());
        }
    }
    const auto faces = cut::Delaunay::of(corners, shore, mesh.lattice.step[2] / mesh.lattice.step[0]);
    if (!faces) return;
    std::erase_if(mesh.triangles, is_level);
    for (std::uint32_t face = 0; face < faces->face_count(); ++face) {
        if (!faces->is_inside(face)) continue;
        const Triangle t = faces->face(face);
        mesh.triangles.push_back({points[t[0]], points[t[2]], points[t[1]]});
    }
}

}  // namespace

Geometry fill_water(const Terrain& terrain) {
    if (terrain.mesh_kind == MeshKind::keep || terrain.water.indices.empty() || terrain.water.map.levels.empty()) {
        return terrain.geometry;
    }
    Mesh mesh = fine_surface(terrain.geometry);
    raise_to_levels(mesh, levels_over(mesh, terrain));
    thin_level_ground(mesh);
    Geometry filled = pack_geometry(std::move(mesh));
    if (const std::optional<double> depth = base_depth(terrain.geometry)) add_base(filled, *depth);
    return filled;
}

}  // namespace terrabake
