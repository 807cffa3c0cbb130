// A texture's levels are made from a coded picture, and cannot be turned back into it. So the texture carries the
// picture along, and saving it again loses nothing.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "tbk/format.h"
#include "terrabake/terrain.h"

namespace terrabake {

struct StoredForm::Content {
    tbk::Bytes picture;        ///< A section's content.
    tbk::Memory memory;        ///< What decoding it takes.
    std::uint64_t digest = 0;  ///< Of the textures that it stands for.

    std::vector<tbk::StoredSection> unknown_sections;
};

namespace tbk {

using TextureList = std::initializer_list<const Texture*>;

StoredForm stored_form(Bytes picture, Memory memory, TextureList textures);

/// Null unless `form` still stands for these textures.
const StoredForm::Content* current_form(const StoredForm& form, TextureList textures);

/// In the order of their items in the file.
auto textures_of(auto& maps) {
    return std::array{&maps.normal, &maps.occlusion, &maps.weights, &maps.exact_weights, &maps.upper_weights};
}

// The maps have one form for all of them, which the normal map carries.
void keep_stored_form(Maps& maps, Bytes surface, Memory memory);
const StoredForm::Content* current_form(const Maps& maps);

}  // namespace tbk
}  // namespace terrabake
