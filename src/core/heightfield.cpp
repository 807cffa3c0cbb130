#include "core/heightfield.h"

#include <algorithm>
#include <glm/geometric.hpp>

namespace terrabake {
namespace {

struct CellPosition {
    int cell;
    float fraction;
};

CellPosition locate(double coordinate, double extent, int samples) {
    const double position = std::clamp(coordinate / extent + 0.5, 0.0, 1.0) * (samples - 1);
    const int cell = std::min(static_cast<int>(position), samples - 2);
    return {cell, static_cast<float>(position - cell)};
}

template <class Sample>
auto bilinear(CellPosition across, CellPosition down, Sample sample) {
    const auto [column, u] = across;
    const auto [row, v] = down;
    return (sample(column, row) * (1 - u) + sample(column + 1, row) * u) * (1 - v) +
           (sample(column, row + 1) * (1 - u) + sample(column + 1, row + 1) * u) * v;
}

}  // namespace

glm::vec3 Heightfield::sample_normal(int column, int row) const {
    const int left = std::max(column - 1, 0);
    const int right = std::min(column + 1, columns - 1);
    const int back = std::max(row - 1, 0);
    const int front = std::min(row + 1, rows - 1);
    const double slope_x = (at(right, row) - at(left, row)) / ((right - left) * cell_width());
    const double slope_z = (at(column, front) - at(column, back)) / ((front - back) * cell_depth());
    return glm::normalize(glm::dvec3(-slope_x, 1, -slope_z));
}

float Heightfield::height_at(double x, double z) const {
    return bilinear(locate(x, width, columns), locate(z, depth, rows),
                    [this](int column, int row) { return at(column, row); });
}

glm::vec3 Heightfield::normal_at(double x, double z) const {
    return glm::normalize(bilinear(locate(x, width, columns), locate(z, depth, rows),
                                   [this](int column, int row) { return sample_normal(column, row); }));
}

std::vector<float> Heightfield::heights_on_grid(int other_columns, int other_rows) const {
    std::vector<CellPosition> across;
    for (int i = 0; i < other_columns; ++i) across.push_back(locate(i / (other_columns - 1.0) - 0.5, 1, columns));
    std::vector<float> found(static_cast<std::size_t>(other_columns) * other_rows);
    float* next = found.data();
    for (int i = 0; i < other_rows; ++i) {
        const CellPosition down = locate(i / (other_rows - 1.0) - 0.5, 1, rows);
        for (const CellPosition& place : across) {
            *next++ = bilinear(place, down, [this](int column, int row) { return at(column, row); });
        }
    }
    return found;
}

}  // namespace terrabake
