#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "mesh/adaptive/point.h"
#include "mesh/adaptive/samples.h"

namespace terrabake::adaptive {

/// A chain of points, kept by coordinate so that one vector load takes many. A closed one ends with its first point.
class Ring {
public:
    Ring() { grow(); }

    void clear() { size_ = 0; }
    void push_back(const Point& p) {
        if (size_ == room_) grow();
        x_[size_] = p.x;
        z_[size_] = p.z;
        y_[size_] = p.y;
        ++size_;
    }

    Point operator[](std::size_t i) const { return {x_[i], z_[i], y_[i]}; }
    std::size_t edges() const { return size_ - 1; }
    bool closed() const { return same_place((*this)[0], (*this)[edges()]); }

    /// A whole vector may be loaded from any point.
    const std::int32_t* x() const { return x_.data(); }
    const std::int32_t* z() const { return z_.data(); }
    const float* y() const { return y_.data(); }

private:
    void grow() {
        room_ += room_ + widest_vector;
        x_.resize(room_ + widest_vector);
        z_.resize(room_ + widest_vector);
        y_.resize(room_ + widest_vector);
    }

    std::vector<std::int32_t> x_;
    std::vector<std::int32_t> z_;
    std::vector<float> y_;
    std::size_t size_ = 0;
    std::size_t room_ = 0;
};

/// The triangles (centre, ring[i], ring[i + 1]).
struct Fan {
    enum class Kind {
        replacement,  ///< Its outer edges are known to be good. If its ring is open, its centre is on the rim.
        sector,       ///< Part of a fan, whose first and last spokes are known to be good too.
        cavity,       ///< Its outer edges have to be checked as well.
    };

    Point centre;
    const Ring& ring;
    Kind kind = Kind::replacement;

    bool is_sector() const { return kind == Kind::sector; }
};

}  // namespace terrabake::adaptive
