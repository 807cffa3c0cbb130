// Grid points, and the exact plan-view geometry between them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace terrabake::adaptive {

/// A sample's column and row, with a height in metres that need not be the sample's.
struct Point {
    std::int32_t x;
    std::int32_t z;
    float y;
};

/// A column in the low half of a word and a row in the high half, or steps along them.
constexpr std::int32_t pair_of(int x, int z) {
    return static_cast<std::int32_t>(static_cast<std::uint32_t>(z) << 16 | (x & 0xFFFF));
}

constexpr Point point_at(std::int32_t pair, float y) {
    return {pair & 0xFFFF, pair >> 16 & 0xFFFF, y};
}

inline bool same_place(const Point& a, const Point& b) {
    return a.x == b.x && a.z == b.z;
}

/// In cells. Positive for the winding that all of the mesher's triangles have. The limit on samples keeps it in range.
inline std::int32_t doubled_area(const Point& a, const Point& b, const Point& c) {
    return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
}

/// How far a face lies above a sample, and each corner's weight there. All are times the face's doubled area.
struct Miss {
    Miss(const std::array<Point, 3>& corners, const Point& sample) {
        for (unsigned i = 0; i < 3; ++i) {
            weights[i] = static_cast<float>(doubled_area(corners[(i + 1) % 3], corners[(i + 2) % 3], sample));
            area += weights[i];
            error += weights[i] * (corners[i].y - sample.y);
        }
    }

    std::array<float, 3> weights{};
    float area = 0;
    float error = 0;
};

/// Columns and rows, from the first to the last.
struct Box {
    int left;
    int top;
    int right;
    int bottom;

    static Box of(const Point& p) { return {p.x, p.z, p.x, p.z}; }
    Box with(const Point& p) const {
        return {std::min(left, p.x), std::min(top, p.z), std::max(right, p.x), std::max(bottom, p.z)};
    }
    int extent() const { return std::max(right - left, bottom - top); }
};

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

/// A high power of the errors makes room under the bound, and their squares give the least RMS error.
enum class Power { second, eighth };

}  // namespace terrabake::adaptive
