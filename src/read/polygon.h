#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "core/mesh.h"

namespace terrabake {

/// Cuts polygons into triangles, keeping its buffers from one to the next.
class PolygonCutter {
public:
    /// Always two triangles fewer than there are corners, wound as the polygon is, valid until the next call. They
    /// cover a simple polygon exactly, concave or not. One that crosses itself is covered in no promised way.
    const std::vector<Triangle>& cut(std::span<const glm::dvec3> polygon);

private:
    struct Corner {
        glm::dvec2 point;
        std::uint32_t previous;
        std::uint32_t next;
        bool clipped;
    };

    void flatten(std::span<const glm::dvec3> polygon);
    bool is_ear(std::uint32_t tip) const;
    void clip(std::uint32_t tip);

    std::vector<Corner> corners_;
    std::vector<std::uint32_t> candidates_;
    std::vector<Triangle> triangles_;
};

}  // namespace terrabake
