// Height fields with known answers.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/heightfield.h"
#include "core/random.h"

namespace terrabake::test {

/// Samples `height(x, z)` in metres. The longest side is one metre and the cells are square.
template <class Height>
Heightfield sample_surface(int columns, int rows, Height height) {
    const double cell = 1.0 / (std::max(columns, rows) - 1);
    Heightfield field{columns, rows, cell * (columns - 1), cell * (rows - 1), {}};
    field.heights.reserve(static_cast<std::size_t>(columns) * rows);
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            field.heights.push_back(static_cast<float>(height(field.x_of(column), field.z_of(row))));
        }
    }
    return field;
}

/// Seeded, asymmetric hills with detail at several scales, between 0 and 0.15 m.
inline Heightfield hills(int columns, int rows, std::uint64_t seed = 1) {
    constexpr int waves = 12;
    double along_x[waves];
    double along_z[waves];
    for (int wave = 0; wave < waves; ++wave) {
        const double angle = 6.283 * random_unit(seed, wave);
        along_x[wave] = 5 * std::pow(1.4, wave) * std::cos(angle);
        along_z[wave] = 5 * std::pow(1.4, wave) * std::sin(angle);
    }
    return sample_surface(columns, rows, [&](double x, double z) {
        double height = 0;
        double amplitude = 0.025;
        for (int wave = 0; wave < waves; ++wave, amplitude /= 1.5) {
            height += amplitude * (1 + std::sin(along_x[wave] * x + along_z[wave] * z + wave));
        }
        return height;
    });
}

}  // namespace terrabake::test
