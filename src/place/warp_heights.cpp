#include "place/warp_heights.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <utility>

#include "place/cubic.h"
#include "place/warp.h"
#include "read/raster.h"

namespace terrabake {
namespace {

float height_or_void(const Heightfield& field, int column, int row) {
    return column >= 0 && row >= 0 && column < field.columns && row < field.rows ? field.at(column, row) : NAN;
}

// Each sample becomes the mean of a block, and a void if most of the block is.
Heightfield block_means(const Heightfield& field, const glm::ivec2& block) {
    Heightfield means =
        blank_window({0, 0, (field.columns + block.x - 1) / block.x, (field.rows + block.y - 1) / block.y});
    tbb::parallel_for(0, means.rows, [&](int row) {
        for (int column = 0; column < means.columns; ++column) {
            double sum = 0;
            int known = 0;
            int all = 0;
            for (int y = row * block.y; y < std::min((row + 1) * block.y, field.rows); ++y) {
                for (int x = column * block.x; x < std::min((column + 1) * block.x, field.columns); ++x, ++all) {
                    if (std::isnan(field.at(x, y))) continue;
                    sum += field.at(x, y);
                    ++known;
                }
            }
            means.at(column, row) = 2 * known >= all ? static_cast<float>(sum / known) : NAN;
        }
    });
    return means;
}

// A void where the nearest sample is one. Beside a void or the edge it is bilinear, from the samples that there are.
float height_between(const Heightfield& field, const glm::dvec2& position) {
    if (!(position.x >= 0 && position.y >= 0 && position.x < field.columns && position.y < field.rows)) return NAN;
    if (std::isnan(field.at(static_cast<int>(position.x), static_cast<int>(position.y)))) return NAN;
    const glm::dvec2 cell = glm::floor(position - 0.5);
    const glm::dvec2 t = position - 0.5 - cell;
    const std::array<double, 4> across = cubic_weights(t.x);
    const std::array<double, 4> down = cubic_weights(t.y);
    double cubic = 0;
    double linear = 0;
    double share = 0;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (int y = 0; y < 4; ++y) {
        for (int x = 0; x < 4; ++x) {
            const double height =
                height_or_void(field, static_cast<int>(cell.x) + x - 1, static_cast<int>(cell.y) + y - 1);
            cubic += across[x] * down[y] * height;
            if (x % 3 == 0 || y % 3 == 0 || std::isnan(height)) continue;
            const double weight = (x == 1 ? 1 - t.x : t.x) * (y == 1 ? 1 - t.y : t.y);
            linear += weight * height;
            share += weight;
            low = std::min(low, height);
            high = std::max(high, height);
        }
    }
    // The clamp also keeps a sea or a lake level to the last bit.
    return static_cast<float>(std::clamp(std::isnan(cubic) ? linear / share : cubic, low, high));
}

}  // namespace

std::optional<Source> warp_heights(const MapExtent& target, const MapExtent& from, Projections& projections,
                                   const std::function<std::optional<Source>(const Window&)>& read) {
    const Warp warp(projections.between(target.grid, from.grid, rim_of(target).centre()),
                    static_cast<int>(target.columns), static_cast<int>(target.rows));
    const glm::ivec2 block(glm::clamp(glm::floor(warp.least_stride() + 0.25), 1.0, 4096.0));

    const double turn = projections.turn_of(from.grid);
    const MapBox reach = warp.reach().grown(2.5 * std::max(block.x, block.y));
    const Window window = samples_in(meeting(reach, rim_of(from), turn));
    if (window.columns == 0) return std::nullopt;
    std::optional<Source> source = read(window);
    if (!source) return std::nullopt;

    const glm::dvec2 corner(static_cast<double>(window.left) - turns_toward(reach, rim_of(from).centre().x, turn),
                            window.top);
    const glm::dvec2 size(window.columns, window.rows);
    Heightfield heights = std::exchange(source->field, {});
    if (block != glm::ivec2(1)) heights = block_means(heights, block);
    source->field = blank_window({0, 0, target.columns, target.rows});
    std::ranges::fill(source->field.heights, NAN);
    warp.for_each([&](int column, int row, const glm::dvec2& position) {
        const glm::dvec2 within = position - corner;
        if (within.x < size.x && within.y < size.y) {
            source->field.at(column, row) = height_between(heights, within / glm::dvec2(block));
        }
    });
    source->level = 0;
    return source;
}

}  // namespace terrabake
