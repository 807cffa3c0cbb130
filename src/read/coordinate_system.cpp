#include "read/coordinate_system.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat2x3.hpp>
#include <glm/vec3.hpp>
#include <map>
#include <numbers>
#include <vector>

#include "core/maths.h"
#include "core/units.h"
#include "read/gdal_dataset.h"
#include "read/path_screen.h"
#include "read/text.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;
constexpr const char* ground_size_flag = "--size WxD";

// A national grid keeps its scale closer to 1 than this, and its metres are taken as they are, as its users do. Its
// tiles then have one size, too.
constexpr double negligible_scale_error = 0.005;

GdalOwner owned_reference(GdalLibrary::Handle reference) {
    return {reference, load_gdal().OSRDestroySpatialReference};
}

std::string letters_of(std::string_view text) {
    std::string letters = lower_case(text);
    std::erase_if(letters, [](char c) { return c < 'a' || c > 'z'; });
    return letters;
}

std::string text_of_reference(GdalLibrary::Handle reference) {
    const GdalLibrary& gdal = load_gdal();
    gdal.OSRSetAxisMappingStrategy(reference, GdalLibrary::easting_first);
    const char* authority = gdal.OSRGetAuthorityName(reference, nullptr);
    if (authority && std::string_view(authority) == "EPSG") {
        const char* code = gdal.OSRGetAuthorityCode(reference, nullptr);
        std::string name = fmt::format("EPSG:{}", code ? code : "");
        const GdalOwner registered = import_reference(name);
        if (registered && gdal.OSRIsSame(reference, registered.get())) return name;
    }
    char* wkt = nullptr;
    constexpr std::array<const char*, 3> options{"FORMAT=WKT2_2018", "MULTILINE=NO", nullptr};
    gdal.OSRExportToWktEx(reference, &wkt, options.data());
    const GdalOwner owner(wkt, gdal.VSIFree);
    return wkt ? wkt : "";
}

// Esri's older form of a .prj has a line such as "Zunits FEET", which GDAL passes over.
std::optional<double> esri_height_unit(std::string_view text) {
    for (std::string_view word = take_word(text); !word.empty(); word = take_word(text)) {
        if (lower_case(word) == "zunits") return metres_in_unit(take_word(text));
    }
    return std::nullopt;
}

struct Ellipsoid {
    double radius = 6378137;
    double flattening = 1 / 298.257223563;

    double eccentricity_squared() const { return flattening * (2 - flattening); }

    glm::dvec3 point_at(double longitude, double latitude) const {
        const double sine = maths::sin(latitude);
        const double prime_radius = radius / std::sqrt(1 - eccentricity_squared() * sine * sine);
        return prime_radius * glm::dvec3(maths::cos(latitude) * maths::cos(longitude),
                                         maths::cos(latitude) * maths::sin(longitude),
                                         (1 - eccentricity_squared()) * sine);
    }
};

Ellipsoid ellipsoid_of(GdalLibrary::Handle reference) {
    const double radius = load_gdal().OSRGetSemiMajor(reference, nullptr);
    return {radius, 1 - load_gdal().OSRGetSemiMinor(reference, nullptr) / radius};
}

// Rounded to a float, so that the last bit of a maths library's answer cannot change a bake.
double cosine_of_latitude(double latitude, const char* units, Remarks& remarks) {
    if (!(std::abs(latitude) <= std::numbers::pi / 2 + 1e-9)) {
        throw Error("its coordinate system puts it beyond a pole; assign it the right one, as with gdal_edit -a_srs");
    }
    const double degrees = latitude / radians_per_degree;
    remarks.inferences.push_back({"latitude", fmt::format("{:.6g}", degrees),
                                  fmt::format("{} are turned into metres as at latitude {:.4g}", units, degrees),
                                  ground_size_flag});
    return static_cast<float>(maths::cos(latitude));
}

