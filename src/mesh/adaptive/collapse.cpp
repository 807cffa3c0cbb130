// Edge collapse by interval test. The surface is linear in the merged vertex's height, so every sample under its fan
// limits that height to an interval, and the collapse keeps the bound exactly when the intervals meet.
#include <algorithm>

#include "mesh/adaptive/improve.h"
#include "mesh/adaptive/patch.h"

namespace terrabake::adaptive {
namespace {

// Set on a node whose edges have all been tried in this pass.
constexpr std::uint32_t tried = 1;

class Collapser {
public:
    Collapser(Draft& draft, const Tolerance& tolerance, const CollapseOptions& options, Task& task)
        : mesh_(draft.mesh),
          rim_edge_cost_(draft.rim_edge_cost),
          tolerance_(tolerance),
          samples_(tolerance.land().samples),
          plan_(tolerance.land().plan),
          options_(options),
          task_(task) {}

    void run() {
        std::erase_if(task_.work, [&](NodeId id) { return mesh_.node(id).edge == none || attend(id); });
    }

private:
    // False if some of the node's edges have to wait for another phase.
    bool attend(NodeId id) {
        for (int merges = 0;; ++merges) {
            if (task_.allowance <= 0 || !star_.gather(mesh_, id, task_.square)) return false;
            list_neighbours(id, merges > 0 || knob[9] > 0);
            bool complete = true;
            bool merged = false;
            for (const auto& [length, other] : neighbours_) {
                if (!other_star_.gather(mesh_, other, task_.square)) {
                    complete = false;
                } else if (try_merge(id, other)) {
                    merged = true;
                    break;
                }
            }
            if (merged && merges < knob[7]) continue;
            if (merged) return true;
            if (complete) mesh_.node(id).mark = tried;
            return complete;
        }
    }

    // Short edges first: they disturb the least.
    void list_neighbours(NodeId id, bool also_tried) {
        neighbours_.clear();
        const Point here = mesh_.point(id);
        for (const HoleEdge& edge : star_.outline) {
            if (mesh_.node(edge.from).mark == tried && !also_tried) continue;
            const std::int64_t length = plan_.distance_squared(here, mesh_.point(edge.from));
            const auto longer = std::ranges::find_if(neighbours_, [&](const auto& n) { return n.first > length; });
            neighbours_.emplace(longer, length, edge.from);
        }
    }

    bool is_corner(const Point& p) const {
        return (p.x == 0 || p.x == samples_.last_x()) && (p.z == 0 || p.z == samples_.last_z());
    }

    bool try_merge(NodeId u, NodeId v) {
        const Point a = mesh_.point(u);
        const Point b = mesh_.point(v);
        const bool a_on_rim = samples_.on_rim(a);
        const bool b_on_rim = samples_.on_rim(b);
        const bool along_rim = a_on_rim && b_on_rim;
        if (along_rim && (!options_.free_rim || star_.outline.front().from != v)) return false;
        const std::int64_t gain = along_rim ? 1 + rim_edge_cost_ : 2;
        if (gain > task_.allowance || !join_stars(u, v)) return false;

        const bool a_stays = along_rim ? is_corner(a) : a_on_rim;
        const bool b_stays = along_rim ? is_corner(b) : b_on_rim;
        const bool fixed = (a_on_rim || b_on_rim) && !options_.free_rim;
        const Point middle{(a.x + b.x) / 2, (a.z + b.z) / 2, a.y};
        const bool may_move = !a_stays && !b_stays;
        slivers_before_ = -1;
        std::optional<Point> merged;
        if (may_move && !same_place(middle, a) && !same_place(middle, b)) merged = try_place(middle, false, u, v);
        if (!merged && !a_stays && (knob[8] > 0 || !may_move || same_place(middle, b)))
            merged = try_place(b, fixed, u, v);
        if (!merged && !b_stays && (knob[8] > 0 || !may_move || same_place(middle, a)))
            merged = try_place(a, fixed, u, v);
        if (!merged && options_.thorough && may_move && !along_rim) {
            const int reach =
                std::max(1, int(std::sqrt(float((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z))) * knob[10]));
            for (auto [dx, dz] : {std::pair{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}}) {
                const Point p{middle.x + dx * reach, middle.z + dz * reach, a.y};
                if (!merged && !same_place(p, a) && !same_place(p, b)) merged = try_place(p, false, u, v);
            }
        }
        if (!merged) return false;

        mesh_.place(u, *merged);
        mesh_.node(v).edge = none;
        mesh_.fill_hole(u, joined_.outline, joined_.faces);
        task_.allowance -= gain;
        return true;
    }

    // The outline of both stars without the faces that they share, starting at the rim if it touches it.
    bool join_stars(NodeId u, NodeId v) {
        joined_.outline.clear();
        joined_.faces.clear();
        const auto append = [&](const Patch& star, NodeId other) {
            const std::size_t count = star.outline.size();
            const std::size_t after = std::ranges::find(star.outline, other, &HoleEdge::from) - star.outline.begin();
            for (std::size_t k = 0, i = after; k < count; ++k, ++i) {
                if (i == count) i = 0;
                if (star.outline[i].from == other || star.outline[i].to == other) continue;
                joined_.outline.push_back(star.outline[i]);
                joined_.faces.push_back(star.faces[i]);
            }
        };
        append(star_, v);
        append(other_star_, u);
        if (joined_.outline.empty()) return false;
        const auto gap = std::ranges::adjacent_find(
            joined_.outline, [](const HoleEdge& edge, const HoleEdge& following) { return edge.to != following.from; });
        if (gap != joined_.outline.end()) std::rotate(joined_.outline.begin(), gap + 1, joined_.outline.end());
        joined_.trace_ring(mesh_);
        return true;
    }

    std::optional<Point> try_place(Point place, bool fixed, NodeId, NodeId) {
        const int slivers = joined_.slivers_from(place, plan_);
        if (slivers < 0 || (slivers > 0 && !options_.allow_slivers && slivers > slivers_before())) return std::nullopt;
        const std::optional<float> y = tolerance_.fit({place, joined_.ring}, fixed);
        if (!y) return std::nullopt;
        place.y = *y;
        return place;
    }

    int slivers_before() {
        if (slivers_before_ < 0) {
            slivers_before_ = static_cast<int>(std::ranges::count_if(joined_.faces, [&](FaceId face) {
                const std::array<Point, 3> corners = mesh_.corners(face);
                return plan_.is_sliver(corners[0], corners[1], corners[2]);
            }));
        }
        return slivers_before_;
    }

    Triangulation& mesh_;
    std::int64_t rim_edge_cost_;
    const Tolerance& tolerance_;
    const Samples& samples_;
    const Plan& plan_;
    const CollapseOptions& options_;
    Task& task_;
    Patch star_;
    Patch other_star_;
    Patch joined_;
    std::vector<std::pair<std::int64_t, NodeId>> neighbours_;
    int slivers_before_ = -1;
};

}  // namespace

void collapse_edges(Draft& draft, const Tolerance& tolerance, const CollapseOptions& options) {
    for (const NodeId id : draft.mesh.live_nodes()) draft.mesh.node(id).mark = 0;
    sweep_nodes(draft, tolerance.land().samples, options.least_triangles,
                [&](Task& task) { Collapser(draft, tolerance, options, task).run(); });
}

}  // namespace terrabake::adaptive
