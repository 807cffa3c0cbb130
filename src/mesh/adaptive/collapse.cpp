// Edge collapse by interval test. The surface is linear in the merged vertex's height, so every sample under its fan
// limits that height to an interval, and the collapse keeps the bound exactly when the intervals meet.
#include <algorithm>
#include <cmath>

#include "core/random.h"
#include "mesh/adaptive/improve.h"
#include "mesh/adaptive/patch.h"

namespace terrabake::adaptive {
namespace {

class Collapser {
public:
    Collapser(Draft& draft, const Tolerance& tolerance, const CollapseOptions& options, Task& task)
        : mesh_(draft.mesh),
          rim_edge_cost_(draft.rim_edge_cost),
          free_rim_(draft.free_rim),
          pass_(draft.passes),
          tolerance_(tolerance),
          samples_(tolerance.input().samples),
          plan_(tolerance.input().plan),
          options_(options),
          task_(task),
          patch_(draft.mesh, task.square) {}

    void run() {
        std::erase_if(task_.work, [&](NodeId id) { return !mesh_.has_node(id) || attend(id); });
    }

private:
    enum class Outcome { merged, refused, blocked };

    struct Candidate {
        float length;
        EdgeId edge;
    };

    // False if some of the node's edges have to wait for another phase.
    bool attend(NodeId id) {
        for (int merges = 0; merges < options_.merges_per_vertex; ++merges) {
            if (task_.allowance <= 0 || !list_candidates(id, merges > 0)) return false;
            Outcome outcome = Outcome::refused;
            for (const Candidate& candidate : candidates_) {
                outcome = try_edge(candidate.edge);
                if (outcome != Outcome::refused) break;
            }
            if (outcome == Outcome::blocked) return false;
            if (outcome == Outcome::refused) {
                mesh_.node(id).mark = pass_;
                break;
            }
        }
        return true;
    }

    // The shortest edges, which disturb the least, without those that the other end has tried in this pass.
    bool list_candidates(NodeId id, bool changed) {
        candidates_.clear();
        const Point here = mesh_.point(id);
        bool inside = true;
        mesh_.for_each_spoke(id, [&](EdgeId spoke) {
            inside &= task_.square.holds(mesh_.node(mesh_.to(spoke)));
            if (!inside || (mesh_.node(mesh_.to(spoke)).mark == pass_ && !changed)) return;
            const Candidate candidate{static_cast<float>(plan_.distance_squared(here, mesh_.point(mesh_.to(spoke)))),
                                      spoke};
            std::size_t place = candidates_.size();
            candidates_.push_back(candidate);
            for (; place > 0 && candidates_[place - 1].length > candidate.length; --place) {
                candidates_[place] = candidates_[place - 1];
            }
            candidates_[place] = candidate;
        });
        candidates_.resize(std::min<std::size_t>(candidates_.size(), options_.edges_per_vertex));
        return inside;
    }

    Outcome try_edge(EdgeId edge) {
        const Point a = mesh_.point(mesh_.from(edge));
        const Point b = mesh_.point(mesh_.to(edge));
        suspects_ = {Point{a.x, a.z, samples_.at(a.x, a.z)}, Point{b.x, b.z, samples_.at(b.x, b.z)}};
        slivers_before_ = -1;
        if (samples_.on_rim(a) || samples_.on_rim(b)) return try_edge_at_rim(edge, a, b);
        if (task_.allowance < 2) return Outcome::refused;
        if (!patch_.gather_inner_edge(edge)) return Outcome::blocked;
        if (!try_between(edge, a, b) && !try_place(edge, b) && !try_place(edge, a) && !try_around(edge, a, b)) {
            return Outcome::refused;
        }
        task_.allowance -= 2;
        return Outcome::merged;
    }

