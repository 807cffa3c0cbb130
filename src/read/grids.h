// The readers of grids that are not whole-number images. They leave the file's name in their errors to the caller.
#pragma once

#include <optional>
#include <string_view>

#include "read/bytes.h"
#include "read/pixels.h"
#include "read/raster.h"
#include "read/read.h"

namespace terrabake {

/// `extension` is in lower case with its dot. It and the length decide the layout where none is given. The
/// raster has `read_part`, which `file` must outlive.
Raster decode_raw(Bytes file, std::string_view extension, const std::optional<RawLayout>& given,
                  const SizeCheck& check_size, Remarks& remarks);

Raster open_raw(const std::filesystem::path& path, const std::optional<RawLayout>& given, const SizeCheck& check_size,
                Remarks& remarks);

Raster decode_exr(Bytes file, std::optional<Channel> channel, const SizeCheck& check_size, Remarks& remarks);

/// An Esri ASCII grid. Its coordinate system, which stands in a file of its own, is left unset.
Raster decode_asc(Bytes file, const SizeCheck& check_size, Remarks& remarks);

/// The same with no heights, from the start of the file.
Raster decode_asc_header(std::string_view head);

/// Lines of x, y and height that lie on a regular grid.
Raster decode_xyz(Bytes file, const SizeCheck& check_size, Remarks& remarks);
bool looks_like_points(std::string_view head);

}  // namespace terrabake
