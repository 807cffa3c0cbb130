#include "material/noise.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "core/random.h"

namespace terrabake {
namespace {

/// Doubles the rows by cubic B-spline subdivision, and transposes, so that two calls double both sides.
std::vector<float> subdivide_and_turn(const std::vector<float>& values, int width) {
    const int height = static_cast<int>(values.size()) / width;
    std::vector<float> result(2 * values.size());
    for (int x = 0; x < width; ++x) {
        for (int y = 0; y < height; ++y) {
            const float before = values[((y - 1) & (height - 1)) * width + x];
            const float here = values[y * width + x];
            const float after = values[((y + 1) & (height - 1)) * width + x];
            result[2 * (x * height + y)] = (before + 6 * here + after) / 8;
            result[2 * (x * height + y) + 1] = (here + after) / 2;
        }
    }
    return result;
}

/// Random values less the mean of their neighbours. Plain ones would add up to broad blotches, which show a tile's
/// repeats.
void add_octave(std::vector<float>& values, int side, float amplitude, std::uint64_t key) {
    std::vector<float> random(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) random[i] = amplitude * random_unit(key + i);
    for (int y = 0; y < side; ++y) {
        const float* above = &random[static_cast<std::size_t>((y - 1) & (side - 1)) * side];
        const float* level = &random[static_cast<std::size_t>(y) * side];
        const float* below = &random[static_cast<std::size_t>((y + 1) & (side - 1)) * side];
        const auto column = [&](int x) {
            return above[x & (side - 1)] + level[x & (side - 1)] + below[x & (side - 1)];
        };
        for (int x = 0; x < side; ++x)
            values[y * side + x] += level[x] - (column(x - 1) + column(x) + column(x + 1)) / 9;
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
        values = subdivide_and_turn(subdivide_and_turn(values, side), 2 * side);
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
