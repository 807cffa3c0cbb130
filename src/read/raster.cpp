#include "read/raster.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <iterator>
#include <limits>

#include "read/gdal.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

constexpr float void_sample = std::numeric_limits<float>::quiet_NaN();
constexpr double largest_sample = 1e30;

// What surveys write for "unknown", often with no tag to say so.
constexpr float srtm_void = -32768;
constexpr float esri_void = -9999;

// Whether `marker` is present and nothing else comes near it, as would where it is merely the lowest ground.
bool stands_apart(const Heightfield& field, float marker) {
    const auto count = [&](auto test) { return std::count_if(field.heights.begin(), field.heights.end(), test); };
    return count([&](float height) { return height == marker; }) > 0 &&
           count([&](float height) { return height != marker && std::abs(height - marker) < 1000; }) == 0;
}

// Values that mean "unknown". NaN, which equals nothing, fills the unused places.
std::array<float, 2> void_markers(const Raster& raster, std::optional<double> nodata, Remarks& remarks) {
    const Heightfield& field = raster.source.field;
    const float tag = raster.nodata_tag ? to_sample(*raster.nodata_tag) : void_sample;
    std::array markers{tag, void_sample};
    if (!raster.has_markers && !nodata) return markers;
    if (nodata) {
        // The option replaces a tag that could be a height, such as 0, and not one that never is.
        markers = {to_sample(*nodata), tag <= esri_void ? tag : void_sample};
    } else if (tag != srtm_void && stands_apart(field, srtm_void)) {
        markers[1] = srtm_void;
        remarks.inferences.push_back({"nodata", "-32768", "-32768 marks voids, although no tag says so", "--nodata"});
    }
    for (const float suspect : {srtm_void, -32767.0F, esri_void, -99999.0F}) {
        if (suspect != markers[0] && suspect != markers[1] && stands_apart(field, suspect)) {
            remarks.warnings.push_back(fmt::format(
                "{0} is read as a height, far from all others; if it marks voids, give --nodata {0}", suspect));
        }
    }
    return markers;
}

void mark_voids(Raster& raster, std::optional<double> nodata, Remarks& remarks) {
    // Plain pixels hold no marker of their own, which spares the largest inputs a search for one.
    if (!raster.has_markers && !nodata && !raster.nodata_tag && raster.scale == 1 && raster.offset == 0) return;
    const std::array<float, 2> markers = void_markers(raster, nodata, remarks);
    Heightfield& field = raster.source.field;
    tbb::parallel_for(0, field.rows, [&](int row) {
        for (int column = 0; column < field.columns; ++column) {
            float& height = field.at(column, row);
            const bool is_void = height == markers[0] || height == markers[1] || std::isnan(to_sample(height));
            height = is_void ? void_sample : to_sample(height * raster.scale + raster.offset);
        }
    });
}

// Whichever way the file runs, the picture must be the ground as seen from above and not its mirror image.
struct Flips {
    bool columns = false;
    bool rows = false;

    explicit Flips(const Raster& raster) {
        if (!raster.transform) return;
        const std::array<double, 6>& t = *raster.transform;
        columns = t[1] < 0 && t[4] == 0;
        rows = (t[1] * t[5] > t[4] * t[2]) != columns;
    }

    Window stored(Window window, const Heightfield& whole) const {
        if (columns) window.left = whole.columns - window.left - window.columns;
        if (rows) window.top = whole.rows - window.top - window.rows;
        return window;
    }

    std::array<double, 6> applied(std::array<double, 6> t, const Heightfield& whole) const {
        if (columns) t = {t[0] + t[1] * whole.columns, -t[1], t[2], t[3] + t[4] * whole.columns, 0 - t[4], t[5]};
        if (rows) t = {t[0] + t[2] * whole.rows, t[1], 0 - t[2], t[3] + t[5] * whole.rows, t[4], -t[5]};
        return t;
    }

