// From a raster's map coordinates to its size in metres.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <numbers>

#include "read/raster.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;
constexpr const char* ground_size_flag = "--size WxD";

struct MapFrame {
    glm::dvec2 along_row;
    glm::dvec2 down_column;
    glm::dvec2 centre;
    glm::dvec2 reach;  ///< From the centre to the outermost samples.
};

MapFrame frame_of(const Heightfield& field, const std::array<double, 6>& transform) {
    const glm::dvec2 along_row(transform[1], transform[4]);
    const glm::dvec2 down_column(transform[2], transform[5]);
    return {
        along_row, down_column,
        glm::dvec2(transform[0], transform[3]) + along_row * (field.columns / 2.0) + down_column * (field.rows / 2.0),
        glm::abs(along_row) * ((field.columns - 1) / 2.0) + glm::abs(down_column) * ((field.rows - 1) / 2.0)};
}

CoordinateSystem infer_system(const MapFrame& frame, Remarks& remarks) {
    const glm::dvec2 farthest = glm::abs(frame.centre) + frame.reach;
    const bool is_fine = glm::length(frame.along_row) < 0.1 && glm::length(frame.down_column) < 0.1;
    const bool degrees = is_fine && farthest.x <= 180.001 && farthest.y <= 90.001;
    const char* unit = degrees ? "degrees" : "metres";
    remarks.inferences.push_back({"ground_unit", unit,
                                  fmt::format("it has no coordinate system, and its cells are taken as {}", unit),
                                  ground_size_flag});
    return degrees ? CoordinateSystem{CoordinateSystem::Kind::geographic, radians_per_degree} : CoordinateSystem{};
}

// Metres on the ground for one map unit eastward and northward, at the raster's centre.
glm::dvec2 metres_per_unit(const CoordinateSystem& system, const MapFrame& frame, Remarks& remarks) {
    if (system.kind == CoordinateSystem::Kind::projected) return glm::dvec2(system.unit);
    const bool is_mercator = system.kind == CoordinateSystem::Kind::web_mercator;
    const double north = frame.centre.y * system.unit;
    const double latitude = is_mercator ? std::atan(std::sinh(north / system.equatorial_radius)) : north;
    if (!(std::abs(latitude) < std::numbers::pi / 2)) {
        throw Error("its coordinate system puts it beyond a pole; assign it the right one, as with gdal_edit -a_srs");
    }
    remarks.inferences.push_back(
        {"latitude", fmt::format("{:.6g}", latitude / radians_per_degree),
         fmt::format("{} are turned into metres as at latitude {:.4g}", is_mercator ? "Web Mercator units" : "degrees",
                     latitude / radians_per_degree),
         ground_size_flag});
    // Rounded to a float, so that the last bit of a maths library's answer cannot change a bake.
    const double cosine = static_cast<float>(std::cos(latitude));
    if (is_mercator) return glm::dvec2(system.unit * cosine);
    const double eccentricity_squared = system.flattening * (2 - system.flattening);
    const double w = 1 - eccentricity_squared * (1 - cosine * cosine);
    const double prime_radius = system.equatorial_radius / std::sqrt(w);
    return system.unit * prime_radius * glm::dvec2(cosine, (1 - eccentricity_squared) / w);
}

// Whichever way the file runs, the picture must be the ground as seen from above and not its mirror image.
void turn_north_up(Heightfield& field, const MapFrame& frame) {
    const bool runs_west = frame.along_row.x < 0 && frame.along_row.y == 0;
    const bool mirrored = frame.along_row.x * frame.down_column.y > frame.along_row.y * frame.down_column.x;
    const auto row = [&](int number) {
        return field.heights.begin() + static_cast<std::ptrdiff_t>(field.index(0, number));
    };
    if (runs_west) {
        for (int i = 0; i < field.rows; ++i) std::reverse(row(i), row(i + 1));
    }
    if (mirrored != runs_west) {
        for (int i = 0; i < field.rows / 2; ++i) std::swap_ranges(row(i), row(i + 1), row(field.rows - 1 - i));
    }
}

}  // namespace

void place_on_ground(Source& source, const Georeference& georeference, Remarks& remarks) {
    Heightfield& field = source.field;
    const MapFrame frame = frame_of(field, georeference.transform);
    const CoordinateSystem system = georeference.system ? *georeference.system : infer_system(frame, remarks);
    const glm::dvec2 metres = metres_per_unit(system, frame, remarks);
    field.width = glm::length(frame.along_row * metres) * (field.columns - 1);
    field.depth = glm::length(frame.down_column * metres) * (field.rows - 1);
    if (!std::isnormal(field.width) || !std::isnormal(field.depth)) {
        throw Error("its cells have no usable size; correct its georeferencing");
    }
    turn_north_up(field, frame);
    source.kind = Source::Kind::survey;

    const bool ground_in_feet =
        system.kind == CoordinateSystem::Kind::projected && std::abs(system.unit - 0.3048) < 1e-3;
    source.metres_per_value = georeference.metres_per_value.value_or(ground_in_feet ? system.unit : 1);
    if (ground_in_feet && !georeference.metres_per_value) {
        remarks.inferences.push_back({"height_unit", "feet",
                                      "its heights have no unit, and are taken as feet like its ground",
                                      "--exaggeration 3.2808"});
    }
}

}  // namespace terrabake
