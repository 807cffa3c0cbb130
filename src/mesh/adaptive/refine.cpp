// Greedy Delaunay refinement (Garland and Heckbert, "Fast Polygonal Approximation of Terrains and Height Fields").
// A bound needs no priority queue: faces are taken first in, first out, and near misses last. Slivers go as in
// Ruppert's algorithm.
#include "mesh/adaptive/refine.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "mesh/adaptive/boundary.h"
#include "mesh/adaptive/refit.h"
#include "mesh/adaptive/short_list.h"
#include "mesh/base.h"

namespace terrabake::adaptive {
namespace {

// Small enough for a square's samples and faces to stay in a core's cache, and for a small grid to have many.
int finest_square_for(int longest_side) {
    return longest_side > 768 ? 256 : 128;
}

// A square is worth its own task once its faces are this much smaller than it.
constexpr int faces_across_a_square = 8;

// A face's mark.
constexpr std::uint32_t settled = 0;
constexpr std::uint32_t queued = 1;
constexpr std::uint32_t queued_and_fitted = 2;  // Its samples are known to be good.
constexpr std::uint32_t first_near_miss = 3;    // Plus its index among the task's near misses.

struct NearMiss {
    FaceId face;
    Place missed;
};

struct RefineTask {
    Task task;
    std::vector<FaceId> put_off;
    std::vector<NearMiss> near_misses;
    std::uint32_t next_near_miss = 0;
    Slots slots;
    std::vector<Slots> blocks;
    bool finished = false;
};

// Refines one square. Faces no wider than `leave_extent` are left for a phase of smaller squares.
class Refiner {
public:
    Refiner(Draft& draft, const Tolerance& tolerance, const BoundarySplitter& boundary, RefineTask& state,
            int leave_extent)
        : mesh_(draft.mesh),
          rim_edge_cost_(draft.rim_edge_cost),
          free_rim_(draft.free_rim),
          tolerance_(tolerance),
          plan_(tolerance.input().plan),
          boundary_(boundary),
          state_(state),
          leave_extent_(leave_extent),
          refitter_(draft.mesh, tolerance, state.task.square) {}

    // Returns early if the mesh's storage runs out, and may then be run again.
    void run() {
        std::vector<FaceId>& queue = state_.task.work;
        for (std::size_t next_face = 0;
             next_face < queue.size() || state_.next_near_miss < state_.near_misses.size();) {
            if (state_.slots.empty() && !take_slots()) {
                queue.erase(queue.begin(), queue.begin() + static_cast<std::ptrdiff_t>(next_face));
                return;
            }
            if (next_face == queue.size()) {
                attend_near_miss(state_.next_near_miss++);
            } else if (const FaceId face = queue[next_face++]; !attend(face)) {
                state_.put_off.push_back(face);
            }
        }
        queue = std::move(state_.put_off);
        state_.near_misses = std::vector<NearMiss>();
        state_.finished = true;
    }

private:
    enum class Outcome { inserted, pointless, blocked };

    bool take_slots() {
        state_.slots = mesh_.take_slots();
        if (!state_.slots.empty()) state_.blocks.push_back(state_.slots);
        return !state_.slots.empty();
    }

    bool owns(FaceId id) const {
        const auto holds = [&](unsigned corner) {
            return state_.task.square.holds(mesh_.node(mesh_.from(edge_of(id, corner))));
        };
        return holds(0) && holds(1) && holds(2);
    }

    // False if the face has to wait for another phase.
    bool attend(FaceId id) {
        const std::array<Point, 3> corners = mesh_.corners(id);
        const auto& [a, b, c] = corners;
        const Box box = Box::of(a).with(b).with(c);
        const int extent = box.extent();
        if (extent <= leave_extent_ || !state_.task.square.holds(box)) return false;
        const std::uint32_t mark = std::exchange(mesh_.face_mark(id), settled);
        if (extent > 1 && mend(id, corners, mark == queued_and_fitted) == Outcome::blocked) {
            mesh_.face_mark(id) = mark;
            return false;
        }
        return true;
    }

