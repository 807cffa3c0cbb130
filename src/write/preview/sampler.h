#pragma once

#include <atomic>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <mutex>
#include <vector>

#include "core/image.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Reads a texture as a GPU does: in linear light, between mips, with up to four taps along a slanted footprint.
class Sampler {
public:
    enum class Edge { wrap, clamp };

    Sampler() = default;
    /// The texture must outlive it. A level is decoded when it is first read, so a large drape costs what is seen of
    /// it.
    Sampler(const Texture& texture, Edge edge);
    /// One level that is not sRGB, clamped at its edges.
    explicit Sampler(const Image& image);

    bool empty() const { return levels_.empty(); }

    /// `dx` and `dy` are the changes of `uv` from one pixel to the next. No texture reads as white.
    glm::vec4 sample(const glm::vec2& uv, const glm::vec2& dx, const glm::vec2& dy) const;
    /// One tap of the largest level, clamped at its edges.
    glm::vec4 sample(const glm::vec2& uv) const;

private:
    struct Level {
        std::atomic<bool> is_ready = false;
        std::once_flag decoding;
        int width = 0;
        int height = 0;
        std::vector<std::uint16_t> channels;  ///< Four a texel, with one more column and row on each side.
    };

    void fill(Level& level, const Image& image, bool is_srgb) const;
    const Level& decoded(std::size_t level) const;
    void decode(std::size_t level) const;
    glm::vec4 bilinear(const Level& level, const glm::vec2& uv) const;

    const Texture* texture_ = nullptr;
    Edge edge_ = Edge::clamp;
    glm::vec2 size_{};
    mutable std::vector<Level> levels_;
};

}  // namespace terrabake
