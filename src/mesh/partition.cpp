// A k-d tree whose planes come from a sample of the triangles, so that only the sorting into its leaves sees them all.
#include "mesh/partition.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <limits>
#include <span>

#include "core/random.h"

namespace terrabake {
namespace {

constexpr std::size_t samples_per_leaf = 256;
constexpr std::size_t triangles_per_task = 1 << 16;

// X and Z. The tree never cuts along Y: such a cut follows a contour, and a long border repeats many vertices.
using PlanCentre = std::array<std::int64_t, 2>;

// Twice the centre of the triangle's box. The two halves of a grid cell share it, so no cut runs between them.
PlanCentre plan_centre(const Mesh& mesh, const Triangle& triangle) {
    const auto along = [&](std::size_t axis) {
        const std::int32_t a = mesh.points[triangle[0]][axis];
        const std::int32_t b = mesh.points[triangle[1]][axis];
        const std::int32_t c = mesh.points[triangle[2]][axis];
        return std::int64_t{std::min(std::min(a, b), c)} + std::max(std::max(a, b), c);
    };
    return {along(0), along(2)};
}

struct PlanLeaf {
    std::size_t number = 0;
    PlanCentre low{};
    PlanCentre high{};

    bool holds(const PlanCentre& centre) const {
        return centre[0] >= low[0] && centre[0] < high[0] && centre[1] >= low[1] && centre[1] < high[1];
    }
};

class PlanTree {
public:
    PlanTree(const Mesh& mesh, std::size_t leaf_count)
        : step_{mesh.lattice.step[0], mesh.lattice.step[2]}, cuts_(leaf_count) {
        std::vector<PlanCentre> samples(leaf_count * samples_per_leaf);
        const std::size_t stride = std::max<std::size_t>(mesh.triangles.size() / samples.size(), 1);
        tbb::parallel_for(std::size_t{0}, samples.size(), [&](std::size_t i) {
            const std::size_t triangle = i * mesh.triangles.size() / samples.size() + hash_of(i) % stride;
            samples[i] = plan_centre(mesh, mesh.triangles[triangle]);
        });
        divide(samples, 0, leaf_count);
    }

    PlanLeaf leaf_at(const PlanCentre& centre) const {
        constexpr std::int64_t far = std::numeric_limits<std::int64_t>::max();
        PlanLeaf leaf{0, {-far, -far}, {far, far}};
        for (std::size_t end = cuts_.size(); end - leaf.number > 1;) {
            const std::size_t middle = (leaf.number + end) / 2;
            const auto [axis, place] = cuts_[middle];
            if (centre[axis] < place) {
                end = middle;
                leaf.high[axis] = std::min(leaf.high[axis], place);
            } else {
                leaf.number = middle;
                leaf.low[axis] = std::max(leaf.low[axis], place);
            }
        }
        return leaf;
    }

private:
    struct Cut {
        std::size_t axis = 0;
        std::int64_t place = 0;
    };

    double width_of(std::span<const PlanCentre> samples, std::size_t axis) const {
        std::int64_t low = samples.front()[axis];
        std::int64_t high = low;
        for (const PlanCentre& centre : samples) {
            low = std::min(low, centre[axis]);
            high = std::max(high, centre[axis]);
        }
        return static_cast<double>(high - low) * step_[axis];
    }

    void divide(std::span<PlanCentre> samples, std::size_t first, std::size_t end) {
        if (end - first < 2) return;
        const std::size_t middle = (first + end) / 2;
        const std::size_t axis = width_of(samples, 0) >= width_of(samples, 1) ? 0 : 1;
        const std::size_t below = (middle - first) * samples_per_leaf;
        // A total order, so that the tree does not depend on the standard library.
        const auto before = [&](const PlanCentre& a, const PlanCentre& b) {
            return a[axis] != b[axis] ? a[axis] < b[axis] : a[1 - axis] < b[1 - axis];
        };
        std::nth_element(samples.data(), samples.data() + below, samples.data() + samples.size(), before);
        cuts_[middle] = {axis, samples[below][axis]};
        divide(samples.first(below), first, middle);
        divide(samples.subspan(below), middle, end);
    }

    std::array<double, 2> step_;
    std::vector<Cut> cuts_;  // Entry n parts leaves n - 1 and n.
};

struct LeafRun {
    std::size_t leaf = 0;
    TriangleRun run;
};

}  // namespace

std::vector<std::vector<TriangleRun>> partition_triangles(const Mesh& mesh, std::size_t target) {
    const std::size_t count = mesh.triangles.size();
    if (count == 0) return {};
    std::vector<std::vector<TriangleRun>> leaves((count + target - 1) / target);
    const PlanTree tree(mesh, leaves.size());

    std::vector<std::vector<LeafRun>> tasks((count + triangles_per_task - 1) / triangles_per_task);
    tbb::parallel_for(std::size_t{0}, tasks.size(), [&](std::size_t task) {
        std::vector<LeafRun> runs;
        PlanLeaf leaf;
        for (std::size_t i = task * triangles_per_task; i < std::min(count, (task + 1) * triangles_per_task); ++i) {
            const PlanCentre centre = plan_centre(mesh, mesh.triangles[i]);
            if (!leaf.holds(centre)) {
                leaf = tree.leaf_at(centre);
                runs.push_back({leaf.number, {static_cast<std::uint32_t>(i), 0}});
            }
            ++runs.back().run.count;
        }
        tasks[task] = std::move(runs);
    });
    for (const std::vector<LeafRun>& runs : tasks) {
        for (const auto& [leaf, run] : runs) leaves[leaf].push_back(run);
    }
    return leaves;
}

}  // namespace terrabake
