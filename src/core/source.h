#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "core/heightfield.h"
#include "core/mesh.h"

namespace terrabake {

enum class UpAxis { y, z };

/// Where a raster lies. Columns run east and rows south, but in the rare file whose grid is turned.
struct MapGrid {
    /// GDAL's six numbers, for the field as it is held, north up: x = t[0] + t[1] * column + t[2] * row, and y likewise
    /// from t[3]. The first sample's outer corner is (0, 0) and its middle (0.5, 0.5). x is the easting or longitude.
    std::array<double, 6> transform{0, 1, 0, 0, 0, -1};
    std::string crs;  ///< WKT or "EPSG:N". Empty where the file gives coordinates but does not say of what.

    bool operator==(const MapGrid&) const = default;
};

/// The coordinates of an image: pixels from its top left corner.
inline MapGrid pixel_grid() {
    return {{0, 1, 0, 0, 0, 1}};
}

/// A rectangle of samples on a map.
struct MapExtent {
    MapGrid grid;
    std::int64_t columns = 2;
    std::int64_t rows = 2;
};

/// What a reader understood of an input file, before any scaling.
struct Source {
    enum class Kind {
        image,   ///< No ground scale: images, raw files and EXR.
        survey,  ///< A raster whose ground size is known: the field's width and depth are metres.
        mesh,
    };

    Kind kind = Kind::image;
    std::string format;              ///< Such as "PNG" or "GeoTIFF".
    Heightfield field;               ///< Unless a mesh. Heights are the source's values; a void is NaN.
    std::optional<SourceMesh> mesh;  ///< Y up, with its faces turned to look up. Every position is in a triangle.

    std::string name = "the source";  ///< For messages.
    std::string sample_type;          ///< Such as "16-bit grey".
    int bits = 0;                     ///< Of one stored height; zero for text.
    double level = 0;                 ///< From one storable height to the next; zero for floating point.
    double metres_per_value = 1;      ///< Of a survey's heights.
    UpAxis up = UpAxis::y;            ///< In a mesh's file.

    std::optional<MapGrid> georeference;  ///< Of a survey that says where it lies, or of a part of an image, in pixels.
    std::optional<MapExtent> whole;       ///< All of the input, where the field is a part or a reprojection of it.
    bool holds_elevations = false;        ///< Of an image whose values are metres above the sea, as Terrain-RGB's are.
};

/// Looks to the triangle's front, and is twice its area long.
glm::dvec3 area_normal(const SourceMesh& mesh, const Triangle& triangle);

/// The lowest and the highest corner of the box around a mesh that has at least one position.
std::pair<glm::dvec3, glm::dvec3> corners_of(const SourceMesh& mesh);

/// Where the field lies: on its map, in an image's pixels, or on the ground of a mesh's file, with 2 x 2 samples if the
/// mesh has no field.
MapExtent extent_of(const Source& source);

/// A field of zeros with cells one unit wide. Throws Error for a side under 2 or a grid past the limits.
Heightfield blank_field(std::int64_t columns, std::int64_t rows);

/// The check of `blank_field` alone, for a size that a file's header claims.
void check_grid(std::int64_t columns, std::int64_t rows);

bool within_grid_limits(double columns, double rows);

}  // namespace terrabake
