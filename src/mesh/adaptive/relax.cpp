// Local descent on the sum of error^8, which is smooth but weighs little except the errors near the bound.
#include <algorithm>
#include <cmath>

#include "core/random.h"
#include "mesh/adaptive/improve.h"
#include "mesh/adaptive/patch.h"

namespace terrabake::adaptive {
namespace {

class Relaxer {
public:
    Relaxer(Draft& draft, const Tolerance& tolerance, Task& task)
        : mesh_(draft.mesh), tolerance_(tolerance), plan_(tolerance.land().plan), task_(task), salt_(draft.triangles) {}

    void run() {
        std::erase_if(task_.work, [&](NodeId id) {
            if (!star_.gather(mesh_, id, task_.square)) return false;
            if (knob[11] > 0 && flip_spokes(id)) star_.gather(mesh_, id, task_.square);
            if (!tolerance_.land().samples.on_rim(mesh_.point(id))) move(id);
            return true;
        });
    }

private:
    // Each edge is tried from the end that comes first in reading order.
    bool flip_spokes(NodeId id) {
        const Point here = mesh_.point(id);
        bool flipped = false;
        for (const HoleEdge& edge : star_.outline) {
            const Point there = mesh_.point(edge.from);
            if (there.z < here.z || (there.z == here.z && there.x < here.x)) continue;
            EdgeId spoke = none;
            mesh_.for_each_spoke(id, [&](EdgeId candidate) {
                if (mesh_.to(candidate) == edge.from) spoke = candidate;
            });
            if (mesh_.twin(spoke) != none && is_better_flipped(spoke)) {
                mesh_.flip(spoke);
                flipped = true;
            }
        }
        return flipped;
    }

    bool is_better_flipped(EdgeId edge) const {
        const Point a = mesh_.point(mesh_.from(edge));
        const Point b = mesh_.point(mesh_.to(edge));
        const Point c = mesh_.point(mesh_.apex(edge));
        const Point d = mesh_.point(mesh_.apex(mesh_.twin(edge)));
        if (doubled_area(c, a, d) <= 0 || doubled_area(c, d, b) <= 0) return false;
        const int slivers_after = plan_.is_sliver(c, a, d) + plan_.is_sliver(c, d, b);
        const int slivers_before = plan_.is_sliver(a, d, b) + plan_.is_sliver(a, b, c);
        if (slivers_after > slivers_before) return false;

        const std::array<Point, 3> ring_after{a, d, b};
        const Fan after{c, ring_after, true};
        const FanCost cost_after = tolerance_.cost(after, true);
        if (cost_after.heights.empty()) return false;
        if (slivers_after == slivers_before) {
            const std::array<Point, 3> ring_before{d, b, c};
            const FanCost cost_before = tolerance_.cost({a, ring_before, true}, true);
            if (!cost_before.heights.empty() && cost_before.cost <= cost_after.cost) return false;
        }
        return tolerance_.settle(after, cost_after.heights, c.y).has_value();
    }

    struct Choice {
        Point place;
        Interval heights;
        float cost;
    };

    // One Newton step from the height that the place has, and the cost that it promises.
    std::optional<Choice> weigh(const Point& place) const {
        const FanCost cost = tolerance_.cost({place, star_.ring}, false);
        if (cost.heights.empty()) return std::nullopt;
        const float bound = tolerance_.fit_bound();
        const float y =
            std::clamp(place.y - knob[12] * bound * cost.slope / cost.curvature, cost.heights.low, cost.heights.high);
        const float rise = (y - place.y) / bound;
        return Choice{{place.x, place.z, y}, cost.heights, cost.cost + rise * (cost.slope + rise * cost.curvature / 2)};
    }

    void move(NodeId id) {
        star_.trace_ring(mesh_);
        const Point here = mesh_.point(id);
        const int slivers = star_.slivers_from(here, plan_);
        std::optional<Choice> best = weigh(here);
        if (!best) return;
        float area = 0;
        for (std::size_t i = 0; i + 1 < star_.ring.size(); ++i)
            area += doubled_area(here, star_.ring[i], star_.ring[i + 1]);
        const std::uint64_t random = hash_of(here.x, here.z, salt_);
        const int reach =
            std::max(1, static_cast<int>(std::sqrt(area) * knob[13] * (0.5f + (random >> 8 & 255) / 255.f) + 0.5F));
        static constexpr int directions[8][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}};
        const Samples& samples = tolerance_.land().samples;
        bool improved = false;
        for (int k = 0; k < knob[14]; ++k) {
            if (k % 2 == 1 && improved) {
                improved = false;
                continue;
            }
            const auto [dx, dz] = directions[(k + (random & 4)) & 7];
            Point place{best->place.x + dx * reach, best->place.z + dz * reach, 0};
            const int slivers_there = star_.slivers_from(place, plan_);
            if (slivers_there < 0 || slivers_there > slivers) continue;
            place.y = knob[15] > 0
                          ? surface_at(best->place, place)
                          : best->place.y + samples.at(place.x, place.z) - samples.at(best->place.x, best->place.z);
            const std::optional<Choice> choice = weigh(place);
            if (choice && choice->cost < best->cost) {
                best = choice;
                improved = k % 2 == 0;
            }
        }
        const std::optional<float> y = tolerance_.settle({best->place, star_.ring}, best->heights, best->place.y);
        if (y) mesh_.place(id, {best->place.x, best->place.z, *y});
    }

    // The height for `place` that keeps the volume under the fan as it is with `centre`.
    float surface_at(const Point& centre, const Point& place) const {
        float area = 0, shift = 0;
        for (std::size_t i = 0; i + 1 < star_.ring.size(); ++i) {
            const Point& b = star_.ring[i];
            const Point& c = star_.ring[i + 1];
            const float before = doubled_area(centre, b, c);
            area += before;
            shift += (before - doubled_area(place, b, c)) * (b.y + c.y - 2 * centre.y);
        }
        return centre.y + shift / area;
    }

    Triangulation& mesh_;
    const Tolerance& tolerance_;
    const Plan& plan_;
    Task& task_;
    std::int64_t salt_;
    Patch star_;
};

}  // namespace

void relax(Draft& draft, const Tolerance& tolerance) {
    sweep_nodes(draft, tolerance.land().samples, 0, [&](Task& task) { Relaxer(draft, tolerance, task).run(); });
}

}  // namespace terrabake::adaptive
