#include "mesh/adaptive/level_water.h"

#include <tbb/parallel_for.h>

namespace terrabake::adaptive {
namespace {

// Half of a terrace's edge steps down. A lake's does so only at its outflow.
constexpr double most_lower_shore = 0.15;

}  // namespace

LevelWater::LevelWater(const Samples& samples)
    : columns_(samples.last_x() / spacing + 1),
      rows_(samples.last_z() / spacing + 1),
      blocks_(block_at(0, rows_), Block::land) {
    const std::vector<Interval> ranges = block_ranges(samples);
    range_ = ranges.front();
    std::vector<bool> seen(ranges.size());
    for (std::size_t block = 0; block < ranges.size(); ++block) {
        range_ = {std::min(range_.low, ranges[block].low), std::max(range_.high, ranges[block].high)};
        if (ranges[block].low == ranges[block].high && !seen[block]) flood(block, ranges, seen, samples);
    }
    if (exists_) sum_wet_blocks();
}

void LevelWater::sum_wet_blocks() {
    const std::size_t stride = columns_ + 1;
    wet_before_.resize(stride * (rows_ + 1));
    for (int row = 0; row < rows_; ++row) {
        std::uint32_t in_row = 0;
        for (int column = 0; column < columns_; ++column) {
            in_row += blocks_[block_at(column, row)] != Block::land ? 1 : 0;
            wet_before_[(row + 1) * stride + column + 1] = wet_before_[row * stride + column + 1] + in_row;
        }
    }
}

std::vector<Interval> LevelWater::block_ranges(const Samples& samples) const {
    std::vector<Interval> ranges(blocks_.size());
    const int width = samples.last_x() + 1;
    tbb::parallel_for(0, rows_, [&](int row) {
        std::vector<float> low(samples.address(0, row * spacing), samples.address(width, row * spacing));
        std::vector<float> high = low;
        for (int z = row * spacing + 1; z < (row + 1) * spacing && z <= samples.last_z(); ++z) {
            const float* heights = samples.address(0, z);
            for (int x = 0; x < width; ++x) {
                low[x] = std::min(low[x], heights[x]);
                high[x] = std::max(high[x], heights[x]);
            }
        }
        for (int x = 0; x < width; ++x) {
            Interval& range = ranges[block_at(x / spacing, row)];
            if (x % spacing == 0) range = {low[x], high[x]};
            range = {std::min(range.low, low[x]), std::max(range.high, high[x])};
        }
    });
    return ranges;
}

template <class Visit>
void LevelWater::for_each_neighbour(std::size_t block, Visit visit) const {
    const int column = static_cast<int>(block % columns_);
    const int row = static_cast<int>(block / columns_);
    for (int z = std::max(row - 1, 0); z <= std::min(row + 1, rows_ - 1); ++z) {
        for (int x = std::max(column - 1, 0); x <= std::min(column + 1, columns_ - 1); ++x) visit(block_at(x, z));
    }
}

void LevelWater::flood(std::size_t start, const std::vector<Interval>& ranges, std::vector<bool>& seen,
                       const Samples& samples) {
    const float level = ranges[start].low;
    std::vector<std::size_t> body{start};
    std::vector<bool> at_shore;
    seen[start] = true;
    double shore = 0;
    double lower_shore = 0;
    for (std::size_t i = 0; i < body.size(); ++i) {
        const double shore_before = shore;
        for_each_neighbour(body[i], [&](std::size_t other) {
            if (ranges[other].low != level || ranges[other].high != level) {
                ++shore;
                lower_shore += ranges[other].low < level ? 1 : 0;
            } else if (!seen[other]) {
                seen[other] = true;
                body.push_back(other);
            }
        });
        at_shore.push_back(shore > shore_before);
    }
    if (shore == 0 || lower_shore > most_lower_shore * shore) return;
    for (std::size_t i = 0; i < body.size(); ++i) {
        // The rim may be meshed by itself, so no pin may lie on it.
        const bool open = !at_shore[i] && pin_of(static_cast<int>(body[i] % columns_)) < samples.last_x() &&
                          pin_of(static_cast<int>(body[i] / columns_)) < samples.last_z();
        blocks_[body[i]] = open ? Block::open_water : Block::shallows;
        exists_ |= open;
    }
}

}  // namespace terrabake::adaptive
