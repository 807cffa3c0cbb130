#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <vector>

#include "mesh/adaptive/point.h"
#include "mesh/adaptive/samples.h"

namespace terrabake::adaptive {

/// A column in the low half of a word and a row in the high half, or steps along them.
constexpr std::int32_t pair_of(int x, int z) {
    return static_cast<std::int32_t>(static_cast<std::uint32_t>(z) << 16 | (x & 0xFFFF));
}

constexpr Point point_at(std::int32_t pair, float y) {
    return {pair & 0xFFFF, pair >> 16 & 0xFFFF, y};
}

/// A chain of points in winding order, kept by coordinate so that one vector load takes many. It is stored twice over,
/// so that a run may start at any point.
class Ring {
public:
    /// Takes the points that `list(add)` passes to `add`.
    template <class List>
    void assign(bool closed, List list) {
        int size = 0;
        Box box{0xFFFF, 0xFFFF, 0, 0};
        list([&](const Point& p) {
            if (size == room_) grow();
            places_[size] = pair_of(p.x, p.z);
            heights_[size++] = p.y;
            box = box.with(p);
        });
        repeat(places_.data(), size);
        repeat(heights_.data(), size);
        size_ = size;
        closed_ = closed;
        box_ = box;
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
    void grow() {
        room_ += room_ + widest_vector;
        places_.resize(2 * (room_ + widest_vector));
        heights_.resize(places_.size());
    }

    // A copy of fixed length needs no loop, and few rings are longer.
    template <class Value>
    static void repeat(Value* values, int size) {
        std::array<Value, widest_vector> first;
        std::memcpy(first.data(), values, sizeof first);
        std::memcpy(values + size, first.data(), sizeof first);
        for (int i = widest_vector; i < size; ++i) values[size + i] = values[i];
        values[2 * size] = values[0];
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
        cavity,       ///< Its outer edges have to be checked as well.
    };

    Point centre;
    const Ring& ring;
    Kind kind = Kind::replacement;
};

}  // namespace terrabake::adaptive
