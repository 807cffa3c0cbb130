// From a raster's stored values to heights, window by window.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "read/raster.h"

namespace terrabake {

/// The sides of the windows in which a raster is best read. Both are multiples of 128.
struct PieceSize {
    std::int64_t columns;
    std::int64_t rows;
};

PieceSize piece_size_of(const Raster& raster);

/// Of a window in the file's own order: its values, with those that a mask hides as voids.
Heightfield stored_values(const Raster& raster, const Window& stored, Remarks& remarks);

/// Whether `test` holds for any piece of `stored_values`.
bool any_piece(const Raster& raster, const Window& stored, const std::function<bool(const Heightfield&)>& test);

/// Marks voids, applies scale and offset, and puts north at the top.
class RasterReader {
public:
    /// `scope` is all that will be read, with north up. Over that it judges whether an untagged value marks voids.
    RasterReader(Raster raster, std::optional<double> nodata, const Window& scope);

    /// Several threads may read at once, unless the raster `reads_in_order`.
    Heightfield read(const Window& window, Remarks& remarks) const;

    /// The scope, with no copy of a raster that is held.
    Heightfield take(Remarks& remarks) &&;

private:
    Heightfield heights_from(Heightfield values, bool is_all, Remarks& remarks) const;
    bool is_crowded(float marker) const;

    Raster raster_;
    std::optional<double> nodata_;
    Flips flips_;
    Window whole_;
    Window scope_;
    mutable std::mutex mutex_;
    mutable std::map<float, bool> crowded_;
};

}  // namespace terrabake
