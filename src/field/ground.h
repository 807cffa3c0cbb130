#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <limits>
#include <mutex>
#include <optional>
#include <vector>

#include "core/mesh.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Answers height queries on a mesh as it is stored. The geometry must outlive it.
/// A chunk is indexed when it is first asked about, so construction is cheap. Safe to query from many threads.
class Ground {
public:
    struct Point {
        double height;
        glm::vec3 normal;       ///< The vertex normals, interpolated.
        glm::vec3 face_normal;  ///< Of the triangle that holds the point.
        Triangle face;
        glm::vec3 shares;  ///< Barycentric: how much each corner of `face` counts.
    };

    explicit Ground(const Geometry& geometry);

    /// The highest upward-looking face over (x, z) that is not above `ceiling`; nothing off the edge.
    std::optional<Point> at(double x, double z, double ceiling = std::numeric_limits<double>::infinity()) const;

private:
    /// A chunk's upward faces, listed under each cell of a square grid that their bounds touch.
    struct ChunkIndex {
        std::once_flag built;
        int side = 1;
        std::vector<std::uint32_t> cell_starts;
        std::vector<Triangle> faces;
    };

    void build_index(const Chunk& chunk, ChunkIndex& index) const;

    const Geometry* geometry_;
    mutable std::vector<ChunkIndex> indices_;
};

/// The point of one upward-looking face over (x, z), if it lies at least `margin` inside, in barycentric terms.
std::optional<Ground::Point> point_on_face(const Geometry& geometry, const Triangle& face, double x, double z,
                                           double margin);

}  // namespace terrabake
