// Edge collapse by interval test. The surface is linear in the merged vertex's height, so every sample under its fan
// limits that height to an interval, and the collapse keeps the bound exactly when the intervals meet.
//
// The vertex's place is found as by cutting planes. A scan at one site that fails names the two samples to blame, and
// those rule out most of the other sites with no scan of their own.
#include <algorithm>
#include <bit>
#include <cmath>

#include "mesh/adaptive/improve.h"
#include "mesh/adaptive/patch.h"
#include "mesh/adaptive/site_scan.h"

namespace terrabake::adaptive {
namespace {

constexpr int scans_per_edge = 4;

// A vertex's edges, from the shortest, which disturbs the least. Their lengths come in no order that a branch could
// foresee, so each is picked out by arithmetic when it is wanted.
class EdgesByLength {
public:
    static constexpr int most = 256;

    void clear() {
        std::fill_n(keys_.begin(), usual_count, ~0U);
        count_ = 0;
        last_key_ = 0;
    }

    void add_if(bool wanted, int edge, float length) {
        const auto added = static_cast<std::uint32_t>(wanted);
        keys_[count_] = (std::bit_cast<std::uint32_t>(length) & ~index_mask) | edge | (added - 1);
        count_ += added;
    }

    int count() const { return static_cast<int>(count_); }

    int take_next() {
        std::uint32_t gap = ~0U;
        for (std::uint32_t i = 0; i < usual_count; ++i) gap = std::min(gap, keys_[i] - last_key_ - 1);
        for (std::uint32_t i = usual_count; i < count_; ++i) gap = std::min(gap, keys_[i] - last_key_ - 1);
        last_key_ += gap + 1;
        return static_cast<int>(last_key_ & index_mask);
    }

private:
    static constexpr std::uint32_t index_mask = most - 1;
    static constexpr std::uint32_t usual_count = 8;

    std::array<std::uint32_t, index_mask + 1> keys_{};  // A length's high bits, above the edge's index.
    std::uint32_t count_ = 0;
    std::uint32_t last_key_ = 0;
};

class Collapser : Editor {
public:
    Collapser(const Editor& editor, const CollapseOptions& options) : Editor(editor), options_(options) {}

    void run() {
        std::erase_if(task.work, [&](NodeId id) { return !mesh.has_node(id) || attend(id); });
    }

private:
    enum class Outcome { merged, refused, blocked };

    // False if some of the node's edges have to wait for another phase.
    bool attend(NodeId id) {
        for (int merges = 0; merges < options_.merges_per_vertex; ++merges) {
            if (task.allowance <= 0 || !list_edges(id)) return false;
            Outcome outcome = Outcome::refused;
            const int tries = std::min(edges_.count(), options_.edges_per_vertex);
            for (int i = 0; i < tries && outcome == Outcome::refused; ++i) outcome = try_spoke(edges_.take_next());
            if (outcome == Outcome::blocked) return false;
            if (outcome == Outcome::refused) {
                mesh.node(id).mark = draft.passes;
                break;
            }
        }
        return true;
    }

    // Leaves out the neighbours that have had their turn in this pass, with which hardly any merge succeeds.
    bool list_edges(NodeId id) {
        star_.gather_vertex(id);
        const Ring& ring = star_.ring();
        if (!task.square.holds(ring.box())) return false;
        here_ = mesh.point(id);
        edges_.clear();
        for (int i = 0, count = std::min(ring.edges(), EdgesByLength::most); i < count; ++i) {
            const Node& end = mesh.node(mesh.from(star_.outline()[i]));
            edges_.add_if(end.mark != draft.passes, i,
                          static_cast<float>(plan.distance_squared(here_, {end.x, end.z})));
        }
        return true;
    }

    Outcome try_spoke(int spoke) {
        const EdgeId edge = previous(star_.outline()[spoke]);
        const Point end = star_.ring()[spoke];
        if (!star_.ring().closed() || !samples.inside_rim(end)) return try_edge_at_rim(edge, here_, end);
        if (task.allowance < 2) return Outcome::refused;
        patch_.gather_ring_of_inner_edge(star_, spoke);
        const Box inside_rim{1, 1, samples.last_x() - 1, samples.last_z() - 1};
        return try_sites(edge, {here_, end, inside_rim, tolerance.ground()}, 2);
    }

