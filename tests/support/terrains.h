// Terrains with stored geometry and one plain layer, made without the baker. Link terrabake_mesh.
#pragma once

#include <algorithm>
#include <cmath>
#include <glm/vec3.hpp>
#include <vector>

#include "core/geometry.h"
#include "core/heightfield.h"
#include "mesh/mesher.h"
#include "mesh/pack.h"

namespace terrabake::test {

inline Terrain terrain_of(Mesh mesh, MeshKind kind) {
    Terrain terrain;
    terrain.mesh_kind = kind;
    terrain.geometry = pack_geometry(std::move(mesh));
    const Bounds bounds = bounds_of(terrain.geometry);
    for (int axis = 0; axis < 3; ++axis) terrain.size[axis] = bounds.high[axis] - bounds.low[axis];
    terrain.layers.resize(1);
    terrain.vertex_weights.assign(terrain.geometry.vertices.size(), {255, 0, 0, 0});
    return terrain;
}

/// A vertex for every sample.
inline Terrain grid_terrain(const Heightfield& field) {
    return terrain_of(mesh_grid(field, *std::ranges::max_element(field.heights), {}).mesh, MeshKind::grid);
}

/// A level square in millimetres, centred on the origin.
struct Slab {
    int half_side;
    int height;
    bool looks_up = true;
};

/// A kept mesh of floors and ceilings.
inline Terrain slab_terrain(const std::vector<Slab>& slabs) {
    Mesh mesh;
    mesh.lattice.step = {0.001, 0.001, 0.001};
    for (const auto& [half, y, looks_up] : slabs) {
        const auto first = static_cast<std::uint32_t>(mesh.points.size());
        const int z = looks_up ? half : -half;
        mesh.points.insert(mesh.points.end(), {{-half, y, -z}, {-half, y, z}, {half, y, z}, {half, y, -z}});
        mesh.triangles.insert(mesh.triangles.end(), {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
    }
    return terrain_of(std::move(mesh), MeshKind::keep);
}

}  // namespace terrabake::test
