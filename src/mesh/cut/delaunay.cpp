// Corners go in by Lawson's flips, and segments by Sloan's ("A Fast Algorithm for Generating Constrained Delaunay
// Triangulations"). All of it happens within a frame of four more corners.
#include "mesh/cut/delaunay.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>
#include <numeric>
#include <utility>

#include "core/random.h"

namespace terrabake::cut {
namespace {

// Along the Morton curve.
bool comes_before(const Corner& a, const Corner& b) {
    const auto x = static_cast<std::uint32_t>(a.x ^ b.x);
    const auto z = static_cast<std::uint32_t>(a.z ^ b.z);
    return std::bit_width(x) > std::bit_width(z) ? a.x < b.x : a.z < b.z;
}

}  // namespace

void append_rings(const Rings& rings, std::vector<Corner>& corners, std::vector<Segment>& segments) {
    for (const Ring& ring : rings) {
        const auto first = static_cast<std::uint32_t>(corners.size());
        const auto count = static_cast<std::uint32_t>(ring.size());
        corners.insert(corners.end(), ring.begin(), ring.end());
        for (std::uint32_t i = 0; i < count; ++i) segments.push_back({first + i, first + (i + 1) % count});
    }
}

std::optional<Delaunay> Delaunay::of(std::span<const Corner> corners, std::span<const Segment> segments,
                                     double stretch) {
    Delaunay mesh(corners, stretch);
    if (!mesh.insert_all()) return std::nullopt;
    for (const auto& [a, b] : segments) {
        if (!mesh.constrain(a + frame_corners, b + frame_corners)) return std::nullopt;
    }
    mesh.mark_inside();
    return mesh;
}

Delaunay::Delaunay(std::span<const Corner> corners, double stretch)
    : stretch_(stretch),
      leaving_{0, 1, 2, 5},
      edges_{{0, no_edge}, {1, no_edge}, {2, 3}, {0, 2}, {2, no_edge}, {3, no_edge}},
      inside_(2) {
    constexpr std::int32_t reach = 1 << 25;
    corners_ = {{-reach, -reach}, {reach, -reach}, {reach, reach}, {-reach, reach}};
    corners_.insert(corners_.end(), corners.begin(), corners.end());
    leaving_.resize(corners_.size());
}

Triangle Delaunay::face(std::uint32_t face) const {
    return {from(3 * face) - frame_corners, from(3 * face + 1) - frame_corners, from(3 * face + 2) - frame_corners};
}

std::span<const std::uint32_t> Delaunay::add(const Corner& corner, std::uint32_t face) {
    corners_.push_back(corner);
    leaving_.push_back(no_edge);
    insert(static_cast<std::uint32_t>(corners_.size() - 1), face);
    return changed_;
}

void Delaunay::set_edge(Edge edge, const HalfEdge& value) {
    edges_[edge] = value;
    leaving_[value.from] = edge;
    if (value.twin != no_edge) edges_[value.twin].twin = edge;
}

// The new diagonal takes the numbers of the old.
void Delaunay::flip(Edge edge) {
    const Edge twin = edges_[edge].twin;
    const std::array<Edge, 4> around{next(edge), previous(edge), next(twin), previous(twin)};
    const std::array<HalfEdge, 4> old{edges_[around[0]], edges_[around[1]], edges_[around[2]], edges_[around[3]]};
    set_edge(edge, {old[3].from, twin});
    set_edge(twin, {old[1].from, edge});
    for (std::size_t i = 0; i < 4; ++i) set_edge(around[i], old[(i + 1) % 4]);
    changed_.insert(changed_.end(), {edge / 3, twin / 3});
}

// Errs towards yes by more than the rounding, so that flips cannot go on for ever.
bool Delaunay::is_delaunay(Edge edge) const {
    if (edges_[edge].is_segment || edges_[edge].twin == no_edge) return true;
    const std::uint32_t opposite = apex(edges_[edge].twin);
    double sum = 0;
    double size = 0;
    for (const Edge side : {edge, next(edge), previous(edge)}) {
        const double x = corners_[apex(side)].x - corners_[opposite].x;
        const double z = (corners_[apex(side)].z - corners_[opposite].z) * stretch_;
        const double term = (x * x + z * z) * static_cast<double>(area(opposite, from(side), to(side)));
        sum += term;
        size += std::abs(term);
    }
    return sum <= size * 0x1p-46;
}

void Delaunay::restore_delaunay() {
    while (!doubtful_.empty()) {
        const Edge edge = doubtful_.back();
        doubtful_.pop_back();
        if (is_delaunay(edge)) continue;
        flip(edge);
        const Edge twin = edges_[edge].twin;
        doubtful_.insert(doubtful_.end(), {next(edge), previous(edge), next(twin), previous(twin)});
    }
}

// A walk that tries each face's edges from a random one cannot go round in circles.
std::uint32_t Delaunay::locate(std::uint32_t corner, std::uint32_t face) const {
    for (std::uint64_t steps = 0;; ++steps) {
        Edge edge = 3 * face + static_cast<Edge>(hash_of(steps) % 3);
        int passed = 0;
        for (; passed < 3 && area(from(edge), to(edge), corner) >= 0; ++passed) edge = next(edge);
        if (passed == 3) return face;
        face = edges_[edge].twin / 3;
    }
}

bool Delaunay::insert(std::uint32_t corner, std::uint32_t face) {
    changed_.assign(1, face);
    Edge first = 3 * face;
    int edges_touched = 0;
    for (Edge edge = 3 * face; edge < 3 * face + 3; ++edge) {
        if (area(from(edge), to(edge), corner) != 0) continue;
        first = edge;
        ++edges_touched;
    }
    if (edges_touched > 1) return false;

    // The hole is the face, with its neighbour if the corner lies on their edge. Each edge of it gets a face.
    std::array<Edge, 4> hole{next(first), previous(first), first};
    const bool splits_segment = edges_touched == 1 && edges_[first].is_segment;
    if (edges_touched == 1) {
        const Edge twin = edges_[first].twin;
        hole = {next(first), previous(first), next(twin), previous(twin)};
        changed_.push_back(twin / 3);
    }
    const std::size_t count = 3 + edges_touched;
    std::array<HalfEdge, 4> outer{};
    std::array<std::uint8_t, 4> inside{};
    for (std::size_t i = 0; i < count; ++i) {
        outer[i] = edges_[hole[i]];
        inside[i] = inside_[hole[i] / 3];
    }
    changed_.insert(changed_.end(), {face_count(), face_count() + 1});
    inside_.resize(inside_.size() + 2);
    edges_.resize(edges_.size() + 6);
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t after = (i + 1) % count;
        const Edge edge = 3 * changed_[i];
        set_edge(edge, outer[i]);
        set_edge(edge + 1, {outer[after].from, 3 * changed_[after] + 2, splits_segment && i % 2 == 1});
        set_edge(edge + 2, {corner, 3 * changed_[(i + count - 1) % count] + 1, splits_segment && i % 2 == 0});
        inside_[changed_[i]] = inside[i];
        doubtful_.push_back(edge);
    }
    restore_delaunay();
    return true;
}

