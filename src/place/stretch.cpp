#include "place/stretch.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "core/maths.h"

namespace terrabake {
namespace {

float percentile_of(std::vector<float>& samples, std::size_t percent) {
    const auto at = samples.begin() + static_cast<std::ptrdiff_t>(samples.size() * percent / 100);
    std::nth_element(samples.begin(), at, samples.end());
    return *at;
}

Stretch stretch_for(std::array<std::vector<float>, 3>& samples) {
    if (samples[0].empty()) return {0, 1, 1};
    float low = HUGE_VALF;
    float high = -HUGE_VALF;
    float middle = 0;
    for (std::vector<float>& band : samples) {
        low = std::min(low, percentile_of(band, 2));
        high = std::max(high, percentile_of(band, 98));
        middle += percentile_of(band, 50) / 3;
    }
    if (!(high > low)) return {low - std::max(std::abs(low), 1.0F), low + std::max(std::abs(low), 1.0F), 1};
    // A little room at each end keeps some detail in shadows and highlights.
    const float room = (high - low) / 20;
    low -= room;
    high += room;
    constexpr double middle_grey = 0.45;
    const double gamma = maths::log(middle_grey) / maths::log((middle - low) / (high - low));
    return {low, high, std::clamp(std::round(20 * gamma) / 20, 0.5, 1.0)};
}

}  // namespace

Stretch::Stretch(float low, float high, double gamma)
    : low_(low), high_(high), gamma_(gamma), steps_per_value_(steps / (high - low)) {
    for (int step = 0; step <= steps; ++step) {
        const auto share = static_cast<float>(maths::pow(1.0 * step / steps, gamma));
        table_[step] = static_cast<std::uint8_t>(std::lrint(255 * share));
    }
}

Stretch::Stretch(std::array<std::vector<float>, 3> samples) : Stretch(stretch_for(samples)) {}

}  // namespace terrabake
