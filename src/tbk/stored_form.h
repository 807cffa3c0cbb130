// A texture's levels are made from a coded picture, and cannot be turned back into it. So the texture carries the
// picture along, and saving it again loses nothing.
#pragma once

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

}  // namespace tbk
}  // namespace terrabake
