// A grid as a file stores it, and what turns that into heights on the ground.
#pragma once

#include <array>
#include <cmath>
#include <filesystem>
#include <functional>
#include <optional>

#include "core/remarks.h"
#include "core/source.h"
#include "read/coordinate_system.h"
#include "read/pixels.h"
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
    int block_columns = 1;  ///< Of the least that it decodes at a time.
    int block_rows = 1;
    bool reads_in_order = false;  ///< On one thread, and slowly unless from the top down.
};

/// Whichever way the file runs, the picture must be the ground as seen from above and not its mirror image.
struct Flips {
    explicit Flips(const Raster& raster);

    /// Where a window with north up lies in the file.
    Window stored(Window window, const Window& whole) const;
    std::array<double, 6> applied(std::array<double, 6> t, const Heightfield& whole) const;
    void apply(Heightfield& field) const;

    bool columns = false;
    bool rows = false;
};

/// `is_placed` says that a sidecar gives it coordinates. `blank` is as for `heights_from_pixels`.
Raster raster_from_pixels(const Pixels& pixels, const ReadOptions& options, bool is_placed, Remarks& remarks,
                          Heightfield blank);

/// The window if it lies within the raster, or all where none is given.
Window window_to_read(const Raster& raster, const std::optional<Window>& window);

/// All but the heights of a window, which is a survey where the file says where it lies. The raster is left as it was.
Source describe_raster(Raster& raster, const Window& window, Remarks& remarks);

[[noreturn]] void refuse_all_voids();

/// Marks voids, applies scale and offset, puts north at the top and works out the ground size.
Source interpret_raster(Raster raster, std::optional<double> nodata, Remarks& remarks,
                        const std::optional<Window>& window = {});

/// It needs no heights.
RasterHeader header_of(const Raster& raster);

/// As `check_grid` and `blank_field`, but a window may be one sample wide.
void check_window_size(const Window& window);
Heightfield blank_window(const Window& window);

/// As `check_grid`, for a grid that is not held.
void check_world_size(std::int64_t columns, std::int64_t rows);

/// Rounds to a float. A value too large to be a height, which is how many files mark a void, becomes NaN.
inline float to_sample(double value) {
    return std::abs(value) < 1e30 ? static_cast<float>(value) : NAN;
}

}  // namespace terrabake