    Outcome mend(FaceId id, const std::array<Point, 3>& corners, bool fitted) {
        ScanTriangle triangle{corners};
        for (unsigned i = 0; i < 3; ++i) {
            triangle.open_edges[i] = mesh_.twin(edge_of(id, i)) == none;
            if (!triangle.open_edges[i]) continue;
            const auto point = boundary_.split(corners[i], corners[(i + 1) % 3]);
            if (point) return insert(id, *point, edge_of(id, i));
        }
        const Place missed = fitted ? tolerance_.missed_pin(corners) : tolerance_.missed_sample(triangle);
        if (missed.found()) {
            if (fitted || !refitter_.is_near_miss(corners, missed))
                return insert(id, tolerance_.first_guess(missed, corners));
            mesh_.face_mark(id) = first_near_miss + static_cast<std::uint32_t>(state_.near_misses.size());
            state_.near_misses.push_back({id, missed});
            return Outcome::pointless;
        }

        unsigned straying = tolerance_.straying_sides(corners, sides_to_check(id));
        for (; straying != 0; straying &= straying - 1) {
            const int i = std::countr_zero(straying);
            for (const Point& point : tolerance_.beside_worst_crossing(corners[i], corners[(i + 1) % 3])) {
                const Outcome outcome = insert_nearby(id, point, false);
                if (outcome != Outcome::pointless) return outcome;
            }
        }
        return plan_.is_sliver(corners[0], corners[1], corners[2]) ? split_sliver(id, corners) : Outcome::pointless;
    }

    // By now the faces around it are mended, which a refit needs, or it has been replaced.
    void attend_near_miss(std::uint32_t index) {
        const auto [id, missed] = state_.near_misses[index];
        if (mesh_.face_mark(id) != first_near_miss + index) return;
        const std::span<const EdgeId> fitted = refitter_.refit(id, missed);
        for (const EdgeId edge : fitted) {
            if (mesh_.face_mark(face_of(edge)) != settled) enqueue(face_of(edge), queued_and_fitted);
        }
        if (fitted.empty() && insert(id, tolerance_.first_guess(missed, mesh_.corners(id))) == Outcome::blocked) {
            mesh_.face_mark(id) = queued;
            state_.put_off.push_back(id);
        }
    }

    // Of an edge's two faces, the one that is looked at last checks it.
    unsigned sides_to_check(FaceId id) {
        unsigned sides = 0;
        for (unsigned i = 0; i < 3; ++i) {
            const EdgeId twin = mesh_.twin(edge_of(id, i));
            if (twin != none) sides |= static_cast<unsigned>(mesh_.face_mark(face_of(twin)) == settled) << i;
        }
        return sides;
    }

    Outcome split_sliver(FaceId id, const std::array<Point, 3>& corners) {
        const Samples& samples = tolerance_.input().samples;
        // Between the rims of a very narrow terrain, slivers are the right shape.
        if (std::ranges::all_of(corners, [&](const Point& p) { return samples.on_rim(p); })) return Outcome::pointless;
        const glm::dvec2 centre = plan_.circumcentre(corners[0], corners[1], corners[2]);
        const auto inside = [](double at, int last) { return static_cast<int>(std::clamp(at + 0.5, 1.0, last - 1.0)); };
        const Point point =
            tolerance_.on_ground(inside(centre.x, samples.last_x()), inside(centre.y, samples.last_z()));
        // Where the cells themselves are slivers, more vertices do not help.
        if (plan_.distance_squared(point, corners[0]) < 9 * Plan::cell_squared) return Outcome::pointless;
        return insert_nearby(id, point, true);
    }

    // For a point that may lie outside the face that asked for it, which is then looked at again.
    Outcome insert_nearby(FaceId asker, const Point& point, bool for_shape) {
        if (!free_rim_ && tolerance_.input().samples.on_rim(point)) return Outcome::pointless;
        FaceId id = asker;
        EdgeId rim_edge = none;
        for (unsigned i = 0; i < 3;) {
            const EdgeId edge = edge_of(id, i);
            const Point from = mesh_.point(mesh_.from(edge));
            if (same_place(from, point)) return Outcome::pointless;
            const std::int32_t side = doubled_area(from, mesh_.point(mesh_.to(edge)), point);
            if (side == 0 && mesh_.twin(edge) == none) rim_edge = edge;
            if (side >= 0) {
                ++i;
                continue;
            }
            id = face_of(mesh_.twin(edge));
            if (!owns(id)) return Outcome::blocked;
            rim_edge = none;
            i = 0;
        }
        const Outcome outcome = for_shape ? insert_for_shape(id, point) : insert(id, point, rim_edge);
        if (outcome == Outcome::inserted && mesh_.face_mark(asker) == settled) enqueue(asker, queued);
        return outcome;
    }

