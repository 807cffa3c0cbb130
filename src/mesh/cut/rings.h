// Polygons with whole-number corners, seen from above.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace terrabake::cut {

/// Coordinates stay within 2^24 of zero, which keeps every test on them exact.
struct Corner {
    std::int32_t x = 0;
    std::int32_t z = 0;

    bool operator==(const Corner&) const = default;
};

/// Positive if `c` lies to the left of the way from `a` to `b`, with X drawn to the right and Z upward.
inline std::int64_t doubled_area(const Corner& a, const Corner& b, const Corner& c) {
    return std::int64_t{b.x - a.x} * (c.z - a.z) - std::int64_t{b.z - a.z} * (c.x - a.x);
}

/// The inside lies to the left of each ring.
using Ring = std::vector<Corner>;
using Rings = std::vector<Ring>;

std::int64_t doubled_area(const Ring& ring);
std::size_t corner_count(const Rings& rings);

/// Drops the corners that lie within `tolerance` of the rest, and rings that are left with fewer than three.
/// The result may cross itself.
Rings simplify_rings(const Rings& rings, double tolerance);

}  // namespace terrabake::cut
