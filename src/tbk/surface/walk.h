// What the reader and the writer both know, part of the way along a chunk's strips.
//
// A strip is a walk from triangle to triangle. It enters each through a gate, an edge with a left and a right end, and
// the corner opposite is the tip. The edges that have a triangle on one side only so far make up the front. A tip is
// nearly always a new point or the gate's neighbour on the front, so it costs a bit or two in place of an index.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "tbk/bytes.h"

namespace terrabake::tbk {

/// Points are the chunk's distinct positions, numbered in the order of their first use.
using Point = std::uint16_t;

enum class Tip : std::uint8_t { fresh, right, left, other };
enum class Exit : std::uint8_t { right, left, end };

constexpr unsigned step_symbol(Tip tip, Exit exit) {
    return 4 * static_cast<unsigned>(exit) + static_cast<unsigned>(tip);
}

template <unsigned symbol>
struct StepOf {
    static constexpr auto tip = static_cast<Tip>(symbol % 4);
    static constexpr auto exit = static_cast<Exit>(symbol / 4);
};

/// Calls `visit(StepOf<symbol>{})`. A step then costs one unpredictable branch, and its code only what it needs.
template <class Visit>
void with_step(unsigned symbol, Visit visit) {
    const bool known = [&]<unsigned... symbols>(std::integer_sequence<unsigned, symbols...>) {
        return ((symbol == symbols && (visit(StepOf<symbols>{}), true)) || ...);
    }
    (std::integer_sequence<unsigned, 0, 5, 9, 2, 3, 8, 10, 11, 7, 4, 1, 6>{});  // The commonest first.
    require(known, "a strip takes an unknown step");
}

/// Any other point is named by how many steps along the front it lies from a known one, or by one of these.
inline constexpr unsigned most_front_steps = 8;
inline constexpr unsigned name_fresh = most_front_steps + 1;
inline constexpr unsigned name_by_age = most_front_steps + 2;

/// The earlier points from which a new one is predicted.
struct Stencil {
    static constexpr std::uint16_t partial = 3;
    static constexpr std::size_t shape_count = 4;

    Point left = 0;
    Point right = 0;
    Point behind = 0;               ///< Across the gate from the new point.
    Point ahead = 0;                ///< Along the front to the right.
    std::uint16_t shape = partial;  ///< Otherwise how many more triangles joined it to the front at once, up to 2.
};

class Walk {
public:
    static constexpr std::size_t situation_count = 64;

    explicit Walk(Point point_count)
        : none_(point_count),
          nodes_(point_count + 1, Node{{none_, none_}, {none_, none_}, none_}),
          stencils_(point_count),
          anchor_(none_) {}

    Point none() const { return none_; }
    Point fresh() const { return fresh_; }
    Point newest() const { return fresh_ == 0 ? fresh_ : static_cast<Point>(fresh_ - 1); }
    Point left() const { return left_; }
    Point right() const { return right_; }
    Point left_of(Point point) const { return nodes_[point].to[0]; }
    Point right_of(Point point) const { return nodes_[point].from[0]; }

    /// The first fresh tip of the last strip that had one. The next strip mostly begins a little to its left.
    Point anchor() const { return anchor_; }

    /// The last three tips, the newest in the lowest two bits.
    std::size_t situation() const { return history_; }

    const std::vector<Stencil>& stencils() const { return stencils_; }

    /// Takes the fresh point for an end of a strip's first gate.
    Point add_lone_point(Point near) {
        stencils_[fresh_] = {near, near, near, near};
        return fresh_++;
    }

    void begin_strip(Point left, Point right) {
        left_ = left;
        right_ = right;
        behind_ = left_of(right) == left ? nodes_[right].behind : none_;
        history_ = situation_count - 1;
        joins_left_ = 0;
        strip_first_fresh_ = fresh_;
        if (!close_edge(left, right)) open_edge<true, true>(left, right, none_);
    }

    template <class Step>
    void step(Point tip) {
        const Point left = left_;
        const Point right = right_;
        if constexpr (Step::tip == Tip::fresh) {
            add_fresh_tip();
        } else if constexpr (Step::tip == Tip::right) {
            join_to_the_right(tip);
        } else {
            joins_left_ = 0;
        }
        history_ = (4 * history_ + static_cast<unsigned>(Step::tip)) % situation_count;

        // The edge by which the walk leaves is about to be closed, so it never joins the front.
        constexpr bool is_fresh = Step::tip == Tip::fresh;
        if (Step::exit != Exit::left && (is_fresh || !close_edge(tip, left))) open_edge<true, false>(tip, left, right);
        if (Step::exit != Exit::right && (is_fresh || !close_edge(right, tip)))
            open_edge<false, true>(right, tip, left);
        behind_ = Step::exit == Exit::right ? left : right;
        (Step::exit == Exit::right ? left_ : right_) = tip;
    }

private:
    using Slots = std::array<Point, 2>;

    // The front runs from right to left, and may pass a point twice. Further passes are forgotten.
    struct Node {
        Slots to;
        Slots from;
        Point behind;  // The third corner of the triangle on the newest edge from here.
    };

    void add_fresh_tip() {
        const Point ahead = right_of(right_);
        const bool is_whole = behind_ != none_ && ahead != none_;
        const Point behind = behind_ != none_ ? behind_ : right_;
        stencils_[fresh_] = {left_, right_, behind, is_whole ? ahead : behind,
                             is_whole ? std::uint16_t{0} : Stencil::partial};
        if (fresh_ == strip_first_fresh_) anchor_ = fresh_;
        ++fresh_;
        joins_left_ = is_whole ? 2 : 0;
    }

    void join_to_the_right(Point tip) {
        if (joins_left_ == 0) return;
        --joins_left_;
        ++stencils_[fresh_ - 1].shape;
        stencils_[fresh_ - 1].ahead = tip;
    }

    bool remove(Slots& slots, Point point) const {
        if (slots[0] == point) {
            slots[0] = slots[1];
        } else if (slots[1] != point) {
            return false;
        }
        slots[1] = none_;
        return true;
    }

    template <bool underneath>
    void insert(Slots& slots, Point point) const {
        if (underneath && slots[0] != none_) {
            slots[1] = point;
        } else {
            slots[1] = slots[0];
            slots[0] = point;
        }
    }

    // An edge of a new triangle takes the same edge, running the other way, off the front.
    bool close_edge(Point from, Point to) {
        if (!remove(nodes_[to].to, from)) return false;
        remove(nodes_[from].from, to);
        return true;
    }

    // Where the walk meets the front, it goes on beside the pass that was there, so that one stays on top.
    template <bool under_at_start, bool under_at_end>
    void open_edge(Point from, Point to, Point third) {
        insert<under_at_start>(nodes_[from].to, to);
        insert<under_at_end>(nodes_[to].from, from);
        nodes_[from].behind = third;
    }

    Point none_;
    std::vector<Node> nodes_;
    std::vector<Stencil> stencils_;
    Point fresh_ = 0;
    Point strip_first_fresh_ = 0;
    Point anchor_;
    Point left_ = 0;
    Point right_ = 0;
    Point behind_ = 0;
    std::size_t history_ = 0;
    unsigned joins_left_ = 0;  // How many more may count in the newest point's stencil.
};

}  // namespace terrabake::tbk
