#include "mesh/base.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/edge_loops.h"
#include "core/geometry.h"
#include "core/mesh.h"
#include "core/units.h"
#include "mesh/cut/delaunay.h"
#include "mesh/pack.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

using LatticePoint = std::array<std::int32_t, 3>;

// A triangle thinner than this share of the wall's length could turn over when an export rounds it to floats.
constexpr double thinnest_wall_triangle = 0x1p-19;

// A wall seen from outside: a floor corner, the rim from left to right, and the other floor corner.
class Wall {
public:
    /// Adds the wall's points to `mesh`.
    Wall(Mesh& mesh, std::span<const LatticePoint> rim, std::int32_t floor)
        : mesh_(mesh),
          axis_(rim.front()[0] != rim.back()[0] ? 0 : 2),
          left_(static_cast<std::uint32_t>(mesh.points.size())),
          right_(static_cast<std::uint32_t>(left_ + rim.size() + 1)) {
        mesh.points.push_back({rim.front()[0], floor, rim.front()[2]});
        mesh.points.insert(mesh.points.end(), rim.begin(), rim.end());
        mesh.points.push_back({rim.back()[0], floor, rim.back()[2]});
    }

    /// Both floor corners see the rim's lowest point, and each fans out to its own side of it.
    void triangulate() {
        std::uint32_t lowest = left_ + 1;
        for (std::uint32_t point = lowest; point < right_; ++point) {
            if (mesh_.points[point][1] < mesh_.points[lowest][1]) lowest = point;
        }
        mesh_.triangles.push_back({left_, right_, lowest});
        fill(left_, lowest);
        fill(right_, lowest);
    }

private:
    double run_between(std::uint32_t a, std::uint32_t b) const {
        return std::abs(mesh_.points[b][axis_] - mesh_.points[a][axis_]);
    }

    // Whether `peak` stands more than `clearance` metres above the line from `a` to `b`. Exact for zero.
    bool stands_out(std::uint32_t a, std::uint32_t peak, std::uint32_t b, double clearance) const {
        const auto rise = [&](std::uint32_t to) { return std::int64_t{mesh_.points[to][1]} - mesh_.points[a][1]; };
        const std::int64_t doubled_area = rise(peak) * static_cast<std::int64_t>(run_between(a, b)) -
                                          rise(b) * static_cast<std::int64_t>(run_between(a, peak));
        return static_cast<double>(doubled_area) * mesh_.lattice.step[1] > clearance * run_between(a, b);
    }

    // The outline is monotone, so any peak of it can be cut off as a triangle. Returns what is left.
    std::vector<std::uint32_t> cut_peaks(std::span<const std::uint32_t> outline, double clearance) {
        std::vector<std::uint32_t> rest;
        for (const std::uint32_t point : outline) {
            while (rest.size() >= 2 && stands_out(rest[rest.size() - 2], rest.back(), point, clearance)) {
                const std::uint32_t peak = rest.back();
                rest.pop_back();
                mesh_.triangles.push_back({std::min(rest.back(), point), std::max(rest.back(), point), peak});
            }
            rest.push_back(point);
        }
        return rest;
    }

    void fill(std::uint32_t corner, std::uint32_t lowest) {
        std::vector<std::uint32_t> outline{corner};
        while (outline.back() != lowest) outline.push_back(corner < lowest ? outline.back() + 1 : outline.back() - 1);
        const double length = run_between(left_, right_) * mesh_.lattice.step[axis_];
        cut_peaks(cut_peaks(outline, thinnest_wall_triangle * length), 0);
    }

    Mesh& mesh_;
    std::size_t axis_;
    std::uint32_t left_;
    std::uint32_t right_;
};

// In the order in which a walk round the terrain, counter-clockwise from above, passes its points.
std::array<std::vector<LatticePoint>, 4> rim_sides(const Geometry& geometry, const LatticePoint& low,
                                                   const LatticePoint& high) {
    std::array<std::vector<LatticePoint>, 4> sides;
    for (const Vertex& vertex : geometry.vertices) {
        const LatticePoint& point = vertex.position;
        if (point[0] == low[0]) sides[0].push_back(point);
        if (point[2] == high[2]) sides[1].push_back(point);
        if (point[0] == high[0]) sides[2].push_back(point);
        if (point[2] == low[2]) sides[3].push_back(point);
    }
    for (std::vector<LatticePoint>& side : sides) {
        std::sort(side.begin(), side.end(),
                  [](const LatticePoint& a, const LatticePoint& b) { return a[0] + a[2] < b[0] + b[2]; });
        side.erase(std::unique(side.begin(), side.end()), side.end());
    }
    std::reverse(sides[2].begin(), sides[2].end());
    std::reverse(sides[3].begin(), sides[3].end());
    return sides;
}

std::int32_t floor_level(const Lattice& lattice, double depth, std::int32_t lowest) {
    const double level = std::min(std::round((-depth - lattice.origin[1]) / lattice.step[1]), -1.0);
    constexpr double deepest = std::numeric_limits<std::int32_t>::min();
    if (!(level >= deepest)) {
        throw Error(fmt::format("--base is too deep for a terrain of this height; give less than {}, or raise --height",
                                length_argument(-deepest * lattice.step[1], Rounding::down)));
    }
    if (level >= lowest) {
        throw Error(
            fmt::format("the terrain dips {} below y = 0, through its floor; give a deeper --base or a "
                        "lower --range",
                        length_argument(-(lattice.origin[1] + lowest * lattice.step[1]), Rounding::up)));
    }
    return static_cast<std::int32_t>(level);
}