    // A point that would make a sliver with the rim splits the rim instead.
    Outcome insert_for_shape(FaceId id, const Point& point) {
        if (!dig_cavity(id, point, none)) return Outcome::blocked;
        for (const HoleEdge& edge : hole_.items()) {
            if (edge.outside == none && plan_.is_sliver(point, mesh_.point(edge.from), mesh_.point(edge.to))) {
                return halve_rim_edge(mesh_.node(edge.from).edge);
            }
        }
        return fill_cavity(point, false) ? Outcome::inserted : Outcome::blocked;
    }

    Outcome halve_rim_edge(EdgeId edge) {
        const Point a = mesh_.point(mesh_.from(edge));
        const Point b = mesh_.point(mesh_.to(edge));
        if (!free_rim_ || plan_.distance_squared(a, b) < 36 * Plan::cell_squared) return Outcome::pointless;
        return insert(face_of(edge), tolerance_.on_ground((a.x + b.x) / 2, (a.z + b.z) / 2), edge);
    }

    Outcome insert(FaceId id, const Point& point, EdgeId split_rim_edge = none) {
        return dig_cavity(id, point, split_rim_edge) && fill_cavity(point, split_rim_edge != none) ? Outcome::inserted
                                                                                                   : Outcome::blocked;
    }

    // Gathers the faces whose circumcircles hold the point (Bowyer and Watson), and their outline in winding order.
    bool dig_cavity(FaceId start, const Point& point, EdgeId split_rim_edge) {
        ShortList<HoleEdge>::Writer hole(hole_);
        ShortList<FaceId>::Writer faces(faces_);
        ShortList<EdgeId>::Writer frontier(frontier_);
        faces.push(start);
        const EdgeId last = split_rim_edge == none ? edge_of(start) : split_rim_edge;
        if (split_rim_edge == none) frontier.push(last);
        frontier.push(previous(last));
        EdgeId edge = next(last);
        // Each edge starts where the one before it in the outline ended.
        NodeId from = mesh_.from(edge);
        Plan::Lifted lifted_from = plan_.lifted(mesh_.point(from), point);
        while (true) {
            const NodeId to = mesh_.to(edge);
            const EdgeId outside = mesh_.twin(edge);
            const Plan::Lifted lifted_to = plan_.lifted(mesh_.point(to), point);
            if (outside != none) {
                const Node& apex = mesh_.node(mesh_.apex(outside));
                if (Plan::in_circle(lifted_to, lifted_from, plan_.lifted({apex.x, apex.z}, point))) {
                    if (!state_.task.square.holds(apex)) return false;
                    faces.push(face_of(outside));
                    frontier.push(previous(outside));
                    edge = next(outside);
                    continue;
                }
            }
            hole.push({from, to, outside});
            if (frontier.empty()) break;
            edge = frontier.pop();
            from = to;
            lifted_from = lifted_to;
        }
        // The new node brings two more faces, of which one on the rim needs the first.
        faces.push(2 * state_.slots.next);
        if (split_rim_edge == none) faces.push(2 * state_.slots.next + 1);
        return true;
    }

    bool fill_cavity(const Point& point, bool on_rim) {
        const std::int64_t cost = on_rim ? 1 + rim_edge_cost_ : 2;
        if (state_.task.allowance < cost) return false;
        state_.task.allowance -= cost;
        const NodeId node = state_.slots.next++;
        mesh_.place(node, point);
        mesh_.fill_hole(node, hole_.items(), faces_.items());
        for (const FaceId face : faces_.items()) enqueue(face, queued);
        return true;
    }

    void enqueue(FaceId id, std::uint32_t mark) {
        const std::uint32_t earlier = std::exchange(mesh_.face_mark(id), mark);
        if (earlier == settled || earlier >= first_near_miss) state_.task.work.push_back(id);
    }