    Outcome try_edge_at_rim(EdgeId edge, const Point& a, const Point& b) {
        const bool along_rim = samples_.on_rim(a) && samples_.on_rim(b);
        const std::int64_t gain = along_rim ? 1 + rim_edge_cost_ : 2;
        if (gain > task_.allowance || (along_rim && (!free_rim_ || mesh_.twin(edge) != none))) {
            return Outcome::refused;
        }
        if (!patch_.gather_edge_at_rim(edge)) return Outcome::blocked;
        const auto stays = [&](const Point& p) { return along_rim ? samples_.at_corner(p) : samples_.on_rim(p); };
        const bool fixed = !free_rim_;
        const bool merged = !patch_.outline().empty() &&
                            ((!stays(a) && !stays(b) && try_between(edge, a, b)) ||
                             (!stays(a) && try_place(edge, b, fixed)) || (!stays(b) && try_place(edge, a, fixed)));
        if (!merged) return Outcome::refused;
        task_.allowance -= gain;
        return Outcome::merged;
    }

    bool try_between(EdgeId edge, const Point& a, const Point& b) {
        const Point middle{(a.x + b.x) / 2, (a.z + b.z) / 2, a.y};
        return !same_place(middle, a) && !same_place(middle, b) && try_place(edge, middle);
    }

    // Places drawn at random around the edge, and new ones in each pass.
    bool try_around(EdgeId edge, const Point& a, const Point& b) {
        const int reach = 1 + std::max(std::abs(a.x - b.x), std::abs(a.z - b.z)) / 4;
        for (int i = 0; i < options_.extra_places; ++i) {
            const std::uint64_t random = hash_of(a.x + b.x, a.z + b.z, pass_ << 8 | i);
            const auto offset = [&](std::uint64_t bits) {
                return static_cast<int>((bits & 0xFFFF) * (2 * reach + 1) >> 16) - reach;
            };
            const Point place{(a.x + b.x + 1) / 2 + offset(random), (a.z + b.z + 1) / 2 + offset(random >> 16), a.y};
            if (samples_.inside_rim(place) && try_place(edge, place)) return true;
        }
        return false;
    }

    bool try_place(EdgeId edge, const Point& place, bool fixed = false) {
        const Fan fan{place, patch_.ring()};
        const int slivers = count_slivers(plan_, fan);
        if (slivers == folded || (slivers > 0 && !options_.allow_slivers && slivers > slivers_before())) return false;
        const std::optional<float> y = tolerance_.fit(fan, fixed, suspects_);
        if (y) merge(edge, {place.x, place.z, *y});
        return y.has_value();
    }

    int slivers_before() {
        if (slivers_before_ < 0) {
            slivers_before_ = static_cast<int>(std::ranges::count_if(patch_.outline(), [&](EdgeId outer) {
                const std::array<Point, 3> corners = mesh_.corners(face_of(outer));
                return plan_.is_sliver(corners[0], corners[1], corners[2]);
            }));
        }
        return slivers_before_;
    }

    void merge(EdgeId edge, const Point& place) {
        hole_.clear();
        faces_.clear();
        for (const EdgeId outer : patch_.outline()) {
            hole_.push_back({mesh_.from(outer), mesh_.to(outer), mesh_.twin(outer)});
            faces_.push_back(face_of(outer));
        }
        const NodeId kept = mesh_.from(edge);
        mesh_.remove_node(mesh_.to(edge));
        if (mesh_.twin(edge) != none) mesh_.remove_face(face_of(mesh_.twin(edge)));
        mesh_.remove_face(face_of(edge));
        mesh_.place(kept, place);
        mesh_.fill_hole(kept, hole_, faces_);
    }

    Triangulation& mesh_;
    std::int64_t rim_edge_cost_;
    bool free_rim_;
    std::uint32_t pass_;
    const Tolerance& tolerance_;
    const Samples& samples_;
    const Plan& plan_;
    const CollapseOptions& options_;
    Task& task_;
    Patch patch_;
    std::vector<Candidate> candidates_;
    std::array<Point, 2> suspects_{};
    int slivers_before_ = -1;
    std::vector<HoleEdge> hole_;
    std::vector<FaceId> faces_;
};

}  // namespace

void collapse_edges(Draft& draft, const Tolerance& tolerance, const CollapseOptions& options) {
    sweep_nodes(draft, tolerance.input().samples, options.least_triangles,
                [&](Task& task) { Collapser(draft, tolerance, options, task).run(); });
}

}  // namespace terrabake::adaptive
