// Best-candidate sampling (Mitchell, "Spectrally Optimal Sampling for Distribution Ray Tracing", 1991), stratified.
//
// Each round adds a quarter more roots. It cuts the meadow's curve into that many runs of equal weight, and each run
// takes the one of a few candidates that is farthest from all roots so far. The runs make the density right and keep
// the work local in memory; the candidates keep neighbours apart; the rounds make every leading part even.
#include "scatter/grass/scatter.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/geometric.hpp>
#include <optional>
#include <utility>

#include "core/grass_pose.h"
#include "core/ground.h"
#include "core/random.h"

namespace terrabake {
namespace {

constexpr std::size_t candidates_per_root = 12;

// Finds the nearest root. The cells lie in X and Z and are hashed, so that scattered patches cost only their own area.
class RootGrid {
public:
    void reset(double cell_size, std::size_t capacity) {
        cell_size_ = cell_size;
        heads_.assign(std::bit_ceil(2 * capacity), none);
        row_stride_ = static_cast<std::uint32_t>(0.618034 * static_cast<double>(heads_.size())) | 1;
        for (std::uint32_t i = 0; i < roots_.size(); ++i) link(i);
    }

    void add(const glm::vec3& position) {
        roots_.push_back({position, none});
        link(static_cast<std::uint32_t>(roots_.size() - 1));
    }

    // The squared distance to the nearest root, up to a few cells. Gives up once that is known to be under `enough`.
    float clearance(const glm::vec3& position, float enough) const {
        constexpr int farthest_ring = 8;
        const int column = cell_of(position.x);
        const int row = cell_of(position.z);
        const auto reach = [&](int ring) { return static_cast<float>(ring * ring * cell_size_ * cell_size_); };
        float nearest = reach(farthest_ring);
        for (int ring = 0; ring <= farthest_ring; ++ring) {
            for (int down = -ring; down <= ring; ++down) {
                const int stride = std::abs(down) == ring ? 1 : 2 * ring;
                for (int across = -ring; across <= ring; across += stride) {
                    for (std::uint32_t i = heads_[slot(column + across, row + down)]; i != none; i = roots_[i].next) {
                        const glm::vec3 apart = roots_[i].position - position;
                        nearest = std::min(nearest, glm::dot(apart, apart));
                    }
                }
                if (nearest <= enough) return nearest;
            }
            if (nearest <= reach(ring)) break;
        }
        return nearest;
    }

private:
    static constexpr std::uint32_t none = 0xFFFFFFFF;

    struct Root {
        glm::vec3 position;
        std::uint32_t next;
    };

    int cell_of(float coordinate) const {
        constexpr double bias = 1 << 29;
        return static_cast<int>(std::clamp(coordinate / cell_size_ + bias, 0.0, 2 * bias));
    }

    std::size_t slot(std::uint32_t column, std::uint32_t row) const {
        return (column + row * row_stride_) & (heads_.size() - 1);
    }

    void link(std::uint32_t i) {
        Root& root = roots_[i];
        root.next = std::exchange(heads_[slot(cell_of(root.position.x), cell_of(root.position.z))], i);
    }

    double cell_size_ = 1;
    std::uint32_t row_stride_ = 1;
    std::vector<std::uint32_t> heads_;
    std::vector<Root> roots_;
};

// Appends in bit-reversed order, which visits all parts of the curve in turn.
void append_spread(const std::vector<GrassInstance>& round, std::vector<GrassInstance>& table) {
    const std::size_t span = std::bit_ceil(round.size());
    std::size_t reversed = 0;
    for (std::size_t i = 0; i < span; ++i) {
        if (reversed < round.size()) table.push_back(round[reversed]);
        reversed ^= span - (span >> (std::countr_one(i) + 1));
    }
}

class Scatter {
public:
    Scatter(const Habitat& habitat, const Meadow& meadow, std::uint64_t seed)
        : habitat_(habitat), meadow_(meadow), least_up_(habitat.least_up()), seed_(hash_of(seed)) {
        double weight = 0;
        double weighted_density = 0;
        for (const Plot& plot : meadow.plots) {
            weight += double{plot.area} * plot.density;
            weighted_density += double{plot.area} * plot.density * plot.density;
            weight_up_to_.push_back(weight);
        }
        effective_area_ = weight * weight / weighted_density;
    }

