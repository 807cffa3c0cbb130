#include "viewer/xr/readout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <glm/matrix.hpp>

#include "core/placement.h"
#include "core/units.h"

namespace terrabake::xr {
namespace {

/// Figures that changed in every frame could not be read.
constexpr double seconds_between_readings = 0.2;

std::string format_elevation(double metres, double relief) {
    const int decimals = relief < 10 ? 2 : relief < 200 ? 1 : 0;
    const double unit = std::pow(10.0, decimals);
    const double rounded = std::round(metres * unit) / unit;
    const std::string digits = fmt::format("{:.{}f}", std::abs(rounded), decimals);
    const std::string whole = format_count(static_cast<std::uint64_t>(std::min(std::abs(rounded), 1e18)));
    return fmt::format("{}{}{} m", rounded < 0 ? "−" : "", whole, decimals > 0 ? digits.substr(digits.find('.')) : "");
}

std::string format_degrees(double degrees, int decimals, char positive, char negative) {
    return fmt::format("{:.{}f}° {}", std::abs(degrees), decimals, degrees < 0 ? negative : positive);
}

}  // namespace

std::vector<std::string> describe_point(const Terrain& terrain, const glm::dvec3& point) {
    if (!terrain.place) {
        const double step = std::pow(10.0, std::floor(std::log10(std::max(terrain.size[1], 1e-3))) - 2);
        return {format_length(std::round(point.y / step) * step + 0.0)};
    }
    const Placement& place = *terrain.place;
    const double relief = elevation_at(place, terrain.size[1]) - elevation_at(place, 0);
    std::vector<std::string> lines{format_elevation(elevation_at(place, point.y), relief)};
    if (is_on_earth(place)) {
        const glm::dvec2 at = coordinates_at(place, {point.x / terrain.size[0] + 0.5, point.z / terrain.size[2] + 0.5});
        // As many as tell one millimetre of the model from the next.
        constexpr double metres_a_degree = 111'000;
        const double decimals = std::clamp(std::round(std::log10(1000 * metres_a_degree / place.scale)), 2.0, 6.0);
        lines.push_back(format_degrees(at.y, static_cast<int>(decimals), 'N', 'S') + "  " +
                        format_degrees(wrap_longitude(at.x), static_cast<int>(decimals), 'E', 'W'));
    }
    return lines;
}

std::optional<glm::dvec3> Readout::point_at(const Hands& hands, const glm::dmat4& model) {
    const glm::dmat4 from_room = glm::inverse(model);
    for (const std::size_t side : {side_, 1 - side_}) {
        const std::optional<Pose>& aim = hands[side].aim;
        if (!aim) continue;
        const std::optional<glm::dvec3> point =
            tiles_->point_along(from_room * glm::dvec4(aim->position, 1), from_room * glm::dvec4(aim->forward(), 0));
        if (!point) continue;
        side_ = side;
        return point;
    }
    return std::nullopt;
}

std::vector<Card> Readout::update(const Pose& head, const Hands& hands, double seconds, const glm::dmat4& model) {
    const std::optional<glm::dvec3> point = point_at(hands, model);
    if (!point) {
        lines_.clear();
        return {};
    }
    if (lines_.empty() || seconds - written_at_ >= seconds_between_readings) {
        lines_ = describe_point(tiles_->root().terrain, *point);
        written_at_ = seconds;
    }

    // It faces the head, and has the same size in the display at any distance: these lengths are for one metre.
    const glm::vec3 spot(model * glm::dvec4(*point, 1));
    const glm::vec3 way = spot - head.position;
    const float zoom = glm::length(way);
    const Pose origin{looking(heading_of(way), pitch_of(way)), spot};
    const auto above = [&](float height) { return Pose{origin.orientation, origin.to_room({0, zoom * height, 0})}; };
    constexpr float stem = 0.035F;
    constexpr float margin = 0.006F;
    constexpr float first_line = 0.032F;
    const bool has_second = lines_.size() > 1;
    const float second_line = has_second ? 0.022F : 0;
    const float height = first_line + second_line + 2 * margin;
    const float width = has_second ? 0.02F + 0.0085F * static_cast<float>(lines_[1].size()) : 0.15F;

    std::vector<Card> cards{{above(stem / 2), zoom * glm::vec2(0.0025F, stem), 0, {255, 255, 255}},
                            {origin, glm::vec2(zoom * 0.012F), zoom * 0.006F, card_blue},
                            dot_card(origin, zoom * 0.008F),
                            {above(stem + height / 2), zoom * glm::vec2(width, height), zoom * 0.01F, card_blue},
                            {above(stem + margin + second_line + first_line / 2),
                             zoom * glm::vec2(width - 2 * margin, first_line), 0, card_blue, lines_[0], zoom * 0.023F}};
    if (has_second) {
        cards.push_back({above(stem + margin + second_line / 2), zoom * glm::vec2(width - 2 * margin, second_line), 0,
                         card_blue, lines_[1], zoom * 0.015F, card_pale_ink});
    }
    return cards;
}

}  // namespace terrabake::xr
