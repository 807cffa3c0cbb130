// The values of a bake's options, from their text. Each parser throws a usage Error, as those of core/units.h do.
#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "bake/recipe.h"
#include "read/settings_file.h"

namespace terrabake {

bool is_off(std::string_view text);

/// A length that single precision can hold, of `least` or more.
double parse_length_from(std::string_view text, double least);
double parse_extent(std::string_view text);  ///< The same, above zero.
double parse_factor(std::string_view text);

/// `0.2mm` or `0.1%`.
ErrorBound parse_error_bound(std::string_view text);

/// Bytes, and enough of them for the smallest world.
std::uint64_t parse_memory(std::string_view text);

/// `100x60cm` or `1mx600mm`.
std::pair<double, double> parse_width_by_depth(std::string_view text);
SizeOption parse_size(std::string_view text);

/// The 25000 of `1:25000`, `1:25,000`, `1/25k` or `25000`.
double parse_scale(std::string_view text);

std::pair<double, double> parse_factor_range(std::string_view text);
std::pair<double, double> parse_source_range(std::string_view text);
std::pair<double, double> parse_arc(std::string_view text);
RawLayout parse_raw_layout(std::string_view text);

/// Longitude as x and latitude as y, from `37.2,-113` or `37.2N, 113W`.
glm::dvec2 parse_coordinates(std::string_view text);

/// `W,S,E,N` in degrees. West may lie east of east, for a box across the 180th meridian.
std::array<double, 4> parse_bounds(std::string_view text);

/// `X,Y,W,H` in samples.
std::array<std::int64_t, 4> parse_window(std::string_view text);

/// `EPSG:32612` or `local`.
std::string parse_crs(std::string_view text);

/// `circle`, `hexagon` or `off`; anything else is a file.
OutlineKind parse_outline(const Setting& setting);

/// A built-in name or a path.
std::string parse_materials(const Setting& setting);

}  // namespace terrabake
