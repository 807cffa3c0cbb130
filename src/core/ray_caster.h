#pragma once

#include <array>
#include <cstdint>
#include <glm/vec3.hpp>
#include <limits>
#include <optional>
#include <vector>

#include "core/mesh.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Finds where a ray first meets a terrain, from either side. It keeps no reference to the terrain, and is safe to
/// query from many threads.
class RayCaster {
public:
    /// `base` includes the faces where the model's edge cuts through water.
    enum class Part : std::uint8_t { ground, water, base };

    struct Hit {
        double distance;  ///< In lengths of the direction.
        Part part;
        glm::vec3 face_normal;
    };

    explicit RayCaster(const Terrain& terrain);

    std::optional<Hit> cast(const glm::dvec3& origin, const glm::dvec3& direction,
                            double reach = std::numeric_limits<double>::infinity()) const;

private:
    struct Face {
        Triangle corners;
        Part part;
    };

    struct Node {
        glm::vec3 low;
        glm::vec3 high;
        std::uint32_t first;       // Of its two children, or of a leaf's faces.
        std::uint32_t face_count;  // Zero unless it is a leaf.
    };

    void build(std::size_t node, std::uint32_t first, std::uint32_t count);

    std::vector<glm::dvec3> points_;
    std::vector<Face> faces_;
    std::vector<Node> nodes_;
};

/// How far along a ray it enters a box, if it does so from 0 to `reach`.
std::optional<double> distance_to_box(const glm::dvec3& origin, const glm::dvec3& direction, const glm::dvec3& low,
                                      const glm::dvec3& high, double reach);

}  // namespace terrabake
