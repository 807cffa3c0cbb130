#include "core/water_faces.h"

#include <algorithm>
#include <cstddef>
#include <span>

namespace terrabake {

WaterFaces water_faces(const Water& water) {
    WaterFaces faces{.below = std::vector<float>(water.vertices.size())};
    const auto height = [&](std::uint32_t vertex) { return water.vertices[vertex].position[1]; };
    for (std::size_t first = 0; first + 2 < water.indices.size(); first += 3) {
        const auto corners = std::span(water.indices).subspan(first, 3);
        std::vector<std::uint32_t>& list = water.vertices[corners[0]].normal[1] > 0.5F ? faces.level : faces.cut;
        list.insert(list.end(), corners.begin(), corners.end());
        const float top = height(std::ranges::max(corners, {}, height));
        for (const std::uint32_t vertex : corners) {
            faces.below[vertex] = std::max(faces.below[vertex], top - height(vertex));
        }
    }
    return faces;
}

}  // namespace terrabake