// Whether an edge runs along an open side. The lattice starts at one corner of a tile that is centred on the origin.
class Seams {
public:
    Seams(const Lattice& lattice, const OpenSides& open) {
        for (std::size_t side = 0; side < open.size(); ++side) {
            const std::size_t axis = side % 2 * 2;
            const std::int64_t place = side < 2 ? 0 : std::llround(-2 * lattice.origin[axis] / lattice.step[axis]);
            if (open[side]) lines_.emplace_back(axis, place);
        }
    }

    bool hold(const LatticePoint& a, const LatticePoint& b) const {
        return std::ranges::any_of(
            lines_, [&](const auto& line) { return a[line.first] == line.second && b[line.first] == line.second; });
    }

private:
    std::vector<std::pair<std::size_t, std::int64_t>> lines_;
};

// The five faces share no points, so their edges are hard.
Mesh box_base(const Geometry& geometry, const LatticePoint& low, const LatticePoint& high, std::int32_t floor,
              const Seams& seams) {
    Mesh base{geometry.lattice};
    const auto sides = rim_sides(geometry, low, high);
    for (const std::vector<LatticePoint>& side : sides)
        base.points.push_back({side.front()[0], floor, side.front()[2]});
    base.triangles = {{0, 2, 1}, {0, 3, 2}};
    for (const std::vector<LatticePoint>& side : sides) {
        if (!seams.hold(side.front(), side.back())) Wall(base, side, floor).triangulate();
    }
    return base;
}

// Two triangles under each edge. They share points with the next two unless there is a corner between.
void add_curved_wall(Mesh& base, const EdgeLoop& loop, std::int32_t floor, const Seams& seams) {
    const auto add_upright = [&](const LatticePoint& top) {
        base.points.insert(base.points.end(), {top, {top[0], floor, top[2]}});
        return static_cast<std::uint32_t>(base.points.size() - 2);
    };
    const std::uint32_t first = add_upright(loop[0]);
    std::uint32_t left = first;
    for (std::size_t i = 1; i <= loop.size(); ++i) {
        const LatticePoint& top = loop[i % loop.size()];
        const bool is_sharp = is_sharp_corner(base.lattice, loop, i);
        const std::uint32_t right = i == loop.size() && !is_sharp ? first : add_upright(top);
        if (!seams.hold(loop[i - 1], top)) {
            base.triangles.insert(base.triangles.end(), {{left, left + 1, right}, {right, left + 1, right + 1}});
        }
        left = i < loop.size() && is_sharp ? add_upright(top) : right;
    }
}

std::optional<Mesh> outline_base(const Lattice& lattice, const std::vector<EdgeLoop>& loops, const cut::Rings& rings,
                                 std::int32_t floor, const Seams& seams) {
    std::vector<cut::Corner> corners;
    std::vector<cut::Segment> segments;
    append_rings(rings, corners, segments);
    const auto faces = cut::Delaunay::of(corners, segments, lattice.step[2] / lattice.step[0]);
    if (!faces) return std::nullopt;
    Mesh base{lattice};
    for (const cut::Corner& corner : corners) base.points.push_back({corner.x, floor, corner.z});
    for (std::uint32_t face = 0; face < faces->face_count(); ++face) {
        if (faces->is_inside(face)) base.triangles.push_back(faces->face(face));
    }
    for (const EdgeLoop& loop : loops) add_curved_wall(base, loop, floor, seams);
    return base;
}

}  // namespace

bool try_add_base(Geometry& geometry, double depth, const OpenSides& open) {
    const Seams seams(geometry.lattice, open);
    const auto [low, high] = lattice_box(geometry.vertices);
    const std::int32_t floor = floor_level(geometry.lattice, depth, low[1]);
    const std::vector<EdgeLoop> loops = edge_loops(geometry);
    cut::Rings rings;
    for (const EdgeLoop& loop : loops) {
        cut::Ring& ring = rings.emplace_back();
        for (std::size_t i = 0; i < loop.size(); ++i) {
            // Floors meet along a seam with one edge, however many the surface has there.
            const LatticePoint& before = loop[(i + loop.size() - 1) % loop.size()];
            const LatticePoint& after = loop[(i + 1) % loop.size()];
            const bool is_within_seam =
                seams.hold(before, after) && seams.hold(before, loop[i]) && seams.hold(loop[i], after);
            if (!is_within_seam) ring.push_back({loop[i][0], loop[i][2]});
        }
    }
    const bool is_box =
        rings.size() == 1 && -doubled_area(rings[0]) == std::int64_t{2} * (high[0] - low[0]) * (high[2] - low[2]);
    std::optional<Mesh> base = is_box ? box_base(geometry, low, high, floor, seams)
                                      : outline_base(geometry.lattice, loops, rings, floor, seams);
    if (base) append_chunks(geometry, pack_geometry(std::move(*base)), true);
    return base.has_value();
}

void add_base(Geometry& geometry, double depth, const OpenSides& open) {
    if (!try_add_base(geometry, depth, open)) throw Error("the terrain's edge touches itself, so no base can close it");
}

}  // namespace terrabake
