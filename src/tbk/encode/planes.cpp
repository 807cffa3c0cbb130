#include "tbk/encode/planes.h"

#include <tbb/parallel_for.h>

#include <cmath>

#include "tbk/encode/symbol_writer.h"

namespace terrabake::tbk {
namespace {

// Lifting leaves a low half smaller, and a high half larger, than an orthonormal transform would by this factor.
constexpr double lifting_gain = 1.1496;

// Under one half, since a value rounded towards zero saves more bits than its error is worth.
constexpr double rounding = 0.4;

double band_step(const Bands& bands, std::size_t band, Keep keep, double step) {
    const int level = level_of_band(bands, band);
    const bool is_diagonal = band > 0 && band % 3 == 0;
    for (int i = 1; i < level; ++i) step /= lifting_gain * lifting_gain;
    if (is_diagonal) step *= lifting_gain * lifting_gain;
    if (keep == Keep::values) return step;
    // The inverse of the slope that a unit of the band makes, but held down in the coarse bands, which cost little.
    constexpr std::array<std::array<double, 2>, 5> allowances{
        {{0.6, 0.92}, {0.87, 0.77}, {1.4, 1.2}, {2.2, 2}, {3, 3}}};
    return step * allowances[std::min(level, 5) - 1][is_diagonal ? 1 : 0];
}

}  // namespace

QuantisedPlane quantise_bands(const Bands& bands, Keep keep, double step, const BytePlane& coarseness) {
    const std::size_t finest = bands.size() - 1;
    QuantisedPlane plane = finest == 0 ? blank_quantised_plane(bands[0].width, bands[0].height)
                                       : blank_quantised_plane(bands[finest].width + bands[finest - 1].width,
                                                               bands[finest].height + bands[finest - 2].height);
    if (!coarseness.values.empty()) plane.coarseness = coarseness;
    for (std::size_t band = 0; band < bands.size(); ++band) {
        plane.steps[band] =
            static_cast<std::uint32_t>(std::clamp(band_step(bands, band, keep, step), 1.0, 1.0 * largest_plane_value));
        tbb::parallel_for(tbb::blocked_range(0, bands[band].height, 16), [&](const tbb::blocked_range<int>& rows) {
            std::vector<std::int64_t> steps;
            for (int y = rows.begin(); y < rows.end(); ++y) {
                row_steps(plane, band, y, steps);
                const std::int32_t* from = bands[band].row(y);
                std::int32_t* to = plane.bands[band].row(y);
                for (std::size_t x = 0; x < steps.size(); ++x) {
                    const double exact = from[x] / static_cast<double>(steps[x]);
                    to[x] = static_cast<std::int32_t>(exact + std::copysign(rounding, exact));
                }
            }
        });
    }
    return plane;
}

void write_plane(ByteWriter& out, const QuantisedPlane& plane) {
    for (const std::uint32_t step : plane.steps) out(step);
    SymbolWriter symbols(plane_contexts, 4 * plane.bands.back().values.size());
    walk_coarseness(plane.coarseness, [&](int value, int expected) {
        symbols.symbol(coarseness_context, fold_sign(static_cast<std::uint32_t>(value - expected)));
    });
    walk_bands(plane.bands, [&](std::size_t context, std::int32_t value) {
        symbols.number(context, fold_sign(static_cast<std::uint32_t>(value)));
    });
    ByteWriter coded;
    symbols.finish(coded);
    out.list(coded.finish());
}

void write_rim(ByteWriter& out, Plane& lossy, const Plane& exact, RimShape shape) {
    SymbolWriter symbols(rim_contexts, std::size_t{2} * shape.width * (lossy.width + lossy.height));
    walk_rim(lossy, shape.width, [&](std::size_t context, std::size_t index) {
        const std::uint32_t steps = shape.steps_in(exact.values[index]);
        const std::uint32_t number = fold_sign(steps - shape.steps_in(lossy.values[index]));
        symbols.number(context, number);
        lossy.values[index] = shape.value_of(steps);
        return number;
    });
    ByteWriter coded;
    symbols.finish(coded);
    out(shape.width, shape.step_bits);
    out.list(coded.finish());
}

}  // namespace terrabake::tbk
