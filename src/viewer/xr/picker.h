// Finds where a ray meets a terrain.
#pragma once

#include <cstddef>
#include <glm/vec3.hpp>
#include <optional>
#include <vector>

#include "core/mesh.h"
#include "terrabake/terrain.h"

namespace terrabake::xr {

class Picker {
public:
    /// Keeps no reference to the terrain.
    explicit Picker(const Terrain& terrain);

    /// The first point of ground or water along the ray, in the terrain's space. Nothing if it meets the base first.
    std::optional<glm::dvec3> pick(const glm::dvec3& origin, const glm::dvec3& direction) const;

private:
    /// Triangles that follow each other in a strip lie near each other, so a box round a few is small.
    struct Run {
        glm::vec3 low;
        glm::vec3 high;
        std::size_t first;
        std::size_t count;
        bool is_base;
    };

    void add(const Triangle& triangle, bool is_base);

    std::vector<glm::vec3> points_;
    std::vector<Triangle> triangles_;
    std::vector<Run> runs_;
};

}  // namespace terrabake::xr
