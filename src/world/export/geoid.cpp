#include "world/export/geoid.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "core/placement.h"
#include "read/gdal_dataset.h"
#include "terrabake/error.h"

namespace terrabake {

Geoid Geoid::egm96(const Placement& place) {
    // The model has a sample every quarter of a degree.
    const double degrees = std::max(place.bounds[2] - place.bounds[0], place.bounds[3] - place.bounds[1]);
    Geoid geoid;
    geoid.cells_ = glm::ivec2(static_cast<int>(std::clamp(16 * degrees, 16.0, 720.0)));
    std::vector<double> longitudes;
    std::vector<double> latitudes;
    for (int row = 0; row <= geoid.cells_.y; ++row) {
        for (int column = 0; column <= geoid.cells_.x; ++column) {
            const glm::dvec2 node = coordinates_at(place, glm::dvec2(column, row) / glm::dvec2(geoid.cells_));
            longitudes.push_back(wrap_longitude(node.x));
            latitudes.push_back(std::clamp(node.y, -90.0, 90.0));
        }
    }
    // PROJ passes heights through if it lacks the model. It is 106 m under the ellipsoid here, south of India.
    longitudes.push_back(78.8);
    latitudes.push_back(4.7);
    geoid.heights_.assign(longitudes.size(), 0);

    const GdalLibrary& gdal = load_gdal();
    const GdalSession session;
    const auto system_of = [&](int epsg) {
        GdalOwner system(gdal.OSRNewSpatialReference(nullptr), gdal.OSRDestroySpatialReference);
        gdal.OSRImportFromEPSG(system.get(), epsg);
        gdal.OSRSetAxisMappingStrategy(system.get(), GdalLibrary::easting_first);
        return system;
    };
    constexpr int above_egm96 = 9707;
    constexpr int above_ellipsoid = 4979;
    const GdalOwner transformation(
        gdal.OCTNewCoordinateTransformation(system_of(above_egm96).get(), system_of(above_ellipsoid).get()),
        gdal.OCTDestroyCoordinateTransformation);
    if (transformation) {
        gdal.OCTTransform(transformation.get(), static_cast<int>(longitudes.size()), longitudes.data(),
                          latitudes.data(), geoid.heights_.data());
    }
    const auto is_height = [](double height) { return std::abs(height) < 200; };
    if (!(geoid.heights_.back() < -100) || !std::ranges::all_of(geoid.heights_, is_height)) {
        throw Error(
            "--geoid egm96 needs PROJ's copy of that model; install proj-data, or give the geoid's height "
            "at the place, such as --geoid=-23m");
    }
    geoid.heights_.pop_back();
    // To a millimetre, so that the last bit of a maths library's answer cannot change the tiles.
    for (double& height : geoid.heights_) height = std::round(height * 1000) / 1000;
    return geoid;
}

double Geoid::at(const glm::dvec2& uv) const {
    const glm::dvec2 point = glm::clamp(uv, 0.0, 1.0) * glm::dvec2(cells_);
    const glm::ivec2 cell = glm::min(glm::ivec2(point), cells_ - 1);
    const glm::dvec2 within = point - glm::dvec2(cell);
    const double* back = &heights_[static_cast<std::size_t>(cell.y) * (cells_.x + 1) + cell.x];
    const double* front = back + cells_.x + 1;
    return glm::mix(glm::mix(back[0], back[1], within.x), glm::mix(front[0], front[1], within.x), within.y);
}

}  // namespace terrabake
