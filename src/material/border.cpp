#include "material/border.h"

namespace terrabake {

std::optional<MaterialSet> with_border_layer(const MaterialSet& set, const ModelFrame& frame, std::size_t most_layers) {
    // The rim of the land is still land, however it is rounded.
    const glm::vec2 land = frame.inner_size / frame.size * (1 + 1e-5);
    if ((land.x >= 1 && land.y >= 1) || set.layers.size() >= most_layers) return std::nullopt;
    MaterialSet framed = set;
    for (SpeciesRules& species : framed.species) species.on_layers[framed.layers.size()] = 0;
    MaterialLayer& border = framed.layers.emplace_back();
    border.layer.name = "border";
    border.layer.tint = set.base_colour;
    border.rules.emplace_back().outside = {land.x, land.y};
    return framed;
}

}  // namespace terrabake
