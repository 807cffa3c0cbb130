#include "bake/batch/thumbnail.h"

#include <stb_image_write.h>

#include "core/base64.h"
#include "write/preview/preview.h"

namespace terrabake {

std::string thumbnail_of(const Terrain& terrain) {
    constexpr int quality = 85;
    const Image image = render_preview(terrain, {.width = 560, .height = 350});
    std::string jpeg;
    const auto append = [](void* text, void* bytes, int count) {
        static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), static_cast<std::size_t>(count));
    };
    stbi_write_jpg_to_func(append, &jpeg, image.width, image.height, 4, image.pixels.data(), quality);
    return "data:image/jpeg;base64," + base64(jpeg);
}

}  // namespace terrabake