// The middle of a grid and its two steps, in map units.
struct GridAxes {
    glm::dvec2 centre;
    glm::dvec2 along_row;
    glm::dvec2 down_column;

    glm::dvec2 cell_size(const glm::dvec2& metres_per_unit) const {
        return {glm::length(along_row * metres_per_unit), glm::length(down_column * metres_per_unit)};
    }
};

glm::dvec2 cell_in_angles(const GridAxes& axes, double unit, const Ellipsoid& ellipsoid, Remarks& remarks) {
    const double cosine = cosine_of_latitude(axes.centre.y * unit, "degrees", remarks);
    const double w = 1 - ellipsoid.eccentricity_squared() * (1 - cosine * cosine);
    const double prime_radius = ellipsoid.radius / std::sqrt(w);
    return axes.cell_size(unit * prime_radius * glm::dvec2(cosine, (1 - ellipsoid.eccentricity_squared()) / w));
}

// What one metre of the map along each axis of the grid is on the ground, as a chord, so that a pole is no special
// case. Nothing where the projection has no answer.
std::optional<glm::dmat2x3> ground_steps(GdalLibrary::Handle projected, const GridAxes& axes, double unit) {
    const GdalLibrary& gdal = load_gdal();
    const GdalOwner geographic = owned_reference(gdal.OSRCloneGeogCS(projected));
    if (!geographic) return std::nullopt;
    gdal.OSRSetAxisMappingStrategy(geographic.get(), GdalLibrary::easting_first);
    const GdalOwner inverse(gdal.OCTNewCoordinateTransformation(projected, geographic.get()),
                            gdal.OCTDestroyCoordinateTransformation);
    if (!inverse) return std::nullopt;
    const double angle = gdal.OSRGetAngularUnits(geographic.get(), nullptr);
    const Ellipsoid ellipsoid = ellipsoid_of(projected);
    const auto on_ground = [&](glm::dvec2 point) {
        if (!gdal.OCTTransform(inverse.get(), 1, &point.x, &point.y, nullptr)) return glm::dvec3(NAN);
        return ellipsoid.point_at(point.x * angle, point.y * angle);
    };
    const auto step = [&](const glm::dvec2& axis) {
        constexpr double reach = 500;
        const glm::dvec2 offset = glm::normalize(axis) * (reach / unit);
        return (on_ground(axes.centre + offset) - on_ground(axes.centre - offset)) / (2 * reach);
    };
    const glm::dmat2x3 steps(step(axes.along_row), step(axes.down_column));
    if (!std::isnormal(glm::length(glm::cross(steps[0], steps[1])))) return std::nullopt;
    return steps;
}

glm::dvec2 projection_scale(const glm::dmat2x3& steps, Remarks& remarks) {
    // Rounded as the cosine is.
    const glm::dvec2 scale(glm::vec2(glm::length(steps[0]), glm::length(steps[1])));
    const double shear = maths::asin(std::min(std::abs(glm::dot(steps[0], steps[1])) / (scale.x * scale.y), 1.0));
    if (shear > 3 * radians_per_degree) {
        remarks.warnings.push_back(
            fmt::format("its projection shears the ground here by {:.0f} degrees; --crs local straightens it",
                        shear / radians_per_degree));
    }
    if (std::max(std::abs(scale.x - 1), std::abs(scale.y - 1)) < negligible_scale_error) return glm::dvec2(1);
    remarks.inferences.push_back(
        {"projection_scale", fmt::format("{:.6g}x{:.6g}", scale.x, scale.y),
         fmt::format("a metre of its projection is {:.4g} m by {:.4g} m of ground, as at its centre", scale.x, scale.y),
         ground_size_flag});
    return scale;
}

