#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <vector>

#include "core/image.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Reads a texture as a GPU does: in linear light, between mips, with up to four taps along a slanted footprint.
class Sampler {
public:
    enum class Edge { wrap, clamp };

    Sampler(const Texture& texture, Edge edge);
    /// One level that is not sRGB, clamped at its edges.
    explicit Sampler(const Image& image);

    bool empty() const { return levels_.empty(); }

    /// `dx` and `dy` are the changes of `uv` from one pixel to the next. No texture reads as white.
    glm::vec4 sample(const glm::vec2& uv, const glm::vec2& dx = {}, const glm::vec2& dy = {}) const;

private:
    struct Level {
        int width;
        int height;
        std::vector<std::uint16_t> channels;  ///< Four a texel, with one more column and row on each side.
    };

    void add_level(const Image& image, bool is_srgb);
    glm::vec4 bilinear(const Level& level, const glm::vec2& uv) const;

    Edge edge_;
    std::vector<Level> levels_;
};

}  // namespace terrabake
