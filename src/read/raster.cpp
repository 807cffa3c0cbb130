#include "read/raster.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <iterator>
#include <utility>

#include "read/raster_reader.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

// For coordinates of no stated system. Longitudes may run from -180 or from 0.
std::string inferred_crs(const std::array<double, 6>& t, const Heightfield& whole, Remarks& remarks) {
    const glm::dvec2 along_row(t[1], t[4]);
    const glm::dvec2 down_column(t[2], t[5]);
    const glm::dvec2 centre =
        glm::dvec2(t[0], t[3]) + along_row * (whole.columns / 2.0) + down_column * (whole.rows / 2.0);
    const glm::dvec2 reach =
        glm::abs(along_row) * ((whole.columns - 1) / 2.0) + glm::abs(down_column) * ((whole.rows - 1) / 2.0);
    const bool is_fine = glm::length(along_row) < 0.1 && glm::length(down_column) < 0.1;
    const bool degrees = is_fine && centre.x - reach.x >= -180.001 && centre.x + reach.x <= 360.001 &&
                         reach.x <= 180.001 && std::abs(centre.y) + reach.y <= 90.001;
    const char* unit = degrees ? "degrees" : "metres";
    remarks.inferences.push_back({"ground_unit", unit,
                                  fmt::format("it has no coordinate system, and its cells are taken as {}", unit),
                                  "--size WxD"});
    return std::string(degrees ? wgs84_degrees : "");
}

double height_unit(const Raster& raster, Remarks& remarks) {
    if (raster.metres_per_value) return *raster.metres_per_value;
    if (!raster.system) return 1;
    if (raster.system->vertical_unit) return *raster.system->vertical_unit;
    const double ground_unit = raster.system->ground_unit.value_or(1);
    if (std::abs(ground_unit - 0.3048) > 1e-3) return 1;
    remarks.inferences.push_back({"height_unit", "feet",
                                  "its heights have no unit, and are taken as feet like its ground",
                                  "--exaggeration 3.2808"});
    return ground_unit;
}

MapGrid north_up_grid(const Raster& raster, Remarks& remarks) {
    const Heightfield& whole = raster.source.field;
    return {Flips(raster).applied(*raster.transform, whole),
            raster.system ? raster.system->crs : inferred_crs(*raster.transform, whole, remarks)};
}

void check_within(const Window& window, const Heightfield& whole) {
    if (std::min(window.left, window.top) < 0 || std::min(window.columns, window.rows) < 1 ||
        window.columns > whole.columns - window.left || window.rows > whole.rows - window.top) {
        throw Error(fmt::format("the window {},{},{},{} does not lie within its {} x {} samples; give one that does",
                                window.left, window.top, window.columns, window.rows, whole.columns, whole.rows));
    }
}

}  // namespace

Flips::Flips(const Raster& raster) {
    if (!raster.transform) return;
    const std::array<double, 6>& t = *raster.transform;
    columns = t[1] < 0 && t[4] == 0;
    rows = (t[1] * t[5] > t[4] * t[2]) != columns;
}

Window Flips::stored(Window window, const Window& whole) const {
    if (columns) window.left = whole.columns - window.left - window.columns;
    if (rows) window.top = whole.rows - window.top - window.rows;
    return window;
}

std::array<double, 6> Flips::applied(std::array<double, 6> t, const Heightfield& whole) const {
    if (columns) t = {t[0] + t[1] * whole.columns, -t[1], t[2], t[3] + t[4] * whole.columns, 0 - t[4], t[5]};
    if (rows) t = {t[0] + t[2] * whole.rows, t[1], 0 - t[2], t[3] + t[5] * whole.rows, t[4], -t[5]};
    return t;
}

void Flips::apply(Heightfield& field) const {
    const auto row = [&](int number) {
        return field.heights.begin() + static_cast<std::ptrdiff_t>(field.index(0, number));
    };
    for (int i = 0; columns && i < field.rows; ++i) std::reverse(row(i), row(i + 1));
    for (int i = 0; rows && i < field.rows / 2; ++i) std::swap_ranges(row(i), row(i + 1), row(field.rows - 1 - i));
}

