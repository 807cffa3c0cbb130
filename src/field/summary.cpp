#include "field/summary.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

namespace terrabake {
namespace {

// Column by column, a form that compilers turn into vector code although NaN is present.
HeightSummary summarise_run(std::span<const float> heights) {
    constexpr std::size_t lanes = 256;
    std::array<float, lanes> lowest;
    std::array<float, lanes> highest;
    std::array<unsigned, lanes> voids{};
    lowest.fill(empty_summary.lowest);
    highest.fill(empty_summary.highest);
    for (std::size_t first = 0; first < heights.size(); first += lanes) {
        const std::size_t count = std::min(lanes, heights.size() - first);
        for (std::size_t i = 0; i < count; ++i) {
            const float height = heights[first + i];
            lowest[i] = height < lowest[i] ? height : lowest[i];
            highest[i] = height > highest[i] ? height : highest[i];
            voids[i] += std::isnan(height) ? 1 : 0;
        }
    }
    HeightSummary summary = empty_summary;
    for (std::size_t i = 0; i < lanes; ++i) summary = merged(summary, {lowest[i], highest[i], voids[i]});
    return summary;
}

}  // namespace

HeightSummary merged(const HeightSummary& a, const HeightSummary& b) {
    return {std::min(a.lowest, b.lowest), std::max(a.highest, b.highest), a.voids + b.voids};
}

HeightSummary summarise_heights(const Heightfield& field) {
    constexpr std::size_t run = 1 << 17;
    const std::span<const float> heights = field.heights;
    if (heights.size() <= run) return summarise_run(heights);
    std::vector<HeightSummary> runs((heights.size() + run - 1) / run);
    tbb::parallel_for(std::size_t{0}, runs.size(), [&](std::size_t i) {
        runs[i] = summarise_run(heights.subspan(i * run, std::min(run, heights.size() - i * run)));
    });
    HeightSummary summary = empty_summary;
    for (const HeightSummary& part : runs) summary = merged(summary, part);
    return summary;
}

double mean_height(const Heightfield& field) {
    double sum = 0;
    double count = 0;
    for (const float height : field.heights) {
        if (std::isnan(height)) continue;
        sum += height;
        ++count;
    }
    return sum / count;
}

}  // namespace terrabake