glm::dvec2 cell_on_ground(const std::string& crs, const GridAxes& axes, Remarks& remarks) {
    // These two need no GDAL, so neither does an ASCII grid.
    if (crs.empty()) return axes.cell_size(glm::dvec2(1));
    if (crs == wgs84_degrees) return cell_in_angles(axes, radians_per_degree, {}, remarks);

    const GdalLibrary& gdal = load_gdal();
    const GdalSession session;
    const GdalOwner owner = import_reference(crs);
    GdalLibrary::Handle reference = owner.get();
    if (!reference) throw Error("GDAL does not understand its coordinate system; assign one with gdal_edit -a_srs");
    if (gdal.OSRIsGeographic(reference)) {
        return cell_in_angles(axes, gdal.OSRGetAngularUnits(reference, nullptr), ellipsoid_of(reference), remarks);
    }
    const double unit = gdal.OSRGetLinearUnits(reference, nullptr);
    if (!gdal.OSRIsProjected(reference)) return axes.cell_size(glm::dvec2(unit));
    // Web Mercator is defined on a sphere, and measured on it here, so that its square cells stay square.
    const char* given_name = gdal.OSRGetName(reference);
    const std::string name = letters_of(given_name ? given_name : "");
    if (name.find("pseudomercator") != std::string::npos || name.find("webmercator") != std::string::npos) {
        const double latitude = maths::atan(maths::sinh(axes.centre.y * unit / Ellipsoid().radius));
        return axes.cell_size(glm::dvec2(unit * cosine_of_latitude(latitude, "Web Mercator units", remarks)));
    }
    const std::optional<glm::dmat2x3> steps = ground_steps(reference, axes, unit);
    return axes.cell_size(glm::dvec2(unit)) * (steps ? projection_scale(*steps, remarks) : glm::dvec2(1));
}

}  // namespace

bool names_a_path(std::string_view text) {
    std::string packed = lower_case(text);
    std::erase_if(packed, [](unsigned char c) { return c <= ' '; });
    const auto has_path_after = [&](std::string_view key) {
        for (std::size_t at = 0; (at = packed.find(key, at)) != std::string::npos;) {
            at = packed.find_first_of("]/\\", at);
            if (at != std::string::npos && packed[at] != ']') return true;
        }
        return false;
    };
    constexpr std::array keys{
        "init=", "grids=", "+file=", "+model=", "parameterfile[", "parameterfile(", "proj4_grids"};
    PathScreen screen;
    screen.feed(text);
    return screen.has_found() || std::ranges::any_of(keys, has_path_after);
}

// OSRSetFromUserInput would also take the text for a file's name or an address.
GdalOwner import_reference(std::string_view text) {
    const GdalLibrary& gdal = load_gdal();
    if (names_a_path(text)) return owned_reference(nullptr);
    std::vector<std::string> lines;
    std::string whole;
    TextLines reader(std::as_bytes(std::span(text)));
    while (const std::optional<std::string_view> line = reader.next()) {
        const std::size_t start = line->find_first_not_of(" \t");
        if (start != std::string_view::npos) whole += lines.emplace_back(line->substr(start)) + ' ';
    }
    GdalOwner reference = owned_reference(gdal.OSRNewSpatialReference(nullptr));
    int failure = 0;
    if (int code = 0; lower_case(whole).starts_with("epsg:")) {
        std::from_chars(whole.data() + 5, whole.data() + whole.size(), code);
        failure = gdal.OSRImportFromEPSG(reference.get(), code);
    } else if (whole.starts_with('+')) {
        failure = gdal.OSRImportFromProj4(reference.get(), whole.c_str());
    } else if (const char* start = whole.c_str(); whole.find('[') != std::string::npos) {
        failure = gdal.OSRImportFromWkt(reference.get(), &start);
    } else {
        failure = lines.empty() ? 1 : gdal.OSRImportFromESRI(reference.get(), null_ended(lines).data());
    }
    if (failure != 0) reference.reset();
    if (reference) gdal.OSRSetAxisMappingStrategy(reference.get(), GdalLibrary::easting_first);
    return reference;
}

