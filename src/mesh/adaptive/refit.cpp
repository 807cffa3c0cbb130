#include "mesh/adaptive/refit.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace terrabake::adaptive {
namespace {

// In bounds. Few refits succeed beyond it.
constexpr float nearly = 1.3F;

// Doubled, in cells. Among faces this small a collapse has few sites to choose from, and needs the spare vertices.
constexpr int least_area = 5;

}  // namespace

bool Refitter::is_near_miss(const std::array<Point, 3>& corners, const Place& missed) const {
    const Miss miss(corners, tolerance_.input().samples.under({missed.x, missed.z}));
    return miss.area >= least_area && std::abs(miss.error) < nearly * tolerance_.fit_bound() * miss.area;
}

std::span<const EdgeId> Refitter::refit(FaceId face, const Place& missed) {
    const std::array<Point, 3> corners = mesh_.corners(face);
    Miss miss(corners, tolerance_.input().samples.under({missed.x, missed.z}));
    const float reach = tolerance_.fit_bound() * miss.area;
    // The nearest corner has to move least.
    while (true) {
        const auto i = static_cast<unsigned>(std::ranges::max_element(miss.weights) - miss.weights.begin());
        const float weight = std::exchange(miss.weights[i], 0.0F);
        if (weight == 0) return {};
        const Point& corner = corners[i];
        Interval heights = tolerance_.first_heights(corner);
        heights.narrow(corner.y - (miss.error + reach) / weight, corner.y - (miss.error - reach) / weight);
        if (heights.empty()) continue;
        const NodeId node = mesh_.from(edge_of(face, i));
        star_.gather_vertex(node);
        if (!star_.ring().closed() || !square_.holds(star_.ring().box())) continue;
        if (const std::optional<float> y = tolerance_.fit({corner, star_.ring(), Fan::Kind::unchecked}, heights)) {
            mesh_.node(node).y = *y;
            return star_.outline();
        }
    }
}

}  // namespace terrabake::adaptive
