// Predicts how much a layer covers at a texel. Where a layer lies mostly follows slope and height, which the reader
// knows, so a stored table gives the odds for each pair of them. What the table misses changes slowly across the land,
// and is carried on from the texels before: where they were bare or covered it is only bounded, and carried as it was.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "tbk/picture/surface.h"

namespace terrabake::tbk {

inline constexpr int slope_nodes = 17;
inline constexpr int height_nodes = 33;

/// A texel's place among the table's nodes, in sixteenths.
struct LandClass {
    std::uint16_t slope;
    std::uint16_t height;
};
using LandClasses = PlaneOf<LandClass>;

LandClasses classify_land(const StoredSurface& surface, ForEach for_each);

struct CoverModel {
    static constexpr int certain = 63;

    std::uint8_t gain = 0;  ///< Sixteenths of a full cover by which `certain` odds move the prediction.
    std::array<std::int8_t, slope_nodes * height_nodes> odds{};

    /// In 256ths.
    int odds_at(LandClass land) const {
        const std::int8_t* lower = &odds[land.height / 16 * slope_nodes + land.slope / 16];
        const auto along = [&](const std::int8_t* node) {
            return 16 * node[0] + (node[1] - node[0]) * (land.slope % 16);
        };
        return 16 * along(lower) + (along(lower + slope_nodes) - along(lower)) * (land.height % 16);
    }
};

inline constexpr int forecast_classes = 32;
inline constexpr int surprise_classes = 4;
inline constexpr std::size_t odds_context = std::size_t{forecast_classes} * surprise_classes;
inline constexpr std::size_t cover_contexts = odds_context + 1;

/// Calls `code(odds, expected)` for each node. It may set the odds.
void walk_odds(auto& odds, auto code) {
    for (std::size_t i = 0; i < odds.size(); ++i) code(odds[i], i >= slope_nodes ? odds[i - slope_nodes] : 0);
}

/// Calls `code(context, level, expected)` for each texel, and it may set the level. A `stride` above 1 leaves out all
/// but one in that many runs of 16 rows, for a quick trial.
void walk_cover(auto& cover, const CoverModel& model, const LandClasses& land, int stride, auto code) {
    constexpr int one = 1024;  // A full cover.
    struct Carried {
        int offset = 0;    ///< The cover less what the table gives.
        int surprise = 0;  ///< By how much its forecast missed.
    };
    std::array<int, 256> cover_of_level;
    for (int level = 0; level < 256; ++level) cover_of_level[level] = level * one / cover.full;
    const int full = cover.full;
    // Those before x are of this row, and the rest are still of the row above.
    std::vector<Carried> carried(land.width + 2);
    for (int y = 0; y < land.height; ++y) {
        if (y / 16 % stride != 0) continue;
        auto* levels = cover.levels.row(y);
        const LandClass* classes = land.row(y);
        carried.front() = carried[1];
        carried.back() = carried[land.width];
        int above_left = carried[0].offset;
        for (int x = 0; x < land.width; ++x) {
            const Carried left = carried[x];
            const Carried above = carried[x + 1];
            const Carried ahead = carried[x + 2];
            const int from_table = model.odds_at(classes[x]) * model.gain >> 8;
            int offset = (10 * left.offset + 7 * above.offset + 2 * ahead.offset - 3 * above_left) >> 4;
            offset = std::clamp(offset, -16 * one, 16 * one);
            const int forecast = from_table + offset;
            const int likely = std::clamp(forecast, 0, one);

            const int surprise = 2 * (left.surprise + above.surprise) + ahead.surprise;
            const int context =
                std::clamp((forecast + one / 2) / (2 * one / forecast_classes), 0, forecast_classes - 1) *
                    surprise_classes +
                (surprise > one / 32) + (surprise > one / 3) + (surprise > one);
            code(static_cast<std::size_t>(context), levels[x], (likely * full + one / 2) / one);

            const int found = cover_of_level[levels[x]];
            if (found != likely || (found != 0 && found != one)) offset = found - from_table;
            above_left = above.offset;
            carried[x + 1] = {offset, std::abs(found - likely)};
        }
    }
}

}  // namespace terrabake::tbk
