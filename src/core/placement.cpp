#include "core/placement.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat2x2.hpp>
#include <glm/matrix.hpp>

namespace terrabake {

glm::dvec2 coordinates_at(const Placement& place, const glm::dvec2& uv) {
    const glm::dvec2 cells(place.nodes[0] - 1, place.nodes[1] - 1);
    const glm::dvec2 cell = glm::clamp(glm::floor(uv * cells), glm::dvec2(0), cells - 1.0);
    const glm::dvec2 within = uv * cells - cell;
    const auto node = [&](std::size_t across, std::size_t down) {
        const auto& [longitude, latitude] =
            place.coordinates[(static_cast<std::size_t>(cell.y) + down) * place.nodes[0] +
                              static_cast<std::size_t>(cell.x) + across];
        return glm::dvec2(longitude, latitude);
    };
    return glm::mix(glm::mix(node(0, 0), node(1, 0), within.x), glm::mix(node(0, 1), node(1, 1), within.x), within.y);
}

std::optional<glm::dvec2> uv_of_coordinates(const Placement& place, const glm::dvec2& coordinates) {
    glm::dvec2 uv(0.5);
    const double middle = coordinates_at(place, uv).x;
    const glm::dvec2 goal(middle + wrap_longitude(coordinates.x - middle), coordinates.y);
    // Newton's method.
    constexpr double nudge = 1e-4;
    for (int round = 0; round < 50 && glm::length(uv) < 1e6; ++round) {
        const glm::dvec2 here = coordinates_at(place, uv);
        const glm::dmat2 slopes((coordinates_at(place, uv + glm::dvec2(nudge, 0)) - here) / nudge,
                                (coordinates_at(place, uv + glm::dvec2(0, nudge)) - here) / nudge);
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
