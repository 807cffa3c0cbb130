#include "mesh/cut/cutter.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "mesh/cut/edge_index.h"
#include "mesh/cut/extend.h"
#include "terrabake/error.h"

namespace terrabake::cut {
namespace {

constexpr std::uint32_t unused_point = 0xFFFFFFFF;
constexpr const char* nothing_left = "the outline leaves nothing of the terrain; give one that covers some of it";

// A mesh's triangles are wound the other way.
std::array<Corner, 3> plan_of(const Mesh& mesh, const Triangle& triangle, std::int32_t scale) {
    const auto corner = [&](std::size_t i) {
        return Corner{mesh.points[triangle[i]][0] * scale, mesh.points[triangle[i]][2] * scale};
    };
    return {corner(0), corner(2), corner(1)};
}

// By Euler's formula, a part takes two triangles fewer than it has edges, and each hole two more.
std::size_t floor_triangle_count(const Rings& rings, std::size_t edges) {
    const auto holes =
        static_cast<std::size_t>(std::ranges::count_if(rings, [](const Ring& ring) { return doubled_area(ring) < 0; }));
    return edges + 2 * holes - 2 * (rings.size() - holes);
}

}  // namespace

bool cuts_anything(const Outline* outline, const Heightfield& field) {
    if (outline == nullptr) return false;
    const Frame frame = FineGrid(field).frame();
    const Rings rings = frame.rings_of(*outline);
    return rings.size() != 1 || doubled_area(rings[0]) != std::int64_t{2} * frame.last.x * frame.last.z;
}

Cutter::Cutter(const Heightfield& field, const Outline& outline, bool with_base, std::optional<std::size_t> cap)
    : grid_(field), with_base_(with_base) {
    // Detail too fine to see may have a small share of the cap, and the rest of the outline a large one.
    constexpr std::size_t fine_share = 32;
    constexpr std::size_t coarse_share = 3;
    constexpr std::size_t fewest_corners_to_simplify = 17;
    const Frame frame = grid_.frame();
    const double side = std::max(frame.last.x, frame.last.z);
    const double unseen = std::min(grid_.steps_per_cell() / 8.0, side / 4096);
    const Rings exact = frame.rings_of(outline);
    const auto simplified = [&](double by) {
        Rings simpler = simplify_rings(exact, by);
        // Untangling is slow, and wasted on rings that cannot be used.
        return cap && count_for(simpler) > *cap ? simpler : untangle_rings(simpler, 0, frame);
    };

    tolerance_ = std::min(unseen, side / 65536);
    Rings rings = simplified(tolerance_);
    while (cap && corner_count(rings) >= fewest_corners_to_simplify &&
           count_for(rings) > *cap / (1.5 * tolerance_ <= unseen ? fine_share : coarse_share)) {
        Rings simpler = simplified(1.5 * tolerance_);
        if (simpler.empty()) break;
        rings = std::move(simpler);
        tolerance_ *= 1.5;
    }
    set_rings(std::move(rings));
    if (cap) require_within(*cap);
}

Cutter::Cutter(const Heightfield& field, Rings rings) : grid_(field), with_base_(false) {
    set_rings(std::move(rings));
}

void Cutter::require_within(std::size_t cap) const {
    if (fewest_triangles() <= cap) return;
    throw Error(fmt::format("the outline alone takes {} triangles{}, past --max-triangles {}; raise it",
                            fewest_triangles(), with_base_ ? " with a base" : "", cap));
}

std::size_t Cutter::count_for(const Rings& rings) const {
    const std::size_t edges = corner_count(rings);
    const std::size_t flat = floor_triangle_count(rings, edges);
    return with_base_ ? 2 * flat + 2 * edges : flat;
}

void Cutter::set_rings(Rings rings) {
    if (rings.empty()) throw Error(nothing_left);
    rings_ = std::move(rings);
    const Frame frame = grid_.frame();
    inside_ = outline_mask(frame.outline_of(rings_), grid_.field().columns, grid_.field().rows, -frame.size / 2.0,
                           frame.size / 2.0);
}

Heightfield Cutter::field_to_mesh() const {
    // So that the place where the ground ends draws no triangles inside.
    constexpr int apron = 3;
    Heightfield field = grid_.field();
    std::vector<std::uint8_t> kept = inside_;
    const double cell = grid_.steps_per_cell();
    for (const Ring& ring : rings_) {
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const glm::dvec2 a = glm::dvec2(ring[i].x, ring[i].z) / cell;
            const glm::dvec2 run = glm::dvec2(ring[(i + 1) % ring.size()].x, ring[(i + 1) % ring.size()].z) / cell - a;
            const int steps = static_cast<int>(std::max(std::abs(run.x), std::abs(run.y))) + 1;
            for (int step = 0; step < steps; ++step) {
                const glm::ivec2 at = a + run * (static_cast<double>(step) / steps) + 0.5;
                for (int row = std::max(at.y - apron, 0); row <= std::min(at.y + apron, field.rows - 1); ++row) {
                    std::fill(kept.data() + field.index(std::max(at.x - apron, 0), row),
                              kept.data() + field.index(std::min(at.x + apron + 1, field.columns), row), 1);
                }
            }
        }
    }
    extend_smoothly(field, kept);
    return field;
}

