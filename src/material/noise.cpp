#include "material/noise.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <utility>

#include "core/random.h"

namespace terrabake {
namespace {

float between(float here, float after) {
    return (here + after) / 2;
}

float smoothed(float before, float here, float after) {
    return (before + 6 * here + after) / 8;
}

/// Doubles both sides by cubic B-spline subdivision.
std::vector<float> subdivide(const std::vector<float>& values, int side) {
    const auto row_at = [&](int y) { return &values[static_cast<std::size_t>(y & (side - 1)) * side]; };
    std::vector<float> result(4 * values.size());
    std::vector<float> line(side + 2);
    for (int y = 0; y < 2 * side; ++y) {
        const float* before = row_at(y / 2 - 1);
        const float* here = row_at(y / 2);
        const float* after = row_at(y / 2 + 1);
        for (int x = 0; x < side; ++x) {
            line[x + 1] = y % 2 == 0 ? smoothed(before[x], here[x], after[x]) : between(here[x], after[x]);
        }
        line.front() = line[side];
        line.back() = line[1];
        float* out = &result[static_cast<std::size_t>(y) * 2 * side];
        for (int x = 0; x < side; ++x) {
            out[2 * x] = smoothed(line[x], line[x + 1], line[x + 2]);
            out[2 * x + 1] = between(line[x + 1], line[x + 2]);
        }
    }
    return result;
}

/// Random values less the mean of their neighbours. Plain ones would add up to broad blotches, which show a tile's
/// repeats.
void add_octave(std::vector<float>& values, int side, float amplitude, std::uint64_t key) {
    const auto row_at = [&](int y) {
        std::vector<float> row(side);
        for (int x = 0; x < side; ++x) row[x] = amplitude * random_unit(key + (y & (side - 1)) * side + x);
        return row;
    };
    std::vector<float> above = row_at(-1);
    std::vector<float> level = row_at(0);
    std::vector<float> columns(side + 2);
    for (int y = 0; y < side; ++y) {
        std::vector<float> below = row_at(y + 1);
        for (int x = 0; x < side; ++x) columns[x + 1] = above[x] + level[x] + below[x];
        columns.front() = columns[side];
        columns.back() = columns[1];
        float* out = &values[static_cast<std::size_t>(y) * side];
        for (int x = 0; x < side; ++x) out[x] += level[x] - (columns[x] + columns[x + 1] + columns[x + 2]) / 9;
        above = std::exchange(level, std::move(below));
    }
}

void standardise(std::vector<float>& values) {
    double sum = 0;
    double squares = 0;
    for (const float value : values) {
        sum += value;
        squares += value * value;
    }
    const double mean = sum / tile_pixels;
    const double scale = 1 / std::sqrt(squares / tile_pixels - mean * mean);
    for (float& value : values) value = static_cast<float>((value - mean) * scale);
}

}  // namespace

std::vector<float> fractal_noise(int coarsest, int finest, float gain, std::uint64_t seed) {
    std::vector<float> values(static_cast<std::size_t>(coarsest) * coarsest);
    float amplitude = 1;
    for (int side = coarsest;; side *= 2, amplitude *= gain) {
        if (side <= finest) add_octave(values, side, amplitude, hash_of(seed, side));
        if (side == tile_side) break;
        values = subdivide(values, side);
    }
    standardise(values);
    return values;
}

Cells::Cells(int columns, int rows, std::uint64_t seed) : count_(columns, rows) {
    for (int y = -1; y <= rows; ++y) {
        for (int x = -1; x <= columns; ++x) {
            const std::uint64_t key = hash_of(seed, (x + columns) % columns, (y + rows) % rows);
            const auto pair = [key](int n) { return glm::vec2(random_unit(key + n), random_unit(key + n + 1)); };
            regions_.push_back({glm::vec2(x, y) + 0.05F + 0.9F * pair(0), 2.0F * pair(2) - 1.0F});
        }
    }
}

Cells::Hit Cells::at(glm::vec2 pixel) const {
    pixel += float{tile_side};
    pixel -= glm::vec2(glm::ivec2(pixel) / tile_side * tile_side);
    const glm::vec2 place = pixel * glm::vec2(count_) / float{tile_side};
    const glm::ivec2 cell = glm::min(glm::ivec2(place), count_ - 1);

    int nearest = 0;
    float least = 8;
    float second = 8;
    for (int y = 0; y < 3; ++y) {
        for (int x = 0; x < 3; ++x) {
            const int region = (cell.y + y) * (count_.x + 2) + cell.x + x;
            const glm::vec2 offset = place - regions_[region].point;
            const float square = glm::dot(offset, offset);
            second = std::min(second, std::max(least, square));
            nearest = square < least ? region : nearest;
            least = std::min(least, square);
        }
    }
    const float distance = std::sqrt(least);
    return {place - regions_[nearest].point, distance, std::sqrt(second) - distance, regions_[nearest].random};
}

}  // namespace terrabake
