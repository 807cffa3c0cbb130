// A grid as a file stores it, and what turns that into heights on the ground.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <optional>

#include "core/remarks.h"
#include "core/source.h"
#include "read/coordinate_system.h"
#include "read/read.h"

namespace terrabake {

struct Raster {
    Source source;  ///< With its values as stored.
    std::optional<double> nodata_tag;
    double scale = 1;
    double offset = 0;

    /// As `MapGrid::transform`, but for the samples in the file's own order.
    std::optional<std::array<double, 6>> transform;
    std::optional<CoordinateSystem> system;
    std::optional<double> metres_per_value;

    int band = 0;                               ///< That the heights are from.
    bool is_packed = false;                     ///< So that a band's nodata, scale and offset do not apply.
    bool has_markers = true;                    ///< Whether a value might mark voids with no tag to say so.
    std::optional<std::filesystem::path> mask;  ///< A raster whose zeros are voids.

    /// Set where the format can be read in part, and the field then has no heights. The window is in the file's order.
    std::function<Heightfield(const Window&, Remarks&)> read_part;
};

/// Marks voids, applies scale and offset, puts north at the top and works out the ground size.
Source interpret_raster(Raster raster, std::optional<double> nodata, Remarks& remarks,
                        const std::optional<Window>& window = {});

/// It needs no heights.
RasterHeader header_of(const Raster& raster);

/// As `check_grid` and `blank_field`, but a window may be one sample wide.
void check_window_size(const Window& window);
Heightfield blank_window(const Window& window);

/// Rounds to a float. A value too large to be a height, which is how many files mark a void, becomes NaN.
float to_sample(double value);

}  // namespace terrabake
