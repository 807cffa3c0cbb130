#include "viewer/xr/hologram.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <numbers>
#include <sstream>
#include <string_view>
#include <utility>

namespace terrabake::xr {
namespace {

// A headset takes some seconds to know a room again, and never finds an anchor that is in another building.
constexpr double seconds_hidden_while_lost = 3;
constexpr double seconds_until_given_up = 30;

// The first scan may wait for the wearer's permission. Later, a terrain that leapt onto a table would be a surprise.
constexpr double seconds_to_seek_unscanned = 60;
constexpr double seconds_to_seek = 10;

/// A scan of the place where it was let go may be under way.
constexpr double seconds_to_settle = 6;

/// It glides, so that the eyes can follow it to where it goes.
constexpr double glide_seconds = 0.5;

/// A terrain that takes another's place in the air is no larger than that one, or than this.
constexpr float widest_newcomer_metres = 3;

/// A world that is wider than this stands on no table. It grows about the point that is looked at, if that is near.
constexpr float widest_model_metres = 6;
constexpr float furthest_pivot_metres = 10;

constexpr std::string_view anchor_prefix = "terrabake-1 ";

}  // namespace

std::string anchor_name(const Sizing& sizing) {
    const glm::dvec3& shift = sizing.shift;
    return fmt::format("{}{} {} {} {}{}", anchor_prefix, sizing.scale, sizing.wanted_scale, sizing.footprint.x,
                       sizing.footprint.y,
                       shift == glm::dvec3(0) ? "" : fmt::format(" {} {} {}", shift.x, shift.y, shift.z));
}

std::optional<Sizing> sizing_in(const std::string& anchor_name) {
    if (!anchor_name.starts_with(anchor_prefix)) return std::nullopt;
    std::istringstream words(anchor_name.substr(anchor_prefix.size()));
    Sizing sizing;
    for (float* number : {&sizing.scale, &sizing.wanted_scale, &sizing.footprint.x, &sizing.footprint.y}) {
        if (!(words >> *number) || *number <= 0) return std::nullopt;
    }
    if (glm::dvec3 shift; words >> shift.x >> shift.y >> shift.z) sizing.shift = shift;
    return sizing;
}

void Hologram::recall(const Sizing& sizing) {
    lost_ = {sizing};
    anchored_ = true;
    placed_ = false;
}

void Hologram::move_origin(const std::optional<Pose>& origin) {
    // These hold positions in the old space.
    let_go();
    shown_.reset();
    glide_.reset();
    if (settling_) settling_->from.reset();
    if (origin) {
        target_.pose = relative_to(*origin, target_.pose);
        if (taken_from_) taken_from_->pose = relative_to(*origin, taken_from_->pose);
        return;
    }
    // The anchor has not moved in the room, and will say where that is now.
    if (anchored_) recall(lost_ ? lost_->sizing : sizing());
    placed_ = false;
    taken_from_.reset();
    settling_.reset();
    seeking_.reset();
}

void Hologram::reset() {
    placed_ = anchored_ = false;
    lost_.reset();
    taken_from_.reset();
    let_go();
}

std::optional<Transform> Hologram::update(const Senses& senses, const Extent& extent) {
    const double elapsed = senses.seconds - now_.value_or(senses.seconds);
    now_ = senses.seconds;
    tracked_ = senses.tracked;

    follow_anchor(senses, elapsed);
    if (lost_ && lost_->seconds < seconds_hidden_while_lost) return std::nullopt;
    if (placed_) follow_hands(senses, extent);
    if (!placed_ || (placed_by_guess_ && tracked_)) place_anew(senses, extent);
    const bool is_another_terrain = take_footprint(extent);
    if (is_another_terrain && seeking_) place_anew(senses, extent);
    use_surfaces(senses, extent);

    if (is_another_terrain) glide_.reset();
    shown_ = glide();
    return shown_;
}

std::optional<Pose> Hologram::anchor_wanted() const {
    if (anchored_ || !placed_ || !tracked_ || is_held()) return std::nullopt;
    return target_.pose;
}

void Hologram::follow_anchor(const Senses& senses, double elapsed) {
    if (!anchored_) return;
    if (!lost_) {
        // A new anchor may take some frames to be found. The hologram stays where it was until then.
        if (senses.anchor) target_.pose = *senses.anchor;
    } else if (senses.anchor) {
        const Sizing sizing = lost_->sizing;
        go_to({*senses.anchor, sizing.scale, sizing.shift});
        wanted_scale_ = sizing.wanted_scale;
        footprint_ = sizing.footprint;
        placed_ = true;
        placed_by_guess_ = false;
        seeking_.reset();
        lost_.reset();
    } else if (tracked_) {
        lost_->seconds += elapsed;
        if (lost_->seconds <= seconds_until_given_up) return;
        anchored_ = false;
        lost_.reset();
    }
}

void Hologram::follow_hands(const Senses& senses, const Extent& extent) {
    if (!tracked_) let_go();
    const Transform before = target_;
    if (tracked_ && extent.largest_scale > 0) choose_pivot(senses, extent);
    const Gesture gesture =
        tracked_ ? gestures_.update(senses.hands, senses.seconds, extent.radius(), target_, extent.largest_scale)
                 : Gesture::none;
    if (gesture == Gesture::double_tap) {
        reset();
    } else if (gesture == Gesture::holding) {
        if (!taken_from_) taken_from_ = before;
        anchored_ = placed_by_guess_ = false;
        lost_.reset();
        seeking_.reset();
        settling_.reset();
    } else if (taken_from_) {
        if (target_.scale != taken_from_->scale) wanted_scale_ = target_.scale;
        if (target_.pose.orientation != taken_from_->pose.orientation) turn_to_fit_ = 0;
        if (extent.largest_scale > 0 && 2 * extent.radius() * target_.scale > widest_model_metres) {
            wanted_scale_ = 1;
        } else {
            if (target_.shift != glm::dvec3(0)) target_ = pivoted_on(extent.foot, target_, extent);
            settling_ = {senses.seconds + seconds_to_settle, taken_from_->pose.position};
        }
        taken_from_.reset();
    }
}

/// When a second hand joins, and while one drags a world that is large.
void Hologram::choose_pivot(const Senses& senses, const Extent& extent) {
    const auto pinches = static_cast<int>(
        std::ranges::count_if(senses.hands, [](const Hand& hand) { return hand.pinching && hand.position; }));
    const bool begins_to_scale = std::exchange(pinches_, pinches) < 2 && pinches == 2;
    const auto is_near = [&](const Transform& transform) {
        return glm::distance(transform.pose.position, senses.head.position) <= furthest_pivot_metres;
    };
    const bool has_strayed = is_held() && !is_near(target_);
    if (!begins_to_scale && !has_strayed) return;
    if (senses.looked_at && is_near(pivoted_on(*senses.looked_at, target_, extent))) {
        target_ = pivoted_on(*senses.looked_at, target_, extent);
    } else if (!is_near(target_)) {
        const glm::dvec4 feet(senses.head.position - glm::vec3(0, 1.5F, 0), 1);
        target_ = pivoted_on(glm::inverse(model_matrix(target_, extent)) * feet, target_, extent);
    }
    glide_.reset();
}

void Hologram::place_anew(const Senses& senses, const Extent& extent) {
    go_to(float_in_view(senses.head, senses.field, extent));
    wanted_scale_ = 1;
    turn_to_fit_ = 0;
    footprint_ = {extent.size.x, extent.size.z};
    placed_ = true;
    placed_by_guess_ = !tracked_;
    seeking_ = senses.seconds + seconds_to_seek_unscanned;
    settling_.reset();
}

/// True if it is not the one that the present size was chosen for. A terrain that is baked again seldom changes it.
bool Hologram::take_footprint(const Extent& extent) {
    const glm::vec2 footprint(extent.size.x, extent.size.z);
    if (glm::all(glm::lessThanEqual(glm::abs(footprint - footprint_), 0.002F * footprint_))) return false;
    const float widest = std::max(widest_newcomer_metres, target_.scale * glm::length(footprint_));
    go_to({target_.pose, std::min(wanted_scale_, widest / glm::length(footprint))});
    footprint_ = footprint;
    if (taken_from_) {
        taken_from_->scale = target_.scale;
    } else {
        settling_ = {now_.value_or(0) + seconds_to_settle};
    }
    return true;
}

void Hologram::use_surfaces(const Senses& senses, const Extent& extent) {
    if (seeking_ && senses.seconds > *seeking_) seeking_.reset();
    if (senses.surfaces && tracked_) {
        if (seeking_) {
            seeking_ = std::min(*seeking_, senses.seconds + seconds_to_seek);
            seek_table(senses.head, *senses.surfaces, extent);
        } else if (settling_) {
            settle(settling_->from, *senses.surfaces, extent);
        }
    }
    // Just after a start, the first scan is still to come.
    if (settling_ && senses.seconds > settling_->until + (senses.surfaces ? 0 : seconds_to_seek_unscanned)) {
        settling_.reset();
    }
}

void Hologram::seek_table(const Pose& head, std::span<const Surface> surfaces, const Extent& extent) {
    const std::optional<Transform> on_table = set_on_table(head, surfaces, extent);
    if (!on_table) return;
    go_to_fit(*on_table, heading_of(head));
    seeking_.reset();
}

void Hologram::settle(std::optional<glm::vec3> from, std::span<const Surface> surfaces, const Extent& extent) {
    const Surface* surface = surface_near(target_.pose.position, surfaces);
    if (!surface) return;
    settling_.reset();
    if (from && surface_near(*from, surfaces) == surface && std::abs(from->y - surface->pose.position.y) < 0.03F) {
        go_to(slide_on(*surface, target_, extent));
        return;
    }
    const float heading = heading_of(target_.pose.forward()) - turn_to_fit_;
    go_to_fit(fit_on(*surface, {{looking(heading), target_.pose.position}, wanted_scale_}, extent), heading);
}

void Hologram::go_to_fit(const Transform& fitted, float wished_heading) {
    constexpr float quarter = std::numbers::pi_v<float> / 2;
    turn_to_fit_ = quarter * std::round((heading_of(fitted.pose.forward()) - wished_heading) / quarter);
    go_to(fitted);
}

void Hologram::go_to(const Transform& target) {
    glide_.reset();
    if (shown_ && shown_->shift == target.shift) glide_ = {*shown_, now_.value_or(0)};
    target_ = target;
    // A place that it takes while its anchor is looked for is only for the meantime.
    if (!lost_) anchored_ = false;
}

Transform Hologram::glide() {
    if (!glide_) return target_;
    const double progress = (now_.value_or(0) - glide_->began) / glide_seconds;
    if (progress >= 1) {
        glide_.reset();
        return target_;
    }
    const auto share = static_cast<float>(glm::smoothstep(0.0, 1.0, progress));
    const Transform& from = glide_->from;
    return {between(from.pose, target_.pose, share), from.scale * std::pow(target_.scale / from.scale, share),
            from.shift};
}

}  // namespace terrabake::xr
