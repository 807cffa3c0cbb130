// The ground under an edge, between the samples.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "mesh/adaptive/point.h"
#include "mesh/adaptive/samples.h"

namespace terrabake::adaptive {

/// A place where an edge passes between two samples.
struct Crossing {
    const float* before;
    const float* after;
    float fraction;  ///< Of the way from one to the other.
    float steps;     ///< From the edge's start.
    float length;    ///< Of the edge, in the same steps.

    float height() const { return *before + (*after - *before) * fraction; }
    float error(float from_y, float to_y) const {
        return std::abs(from_y + (to_y - from_y) / length * steps - height());
    }
};

/// Visits one in each of the `length` columns or rows that an edge spans, while it drifts by `drift` of the others.
template <class Visit>
void for_each_crossing(const float* start, std::ptrdiff_t forward, std::ptrdiff_t sideways, int length, int drift,
                       Visit visit) {
    const auto real_length = static_cast<float>(length);
    const float per_length = 1 / real_length;
    std::int64_t part = 0;
    float steps = 0;
    for (int left = length - 1; left > 0; --left) {
        start += forward;
        steps += 1;
        part += drift;
        const std::int64_t carried = (length - 1 - part) >> 63;
        start += sideways & carried;
        part -= length & carried;
        visit(Crossing{start, start + sideways, static_cast<float>(part) * per_length, steps, real_length});
    }
}

/// The crossings along an edge's longer direction lie at most a cell and a half apart, so the others matter only on a
/// short edge, where the ground bends within a cell.
template <class Visit>
void for_each_crossing(const Samples& samples, const Point& from, const Point& to, Visit visit) {
    const int dx = std::abs(to.x - from.x);
    const int dz = std::abs(to.z - from.z);
    const int longer = std::max(dx, dz);
    const int shorter = std::min(dx, dz);
    // An edge along a row, a column or a diagonal meets nothing but samples.
    if (shorter * (longer - shorter) == 0) return;
    // Edges point every way, so a branch on their direction would be missed half of the time.
    const std::ptrdiff_t step_x = (to.x - from.x) >> 31 | 1;
    const std::ptrdiff_t step_z = ((to.z - from.z) >> 31 | 1) * samples.stride();
    const std::ptrdiff_t along = step_z + (step_x - step_z) * static_cast<int>(dx > dz);
    const std::ptrdiff_t across = step_x + step_z - along;
    const float* start = samples.address(from.x, from.z);
    for_each_crossing(start, along, across, longer, shorter, visit);
    if (longer > 5) return;
    for (int step = 1; step < shorter; ++step) {
        const float* before = start + step * across + step * longer / shorter * along;
        const auto length = static_cast<float>(shorter);
        visit(Crossing{before, before + along, static_cast<float>(step * longer % shorter) / length,
                       static_cast<float>(step), length});
    }
}

/// What that finds on each edge that ends within `reach` of its start.
struct ShortEdges {
    static constexpr int reach = 9;
    static constexpr int side = 2 * reach + 1;
    static constexpr int most_crossings = reach - 1;

    /// As `Crossing`, with steps from the edge's start for its samples.
    struct Entry {
        std::int8_t before_x, before_z, after_x, after_z;
        float fraction, steps, length;
    };

    static const ShortEdges& table();

    std::array<std::uint16_t, side * side + 1> first_entries;  ///< By the edge's end, in reading order.
    std::vector<Entry> entries;
};

struct Edge {
    Point from;
    Point to;
    bool is_wanted = true;
};

/// Calls `visit(i, crossing)` for each `edge_at(i)` under `count`, in no fixed order. The end of a loop for each edge
/// would be a missed branch, so the short ones share one loop.
template <class EdgeAt, class Visit>
void for_each_crossing(const Samples& samples, int count, EdgeAt edge_at, Visit visit) {
    constexpr int most_listed = 16;
    const ShortEdges& table = ShortEdges::table();
    std::array<const float*, most_listed> starts;
    std::array<std::uint32_t, most_listed * ShortEdges::most_crossings> listed;  // An edge above an entry.
    std::uint32_t size = 0;
    for (int i = 0; i < count; ++i) {
        const Edge edge = edge_at(i);
        const auto x = static_cast<unsigned>(edge.to.x - edge.from.x + ShortEdges::reach);
        const auto z = static_cast<unsigned>(edge.to.z - edge.from.z + ShortEdges::reach);
        if (std::max(x, z) >= ShortEdges::side || i >= most_listed) {
            if (edge.is_wanted)
                for_each_crossing(samples, edge.from, edge.to, [&](const Crossing& crossing) { visit(i, crossing); });
            continue;
        }
        starts[i] = samples.address(edge.from.x, edge.from.z);
        const std::uint16_t* first = &table.first_entries[z * ShortEdges::side + x];
        std::uint32_t* next = listed.data() + size;
        for (std::uint32_t k = 0; k < ShortEdges::most_crossings; ++k) next[k] = (i << 16) + first[0] + k;
        size += (first[1] - first[0]) * static_cast<std::uint32_t>(edge.is_wanted);
    }
    const std::ptrdiff_t stride = samples.stride();
    for (std::uint32_t k = 0; k < size; ++k) {
        const auto i = static_cast<int>(listed[k] >> 16);
        const ShortEdges::Entry& entry = table.entries[listed[k] & 0xFFFF];
        visit(i, Crossing{starts[i] + (entry.before_z * stride + entry.before_x),
                          starts[i] + (entry.after_z * stride + entry.after_x), entry.fraction, entry.steps,
                          entry.length});
    }
}

}  // namespace terrabake::adaptive