    Outcome try_edge_at_rim(EdgeId edge, const Point& a, const Point& b) {
        const bool along_rim = samples.on_rim(a) && samples.on_rim(b);
        const std::int64_t gain = along_rim ? 1 + draft.rim_edge_cost : 2;
        if (gain > task.allowance || (along_rim && (!draft.free_rim || mesh.twin(edge) != none))) {
            return Outcome::refused;
        }
        patch_.gather_edge_at_rim(edge);
        const auto stays = [&](const Point& p) { return along_rim ? samples.at_corner(p) : samples.on_rim(p); };
        if (patch_.outline().empty() || (stays(a) && stays(b))) return Outcome::refused;
        const Point& kept = stays(a) ? a : b;
        const Box limits = stays(kept) ? Box::of(kept) : Box::of(a).with(b);
        const Interval heights = draft.free_rim ? tolerance.ground() : Interval{kept.y, kept.y};
        return try_sites(edge, {a, b, limits, heights}, gain);
    }

    Outcome try_sites(EdgeId edge, const SiteLayout& layout, std::int64_t gain) {
        const Ring& ring = patch_.ring();
        const float bound = tolerance.fit_bound();
        int site = open_sites(sites_, layout, samples, plan, ring, bound);
        if (site == Sites::none) return Outcome::refused;
        std::array<Point, 2> witnesses{samples.under(layout.first_end), samples.under(layout.second_end)};
        if (site == Sites::only_with_slivers) {
            sites_.most_slivers = options_.allow_slivers ? ring.edges() : slivers_around(edge);
            site = sites_.most_slivers > 0 ? hear_witnesses(sites_, ring, witnesses, bound, Sites::none) : Sites::none;
        }
        for (int scans = 1; site != Sites::none; ++scans) {
            const Fan fan{sites_.point(site), ring};

            const CentreHeights found = centre_heights(samples, fan, bound, sites_.heights(site));
            if (found.heights.empty()) {
                witnesses = found.witnesses;
            } else if (const std::optional<float> y = tolerance.settle(fan, found.heights, found.heights.middle())) {
                if (!task.square.holds(ring.box().with(fan.centre))) return Outcome::blocked;
                merge(edge, {fan.centre.x, fan.centre.z, *y});
                task.allowance -= gain;
                return Outcome::merged;
            }
            site = scans < scans_per_edge ? hear_witnesses(sites_, ring, witnesses, bound, site) : Sites::none;
        }
        return Outcome::refused;
    }

    std::span<const EdgeId> outline_of(EdgeId edge) {
        if (patch_.ring().closed()) patch_.gather_outline_of_inner_edge(edge);
        return patch_.outline();
    }

    int slivers_around(EdgeId edge) {
        return static_cast<int>(std::ranges::count_if(outline_of(edge), [&](EdgeId outer) {
            const std::array<Point, 3> corners = mesh.corners(face_of(outer));
            return plan.is_sliver(corners[0], corners[1], corners[2]);
        }));
    }

    void merge(EdgeId edge, const Point& place) {
        const std::span<const EdgeId> outline = outline_of(edge);
        const NodeId kept = mesh.from(edge);
        mesh.remove_node(mesh.to(edge));
        if (mesh.twin(edge) != none) mesh.remove_face(face_of(mesh.twin(edge)));
        mesh.remove_face(face_of(edge));
        mesh.place(kept, place);
        mesh.move_apexes(kept, outline);
    }

    const CollapseOptions& options_;
    Point here_{};
    Patch star_{mesh};  // Of the vertex whose turn it is.
    Patch patch_{mesh};
    EdgesByLength edges_;
    Sites sites_{};
};

}  // namespace

void collapse_edges(Draft& draft, const Tolerance& tolerance, const CollapseOptions& options) {
    sweep_nodes(draft, tolerance, options.least_triangles,
                [&](const Editor& editor) { Collapser(editor, options).run(); });
}

}  // namespace terrabake::adaptive
