#include "material/painted_mask.h"

#include <cstdlib>
#include <glm/common.hpp>

namespace terrabake {
namespace {

constexpr int least_edge = 48;  // Between neighbouring pixels. A smaller difference is a gradient.
constexpr int most_mask_taps = 8;

}  // namespace

PaintedMask::PaintedMask(const Image& picture, std::optional<std::size_t> channel)
    : sides_(picture.width, picture.height) {
    values_.reserve(picture.pixels.size());
    for (const Rgba8& rgba : picture.pixels) {
        values_.push_back(channel ? rgba[*channel] : static_cast<std::uint8_t>((rgba[0] * rgba[3] + 127) / 255));
    }
}

int PaintedMask::pixel(const glm::ivec2& at) const {
    const glm::ivec2 inside = glm::clamp(at, glm::ivec2(0), sides_ - 1);
    return values_[static_cast<std::size_t>(inside.y) * sides_.x + inside.x];
}

float PaintedMask::enlarged_at(const glm::vec2& place) const {
    const int nearest = pixel(glm::floor(place));
    if (nearest == 0) return 0;
    const glm::vec2 corner = glm::floor(place - 0.5F);
    const glm::vec2 within = place - 0.5F - corner;
    const auto near = [&](int across, int down) {
        const int value = pixel(glm::ivec2(corner) + glm::ivec2(across, down));
        return static_cast<float>(std::abs(value - nearest) < least_edge ? value : nearest);
    };
    const auto blend = [](float from, float to, float share) { return from + (to - from) * share; };
    return blend(blend(near(0, 0), near(1, 0), within.x), blend(near(0, 1), near(1, 1), within.x), within.y) / 255;
}

float PaintedMask::at(const glm::vec2& uv, const glm::vec2& footprint) const {
    const glm::vec2 place = uv * glm::vec2(sides_);
    const glm::vec2 pixels = footprint * glm::vec2(sides_);
    const glm::ivec2 taps = glm::clamp(glm::ivec2(pixels + 0.5F), 1, most_mask_taps);
    if (taps == glm::ivec2(1)) return enlarged_at(place);
    int sum = 0;
    for (int i = 0; i < taps.x * taps.y; ++i) {
        const glm::vec2 offset = (glm::vec2(glm::ivec2(i % taps.x, i / taps.x)) + 0.5F) / glm::vec2(taps) - 0.5F;
        sum += pixel(glm::floor(place + offset * pixels));
    }
    return static_cast<float>(sum) / static_cast<float>(255 * taps.x * taps.y);
}

}  // namespace terrabake
