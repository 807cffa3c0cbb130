// The last defence against a misread: no ground is many times as high as it is wide.
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "read/read.h"

namespace terrabake {
namespace {

constexpr double steepest_proportion = 10;

double range_of_heights(const Heightfield& field) {
    float low = std::numeric_limits<float>::infinity();
    float high = -low;
    // In this order of arguments a void is passed over.
    for (const float height : field.heights) {
        low = std::min(low, height);
        high = std::max(high, height);
    }
    return static_cast<double>(high) - low;
}

const char* likely_causes(const Source& source) {
    if (source.mesh) return "check its units, and which axis is --up";
    if (source.format == "EHdr" || source.format == "ENVI") {
        return "check that its .hdr gives the right byte order, cell size and sample type (such as PIXELTYPE FLOAT)";
    }
    return "give --nodata if a value marks voids, --size WxD if its cells are in another unit, or --height if its "
           "heights are";
}

}  // namespace

void warn_of_towering_heights(const Source& source, Remarks& remarks, std::optional<double> span) {
    if (source.kind == Source::Kind::image) return;
    double width = std::max(source.field.width, source.field.depth);
    double height = (span ? *span : range_of_heights(source.field)) * source.metres_per_value;
    if (source.mesh) {
        const auto [low, high] = corners_of(*source.mesh);
        width = std::max(high.x - low.x, high.z - low.z);
        height = high.y - low.y;
    }
    if (!(height > steepest_proportion * width) || width == 0) return;
    remarks.warnings.push_back(fmt::format("its heights span {:.0f} times its width, so it may be misread; {}",
                                           height / width, likely_causes(source)));
}

}  // namespace terrabake
