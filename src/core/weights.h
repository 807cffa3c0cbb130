// Layer weights in the two forms in which they are stored.
#pragma once

#include <algorithm>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "core/image.h"
#include "terrabake/terrain.h"

namespace terrabake {

inline std::size_t layer_count(const Terrain& terrain) {
    return terrain.layers.size() + terrain.upper_layers.size();
}

/// Counting through `layers` and on through `upper_layers`.
auto& layer_at(auto& terrain, std::size_t number) {
    const std::size_t lower = terrain.layers.size();
    return number < lower ? terrain.layers[number] : terrain.upper_layers[number - lower];
}

/// From how much of the layers before it each layer covers. If the first covers all, the weights sum to 1.
inline glm::vec4 weights_of_covers(const glm::vec4& covers) {
    glm::vec4 weights;
    float uncovered = 1;
    for (int layer = 3; layer >= 0; --layer) {
        weights[layer] = uncovered * covers[layer];
        uncovered *= 1 - covers[layer];
    }
    return weights;
}

/// Bytes that sum to exactly 255 if the weights sum to 1.
inline LayerWeights quantise_weights(const glm::vec4& weights) {
    // Rounding the running total, not each share, leaves no remainder.
    LayerWeights bytes;
    float total = 0;
    int given = 0;
    for (int layer = 0; layer < 4; ++layer) {
        total += weights[layer];
        const int reached = (static_cast<int>(510 * total) + 1) / 2;
        bytes[layer] = static_cast<std::uint8_t>(reached - given);
        given = reached;
    }
    return bytes;
}

/// A texel of `Maps::weights`. A block's colours must lie on one line, so the last layer is kept out of them.
inline Rgba8 weight_texel(const glm::vec4& covers) {
    Rgba8 texel = quantise_weights(weights_of_covers({glm::vec3(covers), 0}));
    texel[3] = static_cast<std::uint8_t>((static_cast<int>(510 * covers[3]) + 1) / 2);
    return texel;
}

/// The weights that such a texel stands for, from its channels between 0 and 1. They sum to 1.
inline glm::vec4 weights_of_texel(const glm::vec4& texel) {
    return {glm::vec3(texel) * ((1 - texel.a) / std::max(texel.r + texel.g + texel.b, 1e-6F)), texel.a};
}

}  // namespace terrabake
