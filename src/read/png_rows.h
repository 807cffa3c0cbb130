// A PNG that is read by window. Errors leave the file's name to the caller.
#pragma once

#include <filesystem>
#include <optional>

#include "read/raster.h"

namespace terrabake {

/// With `read_part`, which holds only the window and is quickest from the top down. The first read verifies the
/// checksums of all chunks. Nothing for an interlaced file.
std::optional<Raster> open_png_rows(const std::filesystem::path& path, const ReadOptions& options, bool is_placed,
                                    const SizeCheck& check_size);

}  // namespace terrabake
