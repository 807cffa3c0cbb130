// A user's tree, rock or prop, with its own materials.
#pragma once

#include <filesystem>
#include <vector>

#include "core/image.h"
#include "core/remarks.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Y up, unmoved, in the file's own units.
struct Model {
    /// One for each material, with at least one triangle. A material's colour is in its vertices, whose share of sky
    /// light is whole. `texture` counts among `pictures`. A part is foliage where its picture is cut out.
    std::vector<SpeciesPart> parts;

    struct Picture {
        Image image;             ///< sRGB, of any size. It repeats.
        bool is_cutout = false;  ///< To be alpha-tested at one half. Otherwise its alpha is 255 throughout.
    };
    std::vector<Picture> pictures;
};

/// An OBJ with its MTL, a GLB or a glTF. The files that it names must lie in its folder or below.
Model read_model(const std::filesystem::path& path, Remarks& remarks);

/// The files besides itself that reading a model draws on. It reads no picture, and gives none for a bad file.
std::vector<std::filesystem::path> model_files(const std::filesystem::path& path);

}  // namespace terrabake
