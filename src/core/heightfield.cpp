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
auto bilinear(const Heightfield& field, double x, double z, Sample sample) {
    const auto [column, u] = locate(x, field.width, field.columns);
    const auto [row, v] = locate(z, field.depth, field.rows);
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
    return bilinear(*this, x, z, [this](int column, int row) { return at(column, row); });
}

glm::vec3 Heightfield::normal_at(double x, double z) const {
    return glm::normalize(bilinear(*this, x, z, [this](int column, int row) { return sample_normal(column, row); }));
}

}  // namespace terrabake
