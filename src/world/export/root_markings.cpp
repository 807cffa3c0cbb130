#include "world/export/root_markings.h"

#include <algorithm>
#include <utility>

namespace terrabake {

Markings take_signs(Markings& root_markings) {
    std::vector<std::uint32_t>& indices = root_markings.indices;
    const auto sign = std::ranges::find_if(indices, [&](std::uint32_t index) {
        const MarkingVertex& vertex = root_markings.vertices[index];
        return vertex.offset != std::array<float, 2>{} || vertex.normal != std::array<float, 3>{};
    });
    const auto first = indices.begin() + (sign - indices.begin()) / 3 * 3;
    if (first == indices.end()) return {};
    Markings signs{root_markings.vertices, {first, indices.end()}, root_markings.shapes};
    indices.erase(first, indices.end());
    return signs;
}

}  // namespace terrabake
