#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/heightfield.h"
#include "mesh/adaptive/point.h"

namespace terrabake::adaptive {

/// The most samples that one vector load takes.
inline constexpr int widest_vector = 16;

/// A field's heights, by rows from which a whole vector may be loaded at any column.
class Samples {
public:
    explicit Samples(const Heightfield& field)
        : heights_(field.heights.data()), last_x_(field.columns - 1), last_z_(field.rows - 1), rows_(field.rows) {
        // A load runs on into the next row, so only the last rows need a padded copy.
        const int first_copied = std::max(0, field.rows - (widest_vector + last_x_) / field.columns);
        tail_.assign(&field.heights[field.index(0, first_copied)], field.heights.data() + field.heights.size());
        tail_.resize(tail_.size() + widest_vector);
        for (int z = 0; z < field.rows; ++z) {
            rows_[z] = z < first_copied ? &field.heights[field.index(0, z)] : &tail_[field.index(0, z - first_copied)];
        }
    }
    Samples(const Samples&) = delete;
    Samples& operator=(const Samples&) = delete;

    int last_x() const { return last_x_; }
    int last_z() const { return last_z_; }
    int longest_side() const { return std::max(last_x(), last_z()); }
    double grid_triangles() const { return 2.0 * last_x_ * last_z_; }
    const float* const* rows() const { return rows_.data(); }
    Point under(const Point& p) const { return {p.x, p.z, at(p.x, p.z)}; }
    float at(int x, int z) const { return *address(x, z); }

    /// Bilinear, at a place within the grid.
    float between(float x, float z) const {
        const int column = std::min(static_cast<int>(x), last_x_ - 1);
        const int row = std::min(static_cast<int>(z), last_z_ - 1);
        const auto in_row = [&](const float* left) {
            return left[0] + (left[1] - left[0]) * (x - static_cast<float>(column));
        };
        const float upper = in_row(address(column, row));
        return upper + (in_row(address(column, row + 1)) - upper) * (z - static_cast<float>(row));
    }

    std::ptrdiff_t stride() const { return last_x_ + 1; }
    const float* address(int x, int z) const { return heights_ + z * stride() + x; }

    bool on_rim(const Point& p) const { return p.x == 0 || p.z == 0 || p.x == last_x_ || p.z == last_z_; }

    bool inside_rim(const Point& p) const { return p.x > 0 && p.z > 0 && p.x < last_x_ && p.z < last_z_; }
    bool at_corner(const Point& p) const { return (p.x == 0 || p.x == last_x_) && (p.z == 0 || p.z == last_z_); }

private:
    const float* heights_;
    int last_x_;
    int last_z_;
    std::vector<const float*> rows_;
    std::vector<float> tail_;
};

}  // namespace terrabake::adaptive
