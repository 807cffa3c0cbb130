#pragma once

#include "terrabake/terrain.h"

namespace terrabake {

/// The grass's mesh in the form that every other plant has.
inline SpeciesPart tuft_part(const Grass& grass) {
    SpeciesPart part{.indices{grass.indices.begin(), grass.indices.end()}, .is_foliage = true};
    for (const GrassVertex& vertex : grass.vertices) {
        part.vertices.push_back({vertex.position, vertex.normal, vertex.uv, {255, 255, 255, 255}});
    }
    return part;
}

}  // namespace terrabake
