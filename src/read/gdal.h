// Survey rasters and the rarer images, through GDAL. Errors leave the file's name to the caller.
#pragma once

#include <filesystem>
#include <optional>

#include "read/bytes.h"
#include "read/pixels.h"
#include "read/raster.h"
#include "read/read.h"

namespace terrabake {

/// Nothing where no allowed driver knows the file.
std::optional<Raster> read_gdal_raster(const std::filesystem::path& path, const ReadOptions& options, Remarks& remarks);
std::optional<Pixels> read_gdal_pixels(const std::filesystem::path& path, SizeCheck check_size);

/// The content of a .prj file. Nothing if GDAL does not understand it.
std::optional<CoordinateSystem> decode_prj(Bytes file);

}  // namespace terrabake
