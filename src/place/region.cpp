#include "place/region.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <system_error>
#include <utility>

#include "core/file_bytes.h"
#include "core/naming_file.h"
#include "core/units.h"
#include "field/field_store.h"
#include "field/top_surface.h"
#include "place/cutting.h"
#include "place/mosaic.h"
#include "place/projections.h"
#include "place/spooler.h"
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

void place_on_target(Source& source, const Mosaic& mosaic, const Target& target, Remarks& remarks) {
    source.name = mosaic.name();
    source.georeference = target.wanted.grid;
    source.whole = target.whole;
    source.field.width = source.field.columns - 1;
    source.field.depth = source.field.rows - 1;
    if (mosaic.is_survey()) measure_ground(source, remarks);
}

Source read_rasters(const std::vector<std::filesystem::path>& files, const ReadOptions& read_options,
                    const RegionOptions& options, Remarks& remarks) {
    Projections projections;
    const Mosaic mosaic(files, read_options, projections);
    const Target target = choose_target(mosaic, options, limits::held_grid, projections, remarks);
    std::optional<Source> source = mosaic.read(target.wanted, remarks);
    if (!source) refuse_empty_part(mosaic, options, projections);
    place_on_target(*source, mosaic, target, remarks);
    return std::move(*source);
}

LazySource store_rasters(const std::vector<std::filesystem::path>& files, const ReadOptions& read_options,
                         const RegionOptions& options, const Workspace& workspace, Remarks& remarks) {
    Projections projections;
    const Mosaic mosaic(files, read_options, projections);
    const Target target = choose_target(mosaic, options, limits::world_grid, projections, remarks);
    std::optional<LazySource> lazy = mosaic.store(target.wanted, workspace, remarks);
    if (!lazy) refuse_empty_part(mosaic, options, projections);
    place_on_target(lazy->source, mosaic, target, remarks);
    return std::move(*lazy);
}

double span_of(const HeightSummary& summary) {
    return static_cast<double>(summary.highest) - summary.lowest;
}

LazySource store_file(const std::filesystem::path& path, const ReadOptions& read_options, const Workspace& workspace,
                      Remarks& remarks) {
    const OpenRaster file = open_raster(path, read_options, remarks);
    const auto store = std::make_shared<FieldStore>(file.source.field.columns, file.source.field.rows, workspace);
    return naming_file(file.source.name, [&] {
        Spooler spooler(*store, file.window.samples());
        spooler.add(file, window_of(file.source.field), 1, remarks);
        spooler.finish();
        LazySource lazy{file.source, field_of(store)};
        if (span_of(*lazy.heights.summary) < 0) refuse_all_voids();
        warn_of_towering_heights(lazy.source, remarks, span_of(*lazy.heights.summary));
        return lazy;
    });
}

std::vector<std::filesystem::path> checked_inputs(const std::vector<std::filesystem::path>& inputs) {
    std::vector<std::filesystem::path> files = list_inputs(inputs);
    require_of_region(!files.empty(), "there is no input; name a heightmap, a survey or a mesh");
    return files;
}

bool is_all_as_it_lies(const RegionOptions& options) {
    return !options.crop && !options.around && !options.window && !options.outline && options.crs.empty();
}

bool holds_elevations(const ReadOptions& options) {
    return options.encoding == Encoding::terrain_rgb || options.encoding == Encoding::terrarium;
}

// The last steps, for heights that are held or not. `cut` cuts both the source and its `heights`.
template <class Cut>
void finish_region(Source& source, const LazyField& heights, Cut cut, const RegionOptions& options, bool is_plain,
                   Remarks& remarks) {
    // A survey's ground size stays as it was measured, so that a box of some aspect keeps it.
    if (options.trims_voids) {
        if (const Window data = window_of_data(heights); data.columns > 0) cut(data);
    }
    if (options.aspect) cut(window_of_aspect(heights, *options.aspect));
    if (is_plain && !options.aspect && source.kind != Source::Kind::mesh) return;
    const double span = span_of(summarise_heights(heights));
    if (span < 0)
        throw Error(source.name + ": every sample of the part to bake is a void; choose a part that has heights");
    if (!is_plain) warn_of_towering_heights(source, remarks, span);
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
    const std::vector<std::filesystem::path> files = checked_inputs(inputs);
    const bool is_plain = files.size() == 1 && (is_one_mesh(files, read_options) || is_all_as_it_lies(options));
    Source source =
        is_plain ? read_source(files[0], read_options, remarks) : read_rasters(files, read_options, options, remarks);
    source.holds_elevations = holds_elevations(read_options);
    if (source.mesh) cut_mesh(source, options, remarks);
    if (source.mesh) return source;

    LazyField heights = lazy_view(source.field);
    const auto cut = [&](const Window& window) {
        cut_source(source, window);
        heights = lazy_view(source.field);
    };
    finish_region(source, heights, cut, options, is_plain, remarks);
    return source;
}

LazySource store_region(const std::vector<std::filesystem::path>& inputs, const ReadOptions& read_options,
                        const RegionOptions& unchecked, const Workspace& workspace, Remarks& remarks) {
    const RegionOptions options = checked_region(unchecked);
    const std::vector<std::filesystem::path> files = checked_inputs(inputs);
    const bool is_plain = files.size() == 1 && is_all_as_it_lies(options);
    LazySource lazy = is_plain ? store_file(files[0], read_options, workspace, remarks)
                               : store_rasters(files, read_options, options, workspace, remarks);
    lazy.source.holds_elevations = holds_elevations(read_options);
    lazy.heights.width = lazy.source.field.width;
    lazy.heights.depth = lazy.source.field.depth;
    const auto cut = [&](const Window& window) {
        cut_source(lazy.source, window);
        lazy.heights = cropped(std::move(lazy.heights), window);
    };
    finish_region(lazy.source, lazy.heights, cut, options, is_plain, remarks);
    return lazy;
}

bool is_one_mesh(const std::vector<std::filesystem::path>& inputs, const ReadOptions& read_options) {
    return inputs.size() == 1 && !read_options.raw && lower_case(path_text(inputs[0].extension())) == ".obj";
}

}  // namespace terrabake
