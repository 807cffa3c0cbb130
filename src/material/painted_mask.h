#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/vec2.hpp>
#include <optional>
#include <vector>

#include "core/image.h"

namespace terrabake {

/// One channel of a picture whose outer edges lie on the terrain's rim.
class PaintedMask {
public:
    /// With no channel named it takes red, and a clear pixel is unpainted whatever colour an editor left in it.
    PaintedMask(const Image& picture, std::optional<std::size_t> channel);

    /// From 0 to 1: the mean over a box of `footprint` round a place, both as shares of the terrain's sides.
    /// Gradients are smooth and edges stay sharp, so nothing shows where nothing was painted.
    float at(const glm::vec2& uv, const glm::vec2& footprint) const;

private:
    int pixel(const glm::ivec2& at) const;
    float enlarged_at(const glm::vec2& place) const;

    glm::ivec2 sides_;
    std::vector<std::uint8_t> values_;
};

}  // namespace terrabake
