#pragma once

#include <optional>
#include <string>

#include "core/heightfield.h"
#include "core/mesh.h"

namespace terrabake {

/// What a reader understood of an input file, before any scaling.
struct Source {
    enum class Kind {
        image,   ///< No ground scale: images, raw files and EXR.
        survey,  ///< A raster whose ground size is known, with heights in metres.
        mesh,
    };

    Kind kind = Kind::image;
    std::string format;              ///< Such as "PNG" or "GeoTIFF".
    Heightfield field;               ///< Unless a mesh. Heights are the source's values; a void is NaN.
    std::optional<SourceMesh> mesh;  ///< Y up, with its faces turned to look up.
};

}  // namespace terrabake
