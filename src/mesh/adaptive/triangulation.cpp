#include "mesh/adaptive/triangulation.h"

#include <new>

namespace terrabake::adaptive {
namespace {

constexpr NodeId slots_at_a_time = 64;
constexpr NodeId first_capacity = 256 * slots_at_a_time;

template <class Block>
void resize_block(Block& block, std::size_t count) {
    auto* resized = static_cast<typename Block::pointer>(std::realloc(block.get(), count * sizeof(*block)));
    if (resized == nullptr) throw std::bad_alloc();
    static_cast<void>(block.release());
    block.reset(resized);
}

}  // namespace

Triangulation::Triangulation(const std::array<Point, 4>& corners) : last_x_(corners[2].x), last_z_(corners[2].z) {
    grow();
    take_slots();
    for (NodeId id = 0; id < 4; ++id) place(id, corners[id]);
    const std::array<HoleEdge, 2> far_sides{{{1, 2, none}, {2, 3, none}}};
    const std::array<FaceId, 2> faces{0, 1};
    fill_hole(0, far_sides, faces);
}

void Triangulation::place(NodeId id, const Point& p) {
    node(id).x = static_cast<std::uint16_t>(p.x);
    node(id).z = static_cast<std::uint16_t>(p.z);
    node(id).y = p.y;
}

void Triangulation::set_corners(FaceId id, NodeId a, NodeId b, NodeId c) {
    half_edge(edge_of(id, 0)).from = a;
    half_edge(edge_of(id, 1)).from = b;
    half_edge(edge_of(id, 2)).from = c;
}

// Also makes `edge` its node's own, unless that would take a rim node's edge off the rim.
void Triangulation::link(EdgeId edge, EdgeId twin) {
    half_edge(edge).twin = twin;
    if (twin != none) half_edge(twin).twin = edge;
    Node& start = node(from(edge));
    if (twin == none || !(start.x == 0 || start.z == 0 || start.x == last_x_ || start.z == last_z_)) start.edge = edge;
}

void Triangulation::fill_hole(NodeId centre, std::span<const HoleEdge> hole, std::span<const FaceId> faces) {
    const bool closed = hole.front().from == hole.back().to;
    const std::size_t count = hole.size();
    for (std::size_t i = 0; i < count; ++i) {
        const EdgeId before = i > 0 ? edge_of(faces[i - 1], 2) : closed ? edge_of(faces[count - 1], 2) : none;
        const EdgeId after = i + 1 < count ? edge_of(faces[i + 1], 0) : closed ? edge_of(faces[0], 0) : none;
        set_corners(faces[i], centre, hole[i].from, hole[i].to);
        half_edge(edge_of(faces[i], 0)).twin = before;
        half_edge(edge_of(faces[i], 2)).twin = after;
        link(edge_of(faces[i], 1), hole[i].outside);
    }
    node(centre).edge = edge_of(faces[0], 0);
    if (!closed) node(hole.back().to).edge = edge_of(faces[count - 1], 2);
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

void Triangulation::grow() {
    const NodeId capacity = capacity_ == 0 ? first_capacity : 2 * capacity_;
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
