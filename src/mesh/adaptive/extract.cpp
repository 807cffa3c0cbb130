#include "mesh/adaptive/extract.h"

#include <algorithm>
#include <cmath>

#include "mesh/adaptive/squares.h"
#include "mesh/adaptive/triangle_scan.h"

namespace terrabake::adaptive {
namespace {

constexpr std::size_t blocks_per_share = 64;

// A run of blocks, and where its points and triangles go.
struct Share {
    std::span<const Slots> blocks;
    std::size_t points = 0;
    std::size_t triangles = 0;
    std::size_t first_point = 0;
    std::size_t first_triangle = 0;
    ErrorSums errors;
};

void count(const Triangulation& mesh, Share& share) {
    for (const Slots& block : share.blocks) {
        for (NodeId id = block.next; id < block.end; ++id) share.points += mesh.has_node(id) ? 1 : 0;
        for (FaceId id = 2 * block.next; id < 2 * block.end; ++id) share.triangles += mesh.has_face(id) ? 1 : 0;
    }
}

// Leaves each node's number in its mark.
void write_points(Triangulation& mesh, const Tolerance& tolerance, Share& share, Mesh& out) {
    auto number = static_cast<std::uint32_t>(share.first_point);
    for (const Slots& block : share.blocks) {
        for (NodeId id = block.next; id < block.end; ++id) {
            if (!mesh.has_node(id)) continue;
            Node& node = mesh.node(id);
            node.mark = number++;
            const std::int32_t y = tolerance.lattice().stored_coordinate(node.y);
            out.points[node.mark] = {node.x, y, node.z};
            const double error = y * out.lattice.step[1] - tolerance.input().samples.at(node.x, node.z);
            share.errors.add({std::abs(error), error * error});
        }
    }
}

void write_triangles(const Triangulation& mesh, const Samples& samples, Share& share, Mesh& out) {
    Triangle* triangle = out.triangles.data() + share.first_triangle;
    std::vector<ScanTriangle> scans;
    for (const Slots& block : share.blocks) {
        scans.clear();
        for (FaceId id = 2 * block.next; id < 2 * block.end; ++id) {
            if (!mesh.has_face(id)) continue;
            const Node& a = mesh.node(mesh.from(edge_of(id, 0)));
            const Node& b = mesh.node(mesh.from(edge_of(id, 1)));
            const Node& c = mesh.node(mesh.from(edge_of(id, 2)));
            // Rows run along +Z, so the mesher's winding is clockwise seen from above.
            *triangle++ = {a.mark, c.mark, b.mark};
            // The samples on an inner edge count for just one of its faces.
            const auto open = [&](unsigned i, const Node& from, const Node& to) {
                return mesh.twin(edge_of(id, i)) != none && from.mark < to.mark;
            };
            scans.push_back({mesh.corners(id), {open(0, a, b), open(1, b, c), open(2, c, a)}});
        }
        share.errors.add(measure_errors(samples, scans));
    }
}

}  // namespace

MeshResult extract(Draft& draft, const Tolerance& tolerance) {
    std::vector<Share> shares;
    for (std::size_t first = 0; first < draft.blocks.size(); first += blocks_per_share) {
        shares.push_back(
            {std::span(draft.blocks).subspan(first, std::min(blocks_per_share, draft.blocks.size() - first))});
    }
    run_in_parallel(shares.size(), [&](std::size_t i) { count(draft.mesh, shares[i]); });
    std::size_t points = 0;
    std::size_t triangles = 0;
    for (Share& share : shares) {
        share.first_point = points;
        share.first_triangle = triangles;
        points += share.points;
        triangles += share.triangles;
    }

    MeshResult result{.mesh = {.lattice = tolerance.lattice().stored()}, .height_step = tolerance.lattice().step()};
    Mesh& out = result.mesh;
    run_in_parallel(2, [&](std::size_t job) {
        if (job == 0) return out.triangles.resize(triangles);
        out.points.resize(points);
        run_in_parallel(shares.size(), [&](std::size_t i) { write_points(draft.mesh, tolerance, shares[i], out); });
    });
    run_in_parallel(shares.size(),
                    [&](std::size_t i) { write_triangles(draft.mesh, tolerance.input().samples, shares[i], out); });

    ErrorSums errors;
    for (const Share& share : shares) errors.add(share.errors);
    result.max_error = errors.largest;
    result.rms_error = std::sqrt(errors.squares / static_cast<double>(tolerance.input().field.heights.size()));
    return result;
}

cut::CutMesh extract_inside(Draft& draft, const Tolerance& tolerance, cut::Cutter& cutter) {
    const LevelWater& water = tolerance.input().water;
    return cutter.cut(extract(draft, tolerance).mesh,
                      {.lattice = tolerance.lattice(),
                       .bound = tolerance.bound(),
                       .water = water.exists() && tolerance.keeps_water_level() ? &water : nullptr});
}

}  // namespace terrabake::adaptive
