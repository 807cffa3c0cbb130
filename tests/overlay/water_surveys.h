// Made-up surveys of coasts, lakes and dry land.
#pragma once

#include <cmath>
#include <glm/vec2.hpp>
#include <string>
#include <vector>

#include "core/source.h"
#include "field/shape.h"
#include "material/noise.h"
#include "overlay/water.h"

namespace terrabake::test {

inline constexpr int survey_samples = 129;

/// Hills with a deviation of about 1, at u and v from -1 to 1.
inline double bumps(double u, double v) {
    static const std::vector<float> noise = fractal_noise(8, 128, 0.5F, 3);
    return noise[tile_index(static_cast<int>(std::lround(64 * u + 64)), static_cast<int>(std::lround(64 * v + 64)))];
}

/// `elevation(u, v)` gives metres or NaN, for u and v from -1 to 1. The cells are 90 m wide.
template <class Elevation>
ShapedField shaped_survey(const Elevation& elevation, const ShapeOptions& options = {}, glm::dvec2 middle = {15, 48}) {
    Source source{.kind = Source::Kind::survey, .field = blank_field(survey_samples, survey_samples)};
    source.field.width = source.field.depth = 90 * (survey_samples - 1);
    for (int row = 0; row < survey_samples; ++row) {
        for (int column = 0; column < survey_samples; ++column) {
            source.field.at(column, row) = static_cast<float>(elevation(column / 64.0 - 1, row / 64.0 - 1));
        }
    }
    Remarks remarks;
    ShapedField shaped = shape_field(std::move(source), options, remarks);
    Placement& place = shaped.place.value();
    place.nodes = {2, 2};
    for (int corner = 0; corner < 4; ++corner) {
        place.coordinates.push_back(
            {middle.x + (corner % 2 == 0 ? -0.07 : 0.07), middle.y + (corner < 2 ? 0.05 : -0.05)});
    }
    return shaped;
}

}  // namespace terrabake::test
