#include "plants/plants.h"

#include "plants/card.h"
#include "plants/kinds.h"

namespace terrabake {

Species grow_plant(PlantKind kind, std::uint64_t seed) {
    if (kind == PlantKind::boulder) return plants::grow_boulder(seed);
    Species species = kind == PlantKind::conifer     ? plants::grow_conifer(seed)
                      : kind == PlantKind::broadleaf ? plants::grow_broadleaf(seed)
                                                     : plants::grow_bush(seed);
    plants::add_card_level(species);
    return species;
}

}  // namespace terrabake
