// Coordinate systems as text, and the true size of a grid in one.
#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "core/remarks.h"
#include "core/source.h"
#include "read/gdal_dataset.h"

namespace terrabake {

inline constexpr std::string_view wgs84_degrees = "EPSG:4326";

/// What a file says of its coordinates.
struct CoordinateSystem {
    std::string crs;                      ///< The horizontal part, as `MapGrid::crs`.
    bool is_local = false;                ///< Tied to no planet, as many programs write for "unknown".
    std::optional<double> ground_unit;    ///< Metres, unless it is in angles.
    std::optional<double> vertical_unit;  ///< Metres.
};

/// Of one of GDAL's spatial references. Nothing for null.
std::optional<CoordinateSystem> coordinate_system_of(void* reference);

/// Whether a coordinate system in `text` gives a path for its definition or its datum grid, which PROJ would open.
/// A plain name is of a file in PROJ's own folder.
bool names_a_path(std::string_view text);

/// WKT, Esri's forms of a .prj, "EPSG:N" or a PROJ string. Nothing if GDAL does not understand it, or if it names a
/// file by its path.
std::optional<CoordinateSystem> parse_coordinate_system(std::string_view text);

/// The same as one of GDAL's spatial references, with the easting first, or null. It needs a session.
GdalOwner import_reference(std::string_view text);

/// Metres from the first sample to the last along a row, and down a column, at the scale of the grid's centre.
glm::dvec2 ground_size(const MapGrid& georeference, std::int64_t columns, std::int64_t rows, Remarks& remarks);

/// Of a unit's name, such as "ft" or "metres".
std::optional<double> metres_in_unit(std::string_view name);

}  // namespace terrabake
