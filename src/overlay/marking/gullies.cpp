// A morphological closing, and then a blur that rounds its creases.
#include "overlay/marking/gullies.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "overlay/marking/distance_field.h"

namespace terrabake::marking {
namespace {

/// Over the square round each sample. The result is smaller by `radius` on every side.
template <class Reduce>
Heightfield filter_squares(Heightfield patch, int radius, Reduce reduce) {
    // Each pass runs along the rows and transposes.
    for (int pass = 0; pass < 2; ++pass) {
        Heightfield next{patch.rows, patch.columns - 2 * radius};
        for (int column = 0; column < next.rows; ++column) {
            for (int row = 0; row < patch.rows; ++row) {
                next.heights.push_back(reduce(std::span<const float>(&patch.at(column, row), 2 * radius + 1)));
            }
        }
        patch = std::move(next);
    }
    return patch;
}

}  // namespace

void fill_gullies(Heightfield& field, const Box& cells, int radius) {
    const glm::ivec2 count(field.columns, field.rows);
    const int blur = radius / 2;
    const int apron = 2 * radius + blur;
    const glm::ivec2 first(glm::floor(cells.low));
    const glm::ivec2 size = glm::ivec2(glm::ceil(cells.high)) - first + 1 + 2 * apron;
    Heightfield patch{size.x, size.y};
    for (int row = 0; row < size.y; ++row) {
        for (int column = 0; column < size.x; ++column) {
            const glm::ivec2 at = glm::clamp(first - apron + glm::ivec2(column, row), glm::ivec2(0), count - 1);
            patch.heights.push_back(field.at(at.x, at.y));
        }
    }
    using Window = std::span<const float>;
    patch = filter_squares(std::move(patch), radius, [](Window window) { return std::ranges::max(window); });
    patch = filter_squares(std::move(patch), radius, [](Window window) { return std::ranges::min(window); });
    patch = filter_squares(std::move(patch), blur, [](Window window) {
        return static_cast<float>(std::accumulate(window.begin(), window.end(), 0.0) /
                                  static_cast<double>(window.size()));
    });
    for_each_grid_point(cells, count, [&](int column, int row) {
        field.at(column, row) = std::max(field.at(column, row), patch.at(column - first.x, row - first.y));
    });
}

}  // namespace terrabake::marking
