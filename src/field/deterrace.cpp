// A step of one level is a contour line: there the true ground crossed the half level. So terraces of any width are
// spanned from contour to contour like voids. The contours' jagged outlines are then smoothed with a fourth-order
// filter, which unlike a blur leaves curved ground where it is.
#include "field/deterrace.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "field/field_store.h"
#include "field/summary.h"
#include "field/voids.h"

namespace terrabake {
namespace {

constexpr int contour_smoothing_passes = 40;

// In levels. Short of a half, so that rounding to the stored height step does not take a sample past it.
constexpr double farthest_move = 0.495;

// One beyond the rim is the sample itself.
std::array<float, 4> neighbours_of(const Heightfield& field, int column, int row) {
    return {field.at(std::max(column - 1, 0), row), field.at(std::min(column + 1, field.columns - 1), row),
            field.at(column, std::max(row - 1, 0)), field.at(column, std::min(row + 1, field.rows - 1))};
}

// NaN within a terrace. A sample at a cliff, or with as much ground above it as below, keeps its height.
float contour_height(const Heightfield& field, int column, int row, float level) {
    const float height = field.at(column, row);
    float rise = 0;
    float steps = 0;
    for (const float neighbour : neighbours_of(field, column, row)) {
        if (std::abs(neighbour - height) > 1.5F * level) return height;
        rise += neighbour - height;
        steps += neighbour != height ? 1 : 0;
    }
    return steps > 0 ? height + rise / steps / 2 : NAN;
}

// Sets `bends` to the second differences along both axes, leaving out an axis on which the sample is at an end.
void measure_bends(const Heightfield& field, Heightfield& bends) {
    tbb::parallel_for(0, field.rows, [&](int row) {
        const bool inner_row = row > 0 && row + 1 < field.rows;
        const float* heights = &field.heights[field.index(0, row)];
        const float* back = heights - (inner_row ? field.columns : 0);
        const float* front = heights + (inner_row ? field.columns : 0);
        float* out = &bends.at(0, row);
        for (int i = 0; i < field.columns; ++i) out[i] = (back[i] - heights[i]) + (front[i] - heights[i]);
        for (int i = 1; i + 1 < field.columns; ++i)
            out[i] += (heights[i - 1] - heights[i]) + (heights[i + 1] - heights[i]);
    });
}

// Moves each sample against the bends of the bends, to no further than `reach` from where it was stored.
void smooth_contours(Heightfield& field, const Heightfield& bends, const Heightfield& stored, float reach) {
    // The filter's gain is at most 64, and this step keeps it short of overshooting into an oscillation.
    constexpr float step = 1.0F / 40;
    tbb::parallel_for(0, field.rows, [&](int row) {
        const float* bend = &bends.heights[bends.index(0, row)];
        const float* back = bend - (row > 0 ? field.columns : 0);
        const float* front = bend + (row + 1 < field.rows ? field.columns : 0);
        const float* centre = &stored.heights[stored.index(0, row)];
        float* heights = &field.at(0, row);
        const auto smooth = [&](int i, int left, int right) {
            const float moved = heights[i] - step * ((bend[left] + bend[right]) + (back[i] + front[i]) - 4 * bend[i]);
            heights[i] = std::min(std::max(moved, centre[i] - reach), centre[i] + reach);
        };
        const int last = field.columns - 1;
        smooth(0, 0, 1);
        for (int i = 1; i < last; ++i) smooth(i, i - 1, i + 1);
        smooth(last, last - 1, last);
    });
}

bool all_multiples_of(const Heightfield& field, double step) {
    return std::all_of(field.heights.begin(), field.heights.end(), [step](float height) {
        return !(std::abs(height - step * std::round(height / step)) > step / 1024);
    });
}

float least_rise(const Heightfield& field) {
    float least = std::numeric_limits<float>::infinity();
    for (int row = 0; row < field.rows; ++row) {
        for (int column = 0; column < field.columns; ++column) {
            for (const float neighbour : neighbours_of(field, column, row)) {
                if (neighbour > field.at(column, row)) least = std::min(least, neighbour - field.at(column, row));
            }
        }
    }
    return least;
}

void mark_contours(Heightfield& field, const Heightfield& stored, double level) {
    tbb::parallel_for(0, field.rows, [&](int row) {
        for (int column = 0; column < field.columns; ++column) {
            field.at(column, row) = contour_height(stored, column, row, static_cast<float>(level));
        }
    });
}

void smooth_spanned(Heightfield& field, const Heightfield& stored, double level, const HeightSummary& summary) {
    Heightfield bends = stored;
    for (int pass = 0; pass < contour_smoothing_passes; ++pass) {
        measure_bends(field, bends);
        smooth_contours(field, bends, stored, static_cast<float>(farthest_move * level));
    }
    // Nothing may sink below the source's lowest sample, which is y = 0, or rise above its highest.
    for (float& height : field.heights) height = std::clamp(height, summary.lowest, summary.highest);
}

// `filter(heights, window)` gives that window anew, and looks no further than `apron`.
template <class Filter>
LazyField filtered_with_apron(const LazyField& field, int apron, Filter filter) {
    return stored(derived(
                      field, field.columns, field.rows, [apron](const Window& to) { return to.grown(apron); },
                      [filter](const Heightfield& heights, const Window& from, const Window& to) {
                          return copy_window(filter(heights, from), to.within(from));
                      }),
                  "Smoothing terraces");
}

}  // namespace

double terrace_level(const Heightfield& field, double stored_level) {
    return terrace_level(lazy_view(field), stored_level);
}

double terrace_level(const LazyField& field, double stored_level) {
    constexpr const char* activity = "Measuring terraces";
    if (stored_level > 0) {
        // An editor widens 8 bits to 16 by repeating the byte, or by shifting it.
        for (const double widening : {257, 256}) {
            bool fits = true;
            for_each_piece(field, activity, [&](const Window& piece) {
                fits = fits && all_multiples_of(field.read(piece), stored_level * widening);
            });
            if (fits) return stored_level * widening;
        }
        return stored_level;
    }
    float least = std::numeric_limits<float>::infinity();
    for_each_piece(field, activity, [&](const Window& piece) {
        least = std::min(least, least_rise(field.read(overlap_of(piece.grown(1), field.whole()))));
    });
    // A few large steps are cliffs that were meant.
    const HeightSummary summary = summarise_heights(field);
    return least <= (summary.highest - summary.lowest) / 16 ? least : 0;
}

void deterrace(Heightfield& field, double level) {
    const HeightSummary summary = summarise_heights(field);
    if (summary.lowest == summary.highest) return;
    const Heightfield stored = field;
    mark_contours(field, stored, level);
    fill_voids(field);
    smooth_spanned(field, stored, level, summary);
}

void deterrace(LazyField& field, double level) {
    const HeightSummary summary = summarise_heights(field);
    if (summary.lowest == summary.highest) return;
    LazyField spanned = filtered_with_apron(field, 1, [&](const Heightfield& heights, const Window& window) {
        Heightfield contours = field_for(window);
        mark_contours(contours, heights, level);
        return contours;
    });
    fill_voids(spanned);
    field = filtered_with_apron(field, 2 * contour_smoothing_passes, [&](const Heightfield& heights, const Window& at) {
        Heightfield smooth = spanned.read(at);
        smooth_spanned(smooth, heights, level, summary);
        return smooth;
    });
}

}  // namespace terrabake
