// Decoded images, and the heights or the picture that they hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/image.h"
#include "core/source.h"
#include "read/read.h"

namespace terrabake {

/// Rows of interleaved whole-number channels from the top left: grey, grey and alpha, RGB or RGBA.
struct Pixels {
    std::string format;
    int width = 0;
    int height = 0;
    int channels = 1;
    int bits = 8;  ///< 16 takes two bytes. 1, 2 and 4 are stretched to fill one.
    bool big_endian = false;
    std::size_t row_bytes = 0;  ///< From the start of one row to the next.
    std::shared_ptr<const std::uint8_t> data;
    std::optional<bool> is_alpha_unused;  ///< Given for a part of an image, which cannot tell.
};

/// Throws Error for a size that the caller will not take. A decoder calls it before it allocates.
using SizeCheck = std::function<void(std::int64_t width, std::int64_t height)>;

SizeCheck picture_size_check(std::int64_t longest_side);

/// Uninitialised, so that memory is taken only as it is written.
std::shared_ptr<std::uint8_t> pixel_buffer(std::size_t bytes);

/// `blank` is a `blank_field` of the right size, if the caller has made one already.
Source heights_from_pixels(const Pixels& pixels, const ReadOptions& options, Remarks& remarks, Heightfield blank = {});
Image picture_from_pixels(const Pixels& pixels);

/// Makes a void of each sample whose alpha is zero. `heights_from_pixels` does so for packed heights.
void void_transparent_pixels(const Pixels& pixels, Heightfield& field);

[[noreturn]] void refuse_missing_alpha();
[[noreturn]] void refuse_encoding(const std::string& sample_type);

/// Rec. 709. Written about green so that a grey pixel keeps its value exactly.
inline double luma_of(double red, double green, double blue) {
    return green + 0.2126 * (red - green) + 0.0722 * (blue - green);
}

}  // namespace terrabake