    Triangulation& mesh_;
    std::int64_t rim_edge_cost_;
    bool free_rim_;
    const Tolerance& tolerance_;
    const Plan& plan_;
    const BoundarySplitter& boundary_;
    RefineTask& state_;
    int leave_extent_;
    Refitter refitter_;
    ShortList<EdgeId> frontier_;
    ShortList<HoleEdge> hole_;
    ShortList<FaceId> faces_;
};

class Refinement {
public:
    Refinement(Draft& draft, const Tolerance& tolerance, const RefineOptions& options)
        : draft_(draft),
          tolerance_(tolerance),
          boundary_(tolerance.input().samples, tolerance.lattice(), tolerance.bound(), tolerance.keeps_water_level()),
          options_(options) {
        for (const FaceId face : waiting_) draft.mesh.face_mark(face) = queued;
        if (options.most_triangles < unlimited && options.most_triangles % 2 == 1) boundary_.require_a_vertex();
    }

    // Large squares cut the large faces, smaller ones do the bulk, and then ever larger ones finish what was put off.
    void run() {
        const int longest_side = tolerance_.input().samples.longest_side();
        const int finest_square = finest_square_for(longest_side);
        int side = finest_square;
        while (side < longest_side) side *= 2;
        for (; side > finest_square; side /= 2) {
            const int leave_extent = side / 2 / faces_across_a_square;
            // The larger a face that stays uncut, the more it holds up around it.
            for (int shifts = 0; shifts < (side >= 1024 ? 3 : 2); ++shifts) {
                if (run_phase(side, leave_extent)) break;
            }
        }
        for (int shifts = 1; !waiting_.empty(); ++shifts) {
            if (run_phase(side, 0)) break;
            if (shifts >= 3) side *= 2;
        }
        draft_.within_tolerance = waiting_.empty();
    }

private:
    // Returns whether one square held the whole grid.
    bool run_phase(int side, int leave_extent) {
        Triangulation& mesh = draft_.mesh;
        Phase phase(tolerance_.input().samples, side, phases_++);
        for (const FaceId face : waiting_) phase.add(mesh.node(mesh.from(edge_of(face))), face);
        const bool whole = phase.is_whole();
        std::vector<RefineTask> tasks;
        const std::int64_t allowance =
            options_.most_triangles < unlimited ? options_.most_triangles - draft_.triangles : unlimited;
        std::vector<Task> taken = phase.take_tasks(allowance);
        const std::vector<std::size_t> order = largest_first(taken);
        for (Task& task : taken) {
            draft_.triangles += task.allowance;
            tasks.push_back({std::move(task)});
        }
        while (true) {
            run_in_order(order, [&](std::size_t i) {
                if (!tasks[i].finished) Refiner(draft_, tolerance_, boundary_, tasks[i], leave_extent).run();
            });
            if (std::ranges::all_of(tasks, &RefineTask::finished)) break;
            mesh.grow();
        }
        waiting_.clear();
        for (const RefineTask& done : tasks) {
            draft_.triangles -= done.task.allowance;
            draft_.blocks.insert(draft_.blocks.end(), done.blocks.begin(), done.blocks.end());
            waiting_.insert(waiting_.end(), done.task.work.begin(), done.task.work.end());
        }
        return whole;
    }

    Draft& draft_;
    const Tolerance& tolerance_;
    BoundarySplitter boundary_;
    const RefineOptions& options_;
    std::vector<FaceId> waiting_{0, 1};
    int phases_ = 0;
};

}  // namespace

Draft refine(const Tolerance& tolerance, const RefineOptions& options) {
    const int right = tolerance.input().samples.last_x();
    const int bottom = tolerance.input().samples.last_z();
    Draft draft{Triangulation({tolerance.on_ground(0, 0), tolerance.on_ground(right, 0),
                               tolerance.on_ground(right, bottom), tolerance.on_ground(0, bottom)})};
    draft.free_rim = options.free_rim;
    if (options.with_base) {
        draft.triangles += base_triangle_count(4);
        draft.rim_edge_cost = base_triangle_count(5) - base_triangle_count(4);
    }
    Refinement(draft, tolerance, options).run();
    return draft;
}

}  // namespace terrabake::adaptive
