#include "place/region.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <system_error>
#include <utility>

#include "core/file_bytes.h"
#include "core/units.h"
#include "field/top_surface.h"
#include "place/cutting.h"
#include "place/mosaic.h"
#include "place/projections.h"
#include "place/target.h"
#include "place/vectors.h"
#include "read/coordinate_system.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

void require_of_region(bool holds, const std::string& message) {
    if (!holds) throw Error(message, Error::Kind::usage);
}

// "local" or "EPSG:N", from either in any letter case or from a bare number.
std::string checked_crs(const std::string& text) {
    std::string code = lower_case(text);
    if (code.empty() || code == "local") return code;
    if (code.starts_with("epsg:")) code.erase(0, 5);
    const bool is_number =
        !code.empty() && code.size() < 9 && code.find_first_not_of("0123456789") == std::string::npos;
    const std::optional<CoordinateSystem> system = is_number ? parse_coordinate_system("EPSG:" + code) : std::nullopt;
    require_of_region(
        system && !system->is_local,
        fmt::format("--crs {} is no map's coordinate system that GDAL knows; give one such as EPSG:32632, or local",
                    text));
    return system->crs;
}

RegionOptions checked_region(RegionOptions options) {
    require_of_region(options.crop.has_value() + options.around.has_value() + options.window.has_value() <= 1,
                      "--crop, --around and --window each choose the part to bake; give one of them");
    require_of_region(options.around.has_value() == options.radius.has_value(),
                      "--around and --radius go together, as in --around 46.55,7.98 --radius 5km");
    const auto is_longitude = [](double degrees) { return degrees >= -360 && degrees <= 360; };
    if (options.crop) {
        const auto [west, south, east, north] = *options.crop;
        require_of_region(
            is_longitude(west) && is_longitude(east) && west != east && south >= -90 && south < north && north <= 90,
            "--crop takes degrees as west,south,east,north, with south below north, as in 7.9,46.5,8.1,46.6");
    }
    if (options.around) {
        require_of_region(
            std::abs((*options.around)[0]) <= 90 && is_longitude((*options.around)[1]),
            "--around takes degrees as latitude,longitude, with latitude from -90 to 90, as in 46.55,7.98");
        require_of_region(*options.radius > 0 && *options.radius <= 1e7,
                          "--radius must be above zero and at most 10000km, as in 5km");
    }
    if (options.window) {
        const auto [left, top, columns, rows] = *options.window;
        require_of_region(left >= 0 && top >= 0 && columns >= 2 && rows >= 2,
                          "--window takes samples as left,top,width,height, at least 2 a side, as in 0,0,513,513");
    }
    options.crs = checked_crs(options.crs);
    return options;
}

std::vector<std::filesystem::path> surveys_in(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> files;
    std::error_code failure;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder, failure)) {
        if (!entry.is_directory(failure) && is_survey_name(entry.path())) files.push_back(entry.path());
    }
    if (files.empty()) {
        throw Error(path_text(folder) +
                    ": it is a folder with no survey in it, such as a GeoTIFF, HGT or ASC; name a file");
    }
    std::ranges::sort(files);
    return files;
}

Source read_rasters(const std::vector<std::filesystem::path>& files, const ReadOptions& read_options,
                    const RegionOptions& options, Remarks& remarks) {
    Projections projections;
    const Mosaic mosaic(files, read_options, projections);
    const Target target = choose_target(mosaic, options, projections, remarks);
    std::optional<Source> source = mosaic.read(target.wanted, remarks);
    if (!source) refuse_empty_part(mosaic, options, projections);
    source->name = mosaic.name();
    source->georeference = target.wanted.grid;
    source->whole = target.whole;
    source->field.width = source->field.columns - 1;
    source->field.depth = source->field.rows - 1;
    if (mosaic.is_survey()) measure_ground(*source, remarks);
    return std::move(*source);
}

// Turns a mesh into the grid that it would be baked from, and cuts that.
void cut_mesh(Source& source, const RegionOptions& options, Remarks& remarks) {
    if (options.crop || options.around || !options.crs.empty()) {
        throw Error(source.name + ": a mesh has no place on Earth for --crop, --around or --crs; use --window");
    }
    if (!options.window && (options.keeps_mesh || !(options.outline || options.aspect))) return;
    TopSurface top = top_surface(source, std::nullopt, remarks);
    for (float& height : top.field.heights) height = static_cast<float>(height + top.datum);
    source.field = std::move(top.field);
    source.georeference = extent_of(source).grid;
    source.mesh.reset();
    if (options.window) cut_source(source, checked_window(*options.window, extent_of(source), source.name));
    if (options.outline) {
        const MapBox box = outline_box(*options.outline, extent_of(source), source.kind).grown(0.99);
        cut_source(source, samples_in(overlap_of(box, rim_of(extent_of(source)))));
    }
}

}  // namespace

std::vector<std::filesystem::path> list_inputs(const std::vector<std::filesystem::path>& inputs) {
    std::vector<std::filesystem::path> files;
    for (const std::filesystem::path& input : inputs) {
        std::error_code ignored;
        const auto named = std::filesystem::is_directory(input, ignored) ? surveys_in(input) : std::vector{input};
        files.insert(files.end(), named.begin(), named.end());
    }
    return files;
}

Source read_region(const std::vector<std::filesystem::path>& inputs, const ReadOptions& read_options,
                   const RegionOptions& unchecked, Remarks& remarks) {
    const RegionOptions options = checked_region(unchecked);
    const std::vector<std::filesystem::path> files = list_inputs(inputs);
    require_of_region(!files.empty(), "there is no input; name a heightmap, a survey or a mesh");
    const bool is_mesh = !read_options.raw && lower_case(path_text(files[0].extension())) == ".obj";
    const bool is_all = !options.crop && !options.around && !options.window && !options.outline && options.crs.empty();
    const bool is_plain = files.size() == 1 && (is_mesh || is_all);

    Source source =
        is_plain ? read_source(files[0], read_options, remarks) : read_rasters(files, read_options, options, remarks);
    source.holds_elevations =
        read_options.encoding == Encoding::terrain_rgb || read_options.encoding == Encoding::terrarium;
    if (source.mesh) cut_mesh(source, options, remarks);
    if (source.mesh) return source;

    // A survey's ground size stays as it was measured, so that a box of some aspect keeps it.
    if (options.trims_voids && window_of_data(source.field).columns > 0)
        cut_source(source, window_of_data(source.field));
    if (options.aspect) cut_source(source, window_of_aspect(source.field, *options.aspect));
    if (std::ranges::all_of(source.field.heights, [](float height) { return std::isnan(height); })) {
        throw Error(source.name + ": every sample of the part to bake is a void; choose a part that has heights");
    }
    if (!is_plain) warn_of_towering_heights(source, remarks);
    return source;
}

}  // namespace terrabake
