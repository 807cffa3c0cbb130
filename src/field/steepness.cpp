#include "field/steepness.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace terrabake {

double steep_slope(const LazyField& field, double width, double depth) {
    constexpr double runs_a_side = 512;
    const double run = std::max(width, depth) / runs_a_side;
    const auto cells_in_run = [&](double length, int cells) {
        return static_cast<int>(std::clamp(std::round(run / length * cells), 1.0, 1.0 * cells));
    };
    const int across = cells_in_run(width, field.columns - 1);
    const int down = cells_in_run(depth, field.rows - 1);
    const double run_x = width * across / (field.columns - 1);
    const double run_z = depth * down / (field.rows - 1);

    const auto multiples = [](int step, int end) {
        std::vector<int> samples;
        for (int sample = 0; sample < end; sample += step) samples.push_back(sample);
        return samples;
    };
    SamplePicker picker(multiples(across, field.columns), multiples(down, field.rows));
    picker.take_from(field, "Measuring slopes");
    const Heightfield& ends = picker.picked;

    std::vector<double> squares;
    for (int row = 0; row + 1 < ends.rows; ++row) {
        for (int column = 0; column + 1 < ends.columns; ++column) {
            const double here = ends.at(column, row);
            const double x = (ends.at(column + 1, row) - here) / run_x;
            const double z = (ends.at(column, row + 1) - here) / run_z;
            if (x * x + z * z > 0) squares.push_back(x * x + z * z);
        }
    }
    if (squares.empty()) return 0;
    const auto steep = squares.begin() + static_cast<std::ptrdiff_t>(squares.size() * 9 / 10);
    std::nth_element(squares.begin(), steep, squares.end());
    return std::sqrt(*steep);
}

}  // namespace terrabake
