#include "tbk/picture/wavelet.h"

#include <span>
#include <utility>

#include "tbk/decode/symbol_reader.h"

namespace terrabake::tbk {
namespace {

/// In 4096ths. They add to the high half and the low half in turn.
constexpr std::array<std::int64_t, 4> lifting_weights{-6497, -217, 3616, 1817};

constexpr int least_side_to_split = 4;

using Line = std::span<std::int32_t>;

// Both halves are runs of `run` values: single ones along a row, and whole rows down a column. Edges are mirrors.
void lift(Line low, Line high, std::size_t run, std::size_t stage, std::int64_t sign) {
    const std::int64_t weight = lifting_weights[stage];
    const auto add = [&](std::int32_t* to, const std::int32_t* a, const std::int32_t* b, std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            to[i] = static_cast<std::int32_t>(to[i] + sign * ((weight * (std::int64_t{a[i]} + b[i]) + 2048) >> 12));
        }
    };
    if (stage % 2 == 0) {
        const std::size_t inner = low.size() - run;
        add(high.data(), low.data(), low.data() + run, inner);
        add(high.data() + inner, low.data() + inner, low.data() + inner, high.size() - inner);
    } else {
        const std::size_t inner = high.size() - run;
        add(low.data(), high.data(), high.data(), run);
        add(low.data() + run, high.data(), high.data() + run, inner);
        add(low.data() + high.size(), high.data() + inner, high.data() + inner, low.size() - high.size());
    }
}

void lift_forward(Line low, Line high, std::size_t run) {
    for (std::size_t stage = 0; stage < lifting_weights.size(); ++stage) lift(low, high, run, stage, 1);
}

void lift_back(Line low, Line high, std::size_t run) {
    for (std::size_t stage = lifting_weights.size(); stage-- > 0;) lift(low, high, run, stage, -1);
}

Line line_of(Plane& plane, int y) {
    return {plane.row(y), static_cast<std::size_t>(plane.width)};
}

std::array<Plane, 2> split_columns(const Plane& plane) {
    std::array halves{Plane((plane.width + 1) / 2, plane.height), Plane(plane.width / 2, plane.height)};
    for (int y = 0; y < plane.height; ++y) {
        for (int half = 0; half < 2; ++half) {
            const Line line = line_of(halves[half], y);
            for (std::size_t x = 0; x < line.size(); ++x) line[x] = plane.row(y)[2 * x + half];
        }
        lift_forward(line_of(halves[0], y), line_of(halves[1], y), 1);
    }
    return halves;
}

Plane join_columns(std::array<Plane, 2> halves) {
    Plane plane(halves[0].width + halves[1].width, halves[0].height);
    for (int y = 0; y < plane.height; ++y) {
        lift_back(line_of(halves[0], y), line_of(halves[1], y), 1);
        for (int half = 0; half < 2; ++half) {
            const Line line = line_of(halves[half], y);
            for (std::size_t x = 0; x < line.size(); ++x) plane.row(y)[2 * x + half] = line[x];
        }
    }
    return plane;
}

std::array<Plane, 2> split_rows(const Plane& plane) {
    std::array halves{Plane(plane.width, (plane.height + 1) / 2), Plane(plane.width, plane.height / 2)};
    for (int y = 0; y < plane.height; ++y) std::copy_n(plane.row(y), plane.width, halves[y % 2].row(y / 2));
    lift_forward(halves[0].values, halves[1].values, plane.width);
    return halves;
}

Plane join_rows(std::array<Plane, 2> halves) {
    Plane plane(halves[0].width, halves[0].height + halves[1].height);
    lift_back(halves[0].values, halves[1].values, plane.width);
    for (int y = 0; y < plane.height; ++y) std::copy_n(halves[y % 2].row(y / 2), plane.width, plane.row(y));
    return plane;
}

Plane dequantised(const QuantisedPlane& plane, std::size_t band) {
    Plane values = plane.bands[band];
    std::vector<std::int64_t> steps;
    for (int y = 0; y < values.height; ++y) {
        row_steps(plane, band, y, steps);
        std::int32_t* row = values.row(y);
        for (int x = 0; x < values.width; ++x) row[x] = static_cast<std::int32_t>(row[x] * steps[x]);
    }
    return values;
}

}  // namespace

QuantisedPlane blank_quantised_plane(int width, int height) {
    QuantisedPlane plane;
    plane.coarseness = BytePlane(regions_along(width), regions_along(height));
    for (; std::min(width, height) >= least_side_to_split; width = (width + 1) / 2, height = (height + 1) / 2) {
        plane.bands.emplace_back(width / 2, height / 2);
        plane.bands.emplace_back((width + 1) / 2, height / 2);
        plane.bands.emplace_back(width / 2, (height + 1) / 2);
    }
    plane.bands.emplace_back(width, height);
    std::ranges::reverse(plane.bands);
    plane.steps.resize(plane.bands.size());
    return plane;
}

void row_steps(const QuantisedPlane& plane, std::size_t band, int y, std::vector<std::int64_t>& steps) {
    const std::int64_t step = plane.steps[band];
    steps.assign(plane.bands[band].width, step);
    const int level = level_of_band(plane.bands, band);
    if (band == 0 || level > region_bits) return;
    const std::uint8_t* regions = plane.coarseness.row(y >> (region_bits - level));
    for (std::size_t x = 0; x < steps.size(); ++x) {
        const int coarseness = regions[x >> (region_bits - level)];
        steps[x] = static_cast<std::uint32_t>(step * (coarseness % 2 == 0 ? 128 : 181) << coarseness / 2 >> 7);
    }
}

Bands split_into_bands(Plane plane) {
    Bands bands;
    while (std::min(plane.width, plane.height) >= least_side_to_split) {
        const std::array<Plane, 2> rows = split_rows(plane);
        std::array<Plane, 2> upper = split_columns(rows[0]);
        std::array<Plane, 2> lower = split_columns(rows[1]);
        for (Plane* band : {&lower[1], &lower[0], &upper[1]}) bands.push_back(std::move(*band));
        plane = std::move(upper[0]);
    }
    bands.push_back(std::move(plane));
    std::ranges::reverse(bands);
    return bands;
}

Plane reconstruct(const QuantisedPlane& plane) {
    Plane low = dequantised(plane, 0);
    for (std::size_t band = 1; band < plane.bands.size(); band += 3) {
        Plane upper = join_columns({std::move(low), dequantised(plane, band)});
        Plane lower = join_columns({dequantised(plane, band + 1), dequantised(plane, band + 2)});
        low = join_rows({std::move(upper), std::move(lower)});
    }
    return low;
}

Plane read_plane(ByteReader& in, int width, int height) {
    QuantisedPlane plane = blank_quantised_plane(width, height);
    for (std::uint32_t& step : plane.steps) in(step);
    ByteReader coded(in.take_list());
    SymbolReader symbols(coded, plane_contexts);
    walk_coarseness(plane.coarseness, [&](std::uint8_t& value, int expected) {
        value = (expected + unfold_sign(symbols.symbol(coarseness_context))) & most_coarseness;
    });
    walk_bands(plane.bands, [&](std::size_t context, std::int32_t& value) {
        value = static_cast<std::int32_t>(unfold_sign(symbols.number(context)));
    });
    symbols.finish();
    return reconstruct(plane);
}

}  // namespace terrabake::tbk