    std::vector<GrassInstance> run(std::size_t count) {
        std::vector<GrassInstance> table;
        table.reserve(count);
        std::size_t capacity = 0;
        // Only a full meadow turns most runs away.
        std::size_t runs_made = 0;
        while (table.size() < count && runs_made < 4 * table.size() + 1024) {
            const std::size_t runs = std::min(table.size() / 4 + 1, count - table.size());
            if (table.size() + runs > capacity) {
                capacity = 2 * (table.size() + runs);
                grid_.reset(1.4 * std::sqrt(effective_area_ / static_cast<double>(capacity)), capacity);
            }
            append_spread(plant_round(runs), table);
            runs_made += runs;
        }
        return table;
    }

private:
    struct Candidate {
        const Plot* plot;
        glm::vec3 position;
        float score;
    };

    float draw() { return random_unit(seed_ + draws_++); }

    std::vector<GrassInstance> plant_round(std::size_t runs) {
        const double run_weight = weight_up_to_.back() / static_cast<double>(runs);
        std::vector<GrassInstance> round;
        std::size_t first_plot = 0;
        for (std::size_t run = 0; run < runs; ++run) {
            const double start = run_weight * static_cast<double>(run);
            while (first_plot + 1 < weight_up_to_.size() && weight_up_to_[first_plot] <= start) ++first_plot;
            // Where the density is finer than the plots, tries close in on their centres, which are known to be good.
            for (const float spread : {1.0F, 1.0F, 0.5F, 0.25F, 0.1F}) {
                if (const auto instance = plant_best(first_plot, start, run_weight, spread)) {
                    round.push_back(*instance);
                    break;
                }
            }
        }
        return round;
    }

    std::optional<GrassInstance> plant_best(std::size_t plot_index, double start, double run_weight, float spread) {
        Candidate best{nullptr, {}, 0};
        for (std::size_t i = 0; i < candidates_per_root; ++i) {
            const double weight = start + run_weight * (static_cast<double>(i) + draw()) / candidates_per_root;
            while (plot_index + 1 < weight_up_to_.size() && weight_up_to_[plot_index] <= weight) ++plot_index;
            const Plot& plot = meadow_.plots[plot_index];
            const glm::vec3 position = plot.centre() + spread * (point_in(plot) - plot.centre());
            // Spacing goes as the inverse root of density, so this compares gaps in sparse and dense grass fairly.
            const float score = grid_.clearance(position, best.score / plot.density) * plot.density;
            if (score > best.score) best = {&plot, position, score};
        }
        return best.plot != nullptr ? plant(best) : std::nullopt;
    }

    glm::vec3 point_in(const Plot& plot) {
        float u = draw();
        float v = draw();
        if (u + v > 1) {
            u = 1 - u;
            v = 1 - v;
        }
        const auto& [a, b, c] = plot.corners;
        return a + u * (b - a) + v * (c - a);
    }

    std::uint16_t quantise(double coordinate, std::size_t axis) const {
        const double low = meadow_.bounds.low[axis];
        const double extent = meadow_.bounds.high[axis] - low;
        if (!(extent > 0)) return 0;
        return static_cast<std::uint16_t>(std::lrint(std::clamp((coordinate - low) / extent, 0.0, 1.0) * 65535));
    }

    // Every test is made on the root as it will be stored.
    std::optional<GrassInstance> plant(const Candidate& candidate) {
        GrassInstance instance;
        instance.position = {quantise(candidate.position.x, 0), 0, quantise(candidate.position.z, 2)};
        glm::vec3 root = root_of(meadow_.bounds, instance);
        // Off the very edge, where the next face might be too steep.
        const auto point = point_on_face(habitat_.geometry, candidate.plot->face, root.x, root.z, 1e-5);
        if (!point || point->normal.y < least_up_) return std::nullopt;
        instance.position[1] = quantise(point->height, 1);
        root = root_of(meadow_.bounds, instance);

        // Follows detail of the rule and the mask that is finer than the plots.
        if (habitat_.density(root, *point) <= draw() * candidate.plot->density) return std::nullopt;
        if (grid_.clearance(root, 0) == 0) return std::nullopt;
        grid_.add(root);
        // Rounding towards zero cannot make a tuft lean past the limit.
        instance.up = {static_cast<std::int16_t>(point->normal.x * 32767),
                       static_cast<std::int16_t>(point->normal.z * 32767)};
        return instance;
    }

    const Habitat& habitat_;
    const Meadow& meadow_;
    double least_up_;
    std::uint64_t seed_;
    std::uint64_t draws_ = 0;
    std::vector<double> weight_up_to_;
    double effective_area_ = 0;  ///< What the roots would cover if all were as close as a typical one.
    RootGrid grid_;
};

}  // namespace

std::vector<GrassInstance> scatter_roots(const Habitat& habitat, const Meadow& meadow, std::size_t count,
                                         std::uint64_t seed) {
    return meadow.plots.empty() ? std::vector<GrassInstance>{} : Scatter(habitat, meadow, seed).run(count);
}

}  // namespace terrabake
