#pragma once

#include <filesystem>
#include <functional>

#include "read/raster_reader.h"
#include "read/read.h"

namespace terrabake {

/// `read_source` for a raster of any size: what it would give, but with the heights left to be read by window.
struct OpenRaster {
    Source source;     ///< Of the options' window, or of all. Its field has a size and no heights.
    Window window;     ///< That part, in the file.
    Remarks of_place;  ///< These come after those of reading.

    PieceSize piece;
    bool reads_in_order = false;  ///< By one thread, in the order of the file's rows. Such a file may be held whole.
    bool flips_rows = false;      ///< That order is from the bottom up.

    /// Of a window of the file. Errors name it.
    std::function<Heightfield(const Window&, Remarks&)> read;
};

OpenRaster open_raster(const std::filesystem::path& path, const ReadOptions& options, Remarks& remarks);

}  // namespace terrabake
