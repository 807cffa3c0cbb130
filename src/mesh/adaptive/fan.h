#pragma once

#include <hwy/base.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <vector>

#include "mesh/adaptive/point.h"
#include "mesh/adaptive/samples.h"

namespace terrabake::adaptive {

/// A chain of points in winding order, kept by coordinate so that one vector load takes many. It is stored twice over,
/// so that a run may start at any point.
class Ring {
public:
    Ring() { grow(); }

    /// Takes the points that `list(add)` passes to `add`, as pairs and heights.
    template <class List>
    void assign(bool closed, List list) {
        append(0, {0xFFFF, 0xFFFF, 0, 0}, list);
        closed_ = closed;
    }

    /// A closed ring that starts with `count` points of another. Its box holds all of that one.
    template <class List>
    void assign(const Ring& other, int first, int count, List list) {
        while (room_ < count) grow();
        copy(&other.places_[first], count, places_.data());
        copy(&other.heights_[first], count, heights_.data());
        append(count, other.box_, list);
        closed_ = true;
    }

    Point operator[](int i) const { return point_at(places_[i], heights_[i]); }
    int size() const { return size_; }
    int edges() const { return closed_ ? size_ : size_ - 1; }
    bool closed() const { return closed_; }
    const Box& box() const { return box_; }

    /// The scans hold steps in 16 bits, so they refuse a fan that is wider than this.
    static constexpr int widest = std::numeric_limits<std::int16_t>::max() - widest_vector;

    /// A whole vector may be loaded from any point.
    const std::int32_t* places() const { return places_.data(); }
    const float* heights() const { return heights_.data(); }

private:
    HWY_NOINLINE void grow() {
        room_ += room_ + widest_vector;
        places_.resize(2 * (room_ + widest_vector));
        heights_.resize(places_.size());
    }

    template <class List>
    void append(int size, Box box, List list) {
        std::int32_t* places = places_.data();
        float* heights = heights_.data();
        list([&, room = room_](std::int32_t place, float height) mutable {
            if (size == room) [[unlikely]] {
                grow();
                room = room_;
                places = places_.data();
                heights = heights_.data();
            }
            places[size] = place;
            heights[size++] = height;
            box = box.with(point_at(place, 0));
        });
        copy(places, size, places + size);
        copy(heights, size, heights + size);
        places[2 * size] = places[0];
        heights[2 * size] = heights[0];
        size_ = size;
        box_ = box;
    }

    // A copy of fixed length needs no loop, and few rings are longer.
    template <class Value>
    static void copy(const Value* from, int count, Value* to) {
        constexpr int usual = 12;
        std::array<Value, usual> first;
        std::memcpy(first.data(), from, sizeof first);
        std::memcpy(to, first.data(), sizeof first);
        if (count > usual) [[unlikely]]
            std::memcpy(to + usual, from + usual, (count - usual) * sizeof(Value));
    }

    std::vector<std::int32_t> places_;
    std::vector<float> heights_;
    int size_ = 0;
    int room_ = 0;
    bool closed_ = false;
    Box box_{};
};

/// The triangles (centre, ring[i], ring[i + 1]), none of them flat or turned over.
struct Fan {
    enum class Kind {
        replacement,  ///< Its outer edges are known to be good. If its ring is open, its centre is on the rim.
        unchecked,    ///< Its outer edges have to be checked as well.
    };

    Point centre;
    const Ring& ring;
    Kind kind = Kind::replacement;
};

}  // namespace terrabake::adaptive
