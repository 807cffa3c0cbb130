// Douglas and Peucker's simplification (1973), taking the worst span first so that it can stop at a count.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace terrabake::marking {

/// How far a point lies from the straight way between two others.
using Deviation = std::function<double(std::size_t point, std::size_t first, std::size_t last)>;

/// Marks more points as kept until none of the rest is further off than `tolerance`, or `most` have been added.
/// The first and last must be kept already. Returns the greatest deviation that is left.
double keep_worst_points(std::vector<bool>& kept, const Deviation& deviation, double tolerance, std::size_t most);

}  // namespace terrabake::marking
