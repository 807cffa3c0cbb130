// Local descent on the sum of a power of the errors. The eighth weighs little except the errors near the bound, and so
// makes room under it. The last pass under a cap descends on the sum of squares.
#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "core/random.h"
#include "mesh/adaptive/flip.h"
#include "mesh/adaptive/improve.h"
#include "mesh/adaptive/patch.h"

namespace terrabake::adaptive {
namespace {

// Newton's steps fall short on an eighth power, and sideways, where samples pass from one triangle to the next.
constexpr float rise_overshoot = 1.3F;
constexpr float slide_overshoot = 1.5F;

// As shares of a fan's width.
constexpr float longest_slide = 0.15F;
constexpr float random_step = 0.07F;

// The slopes of a fan's triangles, in metres a cell. Sliding the centre along their mean keeps the volume underneath,
// and moves each triangle by how far its own slope is from that.
struct FanSlopes {
    FanSlopes(const Point& centre, const Ring& ring) {
        const auto for_each_triangle = [&](auto visit) {
            for (int i = 0; i < ring.edges(); ++i) {
                const Point b = ring[i];
                const Point c = ring[i + 1];
                visit(static_cast<float>(doubled_area(centre, b, c)),
                      glm::vec2(c.z - centre.z, centre.x - c.x) * (b.y - centre.y) +
                          glm::vec2(centre.z - b.z, b.x - centre.x) * (c.y - centre.y));
            }
        };
        for_each_triangle([&](float share, const glm::vec2& weighted_slope) {
            area += share;
            mean += weighted_slope;
        });
        mean /= area;
        for_each_triangle([&](float share, const glm::vec2& weighted_slope) {
            const glm::vec2 apart = weighted_slope / share - mean;
            spread += share * glm::vec3(apart.x * apart.x, apart.x * apart.y, apart.y * apart.y);
            range = std::max({range, std::abs(apart.x), std::abs(apart.y)});
        });
    }

    // The Gauss-Newton step in cells, given the fan's pull over its curvature. It is damped along a crease.
    glm::vec2 slide(const glm::vec2& pull) const {
        const float trace = spread.x + spread.z;
        if (!(trace > 0x1p-80F)) return {};
        const glm::vec3 s = spread / trace + glm::vec3(0.05F, 0, 0.05F);
        const glm::vec2 step = glm::vec2(s.z * pull.x - s.y * pull.y, s.x * pull.y - s.y * pull.x) / trace *
                               (slide_overshoot * area / (s.x * s.z - s.y * s.y));
        const float longest = std::max(1.0F, std::sqrt(area) * longest_slide);
        return step * (longest / std::max({longest, std::abs(step.x), std::abs(step.y)}));
    }

    float area = 0;  // Doubled.
    glm::vec2 mean{};
    glm::vec3 spread{};  // Sums of area times xx, xz and zz of the difference from the mean.
    float range = 0;
};

class Relaxer : Editor {
public:
    Relaxer(const Editor& editor, const RelaxOptions& options) : Editor(editor), options_(options) {}

    void run() {
        std::erase_if(task.work, [&](NodeId id) {
            patch_.gather_vertex(id);
            if (!task.square.holds(patch_.ring().box())) return false;
            if (flip_spokes(id)) patch_.gather_vertex(id);
            if (!samples.on_rim(mesh.point(id))) move(id);
            return true;
        });
    }

private:
    struct Choice {
        Point place;
        Interval heights;
        float cost;
        glm::vec2 pull;
    };

    // Each edge is tried from the end that comes first in reading order. A flip renames the edges of its two faces,
    // so those are left for the next pass.
    bool flip_spokes(NodeId id) {
        bool flipped = false;
        for (const EdgeId outer : patch_.outline()) {
            const EdgeId spoke = previous(outer);
            if (mesh.from(spoke) != id || mesh.twin(spoke) == none) continue;
            if (reads_before(mesh.node(id), mesh.node(mesh.to(spoke))) &&
                is_better_flipped(*this, spoke, options_.power)) {
                mesh.flip(spoke);
                flipped = true;
            }
        }
        return flipped;
    }

    int count_slivers(const Point& centre) const {
        const Ring& ring = patch_.ring();
        int slivers = 0;
        for (int i = 0; i < ring.edges(); ++i) {
            if (doubled_area(centre, ring[i], ring[i + 1]) <= 0) return ring.edges() + 1;
            slivers += plan.is_sliver(centre, ring[i], ring[i + 1]) ? 1 : 0;
        }
        return slivers;
    }

    // One Newton step from the height that the place has, and the cost that it promises.
    std::optional<Choice> weigh(const Point& place, const CostRule& rule) const {
        const FanCost cost = tolerance.cost({place, patch_.ring()}, rule);
        if (cost.heights.empty()) return std::nullopt;
        const float bound = tolerance.fit_bound();
        const float overshoot = rule.power == Power::eighth ? rise_overshoot : 1;
        const float y =
            std::clamp(place.y - overshoot * bound * cost.slope / cost.curvature, cost.heights.low, cost.heights.high);
        const float rise = (y - place.y) / bound;
        return Choice{{place.x, place.z, y},
                      cost.heights,
                      cost.cost + rise * (cost.slope + rise * cost.curvature / 2),
                      cost.pull * (bound / cost.curvature)};
    }

    void move(NodeId id) {
        const Point here = mesh.point(id);
        const FanSlopes slopes(here, patch_.ring());
        const int row_step = row_step_for(slopes.area);
        std::optional<Choice> best = weigh(here, {options_.power, row_step, slopes.range, slopes.mean});
        if (!best) return;

        const auto try_step = [&](const glm::ivec2& step) {
            const Point& from = best->place;
            const Point place{from.x + step.x, from.z + step.y, from.y + glm::dot(slopes.mean, glm::vec2(step))};
            const int slivers = count_slivers(place);
            if (slivers > 0 && slivers > count_slivers(here)) return false;
            const std::optional<Choice> choice = weigh(place, {options_.power, row_step});
            if (!choice || choice->cost >= best->cost) return false;
            best = choice;
            return true;
        };
        const glm::vec2 slide = slopes.slide(best->pull);
        if (const glm::ivec2 step(std::lrint(slide.x), std::lrint(slide.y)); step != glm::ivec2(0)) try_step(step);

        static constexpr int directions[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
        for (int i = 0; i < options_.random_directions; ++i) {
            const std::uint64_t random = hash_of(here.x, here.z, draft.passes);
            const float length =
                std::sqrt(slopes.area) * random_step * (0.5F + static_cast<float>(random >> 8 & 255) / 255);
            const auto [dx, dz] = directions[(random ^ i) & 3];
            const glm::ivec2 step = glm::ivec2(dx, dz) * std::max(1, static_cast<int>(std::lrint(length)));
            if (!try_step(step)) try_step(-step);
        }
        const std::optional<float> y = tolerance.confirm({best->place, patch_.ring()}, best->heights, row_step);
        if (y) mesh.place(id, {best->place.x, best->place.z, *y});
    }

    const RelaxOptions& options_;
    Patch patch_{mesh};
};

}  // namespace

void relax(Draft& draft, const Tolerance& tolerance, const RelaxOptions& options) {
    sweep_nodes(draft, tolerance, 0, [&](const Editor& editor) { Relaxer(editor, options).run(); });
}

}  // namespace terrabake::adaptive
