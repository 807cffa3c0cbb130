#include "viewer/xr/gestures.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace terrabake::xr {
namespace {

// A pinch that is this short and still is a tap, and leaves the hologram where it is.
constexpr double longest_tap_seconds = 0.4;
constexpr float tap_wobble_metres = 0.02F;
constexpr double longest_gap_between_taps = 0.5;

/// Tracking noise would swing the line between hands that are nearer than this.
constexpr float least_span_metres = 0.05F;

constexpr float smallest_radius_metres = 0.05F;
constexpr float largest_radius_metres = 20;

/// A hologram let go this near its baked size takes it exactly, which no hand could do.
constexpr float true_size_snap = 0.03F;

/// About the terrain's own pose, not the hands': one that is out of reach would otherwise fly off.
void turn_and_scale(const glm::vec3& span_before, const glm::vec3& span, float radius, float largest_scale,
                    Transform& transform) {
    if (std::min(std::hypot(span_before.x, span_before.z), std::hypot(span.x, span.z)) >= least_span_metres) {
        const float turn = std::atan2(span.x, span.z) - std::atan2(span_before.x, span_before.z);
        glm::quat& orientation = transform.pose.orientation;
        orientation = glm::normalize(glm::angleAxis(turn, glm::vec3(0, 1, 0)) * orientation);
    }
    const float growth =
        std::max(glm::length(span), least_span_metres) / std::max(glm::length(span_before), least_span_metres);
    transform.scale = std::clamp(transform.scale * growth, std::min(1.0F, smallest_radius_metres / radius),
                                 std::max({1.0F, largest_radius_metres / radius, largest_scale}));
}

}  // namespace

Gesture Gestures::update(const Hands& hands, double seconds, float radius, Transform& transform, float largest_scale) {
    Pinches now;
    for (std::size_t side = 0; side < now.size(); ++side) {
        if (hands[side].pinching) now[side] = hands[side].position;
    }
    const bool was_pinching = followed_[0] || followed_[1];
    if (!now[0] && !now[1]) {
        const bool hand_in_sight = hands[followed_[0] ? 0 : 1].position.has_value();
        followed_ = {};
        return was_pinching ? let_go(hand_in_sight, seconds, transform) : Gesture::none;
    }

    if (!was_pinching) pinched_at_ = seconds;
    if ((now[0] && now[1]) || seconds - pinched_at_ > longest_tap_seconds) holding_ = true;

    const bool same_hands = !now[0] == !followed_[0] && !now[1] == !followed_[1];
    if (same_hands && now[0] && now[1]) {
        transform.pose.position += (*now[0] + *now[1] - *followed_[0] - *followed_[1]) / 2.0F;
        used_both_ = true;
        turn_and_scale(*followed_[1] - *followed_[0], *now[1] - *now[0], radius, largest_scale, transform);
    } else if (same_hands) {
        const glm::vec3 move = now[0] ? *now[0] - *followed_[0] : *now[1] - *followed_[1];
        if (!holding_ && glm::length(move) <= tap_wobble_metres) return Gesture::none;
        holding_ = true;
        transform.pose.position += move;
    }
    followed_ = now;
    return holding_ ? Gesture::holding : Gesture::none;
}

Gesture Gestures::let_go(bool hand_in_sight, double seconds, Transform& transform) {
    const std::optional<double> earlier_tap = std::exchange(tapped_at_, std::nullopt);
    if (std::exchange(holding_, false)) {
        if (std::exchange(used_both_, false) && std::abs(transform.scale - 1) < true_size_snap) transform.scale = 1;
        return Gesture::none;
    }
    if (!hand_in_sight) return Gesture::none;
    if (earlier_tap && pinched_at_ - *earlier_tap <= longest_gap_between_taps) return Gesture::double_tap;
    tapped_at_ = seconds;
    return Gesture::none;
}

}  // namespace terrabake::xr
