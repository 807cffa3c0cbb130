#pragma once

#include <glm/vec2.hpp>
#include <optional>

#include "core/source.h"

namespace terrabake {

/// How a model lies on its source, which is what drapes and vector files are registered by.
struct ModelFrame {
    glm::dvec2 size{1};        ///< Width and depth in metres.
    glm::dvec2 inner_size{1};  ///< Without the border: from the source's first sample to its last.
    Source::Kind kind = Source::Kind::image;
    MapExtent source;                ///< An image's coordinates are its pixels, and a mesh's those of its file.
    std::optional<MapExtent> whole;  ///< As `Source::whole`.
};

}  // namespace terrabake
