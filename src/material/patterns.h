// The built-in textures, all generated.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "core/image.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Each channel of a pattern's colour has this mean in linear light, so that a tint alone decides its colour from afar.
inline constexpr float pattern_mean = 0.4F;

/// Tileable pictures in the channels that `Layer` describes.
struct Pattern {
    Image colour;
    Image normal;
};

std::vector<std::string_view> pattern_names();

/// By its place among the names.
Pattern make_pattern(std::size_t number, Look look = Look::model);

/// The metres from one repeat to the next at which its life-size form is true.
double life_tile_of(std::size_t number);

/// Gives a layer these textures, with the normals' lean scaled by `bump` and their green turned over if need be.
void apply_pattern(Layer& layer, Pattern pictures, float bump, bool flip_green = false);

/// The glyphs of `rain`: 8 x 8 of them, white on black.
Image make_glyph_sheet();

}  // namespace terrabake
