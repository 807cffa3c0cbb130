#include "mesh/adaptive/triangulation.h"

#include <algorithm>
#include <new>

namespace terrabake::adaptive {
namespace {

constexpr NodeId slots_at_a_time = 64;

// Growing stops every thread, and room that is never used costs nothing but addresses.
constexpr std::int64_t most_first_capacity = 1 << 19;

template <class Block>
void resize_block(Block& block, std::size_t count) {
    auto* resized = static_cast<typename Block::pointer>(std::realloc(block.get(), count * sizeof(*block)));
    if (resized == nullptr) throw std::bad_alloc();
    static_cast<void>(block.release());
    block.reset(resized);
}

}  // namespace

Triangulation::Triangulation(const std::array<Point, 4>& corners) : last_x_(corners[2].x), last_z_(corners[2].z) {
    const std::int64_t samples = std::int64_t{last_x_ + 1} * (last_z_ + 1);
    reserve(static_cast<NodeId>(std::min(samples, most_first_capacity) / slots_at_a_time + 16) * slots_at_a_time);
    take_slots();
    for (NodeId id = 0; id < 4; ++id) place(id, corners[id]);
    const std::array<HoleEdge, 2> far_sides{{{1, 2, none}, {2, 3, none}}};
    const std::array<FaceId, 2> faces{0, 1};
    fill_hole(0, far_sides, faces);
}

void Triangulation::set_corners(FaceId id, NodeId a, NodeId b, NodeId c) {
    half_edge(edge_of(id, 0)).from = a;
    half_edge(edge_of(id, 1)).from = b;
    half_edge(edge_of(id, 2)).from = c;
}

// Makes `edge` its node's own, unless that would take a rim node's edge off the rim.
inline void Triangulation::offer_edge(EdgeId edge, NodeId from, bool is_on_rim) {
    Node& start = node(from);
    const bool is_inner = static_cast<unsigned>(start.x - 1) < static_cast<unsigned>(last_x_ - 1) &&
                          static_cast<unsigned>(start.z - 1) < static_cast<unsigned>(last_z_ - 1);
    if (is_inner || is_on_rim) start.edge = edge;
}

void Triangulation::link(EdgeId edge, EdgeId twin) {
    half_edge(edge).twin = twin;
    if (twin != none) half_edge(twin).twin = edge;
    offer_edge(edge, from(edge), twin == none);
}

void Triangulation::fill_hole(NodeId centre, std::span<const HoleEdge> hole, std::span<const FaceId> faces) {
    const bool closed = hole.front().from == hole.back().to;
    const EdgeId first_out = edge_of(faces[0]);
    const EdgeId last_in = edge_of(faces[hole.size() - 1], 2);
    EdgeId before = last_in;
    for (std::size_t i = 0; i < hole.size(); ++i) {
        const auto [from, to, outside] = hole[i];
        const EdgeId out = edge_of(faces[i]);
        HalfEdge* edges = &half_edge(out);
        edges[0] = {centre, before};
        edges[1] = {from, outside};
        edges[2].from = to;
        half_edge(before).twin = out;
        if (outside != none) half_edge(outside).twin = out + 1;
        offer_edge(out + 1, from, outside == none);
        before = out + 2;
    }
    node(centre).edge = first_out;
    if (!closed) open_at(first_out, last_in);
}

void Triangulation::move_apexes(NodeId centre, std::span<const EdgeId> outline) {
    const bool closed = from(outline.front()) == to(outline.back());
    const EdgeId first_out = previous(outline.front());
    const EdgeId last_in = next(outline.back());
    EdgeId before = last_in;
    for (const EdgeId outer : outline) {
        const EdgeId out = previous(outer);
        half_edge(out) = {centre, before};
        half_edge(before).twin = out;
        offer_edge(outer, from(outer), twin(outer) == none);
        before = next(outer);
    }
    node(centre).edge = first_out;
    if (!closed) open_at(first_out, last_in);
}

// Parts a fan's first and last spokes, which lie on the rim.
void Triangulation::open_at(EdgeId first_out, EdgeId last_in) {
    half_edge(first_out).twin = none;
    half_edge(last_in).twin = none;
    node(from(last_in)).edge = last_in;
}

void Triangulation::flip(EdgeId edge) {
    const EdgeId other = twin(edge);
    const NodeId a = from(edge);
    const NodeId b = to(edge);
    const NodeId c = apex(edge);
    const NodeId d = apex(other);
    const std::array<EdgeId, 4> outside{twin(previous(edge)), twin(next(other)), twin(previous(other)),
                                        twin(next(edge))};
    const FaceId first = face_of(edge);
    const FaceId second = face_of(other);
    set_corners(first, c, a, d);
    set_corners(second, d, b, c);
    link(edge_of(first, 2), edge_of(second, 2));
    link(edge_of(first, 0), outside[0]);
    link(edge_of(first, 1), outside[1]);
    link(edge_of(second, 0), outside[2]);
    link(edge_of(second, 1), outside[3]);
}

Slots Triangulation::take_slots() {
    std::atomic_ref<NodeId> taken(taken_);
    NodeId first = taken.load();
    do {
        if (first == capacity_) return {};
    } while (!taken.compare_exchange_weak(first, first + slots_at_a_time));
    for (NodeId id = first; id < first + slots_at_a_time; ++id) {
        node(id) = {.edge = none};
        for (const FaceId face : {2 * id, 2 * id + 1}) {
            remove_face(face);
            face_mark(face) = 0;
        }
    }
    return {first, first + slots_at_a_time};
}

void Triangulation::reserve(NodeId capacity) {
    resize_block(nodes_, capacity);
    resize_block(half_edges_, 8 * static_cast<std::size_t>(capacity));
    capacity_ = capacity;
}

std::vector<NodeId> Triangulation::live_nodes() const {
    std::vector<NodeId> live;
    live.reserve(taken_);
    for (NodeId id = 0; id < taken_; ++id) {
        if (has_node(id)) live.push_back(id);
    }
    return live;
}

}  // namespace terrabake::adaptive
