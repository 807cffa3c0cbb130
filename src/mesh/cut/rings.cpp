// Simplification is Douglas and Peucker's.
#include "mesh/cut/rings.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <utility>

namespace terrabake::cut {
namespace {

double squared_distance_to_segment(const Corner& p, const Corner& a, const Corner& b) {
    const glm::dvec2 along(b.x - a.x, b.z - a.z);
    const glm::dvec2 offset(p.x - a.x, p.z - a.z);
    const double share = std::clamp(glm::dot(offset, along) / std::max(glm::dot(along, along), 1.0), 0.0, 1.0);
    return glm::dot(offset - share * along, offset - share * along);
}

Ring simplify_ring(Ring ring, double tolerance) {
    // The least corner is a true one, so it is safe to keep.
    const auto least = std::ranges::min_element(ring, {}, [](const Corner& c) { return std::pair(c.x, c.z); });
    std::rotate(ring.begin(), least, ring.end());
    ring.push_back(ring.front());
    Ring kept;
    struct Span {
        std::size_t first, last, depth;
    };
    // A sawtooth or a spiral is peeled one corner at a time, so past this depth only a span's middle half may split.
    constexpr std::size_t usual_depth = 32;
    for (std::vector<Span> spans{{0, ring.size() - 1, 0}}; !spans.empty();) {
        const auto [first, last, depth] = spans.back();
        spans.pop_back();
        const std::size_t margin = depth > usual_depth ? (last - first) / 4 : 0;
        double furthest = 0;
        std::pair<double, std::size_t> split{-1, first};
        for (std::size_t i = first + 1; i < last; ++i) {
            const double distance = squared_distance_to_segment(ring[i], ring[first], ring[last]);
            furthest = std::max(furthest, distance);
            if (i >= first + margin && i + margin <= last) split = std::max(split, {distance, i});
        }
        if (furthest <= tolerance * tolerance) {
            kept.push_back(ring[first]);
        } else {
            spans.push_back({split.second, last, depth + 1});
            spans.push_back({first, split.second, depth + 1});
        }
    }
    return kept;
}

}  // namespace

std::int64_t doubled_area(const Ring& ring) {
    std::int64_t sum = 0;
    for (std::size_t i = 2; i < ring.size(); ++i) sum += doubled_area(ring[0], ring[i - 1], ring[i]);
    return sum;
}

std::size_t corner_count(const Rings& rings) {
    std::size_t count = 0;
    for (const Ring& ring : rings) count += ring.size();
    return count;
}

Rings simplify_rings(const Rings& rings, double tolerance) {
    Rings simpler;
    for (const Ring& ring : rings) {
        if (ring.size() < 3) continue;
        Ring kept = simplify_ring(ring, tolerance);
        if (kept.size() >= 3) simpler.push_back(std::move(kept));
    }
    return simpler;
}

}  // namespace terrabake::cut
