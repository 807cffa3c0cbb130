// A half-edge triangulation of a rectangle of samples that many threads edit in place.
//
// A task may change a face only if all three corners lie in its own square (see squares.h). It then writes nothing
// that another task reads. Slots are handed out in whatever order tasks ask, so no result may depend on an index.
#pragma once

#include <hwy/cache_control.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "mesh/adaptive/point.h"

namespace terrabake::adaptive {

using NodeId = std::uint32_t;
using FaceId = std::uint32_t;
using EdgeId = std::uint32_t;  ///< Four times the face, plus the corner that it starts from.

inline constexpr std::uint32_t none = 0xFFFFFFFF;

constexpr FaceId face_of(EdgeId edge) {
    return edge >> 2;
}
constexpr EdgeId edge_of(FaceId face, unsigned corner = 0) {
    return face << 2 | corner;
}
constexpr EdgeId next(EdgeId edge) {
    return edge + 1 - (edge & 2) - (edge >> 1 & 1);
}
constexpr EdgeId previous(EdgeId edge) {
    // A comparison here becomes a branch, which is missed a third of the time.
    const EdgeId wraps = (edge - 1) & 2;
    return edge - 1 + wraps + (wraps >> 1);
}

struct Node {
    std::uint16_t x;
    std::uint16_t z;
    float y;
    EdgeId edge;         ///< One that leaves it; on the rim, the one along the rim. `none` in an unused slot.
    std::uint32_t mark;  ///< For the running stage to use.

    std::int32_t place() const { return pair_of(x, z); }
};

inline bool reads_before(const Node& a, const Node& b) {
    return a.z < b.z || (a.z == b.z && a.x < b.x);
}

struct HalfEdge {
    NodeId from;  ///< `none` in the first of an unused face.
    EdgeId twin;  ///< `none` on the rim.
};

/// A run of nodes. Node n brings the faces 2n and 2n + 1.
struct Slots {
    NodeId next = 0;
    NodeId end = 0;

    bool empty() const { return next == end; }
};

/// An edge of a hole that is about to be filled, and the face edge on its other side.
struct HoleEdge {
    NodeId from;
    NodeId to;
    EdgeId outside;
};

class Triangulation {
public:
    /// Two triangles, on the nodes 0 to 3. The corners run (0, 0), (last, 0), (last, last), (0, last).
    explicit Triangulation(const std::array<Point, 4>& corners);

    Node& node(NodeId id) { return nodes_.get()[id]; }
    const Node& node(NodeId id) const { return nodes_.get()[id]; }

    bool has_node(NodeId id) const { return node(id).edge != none; }
    bool has_face(FaceId id) const { return from(edge_of(id)) != none; }
    void remove_node(NodeId id) { node(id).edge = none; }
    void remove_face(FaceId id) { half_edge(edge_of(id)).from = none; }

    /// For the running stage to use. It lies in the place of a fourth half-edge.
    std::uint32_t& face_mark(FaceId id) { return half_edge(edge_of(id, 3)).from; }

    Point point(NodeId id) const { return {node(id).x, node(id).z, node(id).y}; }
    void place(NodeId id, const Point& p) {
        node(id).x = static_cast<std::uint16_t>(p.x);
        node(id).z = static_cast<std::uint16_t>(p.z);
        node(id).y = p.y;
    }

    NodeId from(EdgeId edge) const { return half_edges_.get()[edge].from; }
    NodeId to(EdgeId edge) const { return from(next(edge)); }
    NodeId apex(EdgeId edge) const { return from(previous(edge)); }
    EdgeId twin(EdgeId edge) const { return half_edges_.get()[edge].twin; }
    std::array<Point, 3> corners(FaceId id) const {
        return {point(from(edge_of(id, 0))), point(from(edge_of(id, 1))), point(from(edge_of(id, 2)))};
    }

    /// A node's own face slots mostly hold faces near it, so this brings much of its star into the cache.
    void prefetch_around(NodeId id) const {
        hwy::Prefetch(half_edges_.get() + node(id).edge);
        hwy::Prefetch(half_edges_.get() + edge_of(2 * id + 1));
    }

    /// Calls `visit(EdgeId)` for the edge that leaves a node in each face around it, in winding order.
    template <class Visit>
    void for_each_spoke(NodeId id, Visit visit) const {
        const EdgeId first = node(id).edge;
        EdgeId edge = first;
        do {
            visit(edge);
            edge = twin(previous(edge));
        } while (edge != first && edge != none);
    }

    /// Joins `centre` to each edge of a hole, using `faces` in order. The edges are in winding order; if they do not
    /// close, the centre is on the rim.
    void fill_hole(NodeId centre, std::span<const HoleEdge> hole, std::span<const FaceId> faces);

    /// Makes `centre` the apex of each edge's face, and joins those faces round it. The edges are as for `fill_hole`.
    void move_apexes(NodeId centre, std::span<const EdgeId> outline);

    /// Replaces an inner edge by the other diagonal of its two faces.
    void flip(EdgeId edge);

    /// Safe from many threads. Empty when the storage is full; call `grow` once no task is running.
    Slots take_slots();
    void grow() { reserve(2 * capacity_); }

    /// Every node in use, in no fixed order.
    std::vector<NodeId> live_nodes() const;

private:
    struct Free {
        void operator()(void* memory) const { std::free(memory); }
    };

    HalfEdge& half_edge(EdgeId edge) { return half_edges_.get()[edge]; }
    void reserve(NodeId capacity);
    void set_corners(FaceId id, NodeId a, NodeId b, NodeId c);
    void link(EdgeId edge, EdgeId twin);
    void open_at(EdgeId first_out, EdgeId last_in);
    void offer_edge(EdgeId edge, NodeId from, bool is_on_rim);

    int last_x_;
    int last_z_;
    // realloc grows a large block by remapping it, where a vector would briefly need three times the memory.
    std::unique_ptr<Node, Free> nodes_;
    std::unique_ptr<HalfEdge, Free> half_edges_;
    NodeId capacity_ = 0;
    NodeId taken_ = 0;
};

}  // namespace terrabake::adaptive
