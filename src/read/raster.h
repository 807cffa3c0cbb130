// A grid as a file stores it, and what turns that into heights on the ground.
#pragma once

#include <array>
#include <optional>

#include "core/remarks.h"
#include "core/source.h"

namespace terrabake {

struct CoordinateSystem {
    enum class Kind { projected, geographic, web_mercator };

    Kind kind = Kind::projected;
    double unit = 1;  ///< Metres, or radians if geographic.
    double equatorial_radius = 6378137;
    double flattening = 1 / 298.257223563;
};

struct Georeference {
    /// The corner of the pixel at (column, row) lies at x = [0] + column [1] + row [2], y = [3] + column [4] + row [5].
    std::array<double, 6> transform{};
    std::optional<CoordinateSystem> system;
    std::optional<double> metres_per_value;
};

struct Raster {
    Source source;  ///< With its values as stored.
    std::optional<double> nodata_tag;
    double scale = 1;
    double offset = 0;
    std::optional<Georeference> georeference;
};

/// Marks voids, applies scale and offset, puts north at the top and works out the ground size.
Source interpret_raster(Raster raster, std::optional<double> nodata, Remarks& remarks);

/// The step of `interpret_raster` that makes a source a survey.
void place_on_ground(Source& source, const Georeference& georeference, Remarks& remarks);

/// Rounds to a float. A value too large to be a height, which is how many files mark a void, becomes NaN.
float to_sample(double value);

}  // namespace terrabake
