// The image decoders. Their errors leave the file's name to the caller.
#pragma once

#include <optional>
#include <string>

#include "read/bytes.h"
#include "read/pixels.h"

namespace terrabake {

/// Verifies every checksum.
Pixels decode_png(Bytes file, SizeCheck check_size);

/// stb_image as it is, for a file that has been checked. `channels` of zero keeps the file's own.
Pixels decode_with_stb(Bytes file, const std::string& format, int channels);

}  // namespace terrabake
