// Far plants are thinned so that as many are left to a pixel, and the rest grow to cover for them (Cook, Halstead,
// Planck and Ryu, "Stochastic Simplification of Aggregate Detail", 2007).
#pragma once

#include <algorithm>
#include <cmath>

namespace terrabake::vegetation {

/// Each plant has a rank from 0 to 1, and those of the lowest ranks are kept.
struct Thinning {
    float start;  ///< The distance up to which all are kept.
    float end;    ///< And from which none is.

    /// The rank from which none is drawn.
    float last_rank(float distance) const {
        if (!(end > 0) || distance >= end) return 0;
        const float ratio = start / std::max(distance, start);
        return ratio * ratio / fade_start;
    }

    /// The factor for a plant's scale. It falls smoothly to zero, so that no plant pops.
    float growth(float distance, float rank) const {
        const float last = last_rank(distance);
        if (rank >= last) return 0;
        const float cover = std::min(std::sqrt(std::sqrt(std::max(distance / start, 1.0F))), 1.4F);
        return cover * std::min((1 - rank / last) / (1 - fade_start), 1.0F) * std::min(3 * (1 - distance / end), 1.0F);
    }

    static constexpr float fade_start = 0.75F;
};

}  // namespace terrabake::vegetation
