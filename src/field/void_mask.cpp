#include "field/void_mask.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace terrabake {
namespace {

// From the samples of one grid to the cells of another, along an axis.
struct MaskAxis {
    int from;
    int to;

    double position(std::int64_t sample) const { return static_cast<double>(sample) * (from - 1) / (to - 1); }
    int cell(std::int64_t sample) const { return std::min(static_cast<int>(position(sample)), from - 2); }
};

// Blending four samples cuts the corners off the steps that enlarging would leave.
Heightfield blended_voids(const Heightfield& field, const Window& from, const Window& to, MaskAxis across,
                          MaskAxis down) {
    Heightfield mask = field_for(to);
    if (summarise_heights(field).voids == 0) return mask;
    tbb::parallel_for(0, mask.rows, [&](int row) {
        const double z = down.position(to.top + row);
        const int top = down.cell(to.top + row);
        const auto is_void = [&](int x, int y) {
            return std::isnan(field.at(static_cast<int>(x - from.left), static_cast<int>(y - from.top)));
        };
        const auto share_in = [&](int x) {
            return (is_void(x, top) ? top + 1 - z : 0) + (is_void(x, top + 1) ? z - top : 0);
        };
        for (int column = 0; column < mask.columns; ++column) {
            const double x = across.position(to.left + column);
            const int left = across.cell(to.left + column);
            mask.at(column, row) = share_in(left) * (left + 1 - x) + share_in(left + 1) * (x - left) > 0.5 ? 1 : 0;
        }
    });
    return mask;
}

}  // namespace

LazyField void_mask(LazyField field, int columns, int rows) {
    if (columns == field.columns && rows == field.rows) {
        return edited(std::move(field), [](Heightfield& part, const Window&) {
            for (float& height : part.heights) height = std::isnan(height) ? 1 : 0;
        });
    }
    const MaskAxis across{field.columns, columns};
    const MaskAxis down{field.rows, rows};
    const auto reach = [=](const Window& to) {
        const int left = across.cell(to.left);
        const int top = down.cell(to.top);
        return Window{left, top, across.cell(to.left + to.columns - 1) + 2 - left,
                      down.cell(to.top + to.rows - 1) + 2 - top};
    };
    return derived(std::move(field), columns, rows, reach,
                   [=](const Heightfield& part, const Window& from, const Window& to) {
                       return blended_voids(part, from, to, across, down);
                   });
}

std::vector<std::uint8_t> mask_bytes(const LazyField& mask, const Window& window) {
    std::vector<std::uint8_t> bytes(static_cast<std::size_t>(window.samples()));
    for (const Window& piece : pieces_of(window, piece_side, piece_side)) {
        const Heightfield flags = mask.read(piece);
        const Window at = piece.within(window);
        for (int row = 0; row < flags.rows; ++row) {
            const float* first = &flags.heights[flags.index(0, row)];
            std::transform(first, first + flags.columns, bytes.begin() + (at.top + row) * window.columns + at.left,
                           [](float flag) { return static_cast<std::uint8_t>(flag); });
        }
    }
    return bytes;
}

}  // namespace terrabake
