#include "plants/plants.h"

#include <array>
#include <cstddef>

#include "plants/card.h"
#include "plants/kinds.h"

namespace terrabake {

Species grow_plant(PlantKind kind, std::uint64_t seed) {
    constexpr std::array growers{plants::grow_conifer, plants::grow_broadleaf, plants::grow_bush, plants::grow_boulder};
    Species species = growers.at(static_cast<std::size_t>(kind))(seed);
    plants::add_card_level(species);
    return species;
}

}  // namespace terrabake