// In rounds that each halve the gaps along a space-filling curve, which keeps both walks and flips few.
bool Delaunay::insert_all() {
    std::vector<std::uint32_t> order(corners_.size() - frame_corners);
    std::iota(order.begin(), order.end(), frame_corners);
    std::ranges::stable_sort(order, comes_before, [&](std::uint32_t corner) { return corners_[corner]; });
    if (!order.empty()) insert(order[0], locate(order[0], 0));
    for (std::size_t gap = std::bit_floor(order.size()); gap > 0; gap /= 2) {
        for (std::size_t i = gap; i < order.size(); i += 2 * gap) {
            if (!insert(order[i], locate(order[i], leaving_[order[i - gap]] / 3))) return false;
        }
    }
    return true;
}

// Turns about both ends at once, since either may have thousands of edges.
Delaunay::Edge Delaunay::edge_between(std::uint32_t a, std::uint32_t b) const {
    Edge from_a = leaving_[a];
    Edge from_b = leaving_[b];
    do {
        if (to(from_a) == b) return from_a;
        if (to(from_b) == a) return edges_[from_b].twin;
        // The frame's corners are not surrounded, so the other end has to find the edge.
        if (a >= frame_corners) from_a = edges_[previous(from_a)].twin;
        if (b >= frame_corners) from_b = edges_[previous(from_b)].twin;
    } while ((a < frame_corners || from_a != leaving_[a]) && (b < frame_corners || from_b != leaving_[b]));
    return no_edge;
}

