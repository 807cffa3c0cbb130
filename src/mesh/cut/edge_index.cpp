#include "mesh/cut/edge_index.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace terrabake::cut {
namespace {

// The doubled area that an edge makes with a point about `margin` from it.
std::int64_t area_of_margin(const Corner& a, const Corner& b, std::int32_t margin) {
    return std::int64_t{std::max(std::abs(b.x - a.x), std::abs(b.z - a.z))} * margin;
}

// Whether the line of one of their edges lies between them, with the margin to spare.
bool lie_apart(const std::array<Corner, 3>& triangle, const Corner& a, const Corner& b, std::int32_t margin) {
    for (std::size_t i = 0; i < 3; ++i) {
        const Corner& from = triangle[i];
        const Corner& to = triangle[(i + 1) % 3];
        if (std::max(doubled_area(from, to, a), doubled_area(from, to, b)) < -area_of_margin(from, to, margin)) {
            return true;
        }
    }
    const auto [least, most] = std::minmax(
        {doubled_area(a, b, triangle[0]), doubled_area(a, b, triangle[1]), doubled_area(a, b, triangle[2])});
    return least > area_of_margin(a, b, margin) || most < -area_of_margin(a, b, margin);
}

}  // namespace

template <class Visit>
bool EdgeIndex::any_square(const Corner& low, const Corner& high, Visit visit) const {
    for (int z = std::max(low.z, 0) / side_; z <= std::min(high.z / side_, last_.z); ++z) {
        for (int x = std::max(low.x, 0) / side_; x <= std::min(high.x / side_, last_.x); ++x) {
            if (visit(static_cast<std::size_t>(z) * (last_.x + 1) + x)) return true;
        }
    }
    return false;
}

EdgeIndex::EdgeIndex(const Rings& rings, const FineGrid& grid) {
    constexpr int most_squares_across = 512;
    const Corner limit = grid.frame().last;
    side_ = std::max(4 * grid.steps_per_cell(), std::max(limit.x, limit.z) / most_squares_across);
    last_ = {limit.x / side_, limit.z / side_};
    squares_.resize(static_cast<std::size_t>(last_.x + 1) * (last_.z + 1));
    for (const Ring& ring : rings) {
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const std::array edge{ring[i], ring[(i + 1) % ring.size()]};
            const std::int64_t run_x = edge[1].x - edge[0].x;
            const std::int64_t run_z = edge[1].z - edge[0].z;
            const std::int64_t parts = std::max(std::abs(run_x), std::abs(run_z)) / side_ + 1;
            const auto end_of = [&](std::int64_t part) {
                return Corner{edge[0].x + static_cast<std::int32_t>(run_x * part / parts),
                              edge[0].z + static_cast<std::int32_t>(run_z * part / parts)};
            };
            for (std::int64_t part = 0; part < parts; ++part) {
                const Corner a = end_of(part);
                const Corner b = end_of(part + 1);
                any_square({std::min(a.x, b.x), std::min(a.z, b.z)}, {std::max(a.x, b.x), std::max(a.z, b.z)},
                           [&](std::size_t square) {
                               auto& edges = squares_[square];
                               if (edges.empty() || edges.back() != edge) edges.push_back(edge);
                               return false;
                           });
            }
        }
    }
}

bool EdgeIndex::comes_near(const std::array<Corner, 3>& triangle, std::int32_t margin) const {
    const auto [left, right] = std::minmax({triangle[0].x, triangle[1].x, triangle[2].x});
    const auto [top, bottom] = std::minmax({triangle[0].z, triangle[1].z, triangle[2].z});
    const Corner low{left - margin, top - margin};
    const Corner high{right + margin, bottom + margin};
    return any_square(low, high, [&](std::size_t square) {
        return std::ranges::any_of(squares_[square], [&](const std::array<Corner, 2>& edge) {
            const auto& [a, b] = edge;
            return std::max(a.x, b.x) >= low.x && std::min(a.x, b.x) <= high.x && std::max(a.z, b.z) >= low.z &&
                   std::min(a.z, b.z) <= high.z && !lie_apart(triangle, a, b, margin);
        });
    });
}

}  // namespace terrabake::cut
