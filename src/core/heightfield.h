#pragma once

#include <cstddef>
#include <glm/vec3.hpp>
#include <vector>

namespace terrabake {

/// Point samples on a regular grid, centred on the origin. The first and last of each row and column lie on the rim.
struct Heightfield {
    int columns = 0;             ///< Along +X; at least 2.
    int rows = 0;                ///< Along +Z; at least 2.
    double width = 1;            ///< From rim to rim along X.
    double depth = 1;            ///< From rim to rim along Z.
    std::vector<float> heights;  ///< Row by row, from (-X, -Z).

    std::size_t index(int column, int row) const { return static_cast<std::size_t>(row) * columns + column; }
    float& at(int column, int row) { return heights[index(column, row)]; }
    float at(int column, int row) const { return heights[index(column, row)]; }

    double cell_width() const { return width / (columns - 1); }
    double cell_depth() const { return depth / (rows - 1); }
    double x_of(double column) const { return column * cell_width() - width / 2; }
    double z_of(double row) const { return row * cell_depth() - depth / 2; }

    /// The unit normal at a sample, from the differences to its neighbours.
    glm::vec3 sample_normal(int column, int row) const;

    /// Bilinear between the samples. A point outside takes the value at the nearest point of the rim.
    float height_at(double x, double z) const;
    glm::vec3 normal_at(double x, double z) const;

    /// `height_at` for each sample of another grid between the same rims.
    std::vector<float> heights_on_grid(int other_columns, int other_rows) const;
};

}  // namespace terrabake
