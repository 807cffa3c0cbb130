// The faces around a vertex or an edge, which an edit replaces by one fan.
#pragma once

#include <algorithm>
#include <vector>

#include "mesh/adaptive/fan.h"
#include "mesh/adaptive/squares.h"
#include "mesh/adaptive/triangulation.h"

namespace terrabake::adaptive {

class Patch {
public:
    Patch(const Triangulation& mesh, const Square& square) : mesh_(mesh), square_(square) {}

    /// In winding order, one from each face that outlives the edit.
    const std::vector<EdgeId>& outline() const { return outline_; }
    const Ring& ring() const { return ring_; }

    /// Each returns false if the faces reach outside the square. The vertex, or both ends of the edge, lie inside it.
    bool gather_vertex(NodeId centre) {
        outline_.clear();
        mesh_.for_each_spoke(centre, [&](EdgeId spoke) { outline_.push_back(next(spoke)); });
        return trace_ring();
    }

    bool gather_inner_edge(EdgeId edge) {
        outline_.clear();
        for (const EdgeId side : {edge, mesh_.twin(edge)}) {
            const EdgeId last = next(mesh_.twin(side));
            for (EdgeId spoke = mesh_.twin(previous(side)); spoke != last; spoke = mesh_.twin(previous(spoke))) {
                outline_.push_back(next(spoke));
            }
        }
        return trace_ring();
    }

    /// For an edge with an end on the rim. The outline then runs from rim to rim, and may be empty.
    bool gather_edge_at_rim(EdgeId edge) {
        outline_.clear();
        append_chain(mesh_.from(edge), mesh_.to(edge));
        append_chain(mesh_.to(edge), mesh_.from(edge));
        const auto gap = std::ranges::adjacent_find(
            outline_, [&](EdgeId first, EdgeId second) { return mesh_.to(first) != mesh_.from(second); });
        if (gap != outline_.end()) std::rotate(outline_.begin(), gap + 1, outline_.end());
        return outline_.empty() || trace_ring();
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

    bool trace_ring() {
        ring_.clear();
        bool inside = true;
        const auto add = [&](NodeId id) {
            inside &= square_.holds(mesh_.node(id));
            ring_.push_back(mesh_.point(id));
        };
        for (const EdgeId edge : outline_) add(mesh_.from(edge));
        add(mesh_.to(outline_.back()));
        return inside;
    }

    const Triangulation& mesh_;
    Square square_;
    std::vector<EdgeId> outline_;
    Ring ring_;
};

}  // namespace terrabake::adaptive