std::optional<std::vector<Segment>> Delaunay::edges_across(std::uint32_t a, std::uint32_t b) const {
    std::vector<Segment> across;
    if (edge_between(a, b) != no_edge) return across;
    Edge edge = leaving_[a];
    while (area(a, to(edge), b) <= 0 || area(a, apex(edge), b) >= 0) {
        edge = edges_[previous(edge)].twin;
        if (edge == leaving_[a]) return std::nullopt;
    }
    // Each edge runs from the segment's right to its left.
    for (edge = next(edge); !edges_[edge].is_segment;) {
        across.push_back({from(edge), to(edge)});
        const Edge twin = edges_[edge].twin;
        if (apex(twin) == b) return across;
        const std::int64_t side = area(a, b, apex(twin));
        if (side == 0) break;
        edge = side > 0 ? next(twin) : previous(twin);
    }
    return std::nullopt;
}

bool Delaunay::constrain(std::uint32_t a, std::uint32_t b) {
    const std::optional<std::vector<Segment>> across = a == b ? std::nullopt : edges_across(a, b);
    if (!across) return false;
    const auto are_apart = [](std::int64_t s, std::int64_t t) { return (s < 0 && t > 0) || (s > 0 && t < 0); };
    changed_.clear();
    if (!across->empty()) {
        for (std::deque<Segment> waiting(across->begin(), across->end()); !waiting.empty(); waiting.pop_front()) {
            const Edge edge = edge_between(waiting.front()[0], waiting.front()[1]);
            const std::uint32_t c = apex(edge);
            const std::uint32_t d = apex(edges_[edge].twin);
            if (are_apart(area(c, d, from(edge)), area(c, d, to(edge)))) flip(edge);
            if (are_apart(area(a, b, from(edge)), area(a, b, to(edge)))) waiting.push_back({from(edge), to(edge)});
        }
    }
    const Edge edge = edge_between(a, b);
    if (edges_[edge].is_segment) return false;
    edges_[edge].is_segment = edges_[edges_[edge].twin].is_segment = true;
    for (const std::uint32_t face : changed_) doubtful_.insert(doubtful_.end(), {3 * face, 3 * face + 1, 3 * face + 2});
    restore_delaunay();
    return true;
}

void Delaunay::mark_inside() {
    std::vector<bool> seen(face_count());
    std::vector<std::uint32_t> waiting{leaving_[0] / 3};
    seen[waiting[0]] = true;
    while (!waiting.empty()) {
        const std::uint32_t face = waiting.back();
        waiting.pop_back();
        for (Edge edge = 3 * face; edge < 3 * face + 3; ++edge) {
            const Edge twin = edges_[edge].twin;
            if (twin == no_edge || seen[twin / 3]) continue;
            seen[twin / 3] = true;
            inside_[twin / 3] = is_inside(face) != edges_[edge].is_segment ? 1 : 0;
            waiting.push_back(twin / 3);
        }
    }
}

}  // namespace terrabake::cut
