// Between a model and the place that it stands for. It needs no GDAL, so the viewer can ask too.
#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <optional>

#include "terrabake/terrain.h"

namespace terrabake {

inline double elevation_at(const Placement& place, double y) {
    return place.floor_elevation + y * place.scale / place.exaggeration;
}

inline double y_of_elevation(const Placement& place, double elevation) {
    return (elevation - place.floor_elevation) * place.exaggeration / place.scale;
}

inline bool is_on_earth(const Placement& place) {
    return !place.coordinates.empty();
}

// The rest is for a place on Earth. A `uv` runs from 0 to 1 between the rims, as the maps' does, and may lie beyond.

/// Longitude and latitude in degrees. The longitude may lie past 180: see `wrap_longitude`.
glm::dvec2 coordinates_at(const Placement& place, const glm::dvec2& uv);

/// The inverse, for a longitude in any turn. Nothing for a point so far off that it has no sensible answer.
std::optional<glm::dvec2> uv_of_coordinates(const Placement& place, const glm::dvec2& coordinates);

/// 1 if the North Pole lies within these corners, which run clockwise on the map; -1 for the South Pole; else 0.
int pole_within(const std::array<glm::dvec2, 4>& corners);

/// Where nodes are interpolated: in longitude and latitude or, round a pole, on a plane of degrees from it.
glm::dvec2 on_chart(const glm::dvec2& coordinates, int pole);

/// Into -180 to 180.
double wrap_longitude(double longitude);

}  // namespace terrabake
