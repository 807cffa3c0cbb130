#include "material/noise.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>

#include "core/random.h"

namespace terrabake {
namespace {

// These take a float, or a vector of them for several noises at once.

/// Doubles both sides by cubic B-spline subdivision.
template <class Value>
std::vector<Value> subdivide(const std::vector<Value>& values, int side) {
    const auto row_at = [&](int y) { return &values[static_cast<std::size_t>(y & (side - 1)) * side]; };
    const auto smoothed = [](Value before, Value here, Value after) { return (before + 6.0F * here + after) / 8.0F; };
    const auto between = [](Value here, Value after) { return (here + after) / 2.0F; };
    std::vector<Value> result(4 * values.size());
    std::vector<Value> line(side + 2);
    for (int y = 0; y < 2 * side; ++y) {
        const Value* before = row_at(y / 2 - 1);
        const Value* here = row_at(y / 2);
        const Value* after = row_at(y / 2 + 1);
        for (int x = 0; x < side; ++x) {
            line[x + 1] = y % 2 == 0 ? smoothed(before[x], here[x], after[x]) : between(here[x], after[x]);
        }
        line.front() = line[side];
        line.back() = line[1];
        Value* out = &result[static_cast<std::size_t>(y) * 2 * side];
        for (int x = 0; x < side; ++x) {
            out[2 * x] = smoothed(line[x], line[x + 1], line[x + 2]);
            out[2 * x + 1] = between(line[x + 1], line[x + 2]);
        }
    }
    return result;
}

/// Random values less the mean of their neighbours. Plain ones would add up to broad blotches, which show a tile's
/// repeats.
template <class Value, class Random>
void add_octave(std::vector<Value>& values, int side, float amplitude, Random random) {
    const auto fill = [&](std::vector<Value>& row, int y) {
        row.resize(side);
        for (int x = 0; x < side; ++x) row[x] = amplitude * random((y & (side - 1)) * side + x);
    };
    std::vector<Value> above, level, below;
    fill(level, -1);
    fill(below, 0);
    std::vector<Value> columns(side + 2);
    for (int y = 0; y < side; ++y) {
        above.swap(level);
        level.swap(below);
        fill(below, y + 1);
        for (int x = 0; x < side; ++x) columns[x + 1] = above[x] + level[x] + below[x];
        columns.front() = columns[side];
        columns.back() = columns[1];
        Value* out = &values[static_cast<std::size_t>(y) * side];
        for (int x = 0; x < side; ++x) out[x] += level[x] - (columns[x] + columns[x + 1] + columns[x + 2]) / 9.0F;
    }
}

template <class Sum, class Value>
void standardise(std::vector<Value>& values) {
    Sum sum(0);
    Sum squares(0);
    for (const Value& value : values) {
        sum += Sum(value);
        squares += Sum(value * value);
    }
    const auto count = static_cast<double>(values.size());
    const Sum mean = sum / count;
    const Sum scale = 1.0 / glm::sqrt(squares / count - mean * mean);
    for (Value& value : values) value = Value((Sum(value) - mean) * scale);
}

/// `random_for(side)` gives that octave's random values by index.
template <class Value, class Sum, class RandomFor>
std::vector<Value> sum_of_octaves(int coarsest, int finest, int last_side, float gain, RandomFor random_for) {
    std::vector<Value> values(static_cast<std::size_t>(coarsest) * coarsest, Value(0));
    float amplitude = 1;
    for (int side = coarsest;; side *= 2, amplitude *= gain) {
        if (side <= finest) add_octave(values, side, amplitude, random_for(side));
        if (side == last_side) break;
        values = subdivide(values, side);
    }
    standardise<Sum>(values);
    return values;
}

}  // namespace

std::vector<float> fractal_noise(int coarsest, int finest, float gain, std::uint64_t seed) {
    return sum_of_octaves<float, double>(coarsest, finest, tile_side, gain, [seed](int side) {
        return [key = hash_of(seed, side)](int index) { return random_unit(key + index); };
    });
}

std::vector<glm::vec4> four_fractal_noises(int coarsest, int side, float gain, std::uint64_t seed) {
    return sum_of_octaves<glm::vec4, glm::dvec4>(coarsest, side, side, gain, [seed](int octave) {
        const auto key = [&](int channel) { return hash_of(hash_of(seed, channel), octave); };
        return [keys = std::array{key(0), key(1), key(2), key(3)}](int index) {
            return glm::vec4(random_unit(keys[0] + index), random_unit(keys[1] + index), random_unit(keys[2] + index),
                             random_unit(keys[3] + index));
        };
    });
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
