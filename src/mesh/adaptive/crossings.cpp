#include "mesh/adaptive/crossings.h"

namespace terrabake::adaptive {
namespace {

ShortEdges list_short_edges() {
    constexpr int side = ShortEdges::side;
    constexpr int reach = ShortEdges::reach;
    const Heightfield square{side, side, 1, 1, std::vector<float>(std::size_t{side} * side)};
    const Samples samples(square);
    const auto x_of = [&](const float* sample) {
        return static_cast<std::int8_t>((sample - samples.address(0, 0)) % side - reach);
    };
    const auto z_of = [&](const float* sample) {
        return static_cast<std::int8_t>((sample - samples.address(0, 0)) / side - reach);
    };
    ShortEdges edges{};
    for (int end = 0; end < side * side; ++end) {
        for_each_crossing(samples, {reach, reach}, {end % side, end / side}, [&](const Crossing& crossing) {
            const auto [before, after, fraction, steps, length] = crossing;
            edges.entries.push_back({x_of(before), z_of(before), x_of(after), z_of(after), fraction, steps, length});
        });
        edges.first_entries[end + 1] = static_cast<std::uint16_t>(edges.entries.size());
    }
    return edges;
}

}  // namespace

const ShortEdges& ShortEdges::table() {
    static const ShortEdges edges = list_short_edges();
    return edges;
}

}  // namespace terrabake::adaptive
