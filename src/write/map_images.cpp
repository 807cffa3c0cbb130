#include <algorithm>
#include <cmath>

#include "core/colour.h"
#include "core/texture.h"
#include "core/weights.h"
#include "tbk/picture/block_codec.h"
#include "terrabake/error.h"
#include "write/exports.h"

namespace terrabake {
namespace {

Image decompress_map(const Texture& map) {
    if (map.levels.empty()) {
        throw Error("the terrain has no baked maps; bake it without --maps off or --mesh keep to get them");
    }
    return decompress_level(map, 0);
}

}  // namespace

Image normal_map_image(const Terrain& terrain) {
    Image image = decompress_map(terrain.maps.normal);
    for (Rgba8& pixel : image.pixels) {
        const float east = (pixel[0] - 128) / 127.0F;
        const float north = (128 - pixel[1]) / 127.0F;
        const float up = std::sqrt(std::max(0.0F, 1 - east * east - north * north));
        pixel = {to_byte(0.5F + east / 2), to_byte(0.5F + north / 2), to_byte(0.5F + up / 2), 255};
    }
    return image;
}

Image weight_map_image(const Terrain& terrain) {
    Image image = decompress_map(weight_map(terrain.maps));
    for (Rgba8& pixel : image.pixels) {
        std::fill(pixel.begin() + static_cast<std::ptrdiff_t>(terrain.layers.size()), pixel.end(), 0);
        pixel = quantise_weights(weights_of_texel(glm::vec4(pixel[0], pixel[1], pixel[2], pixel[3]) / 255.0F));
        if (terrain.layers.size() < max_layers) pixel[3] = 255;
    }
    return image;
}

}  // namespace terrabake
