// Routes, pins, labels and the legend.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/features.h"
#include "core/heightfield.h"
#include "core/remarks.h"
#include "overlay/font.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// What is to be marked on a terrain, and how.
struct Overlays {
    std::vector<Features> files;          ///< Each has a colour of its own. Where labels compete, the earlier wins.
    std::optional<std::string> legend;    ///< Its title, in UTF-8.
    std::vector<Font> fonts;              ///< Tried in order for each character, before the built-in one.
    std::optional<double> letter_height;  ///< Of a label's capitals, in metres. Lines and pins keep in step with it.
    std::size_t max_triangles = 16'000;   ///< Routes and points give way to keep within it. The legend does not.
};

/// The most triangles that `make_markings` will make. It uses only the terrain's `size`, `place`, `look` and
/// `contours`, so it can be asked before meshing.
std::size_t marking_triangles(const Overlays& overlays, const Terrain& terrain);

/// For a terrain that has its geometry, base and water. Warns of whatever it leaves out. The pins of a world's
/// root stand on its `finer` ground, since they stay when its own mesh has given way.
Markings make_markings(const Overlays& overlays, const Terrain& terrain, Remarks& remarks,
                       const Heightfield* finer = nullptr);

}  // namespace terrabake
