// Survey rasters and the rarer images, through GDAL. Errors leave the file's name to the caller.
#pragma once

#include <filesystem>
#include <optional>

#include "read/pixels.h"
#include "read/raster.h"
#include "read/read.h"

namespace terrabake {

/// With `read_part` in place of heights. Nothing where no allowed driver knows the file. `is_placed` says that a
/// sidecar gives it coordinates, so that it is a survey and no picture.
std::optional<Raster> open_gdal_raster(const std::filesystem::path& path, const ReadOptions& options, bool is_placed,
                                       Remarks& remarks);

std::optional<Pixels> read_gdal_pixels(const std::filesystem::path& path, const SizeCheck& check_size);

/// Makes voids of `field`, which is `window` of `whole`, where the mask for that band is zero.
void apply_mask_file(const std::filesystem::path& mask, int band, const Window& whole, const Window& window,
                     Heightfield& field);

}  // namespace terrabake