    void apply(Heightfield& field) const {
        const auto row = [&](int number) {
            return field.heights.begin() + static_cast<std::ptrdiff_t>(field.index(0, number));
        };
        for (int i = 0; columns && i < field.rows; ++i) std::reverse(row(i), row(i + 1));
        for (int i = 0; rows && i < field.rows / 2; ++i) std::swap_ranges(row(i), row(i + 1), row(field.rows - 1 - i));
    }
};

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

// Makes the source a survey of that window, where the file says where it lies. Its field is still the whole's.
glm::dvec2 place_on_ground(Raster& raster, const Window& window, Remarks& remarks) {
    Source& source = raster.source;
    if (!raster.transform) return {window.columns - 1, window.rows - 1};
    MapGrid place = north_up_grid(raster, remarks);
    std::array<double, 6>& t = place.transform;
    const glm::dvec2 corner(window.left, window.top);
    t[0] += t[1] * corner.x + t[2] * corner.y;
    t[3] += t[4] * corner.x + t[5] * corner.y;
    const glm::dvec2 size = ground_size(place, window.columns, window.rows, remarks);
    source.kind = Source::Kind::survey;
    source.georeference = std::move(place);
    source.metres_per_value = height_unit(raster, remarks);
    return size;
}

Heightfield cut_window(Heightfield whole, const Window& window) {
    if (window.columns == whole.columns && window.rows == whole.rows) return whole;
    Heightfield part = blank_window(window);
    for (int row = 0; row < part.rows; ++row) {
        std::copy_n(&whole.at(static_cast<int>(window.left), static_cast<int>(window.top) + row), part.columns,
                    &part.at(0, row));
    }
    return part;
}

Window whole_window(const Heightfield& field) {
    return {0, 0, field.columns, field.rows};
}

void check_window(const Window& window, const Heightfield& whole) {
    if (std::min(window.left, window.top) < 0 || std::min(window.columns, window.rows) < 1 ||
        window.columns > whole.columns - window.left || window.rows > whole.rows - window.top) {
        throw Error(fmt::format("the window {},{},{},{} does not lie within its {} x {} samples; give one that does",
                                window.left, window.top, window.columns, window.rows, whole.columns, whole.rows));
    }
}

}  // namespace

float to_sample(double value) {
    return std::abs(value) < largest_sample ? static_cast<float>(value) : void_sample;
}

void check_window_size(const Window& window) {
    check_grid(std::max<std::int64_t>(window.columns, 2), std::max<std::int64_t>(window.rows, 2));
}

Heightfield blank_window(const Window& window) {
    check_window_size(window);
    return {.columns = static_cast<int>(window.columns),
            .rows = static_cast<int>(window.rows),
            .heights = std::vector<float>(static_cast<std::size_t>(window.columns * window.rows))};
}

Source interpret_raster(Raster raster, std::optional<double> nodata, Remarks& remarks,
                        const std::optional<Window>& window) {
    Heightfield& field = raster.source.field;
    const Window whole = whole_window(field);
    if (window) check_window(*window, field);
    if (!window) check_grid(field.columns, field.rows);
    const Flips flips(raster);
    const Window stored = flips.stored(window.value_or(whole), field);
    Remarks of_place;
    const glm::dvec2 size = place_on_ground(raster, window.value_or(whole), of_place);

    field = raster.read_part ? raster.read_part(stored, remarks) : cut_window(std::move(field), stored);
    field.width = size.x;
    field.depth = size.y;
    if (raster.mask) apply_mask_file(*raster.mask, raster.band, whole, stored, field);
    mark_voids(raster, nodata, remarks);
    if (!window && std::ranges::all_of(field.heights, [](float height) { return std::isnan(height); })) {
        throw Error("every sample is a void; use a file that has heights, or give another --nodata");
    }
    flips.apply(field);
    std::ranges::move(of_place.warnings, std::back_inserter(remarks.warnings));
    std::ranges::move(of_place.inferences, std::back_inserter(remarks.inferences));
    raster.source.level *= std::abs(raster.scale);
    return std::move(raster.source);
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
