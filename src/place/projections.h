// Coordinate systems, through GDAL. It is not loaded while all is in one system, or in none.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>

#include "core/source.h"
#include "place/map_box.h"
#include "read/gdal_dataset.h"

namespace terrabake {

/// Moves points in place. One that has no answer becomes NaN.
using PointTransform = std::function<void(MapPoints&)>;

inline MapPoints transformed(const PointTransform& transform, MapPoints points) {
    transform(points);
    return points;
}

/// Keeps the transformations that it has made, since each takes a search of PROJ's database. It belongs to one thread,
/// and must outlive the functions that it gives.
class Projections {
public:
    /// From one grid's coordinates to another's. Longitudes do not jump near `anchor`, a point of the first. Where
    /// either grid has no system, it is taken to have the other's.
    PointTransform between(const MapGrid& from, const MapGrid& to, const glm::dvec2& anchor);

    /// The box round a box of one grid, on another.
    MapBox box_on(const MapGrid& to, const MapGrid& from, const MapBox& box);

    bool are_same(const std::string& first, const std::string& second);

    /// How many of a grid's columns go round the Earth. Zero unless its rows follow the parallels in degrees.
    double turn_of(const MapGrid& grid);

    /// False for no system, a site's own grid or another planet's.
    bool is_on_earth(const std::string& crs);

    /// "EPSG:N" or else a PROJ string, where WKT would fill a screen.
    std::string short_name(const std::string& crs);

    /// Such as "longitude 7 to 8, latitude 46 to 47", for a message.
    std::string whereabouts(const MapGrid& grid, const MapBox& box);

private:
    GdalLibrary::Handle reference(const std::string& crs);
    GdalLibrary::Handle transformation(const std::string& from, const std::string& to);
    double turn_of(const std::string& crs);

    std::map<std::string, GdalOwner> references_;
    std::map<std::pair<std::string, std::string>, GdalOwner> transformations_;
};

/// Longitude and latitude.
MapGrid degrees_grid();

/// A conformal projection in metres, true to scale and with north up at this longitude and latitude.
std::string local_crs(const glm::dvec2& centre);

/// West from -180 to 180, and east beyond it.
MapBox wrapped_degrees(const MapBox& degrees);

}  // namespace terrabake
