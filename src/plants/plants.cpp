#include "plants/plants.h"

#include <array>
#include <cstddef>

#include "plants/card.h"
#include "plants/kinds.h"

namespace terrabake {

Species grow_plant(PlantKind kind, std::uint64_t seed) {
    constexpr std::array growers{plants::grow_conifer, plants::grow_broadleaf, plants::grow_bush,
                                 plants::grow_boulder, plants::grow_pine,      plants::grow_birch,
                                 plants::grow_palm,    plants::grow_fern,      plants::grow_flowers};
    Species species = growers.at(static_cast<std::size_t>(kind))(seed);
    // Flowers are as cheap as a card.
    if (kind != PlantKind::flowers) plants::add_card_level(species);
    return species;
}

}  // namespace terrabake
