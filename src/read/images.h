// The image decoders. Each refuses a cut file, and leaves the file's name in its errors to the caller.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "read/bytes.h"
#include "read/pixels.h"

namespace terrabake {

/// Verifies every checksum. If `blank` is given, a spare thread may make it a `blank_field` of the image's size.
Pixels decode_png(std::vector<std::byte> file, const SizeCheck& check_size, Heightfield* blank = nullptr);

Pixels decode_jpeg(Bytes file, const SizeCheck& check_size);
Pixels decode_tga(Bytes file, const SizeCheck& check_size);

/// Nothing for a whole file of a variant that is left to GDAL.
std::optional<Pixels> decode_bmp(Bytes file, const SizeCheck& check_size);

/// PGM and PPM, as bytes or as text.
Pixels decode_pnm(Bytes file, const SizeCheck& check_size);

/// stb_image as it is, for a file that has been checked. `channels` of zero keeps the file's own.
Pixels decode_with_stb(Bytes file, const std::string& format, int channels);

}  // namespace terrabake
