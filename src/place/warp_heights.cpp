#include "place/warp_heights.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <utility>

#include "field/block_means.h"
#include "field/lazy_field.h"
#include "place/cubic.h"
#include "place/warp.h"

namespace terrabake {
namespace {

float height_or_void(const Heightfield& field, int column, int row) {
    return column >= 0 && row >= 0 && column < field.columns && row < field.rows ? field.at(column, row) : NAN;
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

HeightWarp::HeightWarp(const MapExtent& target, const MapExtent& from, Projections& projections)
    : transform_(projections.between(target.grid, from.grid, rim_of(target).centre())) {
    MapBox reach;
    glm::dvec2 stride(HUGE_VAL);
    for (const Window& piece : pieces_of({0, 0, target.columns, target.rows}, piece_side, piece_side)) {
        const Warp warp(transform_, piece);
        reach = union_of(reach, warp.reach());
        stride = glm::min(stride, warp.least_stride());
    }
    if (is_finite(stride)) block_ = glm::clamp(glm::floor(stride + 0.25), 1.0, 4096.0);
    reach = reach.grown(2.5 * std::max(block_.x, block_.y));
    const double turn = projections.turn_of(from.grid);
    needed_ = samples_in(meeting(reach, rim_of(from), turn));
    corner_ = {static_cast<double>(needed_.left) - turns_toward(reach, rim_of(from).centre().x, turn), needed_.top};
}

LazyField HeightWarp::averaged(LazyField heights) const {
    if (block_ == glm::ivec2(1)) return heights;
    const int columns = (heights.columns - 1) / block_.x + 1;
    const int rows = (heights.rows - 1) / block_.y + 1;
    return derived(
        std::move(heights), columns, rows,
        [block = block_](const Window& to) {
            return Window{to.left * block.x, to.top * block.y, to.columns * block.x, to.rows * block.y};
        },
        [block = block_](const Heightfield& part, const Window&, const Window&) {
            return block_means(part, block.x, block.y, 0.5);
        });
}

Heightfield HeightWarp::read(const LazyField& heights, const Window& window) const {
    Heightfield field = field_for(window, NAN);
    const LazyField means = averaged(heights);
    for (const Window& piece : pieces_of(window, piece_side, piece_side)) fill_piece(means, piece, field, window);
    return field;
}

void HeightWarp::fill_piece(const LazyField& means, const Window& piece, Heightfield& field,
                            const Window& window) const {
    const Warp warp(transform_, piece);
    const MapBox reach = warp.reach().moved(-corner_);
    const glm::dvec2 block(block_);
    const Window from = overlap_of(samples_in(MapBox{reach.low / block, reach.high / block}.grown(3)), means.whole());
    if (from.columns == 0) return;
    // Near a pole a piece reaches over much of a map in degrees.
    if (from.samples() > most_held_samples && std::max(piece.columns, piece.rows) > Warp::largest_patch) {
        for (const Window& patch : pieces_of(piece, Warp::largest_patch, Warp::largest_patch))
            fill_piece(means, patch, field, window);
        return;
    }
    const Heightfield heights = means.read(from);
    const glm::dvec2 size(needed_.columns, needed_.rows);
    const glm::dvec2 first(from.left, from.top);
    warp.for_each([&](int column, int row, const glm::dvec2& position) {
        const glm::dvec2 within = position - corner_;
        if (!(within.x < size.x && within.y < size.y)) return;
        field.at(static_cast<int>(column - window.left), static_cast<int>(row - window.top)) =
            height_between(heights, within / block - first);
    });
}

}  // namespace terrabake
