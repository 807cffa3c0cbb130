// The steps of dressing that need only the rules. A world takes most of them once, and not for each tile.
#pragma once

#include "core/remarks.h"
#include "material/dress.h"
#include "material/rules.h"

namespace terrabake {

/// If not, the rules need no measures of the terrain.
bool varies_by_place(const MaterialSet& set);

/// Fills `layers`, `upper_layers`, `base_colour` and `turf_colour` of a terrain that has its size, place and look.
void fit_layers(Terrain& terrain, const MaterialSet& set, const LayerRules& rules);

/// How well grass grows on each layer.
LayerValues grass_densities(const MaterialSet& set, const LayerRules& rules);

/// From 0 to 1, with those densities. None grows in water.
float grass_on_field(const LayerRules& rules, const LayerValues& densities, const Heightfield& field,
                     const glm::vec3& at);

/// In place of maps, for a terrain or a tile that has its geometry and layers.
void weigh_vertices(Terrain& terrain, const LayerRules& rules);

/// Call it after the rules have been applied all over the terrain.
void remark_on_rules(const Terrain& terrain, const MaterialSet& set, const LayerRules& rules,
                     const DressOptions& options, Remarks& remarks);

}  // namespace terrabake
