#include "tbk/picture/cover_model.h"

#include <cmath>

namespace terrabake::tbk {
namespace {

// Within 4% of the length.
std::int64_t steepness_at(const StoredSurface& surface, int x, int y) {
    const auto [along_x, along_z] = surface.falls_at(x, y);
    return (123 * std::max(std::abs(along_x), std::abs(along_z)) +
            51 * std::min(std::abs(along_x), std::abs(along_z))) >>
           7;
}

}  // namespace

LandClasses classify_land(const StoredSurface& surface, ForEach for_each) {
    LandClasses land(static_cast<int>(surface.header.width), static_cast<int>(surface.header.height));
    std::int64_t total = 0;
    std::int64_t count = 0;
    for (int y = 0; y < land.height; y += 4) {
        for (int x = 0; x < land.width; x += 4, ++count) total += steepness_at(surface, x, y);
    }
    const std::int64_t pivot = 2 * total / count + 1;
    const auto [lowest, highest] = std::ranges::minmax(surface.corners.values);
    const auto foot = static_cast<double>(4 * std::int64_t{lowest});
    const auto span = static_cast<double>(4 * (std::int64_t{highest} - lowest) + 1);

    // Each operation on these whole numbers is rounded once, so every processor agrees.
    for_each(land.height, [&](int y) {
        const std::int32_t* back = surface.corners.row(y);
        const std::int32_t* front = surface.corners.row(y + 1);
        LandClass* classes = land.row(y);
        for (int x = 0; x < land.width; ++x) {
            const std::int64_t steepness = steepness_at(surface, x, y);
            const double rise =
                static_cast<double>(std::int64_t{back[x]} + back[x + 1] + front[x] + front[x + 1]) - foot;
            // Most land is low and gentle, so that is where the nodes are closest.
            classes[x] = {static_cast<std::uint16_t>(static_cast<double>(16 * (slope_nodes - 1) * steepness) /
                                                     static_cast<double>(steepness + pivot)),
                          static_cast<std::uint16_t>(16 * (height_nodes - 1) * std::sqrt(rise / span))};
        }
    });
    return land;
}

}  // namespace terrabake::tbk
