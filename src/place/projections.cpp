#include "place/projections.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <numbers>
#include <vector>

#include "core/maths.h"
#include "core/placement.h"
#include "read/coordinate_system.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

struct ProjectionFunctions {
    int (*OCTTransformEx)(GdalLibrary::Handle transformation, int count, double* x, double* y, double* z, int* done);
    int (*OSRAutoIdentifyEPSG)(GdalLibrary::Handle system);
    int (*OSRIsSameEx)(GdalLibrary::Handle system, GdalLibrary::Handle other, GdalLibrary::Strings options);
    int (*OSRExportToProj4)(GdalLibrary::Handle system, char** text);

    ProjectionFunctions() {
        TERRABAKE_BIND_GDAL(*this, OSRIsSameEx);
        TERRABAKE_BIND_GDAL(*this, OSRAutoIdentifyEPSG);
        TERRABAKE_BIND_GDAL(*this, OCTTransformEx);
        TERRABAKE_BIND_GDAL(*this, OSRExportToProj4);
    }
};

const ProjectionFunctions& projection_functions() {
    static const ProjectionFunctions functions;
    return functions;
}

// With a `turn`, longitudes come out within half of it from `near`.
void project_points(GdalLibrary::Handle transformation, MapPoints& points, double turn, double near) {
    std::vector<double> x(points.size());
    std::vector<double> y(points.size());
    std::vector<int> done(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        x[i] = points[i].x;
        y[i] = points[i].y;
    }
    const GdalSession session;
    projection_functions().OCTTransformEx(transformation, static_cast<int>(points.size()), x.data(), y.data(), nullptr,
                                          done.data());
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (turn > 0) x[i] += turn * std::nearbyint((near - x[i]) / turn);
        points[i] = done[i] != 0 && is_finite({x[i], y[i]}) ? glm::dvec2(x[i], y[i]) : glm::dvec2(NAN);
    }
}

}  // namespace

GdalLibrary::Handle Projections::reference(const std::string& crs) {
    const GdalSession session;
    auto known = references_.find(crs);
    if (known == references_.end()) known = references_.emplace(crs, import_reference(crs)).first;
    if (!known->second) throw Error("GDAL does not understand its coordinate system; assign one, such as EPSG:4326");
    return known->second.get();
}

GdalLibrary::Handle Projections::transformation(const std::string& from, const std::string& to) {
    auto known = transformations_.find({from, to});
    if (known == transformations_.end()) {
        const GdalLibrary& gdal = load_gdal();
        const GdalSession session;
        GdalOwner made(gdal.OCTNewCoordinateTransformation(reference(from), reference(to)),
                       gdal.OCTDestroyCoordinateTransformation);
        known = transformations_.emplace(std::pair(from, to), std::move(made)).first;
    }
    return known->second.get();
}

bool Projections::are_same(const std::string& first, const std::string& second) {
    if (first == second) return true;
    if (first.empty() || second.empty()) return false;
    const GdalSession session;
    // Longitude comes first here, whichever order a system states.
    constexpr std::array<const char*, 2> options{"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES", nullptr};
    return projection_functions().OSRIsSameEx(reference(first), reference(second), options.data()) != 0;
}

PointTransform Projections::between(const MapGrid& from, const MapGrid& to, const glm::dvec2& anchor) {
    if (from.crs.empty() || to.crs.empty() || are_same(from.crs, to.crs)) {
        return [from, to](MapPoints& points) {
            for (glm::dvec2& point : points) point = on_grid(to, on_map(from, point));
        };
    }
    GdalLibrary::Handle handle = transformation(from.crs, to.crs);
    if (!handle) {
        throw Error(fmt::format("nothing leads from the coordinate system {} to {}; give both files systems of Earth",
                                short_name(from.crs), short_name(to.crs)));
    }
    MapPoints near{on_map(from, anchor)};
    project_points(handle, near, 0, 0);
    const double turn = is_finite(near[0]) ? turn_of(to.crs) : 0;
    return [from, to, handle, turn, x = near[0].x](MapPoints& points) {
        for (glm::dvec2& point : points) point = on_map(from, point);
        project_points(handle, points, turn, x);
        for (glm::dvec2& point : points) point = on_grid(to, point);
    };
}

