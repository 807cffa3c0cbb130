#include "write/preview/sampler.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "core/colour.h"
#include "tbk/picture/block_codec.h"

namespace terrabake {
namespace {

constexpr float most_taps = 4;

/// `std::floor` is a library call on the oldest x86-64, and this is the innermost loop.
float fraction_of(float value) {
    if (!(std::abs(value) < 0x1p23F)) return 0;
    const float rest = value - static_cast<float>(static_cast<int>(value));
    return rest < 0 ? rest + 1 : rest;
}

}  // namespace

Sampler::Sampler(const Texture& texture, Edge edge)
    : texture_(&texture), edge_(edge), size_(texture.width, texture.height), levels_(texture.levels.size()) {}

Sampler::Sampler(const Image& image) : size_(image.width, image.height), levels_(1) {
    fill(levels_[0], image, false);
}

void Sampler::decode(std::size_t level) const {
    const bool is_srgb = texture_->format == TextureFormat::bc1_srgb || texture_->format == TextureFormat::bc3_srgb;
    // Isolated, or a thread that waits inside might take up other work that needs this very level.
    std::call_once(levels_[level].decoding, [&] {
        tbb::this_task_arena::isolate([&] { fill(levels_[level], decompress_level(*texture_, level), is_srgb); });
    });
}

inline const Sampler::Level& Sampler::decoded(std::size_t level) const {
    if (!levels_[level].is_ready.load(std::memory_order_acquire)) decode(level);
    return levels_[level];
}

void Sampler::fill(Level& level, const Image& image, bool is_srgb) const {
    std::array<std::uint16_t, 256> widen;
    for (int byte = 0; byte < 256; ++byte) {
        widen[byte] = static_cast<std::uint16_t>(is_srgb ? std::lrint(linear_of_byte(byte) * 65535) : byte * 257);
    }
    const auto inside = [this](int at, int side) {
        if (at >= 0 && at < side) return at;
        return (at < 0) == (edge_ == Edge::wrap) ? side - 1 : 0;
    };
    level.width = image.width;
    level.height = image.height;
    level.channels.resize(4 * static_cast<std::size_t>(image.width + 2) * (image.height + 2));
    std::uint16_t* out = level.channels.data();
    for (int y = -1; y <= image.height; ++y) {
        for (int x = -1; x <= image.width; ++x) {
            const Rgba8& pixel = image.at(inside(x, image.width), inside(y, image.height));
            for (int c = 0; c < 4; ++c) *out++ = c < 3 ? widen[pixel[c]] : static_cast<std::uint16_t>(pixel[c] * 257);
        }
    }
    level.is_ready.store(true, std::memory_order_release);
}

inline glm::vec4 Sampler::bilinear(const Level& level, const glm::vec2& uv) const {
    const float x = uv.x * static_cast<float>(level.width) + 0.5F;
    const float y = uv.y * static_cast<float>(level.height) + 0.5F;
    const int left = static_cast<int>(x);
    const int top = static_cast<int>(y);
    const float across = x - static_cast<float>(left);
    const float down = y - static_cast<float>(top);
    const std::size_t row = 4 * (static_cast<std::size_t>(level.width) + 2);
    const std::uint16_t* upper = &level.channels[top * row + 4 * static_cast<std::size_t>(left)];
    const std::uint16_t* lower = upper + row;
    // Two texels side by side are eight values in a row. Left as a loop, this compiles to vector code.
    std::array<float, 8> between;
#ifdef __GNUC__
#pragma GCC unroll 1
#endif
    for (int i = 0; i < 8; ++i) between[i] = upper[i] * (1 - down) + lower[i] * down;
    return glm::make_vec4(&between[0]) * (1 - across) + glm::make_vec4(&between[4]) * across;
}

glm::vec4 Sampler::sample(const glm::vec2& uv) const {
    if (levels_.empty()) return glm::vec4(1);
    const glm::vec2 at(std::min(1.0F, std::max(0.0F, uv.x)), std::min(1.0F, std::max(0.0F, uv.y)));
    return bilinear(decoded(0), at) * (1 / 65535.0F);
}

glm::vec4 Sampler::sample(const glm::vec2& uv, const glm::vec2& dx, const glm::vec2& dy) const {
    if (levels_.empty()) return glm::vec4(1);
    const float along_x = glm::length(dx * size_);
    const float along_y = glm::length(dy * size_);
    const float longer = std::max(along_x, along_y);
    const float texels = std::max(1.0F, std::max(std::min(along_x, along_y), longer / most_taps));
    const int taps = static_cast<int>(std::max(1.0F, std::min(most_taps, longer / texels + 0.5F)));
    const glm::vec2 stride = (along_x > along_y ? dx : dy) / static_cast<float>(taps);

    // A float's bits are a piecewise linear logarithm, which is what GPUs use too.
    const std::uint32_t logarithm = std::bit_cast<std::uint32_t>(texels) - std::bit_cast<std::uint32_t>(1.0F);
    const std::size_t level = std::min<std::size_t>(logarithm >> 23, levels_.size() - 1);
    const float next = level + 1 < levels_.size() ? static_cast<float>(logarithm & 0x7FFFFF) * 0x1p-23F : 0;

    const Level& finer = decoded(level);
    const Level& coarser = next > 0 ? decoded(level + 1) : finer;

    glm::vec4 sum(0);
    for (int tap = 0; tap < taps; ++tap) {
        glm::vec2 at = uv + stride * (static_cast<float>(2 * tap + 1 - taps) / 2);
        for (int axis = 0; axis < 2; ++axis) {
            at[axis] = edge_ == Edge::wrap ? fraction_of(at[axis]) : std::min(1.0F, std::max(0.0F, at[axis]));
        }
        sum += bilinear(finer, at) * (1 - next);
        if (next > 0) sum += bilinear(coarser, at) * next;
    }
    return sum * (1 / (65535.0F * static_cast<float>(taps)));
}

}  // namespace terrabake
