// A height field under a lattice that divides its cells.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/heightfield.h"
#include "mesh/cut/clipping.h"
#include "mesh/cut/rings.h"

namespace terrabake::cut {

class FineGrid {
public:
    explicit FineGrid(const Heightfield& field) : field_(&field) {
        // Fine enough for a curved wall's shading, and coarse enough for an export in floats to keep.
        constexpr std::int32_t fewest_steps_across = 1 << 18;
        while ((std::max(field.columns, field.rows) - 1) << bits_ < fewest_steps_across) ++bits_;
    }

    const Heightfield& field() const { return *field_; }
    std::int32_t steps_per_cell() const { return 1 << bits_; }
    Corner corner_at(int column, int row) const { return {column << bits_, row << bits_}; }
    Frame frame() const { return {{field_->width, field_->depth}, corner_at(field_->columns - 1, field_->rows - 1)}; }
    double stretch() const { return field_->cell_depth() / field_->cell_width(); }

    bool lie_on_one_side(const Corner& a, const Corner& b) const {
        const Corner last = corner_at(field_->columns - 1, field_->rows - 1);
        return (a.x == b.x && (a.x == 0 || a.x == last.x)) || (a.z == b.z && (a.z == 0 || a.z == last.z));
    }

    /// Bilinear, and exact at a sample.
    double height_at(const Corner& corner) const {
        const int column = std::min(corner.x >> bits_, field_->columns - 2);
        const int row = std::min(corner.z >> bits_, field_->rows - 2);
        const double u = static_cast<double>(corner.x) / steps_per_cell() - column;
        const double v = static_cast<double>(corner.z) / steps_per_cell() - row;
        const auto along = [&](int z) { return field_->at(column, z) * (1 - u) + field_->at(column + 1, z) * u; };
        return along(row) * (1 - v) + along(row + 1) * v;
    }

    /// Calls `visit(column, row, weights)` for each sample in a triangle of positive area or on its edge. The corners'
    /// weights sum to the doubled area.
    template <class Visit>
    void for_each_sample(const std::array<Corner, 3>& corners, Visit visit) const {
        const auto [left, right] = std::minmax({corners[0].x, corners[1].x, corners[2].x});
        const auto [top, bottom] = std::minmax({corners[0].z, corners[1].z, corners[2].z});
        for (int row = (top + steps_per_cell() - 1) >> bits_; row <= bottom >> bits_; ++row) {
            std::int64_t first = left >> bits_;
            std::int64_t last = right >> bits_;
            std::array<std::int64_t, 3> at_zero{};
            std::array<std::int64_t, 3> per_column{};
            for (std::size_t i = 0; i < 3; ++i) {
                const Corner& from = corners[(i + 1) % 3];
                const Corner& to = corners[(i + 2) % 3];
                at_zero[i] = doubled_area(from, to, corner_at(0, row));
                per_column[i] = std::int64_t{from.z - to.z} * steps_per_cell();
                if (per_column[i] > 0) first = std::max(first, (per_column[i] - 1 - at_zero[i]) / per_column[i]);
                if (per_column[i] < 0) last = at_zero[i] < 0 ? -1 : std::min(last, at_zero[i] / -per_column[i]);
            }
            for (std::int64_t column = first; column <= last; ++column) {
                visit(static_cast<int>(column), row,
                      std::array{at_zero[0] + per_column[0] * column, at_zero[1] + per_column[1] * column,
                                 at_zero[2] + per_column[2] * column});
            }
        }
    }

private:
    const Heightfield* field_;
    int bits_ = 4;
};

}  // namespace terrabake::cut
