// Pictures on their way into a terrain. Each is coded as the file will hold it, and its texture is made from what comes
// back, so that a bake and a reading of its file agree to the bit.
#pragma once

#include <vector>

#include "core/image.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Colours keep the quality of a good JPEG, and their alpha is exact. The channels of BC4 and BC5 come back within
/// about 1 of 255.
Texture mipmapped_texture(Image picture, TextureFormat format);

/// BC4 from red, to within about 4 of 255, for what the eye does not check closely, such as a roughness or a density.
Texture coarse_texture(Image picture);

/// As those two, for BC4 and BC5 that lie as a tile's maps do. Where two tiles overlap they come back the same.
/// A tile that is only seen from afar comes back within about 2 of 255.
Texture tile_texture(Image picture, TextureFormat format, bool is_far);
Texture coarse_tile_texture(Image picture);

/// The same as the first for a picture whose first mips, or all of them, have been made in some other way.
Texture mipmapped_texture(std::vector<Image> levels, TextureFormat format);

/// Fills the two textures of a layer that is not `rain`. Either picture may be empty.
void set_layer_textures(Layer& layer, Image colour_and_relief, Image normal);

}  // namespace terrabake
