// Moves the meshes of one tile into its tileset's frame, and measures the room that they take there.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>
#include <limits>
#include <span>

#include "world/export/tileset_frame.h"
#include "write/glb/gltf_mesh.h"

namespace terrabake {

/// From `low` to `high` along the columns of `axes`.
struct TurnedBox {
    glm::dmat3 axes{1};
    glm::dvec3 low{std::numeric_limits<double>::infinity()};
    glm::dvec3 high{-std::numeric_limits<double>::infinity()};

    void add(const glm::dvec3& point, double radius = 0);
    void add(const TurnedBox& box);
};

/// In true metres. Tiles that have the same ones keep the points that they share.
struct TileTolerances {
    double sag;   ///< Of an edge's middle from the Earth's curve. A longer edge is halved.
    double step;  ///< A power of two, to whose multiples points are rounded.

    /// The most by which these move any point of a face.
    double error() const { return 1.5 * sag + step; }
};

class TileSite {
public:
    /// `centre` is the tile's origin in the world, and `middle` a point amid its content, in its own space.
    TileSite(const TilesetFrame& frame, const glm::dvec3& centre, const glm::dvec3& middle,
             const TileTolerances& tolerances);

    Lattice lattice() const;
    void move(GltfMesh& mesh);
    void move(std::span<GltfInstance> instances, double reach);

    /// Round all that has been moved.
    const TurnedBox& box() const { return box_; }

private:
    glm::dvec3 rounded(const glm::dvec3& position) const;

    const TilesetFrame& frame_;
    glm::dvec3 centre_;
    TileTolerances tolerances_;
    glm::dvec3 origin_;
    TurnedBox box_;
};

}  // namespace terrabake
