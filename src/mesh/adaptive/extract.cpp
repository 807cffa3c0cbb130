#include "mesh/adaptive/extract.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mesh/adaptive/scan.h"
#include "mesh/adaptive/squares.h"

namespace terrabake::adaptive {
namespace {

struct Share {
    std::size_t first_point = 0;
    std::size_t first_triangle = 0;
    std::size_t triangles = 0;
    double largest_error = 0;
    double squared_errors = 0;
};

bool reads_before(const Node& a, const Node& b) {
    return (static_cast<unsigned>(a.z) << 16 | a.x) < (static_cast<unsigned>(b.z) << 16 | b.x);
}

// Calls `visit(EdgeId)` for each face whose first corner in reading order is this node.
template <class Visit>
void for_each_own_face(const Triangulation& mesh, NodeId id, Visit visit) {
    const Node& node = mesh.node(id);
    mesh.for_each_spoke(id, [&](EdgeId spoke) {
        if (reads_before(node, mesh.node(mesh.to(spoke))) && reads_before(node, mesh.node(mesh.apex(spoke))))
            visit(spoke);
    });
}

// The samples on an inner edge count for just one of its faces.
ScanTriangle without_shared_samples(const Triangulation& mesh, EdgeId edge) {
    ScanTriangle triangle{};
    for (unsigned i = 0; i < 3; ++i, edge = next(edge)) {
        triangle.corners[i] = mesh.point(mesh.from(edge));
        triangle.open_edges[i] =
            mesh.twin(edge) != none && reads_before(mesh.node(mesh.from(edge)), mesh.node(mesh.to(edge)));
    }
    return triangle;
}

void write_share(const Triangulation& mesh, const Tolerance& tolerance, const Task& task, Share& share, Mesh& out) {
    const Samples& samples = tolerance.land().samples;
    ErrorSums sums;
    Triangle* triangle = out.triangles.data() + share.first_triangle;
    for (const NodeId id : task.work) {
        const Node& node = mesh.node(id);
        const std::int32_t y = tolerance.lattice().stored_coordinate(node.y);
        out.points[node.mark] = {node.x, y, node.z};
        const double error = std::abs(y * out.lattice.step[1] - samples.at(node.x, node.z));
        share.largest_error = std::max(share.largest_error, error);
        share.squared_errors += error * error;
        for_each_own_face(mesh, id, [&](EdgeId spoke) {
            // Rows run along +Z, so the mesher's winding is clockwise seen from above.
            *triangle++ = {node.mark, mesh.node(mesh.apex(spoke)).mark, mesh.node(mesh.to(spoke)).mark};
            add_errors(samples, without_shared_samples(mesh, spoke), sums);
        });
    }
    share.largest_error = std::max<double>(share.largest_error, sums.largest);
    share.squared_errors = std::accumulate(sums.squares.begin(), sums.squares.end(), share.squared_errors);
}

}  // namespace

MeshResult extract(Triangulation& mesh, const Tolerance& tolerance) {
    Phase phase(tolerance.land().samples, 256, 0);
    for (const NodeId id : mesh.live_nodes()) phase.add(mesh.node(id), id);
    std::vector<Task> tasks = phase.take_tasks(unlimited);

    std::vector<Share> shares(tasks.size() + 1);
    for (std::size_t i = 0; i < tasks.size(); ++i)
        shares[i + 1].first_point = shares[i].first_point + tasks[i].work.size();
    run_in_parallel(tasks.size(), [&](std::size_t i) {
        sort_by_place(mesh, tasks[i]);
        auto number = static_cast<std::uint32_t>(shares[i].first_point);
        std::size_t triangles = 0;
        for (const NodeId id : tasks[i].work) {
            mesh.node(id).mark = number++;
            for_each_own_face(mesh, id, [&](EdgeId) { ++triangles; });
        }
        shares[i].triangles = triangles;
    });
    for (std::size_t i = 0; i < tasks.size(); ++i)
        shares[i + 1].first_triangle = shares[i].first_triangle + shares[i].triangles;

    MeshResult result{.mesh = {.lattice = tolerance.lattice().stored()}, .height_step = tolerance.lattice().step()};
    run_in_parallel(2, [&](std::size_t array) {
        if (array == 0) result.mesh.points.resize(shares.back().first_point);
        if (array == 1) result.mesh.triangles.resize(shares.back().first_triangle);
    });
    run_in_parallel(tasks.size(),
                    [&](std::size_t i) { write_share(mesh, tolerance, tasks[i], shares[i], result.mesh); });

    double squared_errors = 0;
    for (const Share& share : shares) {
        result.max_error = std::max(result.max_error, share.largest_error);
        squared_errors += share.squared_errors;
    }
    result.rms_error = std::sqrt(squared_errors / static_cast<double>(tolerance.land().field.heights.size()));
    return result;
}

}  // namespace terrabake::adaptive
