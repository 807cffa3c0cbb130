// Covers a mesh in bands, and each band in short rows. A row is one strip that keeps the row before on its right hand,
// so it finds half of its vertices still in the cache and loads few enough to leave them all to the next.
//
// The walk is Edgebreaker's (Rossignac 1999), cut into rows as in Chow's "Optimized Geometry Compression for Real-time
// Rendering" (1997). That it hugs what is done also makes the strips cheap to store.
#include "mesh/strips.h"

#include <meshoptimizer.h>

#include <algorithm>

#include "terrabake/terrain.h"

namespace terrabake {
namespace {

constexpr std::uint32_t cache_entries = 16;

// Less than the cache, since a row can run ahead of the one beside it.
constexpr std::uint32_t loads_per_row = 10;

// Rows take about 1.65. A narrow or tiny mesh breaks them up, and meshoptimizer, which is slower, then does better.
constexpr double good_indices_per_triangle = 1.78;

// Bounds the time spent at a vertex with very many triangles, at the cost of shorter strips there.
constexpr int longest_search = 32;

// Four times a triangle's number, plus 0, 1 or 2. It also stands for the edge that it faces, and for entering the
// triangle through that edge: the corner is then the tip, with the next corner on the left hand.
using Corner = std::uint32_t;

constexpr Corner left_of(Corner tip) {
    return (tip & ~3U) | ((0b001001U >> (2 * (tip & 3))) & 3);
}

constexpr Corner right_of(Corner tip) {
    return (tip & ~3U) | ((0b010010U >> (2 * (tip & 3))) & 3);
}

class StripWalk {
public:
    StripWalk(std::span<const std::uint16_t> corners, std::size_t vertex_count)
        : outside_(static_cast<Corner>(corners.size() / 3 * 4)),
          vertex_(outside_),
          across_(outside_, outside_),
          done_(outside_ / 4 + 1),
          loaded_at_(vertex_count) {
        for (std::size_t triangle = 0; triangle < corners.size() / 3; ++triangle) {
            std::copy_n(&corners[3 * triangle], 3, &vertex_[4 * triangle]);
        }
        done_.back() = 1;
        pair_edges(vertex_count);
        strips_.reserve(2 * corners.size() / 3);
    }

    std::vector<std::uint16_t> cover() {
        for (Corner gate = 0; gate != outside_; gate = next_gate()) walk_row(start_of_fan(gate));
        if (!strips_.empty()) strips_.pop_back();
        return std::move(strips_);
    }

private:
    // An edge waits in a list at its lower vertex until the same edge comes in the other direction.
    void pair_edges(std::size_t vertex_count) {
        struct Waiting {
            std::uint32_t edge = 0;
            Corner next = 0;
        };
        std::vector<Corner> first_waiting(vertex_count, outside_);
        std::vector<Waiting> waiting(outside_);
        const auto pair = [&](Corner corner, std::uint32_t from, std::uint32_t to) {
            Corner& head = first_waiting[std::min(from, to)];
            Corner* link = &head;
            for (int step = 0; *link != outside_ && step < longest_search; ++step, link = &waiting[*link].next) {
                if (waiting[*link].edge != (to << 16 | from)) continue;
                across_[corner] = *link;
                across_[*link] = corner;
                *link = waiting[*link].next;
                return;
            }
            waiting[corner] = {from << 16 | to, head};
            head = corner;
        };
        for (Corner corner = 0; corner < outside_; corner += 4) {
            pair(corner, vertex_[corner + 1], vertex_[corner + 2]);
            pair(corner + 1, vertex_[corner + 2], vertex_[corner]);
            pair(corner + 2, vertex_[corner], vertex_[corner + 1]);
        }
        for (const Corner first : first_waiting) {
            for (Corner border = first; border != outside_; border = waiting[border].next) {
                loaded_at_[vertex_[left_of(border)]] = 1;
            }
        }
    }

    bool is_open(Corner corner) const { return done_[corner / 4] == 0; }
    bool is_cached(std::uint16_t vertex) const { return clock_ - loaded_at_[vertex] < cache_entries; }

    void draw(std::uint16_t vertex) {
        const bool miss = !is_cached(vertex);
        clock_ += miss ? 1 : 0;
        loaded_at_[vertex] = miss ? clock_ : loaded_at_[vertex];
        strips_.push_back(vertex);
    }

    // Turns about the gate's left end as far as there are triangles, so that the row leaves none behind it.
    Corner start_of_fan(Corner gate) const {
        Corner tip = gate;
        for (int step = 0; step < longest_search; ++step) {
            const Corner beyond = across_[right_of(tip)];
            if (!is_open(beyond) || beyond == gate) break;
            tip = beyond;
        }
        return right_of(tip);
    }