Mesh Cutter::clear_inside(const Mesh& whole, std::vector<Segment>& inner_edge) const {
    const std::int32_t cell = grid_.steps_per_cell();
    const EdgeIndex outline(rings_, grid_);
    std::vector<std::uint8_t> stays(whole.triangles.size());
    tbb::parallel_for(std::size_t{0}, stays.size(), [&](std::size_t i) {
        const std::array<Corner, 3> corners = plan_of(whole, whole.triangles[i], cell);
        if (inside_[grid_.field().index(corners[0].x / cell, corners[0].z / cell)] == 0) return;
        // In step with the triangle, so that those of the band are no slivers beside it.
        const double width = std::sqrt(static_cast<double>(doubled_area(corners[0], corners[1], corners[2])));
        stays[i] = outline.comes_near(corners, static_cast<std::int32_t>(width / 4)) ? 0 : 1;
    });

    Mesh mesh{whole.lattice};
    mesh.lattice.step[0] /= cell;
    mesh.lattice.step[2] /= cell;
    std::vector<std::uint32_t> numbers(whole.points.size(), unused_point);
    std::vector<bool> is_cut_off(whole.points.size());
    for (std::size_t i = 0; i < stays.size(); ++i) {
        for (const std::uint32_t point : whole.triangles[i]) {
            if (stays[i] != 0) numbers[point] = 0;
            if (stays[i] == 0) is_cut_off[point] = true;
        }
    }
    for (std::size_t point = 0; point < numbers.size(); ++point) {
        if (numbers[point] == unused_point) continue;
        numbers[point] = static_cast<std::uint32_t>(mesh.points.size());
        mesh.points.push_back({whole.points[point][0] * cell, whole.points[point][1], whole.points[point][2] * cell});
    }
    std::vector<Segment> candidates;
    for (std::size_t i = 0; i < stays.size(); ++i) {
        if (stays[i] == 0) continue;
        const Triangle& old = whole.triangles[i];
        mesh.triangles.push_back({numbers[old[0]], numbers[old[1]], numbers[old[2]]});
        for (std::size_t k = 0; k < 3; ++k) {
            if (is_cut_off[old[k]] && is_cut_off[old[(k + 1) % 3]]) {
                candidates.push_back({numbers[old[k]], numbers[old[(k + 1) % 3]]});
            }
        }
    }
    std::ranges::sort(candidates);
    std::ranges::copy_if(candidates, std::back_inserter(inner_edge), [&](const Segment& edge) {
        return !std::ranges::binary_search(candidates, Segment{edge[1], edge[0]});
    });
    return mesh;
}

CutMesh Cutter::cut(const Mesh& whole, const BandRules& rules) {
    std::optional<CutMesh> inside = try_cut(whole, rules);
    if (!inside) throw Error(nothing_left);
    return std::move(*inside);
}

std::optional<CutMesh> Cutter::try_cut(const Mesh& whole, const BandRules& rules) {
    // Where rings touch, a solid would have four walls on one edge. Drawing them in by a few steps parts them.
    for (int inset = 2;; inset *= 2) {
        std::vector<Segment> inner_edge;
        Mesh mesh = clear_inside(whole, inner_edge);
        if (const std::optional<std::size_t> edges = add_band(mesh, inner_edge, rings_, grid_, rules)) {
            const std::size_t base = with_base_ ? 2 * *edges + floor_triangle_count(rings_, *edges) : 0;
            const std::size_t triangles = mesh.triangles.size() + base;
            return CutMesh{std::move(mesh), triangles};
        }
        Rings parted = untangle_rings(rings_, inset, grid_.frame());
        if (parted.empty()) return std::nullopt;
        set_rings(std::move(parted));
    }
}

MeshResult Cutter::finish(Mesh mesh, double height_step) const {
    const Heightfield& field = grid_.field();
    MeshResult result{.height_step = height_step,
                      .outline_error = tolerance_ * std::max(mesh.lattice.step[0], mesh.lattice.step[2])};
    std::vector<std::uint8_t> measured(field.heights.size());
    double squares = 0;
    double count = 0;
    for (const Triangle& triangle : mesh.triangles) {
        const std::array<Corner, 3> corners = plan_of(mesh, triangle, 1);
        const double scale =
            mesh.lattice.step[1] / static_cast<double>(doubled_area(corners[0], corners[1], corners[2]));
        const auto y = [&](std::size_t i) { return mesh.points[triangle[i]][1] * scale; };
        const std::array heights{y(0), y(2), y(1)};
        grid_.for_each_sample(corners, [&](int column, int row, const std::array<std::int64_t, 3>& weights) {
            if (std::exchange(measured[field.index(column, row)], 1) != 0) return;
            double error = -field.at(column, row);
            for (std::size_t i = 0; i < 3; ++i) error += static_cast<double>(weights[i]) * heights[i];
            result.max_error = std::max(result.max_error, std::abs(error));
            squares += error * error;
            ++count;
        });
    }
    result.rms_error = std::sqrt(squares / std::max(count, 1.0));
    result.mesh = std::move(mesh);
    return result;
}

}  // namespace terrabake::cut
