#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <limits>
#include <optional>
#include <vector>

#include "terrabake/terrain.h"

namespace terrabake {

/// Answers height queries on a mesh as it is stored. The geometry must outlive it.
class Ground {
public:
    struct Point {
        double height;
        glm::vec3 normal;       ///< The vertex normals, interpolated.
        glm::vec3 face_normal;  ///< Of the triangle that holds the point.
    };

    explicit Ground(const Geometry& geometry);

    /// The highest upward-looking face over (x, z) that is not above `ceiling`; nothing off the edge.
    std::optional<Point> at(double x, double z, double ceiling = std::numeric_limits<double>::infinity()) const;

private:
    const Geometry* geometry_;
};

}  // namespace terrabake
