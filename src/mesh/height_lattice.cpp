#include "mesh/height_lattice.h"

#include <fmt/format.h>

#include <algorithm>

#include "terrabake/error.h"

namespace terrabake {
namespace {

constexpr std::int32_t units_per_height = 1 << 20;
constexpr std::int32_t finest_step_units = 4;
constexpr std::int32_t coarsest_step_units = units_per_height / 256;
constexpr double most_heights_from_zero = 1000;

}  // namespace

HeightLattice::HeightLattice(const Heightfield& field, double height, double largest_step)
    : height_(height > 0 ? height : std::max(field.width, field.depth)),
      stored_{{-field.width / 2, 0, -field.depth / 2},
              {field.cell_width(), height_ / units_per_height, field.cell_depth()}},
      units_per_step_(finest_step_units) {
    while (units_per_step_ < coarsest_step_units && 2 * units_per_step_ * stored_.step[1] <= largest_step) {
        units_per_step_ *= 2;
    }
    step_ = units_per_step_ * stored_.step[1];
    steps_per_metre_ = 1 / step_;
}

double HeightLattice::least_bound() const {
    return 0.75 * finest_step_units * stored_.step[1];
}

void HeightLattice::require_room(double low, double high) const {
    const double reach = std::max(-low, high) / height_;
    if (!(reach <= most_heights_from_zero)) {
        throw Error(
            fmt::format("the samples reach {:.0f} times the terrain's height, past the limit of {}; widen --range",
                        reach, most_heights_from_zero));
    }
}

}  // namespace terrabake
