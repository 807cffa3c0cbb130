#include <algorithm>
#include <cmath>
#include <numeric>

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
    const Image upper = terrain.upper_layers.empty() ? Image{} : decompress_map(terrain.maps.upper_weights);
    for (std::size_t i = 0; i < image.pixels.size(); ++i) {
        Rgba8& pixel = image.pixels[i];
        std::fill(pixel.begin() + static_cast<std::ptrdiff_t>(terrain.layers.size()), pixel.end(), 0);
        const int covered =
            upper.pixels.empty() ? 0 : std::accumulate(upper.pixels[i].begin(), upper.pixels[i].end(), 0);
        const float left = static_cast<float>(std::max(255 - covered, 0)) / 255;
        pixel = quantise_weights(left * weights_of_texel(glm::vec4(pixel[0], pixel[1], pixel[2], pixel[3]) / 255.0F));
        if (terrain.layers.size() < max_layers) pixel[3] = 255;
    }
    return image;
}

Image upper_weight_map_image(const Terrain& terrain) {
    const bool has_upper = !terrain.upper_layers.empty();
    Image image = decompress_map(has_upper ? terrain.maps.upper_weights : weight_map(terrain.maps));
    for (Rgba8& pixel : image.pixels) {
        if (!has_upper) pixel = {};
        if (terrain.upper_layers.size() < max_layers) pixel[3] = 255;
    }
    return image;
}

}  // namespace terrabake