MapBox Projections::box_on(const MapGrid& to, const MapGrid& from, const MapBox& box) {
    return box.is_empty() ? box : box_round(transformed(between(from, to, box.centre()), points_over(box)));
}

double Projections::turn_of(const std::string& crs) {
    if (crs.empty()) return 0;
    if (crs == wgs84_degrees) return 360;
    const GdalLibrary& gdal = load_gdal();
    const GdalSession session;
    if (!gdal.OSRIsGeographic(reference(crs))) return 0;
    return std::round(2 * std::numbers::pi / gdal.OSRGetAngularUnits(reference(crs), nullptr) * 1e6) / 1e6;
}

double Projections::turn_of(const MapGrid& grid) {
    return grid.transform[2] == 0 && grid.transform[4] == 0 ? turn_of(grid.crs) / std::abs(grid.transform[1]) : 0;
}

bool Projections::is_on_earth(const std::string& crs) {
    return !crs.empty() && (crs == wgs84_degrees || transformation(crs, std::string(wgs84_degrees)) != nullptr);
}

std::string Projections::short_name(const std::string& crs) {
    if (crs.find('[') == std::string::npos) return crs;
    if (are_same(crs, degrees_grid().crs)) return degrees_grid().crs;
    const GdalLibrary& gdal = load_gdal();
    const GdalSession session;
    // A .prj has no code, but GDAL knows those of UTM.
    const GdalOwner copy(gdal.OSRClone(reference(crs)), gdal.OSRDestroySpatialReference);
    if (!gdal.OSRGetAuthorityCode(copy.get(), nullptr) && projection_functions().OSRAutoIdentifyEPSG(copy.get()) == 0) {
        if (const char* code = gdal.OSRGetAuthorityCode(copy.get(), nullptr)) return fmt::format("EPSG:{}", code);
    }
    char* text = nullptr;
    projection_functions().OSRExportToProj4(reference(crs), &text);
    const GdalOwner owner(text, gdal.VSIFree);
    if (!text || *text == '\0') text = nullptr;
    const char* name = text ? text : gdal.OSRGetName(reference(crs));
    return name ? name : "unnamed";
}

std::string Projections::whereabouts(const MapGrid& grid, const MapBox& box) {
    const MapBox degrees = is_on_earth(grid.crs) ? wrapped_degrees(box_on(degrees_grid(), grid, box)) : MapBox{};
    if (degrees.is_empty()) {
        const MapBox own = box_on(plain_grid(grid.crs), grid, box);
        return fmt::format("x {:.8g} to {:.8g}, y {:.8g} to {:.8g}", own.low.x, own.high.x, own.low.y, own.high.y);
    }
    // Enough decimals to tell a hundredth of the box.
    const double steps = maths::pow(10, std::clamp(std::ceil(2 - maths::log10(degrees.size().y)), 3.0, 6.0));
    const auto rounded = [&](double value) { return std::round(value * steps) / steps + 0.0; };
    return fmt::format("longitude {:.9g} to {:.9g}, latitude {:.9g} to {:.9g}", rounded(degrees.low.x),
                       rounded(degrees.high.x), rounded(degrees.low.y), rounded(degrees.high.y));
}

MapGrid degrees_grid() {
    return plain_grid(std::string(wgs84_degrees));
}

std::string local_crs(const glm::dvec2& centre) {
    return fmt::format("+proj=stere +lat_0={:.7f} +lon_0={:.7f} +datum=WGS84 +units=m", centre.y,
                       wrap_longitude(centre.x));
}

MapBox wrapped_degrees(const MapBox& degrees) {
    if (degrees.is_empty()) return degrees;
    // A map of the whole Earth may begin a hair west of -180.
    const bool stays = degrees.low.x > -181 && degrees.low.x < 180 && degrees.high.x > -180 + degrees.size().x * 0.99;
    return stays ? degrees : degrees.moved({-360 * std::floor((degrees.low.x + 180) / 360), 0});
}

}  // namespace terrabake
