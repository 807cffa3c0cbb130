// The faces around a vertex or an edge, which an edit replaces by one fan.
#pragma once

#include <algorithm>
#include <vector>

#include "mesh/adaptive/fan.h"
#include "mesh/adaptive/triangulation.h"

namespace terrabake::adaptive {

class Patch {
public:
    explicit Patch(const Triangulation& mesh) : mesh_(mesh) {}

    /// In winding order, one from each face that outlives the edit.
    const std::vector<EdgeId>& outline() const { return outline_; }
    const Ring& ring() const { return ring_; }

    /// The vertex, or both ends of the edge, must lie inside the task's square. No other task can then change the ring.
    void gather_vertex(NodeId centre) {
        outline_.clear();
        mesh_.for_each_spoke(centre, [&](EdgeId spoke) { outline_.push_back(next(spoke)); });
        trace_ring();
    }

    /// Most collapses fail, and need no more than the ring.
    void gather_ring_of_inner_edge(EdgeId edge) {
        ring_.assign(true, [&](auto add) {
            for_each_face_around(edge, [&](EdgeId inward) { add(mesh_.point(mesh_.from(inward))); });
        });
    }

    void gather_outline_of_inner_edge(EdgeId edge) {
        outline_.clear();
        for_each_face_around(edge, [&](EdgeId inward) { outline_.push_back(previous(inward)); });
    }

    /// For an edge with an end on the rim. The outline then runs from rim to rim, and may be empty.
    void gather_edge_at_rim(EdgeId edge) {
        outline_.clear();
        append_chain(mesh_.from(edge), mesh_.to(edge));
        append_chain(mesh_.to(edge), mesh_.from(edge));
        const auto gap = std::ranges::adjacent_find(
            outline_, [&](EdgeId first, EdgeId second) { return mesh_.to(first) != mesh_.from(second); });
        if (gap != outline_.end()) std::rotate(outline_.begin(), gap + 1, outline_.end());
        if (!outline_.empty()) trace_ring();
    }

private:
    // The outer edges of one end's faces, starting after the faces that it shares with the other end.
    void append_chain(NodeId end, NodeId other) {
        const auto start = std::ssize(outline_);
        auto after_other = start;
        mesh_.for_each_spoke(end, [&](EdgeId spoke) {
            if (mesh_.to(spoke) == other) {
                after_other = std::ssize(outline_);
            } else if (mesh_.apex(spoke) != other) {
                outline_.push_back(next(spoke));
            }
        });
        std::rotate(outline_.begin() + start, outline_.begin() + after_other, outline_.end());
    }

    // Calls `visit` with the edge that comes in from the ring to either end, in each face but the edge's own two.
    template <class Visit>
    void for_each_face_around(EdgeId edge, Visit visit) const {
        const EdgeId back = mesh_.twin(edge);
        const EdgeId end_of_first = next(back);
        const EdgeId jump = end_of_first ^ mesh_.twin(previous(back));
        const EdgeId end = next(edge);
        EdgeId spoke = mesh_.twin(previous(edge));
        do {
            const EdgeId inward = previous(spoke);
            visit(inward);
            spoke = mesh_.twin(inward);
            spoke ^= jump & -static_cast<EdgeId>(spoke == end_of_first);
        } while (spoke != end);
    }

    void trace_ring() {
        const NodeId last = mesh_.to(outline_.back());
        const bool closed = last == mesh_.from(outline_.front());
        ring_.assign(closed, [&](auto add) {
            for (const EdgeId edge : outline_) add(mesh_.point(mesh_.from(edge)));
            if (!closed) add(mesh_.point(last));
        });
    }

    const Triangulation& mesh_;
    std::vector<EdgeId> outline_;
    Ring ring_;
};

}  // namespace terrabake::adaptive
