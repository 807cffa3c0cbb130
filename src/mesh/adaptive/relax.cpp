// Local descent on the sum of error^8, which is smooth but weighs little except the errors near the bound.
// The last pass under a cap descends on the sum of squares.
#include <algorithm>
#include <cmath>

#include "core/random.h"
#include "mesh/adaptive/improve.h"
#include "mesh/adaptive/patch.h"

namespace terrabake::adaptive {
namespace {

// Newton steps on an eighth power fall short.
constexpr float overshoot = 1.3F;

constexpr float step_per_fan_width = 0.07F;

// A large patch is judged by some of its rows, and only the edit that wins is checked on all of them.
int row_step_for(float doubled_area) {
    return std::max(1, static_cast<int>(std::sqrt(doubled_area) / 24));
}

class Relaxer {
public:
    Relaxer(Draft& draft, const Tolerance& tolerance, const RelaxOptions& options, Task& task)
        : mesh_(draft.mesh),
          pass_(draft.passes),
          tolerance_(tolerance),
          samples_(tolerance.input().samples),
          plan_(tolerance.input().plan),
          options_(options),
          task_(task),
          patch_(draft.mesh, task.square) {}

    void run() {
        std::erase_if(task_.work, [&](NodeId id) {
            if (!patch_.gather_vertex(id)) return false;
            if (options_.flip && flip_spokes(id)) patch_.gather_vertex(id);
            if (!samples_.on_rim(mesh_.point(id))) move(id);
            return true;
        });
    }

private:
    struct Choice {
        Point place;
        Interval heights;
        float cost;
    };

    // Each edge is tried from the end that comes first in reading order. A flip renames the edges of its two faces,
    // so those are left for the next pass.
    bool flip_spokes(NodeId id) {
        const std::vector<EdgeId>& outline = patch_.outline();
        bool flipped = false;
        for (std::size_t i = 0; i < outline.size(); ++i) {
            const EdgeId spoke = previous(outline[i]);
            if (mesh_.from(spoke) != id || mesh_.twin(spoke) == none) continue;
            if (reads_before(mesh_.node(id), mesh_.node(mesh_.to(spoke))) && is_better_flipped(spoke)) {
                mesh_.flip(spoke);
                flipped = true;
            }
        }
        return flipped;
    }

    Fan sector(const Point& centre, const std::array<Point, 3>& ring) {
        sector_.clear();
        for (const Point& p : ring) sector_.push_back(p);
        return {centre, sector_, Fan::Kind::sector};
    }

    bool is_better_flipped(EdgeId edge) {
        const Point a = mesh_.point(mesh_.from(edge));
        const Point b = mesh_.point(mesh_.to(edge));
        const Point c = mesh_.point(mesh_.apex(edge));
        const Point d = mesh_.point(mesh_.apex(mesh_.twin(edge)));
        if (doubled_area(c, a, d) <= 0 || doubled_area(c, d, b) <= 0) return false;
        const int slivers_after = plan_.is_sliver(c, a, d) + plan_.is_sliver(c, d, b);
        const int slivers_before = plan_.is_sliver(a, d, b) + plan_.is_sliver(a, b, c);
        if (slivers_after > slivers_before) return false;

        const int row_step = row_step_for(static_cast<float>(doubled_area(c, a, d) + doubled_area(c, d, b)));
        const FanCost after = tolerance_.cost(sector(c, {a, d, b}), true, row_step, options_.power);
        if (after.heights.empty()) return false;
        if (slivers_after == slivers_before) {
            const FanCost before = tolerance_.cost(sector(a, {d, b, c}), true, row_step, options_.power);
            if (!before.heights.empty() && before.cost <= after.cost) return false;
        }
        return tolerance_.confirm(sector(c, {a, d, b}), after.heights, row_step).has_value();
    }

    // One Newton step from the height that the place has, and the cost that it promises.
    std::optional<Choice> weigh(const Point& place, int row_step) const {
        const FanCost cost = tolerance_.cost({place, patch_.ring()}, false, row_step, options_.power);
        if (cost.heights.empty()) return std::nullopt;
        const auto bound = static_cast<float>(tolerance_.bound());
        const float y =
            std::clamp(place.y - overshoot * bound * cost.slope / cost.curvature, cost.heights.low, cost.heights.high);
        const float rise = (y - place.y) / bound;
        return Choice{{place.x, place.z, y}, cost.heights, cost.cost + rise * (cost.slope + rise * cost.curvature / 2)};
    }

    void move(NodeId id) {
        const Ring& ring = patch_.ring();
        const Point here = mesh_.point(id);

        // The fan's mean slope: sliding the centre along it keeps the volume underneath.
        float area = 0;
        float slope_x = 0;
        float slope_z = 0;
        for (std::size_t i = 0; i < ring.edges(); ++i) {
            const Point b = ring[i];
            const Point c = ring[i + 1];
            const float rise = (b.y - here.y) + (c.y - here.y);
            area += static_cast<float>(doubled_area(here, b, c));
            slope_x += static_cast<float>(c.z - b.z) * rise;
            slope_z += static_cast<float>(b.x - c.x) * rise;
        }
        const int row_step = row_step_for(area);
        std::optional<Choice> best = weigh(here, row_step);
        if (!best) return;

        const std::uint64_t random = hash_of(here.x, here.z, pass_);
        const float spread = 0.5F + static_cast<float>(random >> 8 & 255) / 255;
        const int reach = std::max(1, static_cast<int>(std::lrint(std::sqrt(area) * step_per_fan_width * spread)));
        const int slivers = count_slivers(plan_, {here, ring});

        const auto try_step = [&](int dx, int dz) {
            const Point& from = best->place;
            const Point place{from.x + dx, from.z + dz,
                              from.y + (slope_x * static_cast<float>(dx) + slope_z * static_cast<float>(dz)) / area};
            if (count_slivers(plan_, {place, ring}) > slivers) return false;
            const std::optional<Choice> choice = weigh(place, row_step);
            if (!choice || choice->cost >= best->cost) return false;
            best = choice;
            return true;
        };
        static constexpr int directions[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
        for (int i = 0; i < options_.directions; ++i) {
            const auto [dx, dz] = directions[(random ^ i) & 3];
            if (!try_step(dx * reach, dz * reach)) try_step(-dx * reach, -dz * reach);
        }
        const std::optional<float> y = tolerance_.confirm({best->place, ring}, best->heights, row_step);
        if (y) mesh_.place(id, {best->place.x, best->place.z, *y});
    }

    Triangulation& mesh_;
    std::uint32_t pass_;
    const Tolerance& tolerance_;
    const Samples& samples_;
    const Plan& plan_;
    const RelaxOptions& options_;
    Task& task_;
    Patch patch_;
    Ring sector_;
};

}  // namespace

void relax(Draft& draft, const Tolerance& tolerance, const RelaxOptions& options) {
    sweep_nodes(draft, tolerance.input().samples, 0,
                [&](Task& task) { Relaxer(draft, tolerance, options, task).run(); });
}

}  // namespace terrabake::adaptive
