// Where the points of a model lie in a tileset.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include "terrabake/terrain.h"
#include "world/export/geoid.h"

namespace terrabake {

/// Y is up, as in glTF. For a place on Earth the lengths are true, X is east and Z is south at the origin, which lies
/// on the ellipsoid under the model's middle, and the ground curves away. Any other terrain stays as it is.
class TilesetFrame {
public:
    /// The root must outlive it.
    TilesetFrame(const Terrain& root, Geoid geoid);

    bool is_curved() const { return place_ != nullptr; }

    /// True metres for each of the model's, along X, Y and Z, by its stated scale.
    glm::dvec3 scale() const;

    glm::dvec3 position_of(const glm::dvec3& point) const;

    /// The columns are the images of the model's three unit vectors there.
    glm::dmat3 slopes_at(const glm::dvec3& point) const;

    /// The rotation that is nearest to that, and keeps its up.
    glm::dmat3 axes_at(const glm::dvec3& point) const;

    /// From this frame with Z up, as 3D Tiles turn it, to the Earth's own.
    glm::dmat4 to_earth() const;

private:
    glm::dvec2 uv_of(const glm::dvec3& point) const;

    const Placement* place_ = nullptr;
    glm::dvec2 size_;
    Geoid geoid_;
    glm::dvec3 origin_{0};
    glm::dmat3 axes_{1};  ///< East, up and south, in the Earth's frame.
};

}  // namespace terrabake
