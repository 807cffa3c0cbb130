#include <stb_image_write.h>

#include <algorithm>
#include <new>

#include "write/exports.h"

namespace terrabake {

void write_png(std::ostream& out, const Image& image) {
    const bool opaque = std::ranges::all_of(image.pixels, [](const Rgba8& pixel) { return pixel[3] == 255; });
    const int channels = opaque ? 3 : 4;
    std::vector<std::uint8_t> bytes;
    bytes.reserve(image.pixels.size() * channels);
    for (const Rgba8& pixel : image.pixels) bytes.insert(bytes.end(), pixel.begin(), pixel.begin() + channels);

    const auto write = [](void* stream, void* data, int size) {
        static_cast<std::ostream*>(stream)->write(static_cast<const char*>(data), size);
    };
    if (stbi_write_png_to_func(write, &out, image.width, image.height, channels, bytes.data(), 0) == 0) {
        throw std::bad_alloc();
    }
}

}  // namespace terrabake