    void walk_row(Corner tip) {
        row_first_gate_ = gates_.size();
        // The first triangle of a strip can be left only by its right edge.
        if (!is_open(across_[left_of(tip)])) tip = left_of(tip);
        if (is_open(across_[tip])) gates_.push_back(across_[tip]);
        const std::uint32_t row_end = clock_ + loads_per_row;
        draw(vertex_[left_of(tip)]);
        draw(vertex_[right_of(tip)]);
        while (true) {
            done_[tip / 4] = 1;
            const Corner right = across_[left_of(tip)];
            const Corner left = across_[right_of(tip)];
            const bool goes_right = is_open(right);
            const Corner ahead = goes_right ? right : left;
            if (goes_right && is_open(left)) gates_.push_back(left);

            // A full row goes on if it has passed no way by, or is about to join what is done or a border.
            const bool is_full = clock_ + (is_cached(vertex_[tip]) ? 0 : 1) >= row_end;
            const bool ends =
                !is_open(ahead) || (is_full && loaded_at_[vertex_[ahead]] == 0 && gates_.size() > row_first_gate_);
            const std::uint16_t kept = vertex_[goes_right ? right_of(tip) : left_of(tip)];
            if (!ends && kept != strips_.back()) draw(kept);
            draw(vertex_[tip]);
            if (ends) {
                if (is_open(ahead)) gates_.push_back(ahead);
                break;
            }
            tip = ahead;
        }
        strips_.push_back(strip_restart);
    }

    Corner next_gate() {
        for (std::size_t i = row_first_gate_; i < gates_.size(); ++i) {
            if (is_open(gates_[i])) return gates_[i];
        }
        for (std::size_t i = row_first_gate_ - std::min<std::size_t>(row_first_gate_, cache_entries);
             i < row_first_gate_; ++i) {
            if (is_open(gates_[i]) && is_cached(vertex_[left_of(gates_[i])])) return gates_[i];
        }
        // A new band begins beside the oldest, and a new part of the mesh at its first triangle.
        for (; oldest_gate_ < gates_.size(); ++oldest_gate_) {
            if (is_open(gates_[oldest_gate_])) return gates_[oldest_gate_];
        }
        while (first_open_ != outside_ && !is_open(first_open_)) first_open_ += 4;
        return first_open_;
    }

    Corner outside_;  // What lies across a border: a corner of an extra triangle that is always done.
    std::vector<std::uint16_t> vertex_;
    std::vector<Corner> across_;
    std::vector<std::uint8_t> done_;

    std::uint32_t clock_ = cache_entries + 1;  // Counts the loads of a first-in, first-out cache.
    std::vector<std::uint32_t> loaded_at_;     // Zero until a vertex is reached, unless it lies on a border.

    std::vector<Corner> gates_;  // The ways that rows passed by, in order.
    std::size_t row_first_gate_ = 0;
    std::size_t oldest_gate_ = 0;
    Corner first_open_ = 0;

    std::vector<std::uint16_t> strips_;
};

// A fan takes two indices a triangle in any order, and meshoptimizer takes quadratic time over it.
bool has_large_fan(std::span<const std::uint16_t> corners, std::size_t vertex_count) {
    constexpr std::uint32_t large_fan = 256;
    std::vector<std::uint32_t> uses(vertex_count);
    return std::any_of(corners.begin(), corners.end(),
                       [&](std::uint16_t vertex) { return ++uses[vertex] == large_fan; });
}

std::vector<std::uint16_t> meshopt_strips(std::span<const std::uint16_t> corners, std::size_t vertex_count) {
    std::vector<unsigned> list(corners.begin(), corners.end());
    meshopt_optimizeVertexCacheStrip(list.data(), list.data(), list.size(), vertex_count);
    std::vector<unsigned> strips(meshopt_stripifyBound(list.size()));
    strips.resize(meshopt_stripify(strips.data(), list.data(), list.size(), vertex_count, strip_restart));
    return {strips.begin(), strips.end()};
}

}  // namespace

std::vector<std::uint16_t> make_strips(std::span<const std::uint16_t> corners, std::size_t vertex_count) {
    std::vector<std::uint16_t> rows = StripWalk(corners, vertex_count).cover();
    const double indices_per_triangle = 3 * static_cast<double>(rows.size()) / static_cast<double>(corners.size());
    if (indices_per_triangle <= good_indices_per_triangle || has_large_fan(corners, vertex_count)) return rows;
    std::vector<std::uint16_t> other = meshopt_strips(corners, vertex_count);
    return other.size() < rows.size() ? other : rows;
}

}  // namespace terrabake
