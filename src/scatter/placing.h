#pragma once

#include <vector>

#include "scatter/species.h"

namespace terrabake {

/// One for each of the set's species, with its name, roots, scales and instances, and no mesh yet.
std::vector<Species> place_species(const Terrain& terrain, const Heightfield* field, const MaterialSet& set,
                                   const DressOptions& options, Remarks& remarks);

}  // namespace terrabake
