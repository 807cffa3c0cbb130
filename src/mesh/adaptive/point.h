// Grid points, and the exact plan-view geometry between them.
#pragma once

#include <algorithm>
#include <cstdint>

namespace terrabake::adaptive {

/// A sample's column and row, with a height in metres that need not be the sample's.
struct Point {
    std::int32_t x;
    std::int32_t z;
    float y;
};

inline bool same_place(const Point& a, const Point& b) {
    return a.x == b.x && a.z == b.z;
}

/// In cells. Positive for the winding that all of the mesher's triangles have. The limit on samples keeps it in range.
inline std::int32_t doubled_area(const Point& a, const Point& b, const Point& c) {
    return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
}

/// Heights in metres.
struct Interval {
    float low;
    float high;

    bool empty() const { return !(low <= high); }
    float middle() const { return (low + high) / 2; }
    void narrow(float new_low, float new_high) {
        low = std::max(low, new_low);
        high = std::min(high, new_high);
    }
};

}  // namespace terrabake::adaptive
