#include "core/outline.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <glm/common.hpp>

namespace terrabake {
namespace {

template <class Visit>
void for_each_outline_edge(const Outline& outline, Visit visit) {
    for (const OutlineRing& ring : outline.rings) {
        for (std::size_t i = 0; i < ring.size(); ++i) visit(ring[i], ring[(i + 1) % ring.size()]);
    }
}

double x_on_edge(const glm::dvec2& a, const glm::dvec2& b, double z) {
    return a.x + (b.x - a.x) * ((z - a.y) / (b.y - a.y));
}

}  // namespace

bool is_inside(const Outline& outline, const glm::dvec2& point) {
    bool inside = false;
    for_each_outline_edge(outline, [&](const glm::dvec2& a, const glm::dvec2& b) {
        if ((a.y > point.y) != (b.y > point.y) && x_on_edge(a, b, point.y) < point.x) inside = !inside;
    });
    return inside;
}

std::vector<std::uint8_t> outline_mask(const Outline& outline, int columns, int rows, const glm::dvec2& first,
                                       const glm::dvec2& last) {
    // The points are drawn together by this many cells, which takes the outermost off an edge along the rim.
    constexpr double inset = 1e-3;
    const glm::dvec2 scale = glm::dvec2(columns - 1 + 2 * inset, rows - 1 + 2 * inset) / glm::max(last - first, 1e-30);
    const auto next_index = [](double at, int count) {
        return static_cast<int>(std::clamp<double>(std::ceil(at), 0, count));
    };
    // Each crossing of a row turns the rest of that row over.
    std::vector<std::uint8_t> mask(static_cast<std::size_t>(columns) * rows);
    for_each_outline_edge(outline, [&](const glm::dvec2& from, const glm::dvec2& to) {
        const glm::dvec2 a = (from - first) * scale - inset;
        const glm::dvec2 b = (to - first) * scale - inset;
        const int end = next_index(std::max(a.y, b.y), rows);
        for (int row = next_index(std::min(a.y, b.y), rows); row < end; ++row) {
            const int column = next_index(x_on_edge(a, b, row), columns);
            if (column < columns) mask[static_cast<std::size_t>(row) * columns + column] ^= 1;
        }
    });
    for (int row = 0; row < rows; ++row) {
        std::uint8_t* const line = &mask[static_cast<std::size_t>(row) * columns];
        for (int column = 1; column < columns; ++column) line[column] ^= line[column - 1];
    }
    return mask;
}

}  // namespace terrabake
