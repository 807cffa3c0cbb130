#pragma once

#include <cstddef>
#include <glm/vec4.hpp>
#include <vector>

#include "terrabake/terrain.h"
#include "write/preview/band.h"
#include "write/preview/shading.h"

namespace terrabake {

/// Draws routes, pins, labels and the legend. The markings and the shader must outlive it.
class MarkingPainter {
public:
    /// Of the triangles from one of the indices up to another.
    MarkingPainter(const Markings& markings, std::size_t from, std::size_t to, const Screen& screen,
                   const Shader& shader);

    void draw(BandBuffer& buffer) const;

private:
    /// A triangle is named by the place of its first index.
    ClipTriangle corners_of(std::size_t first) const;
    glm::vec4 colour_at(std::size_t first, const glm::mat3& shares) const;

    const Markings& markings_;
    const Shader& shader_;
    std::vector<glm::vec4> projected_;
    BandLists<std::size_t> triangles_;
};

}  // namespace terrabake
