#include "read/images.h"

#include <fmt/core.h>
#include <stb_image.h>

#include <bit>

namespace terrabake {

Pixels decode_with_stb(Bytes file, const std::string& format, int channels) {
    const auto* bytes = reinterpret_cast<const stbi_uc*>(file.data());
    const auto size = static_cast<int>(file.size());
    Pixels pixels{.format = format,
                  .bits = stbi_is_16_bit_from_memory(bytes, size) ? 16 : 8,
                  .big_endian = std::endian::native == std::endian::big};
    void* data = nullptr;
    if (pixels.bits == 16) {
        data = stbi_load_16_from_memory(bytes, size, &pixels.width, &pixels.height, &pixels.channels, channels);
    } else {
        data = stbi_load_from_memory(bytes, size, &pixels.width, &pixels.height, &pixels.channels, channels);
    }
    if (!data) {
        const char* reason = stbi_failure_reason();
        throw Error(fmt::format("this {} is damaged, or of a kind that is not read ({}); save it again as a plain PNG",
                                format, reason ? reason : "no reason given"));
    }
    pixels.data.reset(static_cast<std::uint8_t*>(data), stbi_image_free);
    if (channels != 0) pixels.channels = channels;
    pixels.row_bytes = static_cast<std::size_t>(pixels.width) * pixels.channels * (pixels.bits / 8);
    return pixels;
}

}  // namespace terrabake
