#include "read/raster.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <limits>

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

}  // namespace

float to_sample(double value) {
    return std::abs(value) < largest_sample ? static_cast<float>(value) : void_sample;
}

Source interpret_raster(Raster raster, std::optional<double> nodata, Remarks& remarks) {
    const std::array<float, 2> markers = void_markers(raster, nodata, remarks);
    Heightfield& field = raster.source.field;
    tbb::parallel_for(0, field.rows, [&](int row) {
        for (int column = 0; column < field.columns; ++column) {
            float& height = field.at(column, row);
            const bool is_void = height == markers[0] || height == markers[1] || std::isnan(to_sample(height));
            height = is_void ? void_sample : to_sample(height * raster.scale + raster.offset);
        }
    });
    if (std::all_of(field.heights.begin(), field.heights.end(), [](float height) { return std::isnan(height); })) {
        throw Error("every sample is a void; use a file that has heights, or give another --nodata");
    }
    raster.source.level *= std::abs(raster.scale);
    if (raster.georeference) place_on_ground(raster.source, *raster.georeference, remarks);
    return std::move(raster.source);
}

}  // namespace terrabake
