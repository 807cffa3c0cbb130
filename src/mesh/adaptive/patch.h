// The faces around a vertex or an edge, which an edit replaces by one fan.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "mesh/adaptive/fan.h"
#include "mesh/adaptive/short_list.h"
#include "mesh/adaptive/triangulation.h"

namespace terrabake::adaptive {

class Patch {
public:
    explicit Patch(const Triangulation& mesh) : mesh_(mesh) {}

    /// In winding order, one from each face that outlives the edit.
    std::span<const EdgeId> outline() const { return outline_.items(); }
    const Ring& ring() const { return ring_; }

    /// The vertex, or both ends of the edge, must lie inside the task's square. No other task can then change the ring.
    void gather_vertex(NodeId centre) {
        Outline::Writer outline(outline_);
        const Node& node = mesh_.node(centre);
        const bool closed = mesh_.twin(node.edge) != none;
        ring_.assign(closed, [&](auto add) {
            EdgeId outer = none;
            mesh_.for_each_spoke(centre, [&](EdgeId spoke) {
                outer = next(spoke);
                outline.push(outer);
                add_node(add, mesh_.from(outer));
            });
            if (!closed) add_node(add, mesh_.to(outer));
        });
    }

    /// Of a spoke of an inner vertex's `star`. Most collapses fail, and need no more than the ring.
    void gather_ring_of_inner_edge(const Patch& star, int spoke) {
        const EdgeId edge = previous(star.outline()[spoke]);
        ring_.assign(star.ring_, spoke + 1, star.ring_.size() - 1, [&](auto add) {
            const EdgeId last = mesh_.twin(next(edge));
            EdgeId inward = previous(mesh_.twin(previous(mesh_.twin(edge))));
            for (; inward != last; inward = previous(mesh_.twin(inward))) add_node(add, mesh_.from(inward));
        });
    }

    void gather_outline_of_inner_edge(EdgeId edge) {
        Outline::Writer outline(outline_);
        for (const EdgeId side : {edge, mesh_.twin(edge)}) {
            const EdgeId last = next(mesh_.twin(side));
            for (EdgeId spoke = mesh_.twin(previous(side)); spoke != last; spoke = mesh_.twin(previous(spoke))) {
                outline.push(next(spoke));
            }
        }
    }

    /// For an edge with an end on the rim. The outline then runs from rim to rim, and may be empty.
    void gather_edge_at_rim(EdgeId edge) {
        chain_.clear();
        append_chain(mesh_.from(edge), mesh_.to(edge));
        append_chain(mesh_.to(edge), mesh_.from(edge));
        const auto gap = std::ranges::adjacent_find(
            chain_, [&](EdgeId first, EdgeId second) { return mesh_.to(first) != mesh_.from(second); });
        if (gap != chain_.end()) std::rotate(chain_.begin(), gap + 1, chain_.end());
        Outline::Writer outline(outline_);
        for (const EdgeId outer : chain_) outline.push(outer);
        if (chain_.empty()) return;
        ring_.assign(false, [&](auto add) {
            for (const EdgeId outer : chain_) add_node(add, mesh_.from(outer));
            add_node(add, mesh_.to(chain_.back()));
        });
    }

private:
    using Outline = ShortList<EdgeId>;

    void add_node(auto& add, NodeId id) const { add(mesh_.node(id).place(), mesh_.node(id).y); }

    // The outer edges of one end's faces, starting after the faces that it shares with the other end.
    void append_chain(NodeId end, NodeId other) {
        const auto start = std::ssize(chain_);
        auto after_other = start;
        mesh_.for_each_spoke(end, [&](EdgeId spoke) {
            if (mesh_.to(spoke) == other) {
                after_other = std::ssize(chain_);
            } else if (mesh_.apex(spoke) != other) {
                chain_.push_back(next(spoke));
            }
        });
        std::rotate(chain_.begin() + start, chain_.begin() + after_other, chain_.end());
    }

    const Triangulation& mesh_;
    std::vector<EdgeId> chain_;
    Outline outline_;
    Ring ring_;
};

}  // namespace terrabake::adaptive