Raster raster_from_pixels(const Pixels& pixels, const ReadOptions& options, bool is_placed, Remarks& remarks,
                          Heightfield blank) {
    const bool is_packed = options.encoding != Encoding::grey;
    Raster raster{.source = heights_from_pixels(pixels, options, remarks, std::move(blank)),
                  .is_packed = is_packed,
                  .has_markers = is_packed};
    if (is_placed && !is_packed && options.channel != Channel::a) void_transparent_pixels(pixels, raster.source.field);
    return raster;
}

void check_window_size(const Window& window) {
    // A band of a world is longer than a grid may be.
    if (limits::GridLimit{limits::grid_samples, limits::world_side}.admits(static_cast<double>(window.columns),
                                                                           static_cast<double>(window.rows)))
        return;
    check_grid(std::max<std::int64_t>(window.columns, 2), std::max<std::int64_t>(window.rows, 2));
}

void check_world_size(std::int64_t columns, std::int64_t rows) {
    if (columns < 2 || rows < 2) check_grid(columns, rows);
    if (limits::world_grid.admits(static_cast<double>(columns), static_cast<double>(rows))) return;
    throw Error(fmt::format("its {} x {} samples are past the limit of {} in all and {} on a side; cut it into tiles",
                            columns, rows, limits::world_samples, limits::world_side));
}

Heightfield blank_window(const Window& window) {
    check_window_size(window);
    return field_for(window);
}

Window window_to_read(const Raster& raster, const std::optional<Window>& window) {
    if (window) check_within(*window, raster.source.field);
    return window.value_or(window_of(raster.source.field));
}

Source describe_raster(Raster& raster, const Window& window, Remarks& remarks) {
    Heightfield whole = std::exchange(raster.source.field, {});
    Source source = raster.source;
    raster.source.field = std::move(whole);
    source.level *= std::abs(raster.scale);
    glm::dvec2 size(window.columns - 1, window.rows - 1);
    if (raster.transform) {
        MapGrid place = north_up_grid(raster, remarks);
        std::array<double, 6>& t = place.transform;
        const glm::dvec2 corner(window.left, window.top);
        t[0] += t[1] * corner.x + t[2] * corner.y;
        t[3] += t[4] * corner.x + t[5] * corner.y;
        size = ground_size(place, window.columns, window.rows, remarks);
        source.kind = Source::Kind::survey;
        source.georeference = std::move(place);
        source.metres_per_value = height_unit(raster, remarks);
    }
    source.field = {static_cast<int>(window.columns), static_cast<int>(window.rows), size.x, size.y};
    return source;
}

Source interpret_raster(Raster raster, std::optional<double> nodata, Remarks& remarks,
                        const std::optional<Window>& window) {
    const Window wanted = window_to_read(raster, window);
    if (!window) check_grid(wanted.columns, wanted.rows);
    Remarks of_place;
    Source source = describe_raster(raster, wanted, of_place);
    source.field.heights = RasterReader(std::move(raster), nodata, wanted).take(remarks).heights;
    if (!window && std::ranges::all_of(source.field.heights, [](float height) { return std::isnan(height); }))
        refuse_all_voids();
    std::ranges::move(of_place.warnings, std::back_inserter(remarks.warnings));
    std::ranges::move(of_place.inferences, std::back_inserter(remarks.inferences));
    return source;
}

void refuse_all_voids() {
    throw Error("every sample is a void; use a file that has heights, or give another --nodata");
}

RasterHeader header_of(const Raster& raster) {
    const Flips flips(raster);
    Remarks unheard;
    return {raster.source.field.columns, raster.source.field.rows,
            raster.transform ? std::optional(north_up_grid(raster, unheard)) : std::nullopt, flips.columns, flips.rows};
}

void measure_ground(Source& source, Remarks& remarks) {
    if (!source.georeference) return;
    const glm::dvec2 size = ground_size(*source.georeference, source.field.columns, source.field.rows, remarks);
    source.field.width = size.x;
    source.field.depth = size.y;
}

}  // namespace terrabake
