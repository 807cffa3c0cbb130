#include "mesh/adaptive/improve.h"

namespace terrabake::adaptive {
namespace {

// Enough that few lie on a square's border, and few enough to stay in a core's cache.
constexpr double nodes_per_square = 1500;

}  // namespace

void sweep_nodes(Draft& draft, const Tolerance& tolerance, std::int64_t least_triangles,
                 const std::function<void(const Editor&)>& edit) {
    const Samples& samples = tolerance.input().samples;
    ++draft.passes;
    Triangulation& mesh = draft.mesh;
    std::vector<NodeId> waiting = mesh.live_nodes();
    const double cells_per_node = static_cast<double>(samples.last_x()) * samples.last_z() / std::ssize(waiting);
    int side = 64;
    while (static_cast<double>(side) * side < nodes_per_square * cells_per_node) side *= 2;
    // One square is one thread. Splitting a sparse mesh as well would cost up to 2% more triangles.
    if (side >= samples.longest_side() && cells_per_node < 2 && std::ssize(waiting) > nodes_per_square) side /= 2;

    for (int shifts = 1; !waiting.empty() && draft.triangles > least_triangles; ++shifts) {
        Phase phase(samples, side, shifts);
        for (const NodeId id : waiting) {
            if (mesh.has_node(id)) phase.add(mesh.node(id), id);
        }
        const bool whole = phase.is_whole();
        std::vector<Task> tasks = phase.take_tasks(least_triangles > 0 ? draft.triangles - least_triangles : unlimited);
        for (const Task& task : tasks) draft.triangles -= task.allowance;
        run_in_order(largest_first(tasks), [&](std::size_t i) {
            sort_by_place(mesh, tasks[i]);
            for (const NodeId id : tasks[i].work) mesh.prefetch_around(id);
            edit({draft, mesh, tolerance, samples, tolerance.input().plan, tasks[i]});
        });
        waiting.clear();
        for (const Task& task : tasks) {
            draft.triangles += task.allowance;
            waiting.insert(waiting.end(), task.work.begin(), task.work.end());
        }
        if (whole) break;
        if (shifts >= 3) side *= 2;
    }
}

}  // namespace terrabake::adaptive
