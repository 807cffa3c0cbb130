// A k-d tree whose planes come from a sample of the points, so that only the sorting into its leaves sees them all.
#include "mesh/partition.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "core/random.h"

namespace terrabake {
namespace {

constexpr std::size_t samples_per_leaf = 256;
constexpr std::size_t sorting_tasks = 16;

// The tree never cuts along Y: such a cut follows a contour, and a long border repeats many vertices.
class PlanTree {
public:
    using Place = std::array<std::int32_t, 3>;

    PlanTree(const Mesh& mesh, std::size_t leaf_count) : step_(mesh.lattice.step), cuts_(std::bit_ceil(leaf_count)) {
        std::vector<Place> samples(leaf_count * samples_per_leaf);
        const std::size_t stride = std::max<std::size_t>(mesh.points.size() / samples.size(), 1);
        for (std::size_t i = 0; i < samples.size(); ++i) {
            samples[i] = mesh.points[i * mesh.points.size() / samples.size() + hash_of(i) % stride];
        }
        divide(samples, 1);
    }

    /// Some of the numbers belong to no leaf.
    std::size_t leaf_numbers() const { return cuts_.size(); }

    std::uint32_t leaf_at(const Place& place) const {
        std::size_t node = 1;
        while (node < cuts_.size()) node = 2 * node + (place[cuts_[node].axis] > cuts_[node].last_below ? 1 : 0);
        return static_cast<std::uint32_t>(node - cuts_.size());
    }

private:
    struct Cut {
        std::uint32_t axis = 0;
        std::int32_t last_below = std::numeric_limits<std::int32_t>::max();
    };

    double width_of(std::span<const Place> samples, std::size_t axis) const {
        std::int32_t low = samples.front()[axis];
        std::int32_t high = low;
        for (const Place& place : samples) {
            low = std::min(low, place[axis]);
            high = std::max(high, place[axis]);
        }
        return (static_cast<double>(high) - low) * step_[axis];
    }

    void divide(std::span<Place> samples, std::size_t node) {
        const std::size_t below = samples.size() / samples_per_leaf / 2 * samples_per_leaf;
        if (below == 0) return;
        const std::uint32_t axis = width_of(samples, 0) >= width_of(samples, 2) ? 0 : 2;
        // Ties are broken, so that the tree does not depend on the standard library.
        const auto before = [&](const Place& a, const Place& b) {
            return std::pair(a[axis], a[2 - axis]) < std::pair(b[axis], b[2 - axis]);
        };
        std::nth_element(samples.data(), samples.data() + below, samples.data() + samples.size(), before);
        cuts_[node] = {axis, samples[below][axis]};
        divide(samples.first(below), 2 * node);
        divide(samples.subspan(below), 2 * node + 1);
    }

    std::array<double, 3> step_;
    std::vector<Cut> cuts_;  // Node n has the children 2n and 2n + 1.
};

}  // namespace

Partition partition_triangles(const Mesh& mesh, std::size_t target) {
    const std::size_t count = mesh.triangles.size();
    if (count == 0) return {};
    const PlanTree tree(mesh, (count + target - 1) / target);
    std::vector<std::uint32_t> leaf_of_point(mesh.points.size());
    tbb::parallel_for(std::size_t{0}, mesh.points.size(),
                      [&](std::size_t point) { leaf_of_point[point] = tree.leaf_at(mesh.points[point]); });

    // A counting sort. A triangle across a cut goes to its lower side, which keeps the border smooth.
    std::vector<std::vector<std::size_t>> places(sorting_tasks, std::vector<std::size_t>(tree.leaf_numbers()));
    const auto for_each_place = [&](auto visit) {
        tbb::parallel_for(std::size_t{0}, sorting_tasks, [&](std::size_t task) {
            const std::size_t end = (task + 1) * count / sorting_tasks;
            for (std::size_t triangle = task * count / sorting_tasks; triangle < end; ++triangle) {
                const auto& [a, b, c] = mesh.triangles[triangle];
                const std::uint32_t leaf = std::min(std::min(leaf_of_point[a], leaf_of_point[b]), leaf_of_point[c]);
                visit(triangle, places[task][leaf]++);
            }
        });
    };
    for_each_place([](std::size_t, std::size_t) {});

    Partition partition{std::vector<std::uint32_t>(count)};
    for (std::size_t leaf = 0, filled = 0; leaf < tree.leaf_numbers(); ++leaf) {
        for (std::vector<std::size_t>& task : places) filled += std::exchange(task[leaf], filled);
        if (filled > partition.starts.back()) partition.starts.push_back(filled);
    }
    for_each_place([&](std::size_t triangle, std::size_t place) {
        partition.triangles[place] = static_cast<std::uint32_t>(triangle);
    });
    return partition;
}

}  // namespace terrabake
