#include "bake/batch/thumbnail.h"

#include <stb_image_write.h>

#include <algorithm>

#include "write/preview/preview.h"

namespace terrabake {
namespace {

std::string base64_of(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t start = 0; start < bytes.size(); start += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - start);
        std::uint32_t group = 0;
        for (std::size_t i = 0; i < count; ++i) group |= static_cast<std::uint8_t>(bytes[start + i]) << (16 - 8 * i);
        for (std::size_t i = 0; i < 4; ++i) text += i <= count ? digits[(group >> (18 - 6 * i)) & 63] : '=';
    }
    return text;
}

}  // namespace

std::string thumbnail_of(const Terrain& terrain) {
    constexpr int quality = 85;
    const Image image = render_preview(terrain, {.width = 560, .height = 350});
    std::string jpeg;
    const auto append = [](void* text, void* bytes, int count) {
        static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), static_cast<std::size_t>(count));
    };
    stbi_write_jpg_to_func(append, &jpeg, image.width, image.height, 4, image.pixels.data(), quality);
    return "data:image/jpeg;base64," + base64_of(jpeg);
}

}  // namespace terrabake
