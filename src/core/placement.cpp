#include "core/placement.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat2x2.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "core/maths.h"

namespace terrabake {

namespace {

glm::dvec2 node_at(const Placement& place, std::size_t column, std::size_t row) {
    const auto& [longitude, latitude] = place.coordinates[row * place.nodes[0] + column];
    return {longitude, latitude};
}

glm::dvec2 chart_at(const Placement& place, int pole, const glm::dvec2& uv) {
    const glm::dvec2 cells(place.nodes[0] - 1, place.nodes[1] - 1);
    const glm::dvec2 cell = glm::clamp(glm::floor(uv * cells), glm::dvec2(0), cells - 1.0);
    const glm::dvec2 within = uv * cells - cell;
    const auto node = [&](std::size_t across, std::size_t down) {
        return on_chart(
            node_at(place, static_cast<std::size_t>(cell.x) + across, static_cast<std::size_t>(cell.y) + down), pole);
    };
    return glm::mix(glm::mix(node(0, 0), node(1, 0), within.x), glm::mix(node(0, 1), node(1, 1), within.x), within.y);
}

int pole_of(const Placement& place) {
    const std::size_t right = place.nodes[0] - 1;
    const std::size_t front = place.nodes[1] - 1;
    return pole_within(
        {node_at(place, 0, 0), node_at(place, right, 0), node_at(place, right, front), node_at(place, 0, front)});
}

}  // namespace

int pole_within(const std::array<glm::dvec2, 4>& corners) {
    // Going round a pole, longitude moves the same way at every step.
    int eastward = 0;
    for (std::size_t i = 0; i < 4; ++i) {
        const double step = wrap_longitude(corners[(i + 1) % 4].x - corners[i].x);
        eastward += step > 0 ? 1 : step < 0 ? -1 : 0;
    }
    return -eastward / 4;
}

glm::dvec2 on_chart(const glm::dvec2& coordinates, int pole) {
    if (pole == 0) return coordinates;
    const double angle = glm::radians(coordinates.x);
    return (90 - pole * coordinates.y) * glm::dvec2(maths::cos(angle), maths::sin(angle));
}

glm::dvec2 coordinates_at(const Placement& place, const glm::dvec2& uv) {
    const int pole = pole_of(place);
    const glm::dvec2 point = chart_at(place, pole, uv);
    if (pole == 0) return point;
    return {glm::degrees(maths::atan2(point.y, point.x)), pole * (90 - glm::length(point))};
}

std::optional<glm::dvec2> uv_of_coordinates(const Placement& place, const glm::dvec2& coordinates) {
    const int pole = pole_of(place);
    glm::dvec2 uv(0.5);
    const double middle = coordinates_at(place, uv).x;
    const glm::dvec2 goal = on_chart({middle + wrap_longitude(coordinates.x - middle), coordinates.y}, pole);
    // Newton's method.
    constexpr double nudge = 1e-4;
    for (int round = 0; round < 50 && glm::length(uv) < 1e6; ++round) {
        const glm::dvec2 here = chart_at(place, pole, uv);
        const glm::dmat2 slopes((chart_at(place, pole, uv + glm::dvec2(nudge, 0)) - here) / nudge,
                                (chart_at(place, pole, uv + glm::dvec2(0, nudge)) - here) / nudge);
        const glm::dvec2 step = glm::inverse(slopes) * (goal - here);
        uv += step;
        if (glm::length(step) < 1e-8) return uv;
    }
    return std::nullopt;
}

double wrap_longitude(double longitude) {
    return std::remainder(longitude, 360.0);
}

}  // namespace terrabake
