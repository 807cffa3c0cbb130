#pragma once

#include <vector>

#include "core/heightfield.h"
#include "core/remarks.h"
#include "material/dress.h"
#include "material/material_set.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Only its levels and textures.
Species species_mesh(const SpeciesRules& rules, std::uint64_t seed, Remarks& remarks);

/// Those of the set's species that find room on a terrain that has its look, water and markings. `field` is null for a
/// kept mesh.
std::vector<Species> scatter_species(const Terrain& terrain, const Heightfield* field, const MaterialSet& set,
                                     const DressOptions& options, Remarks& remarks);

}  // namespace terrabake
