#include "material/terraces.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/random.h"
#include "field/resample.h"

namespace terrabake {
namespace {

/// `height(line, along)` is asked of `lines` lines of `length` samples.
bool are_lines_uneven(int lines, int length, auto height) {
    constexpr int probes = 128;
    if (std::min(lines, length) < probes) return false;
    const int first = std::max(lines / 2 - probes, 0);
    std::vector<double> rises;
    for (int line = first; line + 1 < std::min(first + 2 * probes, lines); ++line) {
        double& rise = rises.emplace_back();
        for (int along = 0; along < length; along += length / probes)
            rise += std::abs(height(line + 1, along) - height(line, along));
    }
    std::size_t uneven = 0;
    for (std::size_t i = 1; i + 1 < rises.size(); ++i)
        uneven += std::abs(rises[i] - (rises[i - 1] + rises[i + 1]) / 2) > 0.25 * rises[i] ? 1 : 0;
    return uneven > rises.size() / 2;
}

}  // namespace

bool has_stripes(const Heightfield& field) {
    return are_lines_uneven(field.rows, field.columns, [&](int row, int column) { return field.at(column, row); }) ||
           are_lines_uneven(field.columns, field.rows, [&](int column, int row) { return field.at(column, row); });
}

float terrace_step(const Heightfield& field, double cell) {
    std::vector<float> rises;
    for (int probe = 0; probe < 4096; ++probe) {
        const auto column = static_cast<int>(hash_of(probe, 0) % (field.columns - 1));
        const auto row = static_cast<int>(hash_of(probe, 1) % (field.rows - 1));
        const float rise = std::abs(field.at(column + probe % 2, row + 1 - probe % 2) - field.at(column, row));
        if (rise > 0) rises.push_back(rise);
    }
    if (rises.empty()) return 0;
    const float step = std::ranges::min(rises);
    const auto is_whole = [step](float rise) { return std::abs(rise / step - std::round(rise / step)) < 0.05F; };
    if (!std::ranges::all_of(rises, is_whole)) return 0;
    // A few tall steps were made on purpose, and those lower than a hundredth of a cell do not show.
    const auto [lowest, highest] = std::ranges::minmax(field.heights);
    return highest - lowest > 30 * step && step > 0.01 * cell ? step : 0;
}

Heightfield without_terraces(const Heightfield& field, float step, double source_cells, double cell) {
    Heightfield smooth = field;
    for (const double sigma : {6.0, 2.5, 1.2}) {
        smooth = blur(std::move(smooth), sigma * source_cells);
        for (std::size_t i = 0; i < field.heights.size(); ++i) {
            smooth.heights[i] = std::clamp(smooth.heights[i], field.heights[i] - step / 2, field.heights[i] + step / 2);
        }
    }
    // Where the clamp held, the steps are back. The taller they are beside a cell's width, the more they are softened.
    return blur(std::move(smooth), std::min(0.9, 0.4 + step / (cell * source_cells)) * source_cells);
}

}  // namespace terrabake
