// Small terrains to mark, and ways to measure what was marked.
#pragma once

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/vec3.hpp>
#include <vector>

#include "mesh/mesher.h"
#include "mesh/pack.h"
#include "overlay/marking/style.h"
#include "overlay/markings.h"
#include "terrabake/terrain.h"

namespace terrabake::test {

inline Terrain unmarked(const Heightfield& field, const Outline* outline = nullptr) {
    Terrain terrain;
    terrain.size = {field.width, std::ranges::max(field.heights), field.depth};
    terrain.geometry = pack_geometry(mesh_grid(field, terrain.size[1], {.outline = outline}).mesh);
    return terrain;
}

/// A square metre at 1:50,000 on the equator, whose -Z is turned from north towards the east by `bearing` radians.
inline Placement placed_at_bearing(double bearing) {
    Placement place{50'000, 1.5, 1024, "EPSG:4326", {-0.3, -0.3, 0.3, 0.3}, {2, 2}};
    for (const double z : {-0.225, 0.225}) {
        for (const double x : {-0.225, 0.225}) {
            place.coordinates.push_back(
                {x * std::cos(bearing) - z * std::sin(bearing), -x * std::sin(bearing) - z * std::cos(bearing)});
        }
    }
    return place;
}

inline Overlays route_along(Features::Path points) {
    return {.files = {{.lines = {{std::move(points)}}}}};
}

inline double shown_route_width(const Terrain& terrain) {
    return marking::route_width * marking::em_size({}, terrain, marking::least_shown_em);
}

inline glm::dvec3 position_of(const MarkingVertex& vertex) {
    return glm::make_vec3(vertex.position.data());
}

/// Each triangle's corners, the middles of its sides, and its centre.
inline std::vector<glm::dvec3> points_on(const Markings& markings) {
    std::vector<glm::dvec3> points;
    for (std::size_t i = 0; i < markings.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) { return position_of(markings.vertices[markings.indices[i + k]]); };
        const glm::dvec3 a = corner(0);
        const glm::dvec3 b = corner(1);
        const glm::dvec3 c = corner(2);
        points.insert(points.end(), {a, b, c, (a + b) / 2.0, (b + c) / 2.0, (c + a) / 2.0, (a + b + c) / 3.0});
    }
    return points;
}

}  // namespace terrabake::test