std::optional<CoordinateSystem> coordinate_system_of(void* reference) {
    if (!reference) return std::nullopt;
    const GdalLibrary& gdal = load_gdal();
    const GdalSession session;
    const GdalOwner horizontal = owned_reference(gdal.OSRClone(reference));
    CoordinateSystem system;
    if (gdal.OSRIsCompound(reference)) {
        system.vertical_unit = gdal.OSRGetTargetLinearUnits(reference, "VERT_CS", nullptr);
        if (gdal.OSRDemoteTo2D) gdal.OSRDemoteTo2D(horizontal.get(), nullptr);
    }
    system.crs = text_of_reference(horizontal.get());
    if (system.crs.empty()) return std::nullopt;
    if (names_a_path(system.crs)) refuse_named_path();
    if (!gdal.OSRIsGeographic(horizontal.get())) {
        system.is_local = !gdal.OSRIsProjected(horizontal.get());
        system.ground_unit = gdal.OSRGetLinearUnits(horizontal.get(), nullptr);
    }
    return system;
}

std::optional<CoordinateSystem> parse_coordinate_system(std::string_view text) {
    text = text.substr(0, text.find('\0'));
    const GdalSession session;
    std::optional<CoordinateSystem> system = coordinate_system_of(import_reference(text).get());
    if (system && !system->vertical_unit) system->vertical_unit = esri_height_unit(text);
    return system;
}

glm::dvec2 ground_size(const MapGrid& georeference, std::int64_t columns, std::int64_t rows, Remarks& remarks) {
    const std::array<double, 6>& t = georeference.transform;
    const glm::dvec2 samples(columns, rows);
    GridAxes axes{{t[0], t[3]}, {t[1], t[4]}, {t[2], t[5]}};
    axes.centre = axes.centre + axes.along_row * (samples.x / 2) + axes.down_column * (samples.y / 2);
    const glm::dvec2 cell = cell_on_ground(georeference.crs, axes, remarks);
    if (!std::isnormal(cell.x * samples.x) || !std::isnormal(cell.y * samples.y) ||
        !std::isfinite(axes.centre.x + axes.centre.y)) {
        throw Error("its cells have no usable size; correct its georeferencing");
    }
    return cell * (samples - 1.0);
}

std::optional<double> metres_in_unit(std::string_view name) {
    constexpr double us_foot = 1200.0 / 3937;
    std::string unit = letters_of(name);
    for (const auto& [spelling, ours] : {std::pair("meter", "metre"), {"feet", "foot"}}) {
        const std::size_t at = unit.find(spelling);
        if (at != std::string::npos) unit.replace(at, std::string_view(spelling).size(), ours);
    }
    // As in "metres above sea level".
    if (const std::size_t at = unit.find("above"); at != std::string::npos) unit.resize(at);
    if (unit.ends_with("res") || unit.ends_with("oms") || unit.ends_with("rds")) unit.pop_back();
    const std::map<std::string_view, double> units{{"m", 1},
                                                   {"metre", 1},
                                                   {"masl", 1},
                                                   {"dm", 0.1},
                                                   {"decimetre", 0.1},
                                                   {"cm", 0.01},
                                                   {"centimetre", 0.01},
                                                   {"mm", 0.001},
                                                   {"millimetre", 0.001},
                                                   {"km", 1000},
                                                   {"kilometre", 1000},
                                                   {"ft", 0.3048},
                                                   {"foot", 0.3048},
                                                   {"internationalfoot", 0.3048},
                                                   {"footinternational", 0.3048},
                                                   {"footintl", 0.3048},
                                                   {"ussurveyfoot", us_foot},
                                                   {"surveyfoot", us_foot},
                                                   {"usft", us_foot},
                                                   {"ftus", us_foot},
                                                   {"footus", us_foot},
                                                   {"usfoot", us_foot},
                                                   {"yard", 0.9144},
                                                   {"fathom", 1.8288}};
    const auto entry = units.find(unit);
    return entry == units.end() ? std::nullopt : std::optional(entry->second);
}

}  // namespace terrabake
