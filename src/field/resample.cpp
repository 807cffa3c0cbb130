// Enlarging: Fritsch and Carlson, "Monotone Piecewise Cubic Interpolation" (1980).
// Shrinking: Mitchell and Netravali, "Reconstruction Filters in Computer Graphics" (1988).
#include "field/resample.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "core/maths.h"
#include "core/source.h"
#include "field/field_store.h"

namespace terrabake {
namespace {

// Filters work on this many lines side by side, so that their inner loops are vector code on either axis.
constexpr int bundle_lines = 64;

// Sample i of line l is at first[(i - origin) * stride + l].
struct Bundle {
    const float* first;
    std::size_t stride;
    int lines;
    int origin;

    const float* at(int sample) const { return first + (sample - origin) * stride; }
};

// Where a new sample falls among the old. Exact at both ends, and wherever the two grids meet.
double old_position(int sample, int from, int to) {
    return static_cast<double>(sample) * (from - 1) / (to - 1);
}

// The central difference, held to what keeps the cubics on both sides monotone.
float monotone_slope(float before, float after) {
    const float most = 3 * std::min(std::abs(before), std::abs(after));
    const float sign = std::copysign(0.5F, before) + std::copysign(0.5F, after);
    return sign * std::min(std::abs(before + after) / 2, most);
}

struct MonotoneCubic {
    int from;
    int to;

    // The old samples that a new one is drawn from.
    int first_of(int sample) const { return static_cast<int>(old_position(sample, from, to)) - 1; }
    int last_of(int sample) const { return first_of(sample) + 3; }

    void operator()(int sample, const Bundle& in, float* out) const {
        const double position = old_position(sample, from, to);
        const int cell = static_cast<int>(position);
        const auto t = static_cast<float>(position - cell);
        const float* start = in.at(cell);
        if (t == 0) {
            std::copy_n(start, in.lines, out);
            return;
        }
        // At an end the cell's own rise stands in for the missing one.
        const float* earlier = in.at(std::max(cell - 1, 0));
        const float* later = in.at(std::min(cell + 1, from - 2));
        for (int line = 0; line < in.lines; ++line) {
            const float rise = start[in.stride + line] - start[line];
            const float leaving = monotone_slope(earlier[in.stride + line] - earlier[line], rise) - rise;
            const float arriving = monotone_slope(rise, later[in.stride + line] - later[line]) - rise;
            out[line] = start[line] + t * (rise + (1 - t) * ((1 - t) * leaving - t * arriving));
        }
    }
};

enum class Ends { copied, filtered };

class WeightedMean {
public:
    // `kernel` takes a distance in old samples, up to `radius`.
    template <class Kernel>
    WeightedMean(int from, int to, Ends ends, double radius, Kernel kernel) : taps_(to) {
        for (int sample = 0; sample < to; ++sample) {
            const double centre = old_position(sample, from, to);
            const double reach = ends == Ends::copied && (sample == 0 || sample == to - 1) ? 0 : radius;
            const auto first = static_cast<int>(std::max(std::ceil(centre - reach), 0.0));
            const auto last = static_cast<int>(std::min(std::floor(centre + reach), from - 1.0));
            std::vector<double> weights;
            for (int i = first; i <= last; ++i) weights.push_back(kernel(std::abs(i - centre)));
            std::vector<float> tilted = balanced(weights, first - centre);
            // Away from the rim most samples have the weights of the one before.
            if (weights_.empty() || tilted != weights_.back()) weights_.push_back(std::move(tilted));
            taps_[sample] = {first, static_cast<int>(weights_.size()) - 1};
        }
    }

    int first_of(int sample) const { return taps_[sample].first; }
    int last_of(int sample) const {
        return first_of(sample) + static_cast<int>(weights_[taps_[sample].weights].size()) - 1;
    }

    void operator()(int sample, const Bundle& in, float* out) const {
        const int first = first_of(sample);
        const std::vector<float>& weights = weights_[taps_[sample].weights];
        std::array<float, bundle_lines> sum{};
        std::array<float, bundle_lines> low;
        std::array<float, bundle_lines> high;
        std::copy_n(in.at(first), in.lines, low.data());
        std::copy_n(in.at(first), in.lines, high.data());
        const float* heights = in.at(first);
        for (std::size_t tap = 0; tap < weights.size(); ++tap) {
            for (int line = 0; line < in.lines; ++line) {
                const float height = heights[tap * in.stride + line];
                sum[line] += weights[tap] * height;
                low[line] = height < low[line] ? height : low[line];
                high[line] = height > high[line] ? height : high[line];
            }
        }
        // Keeps the kernel's negative lobes from digging a moat by a cliff, and level ground level to the last bit.
        for (int line = 0; line < in.lines; ++line) out[line] = std::min(std::max(sum[line], low[line]), high[line]);
    }

private:
    struct Taps {
        int first;
        int weights;
    };

    // Tilts the weights so that they sum to one and their centre of mass is the new sample, even where the rim cuts
    // the kernel off. That is what reproduces a plane.
    static std::vector<float> balanced(const std::vector<double>& weights, double first_offset) {
        double mass = 0;
        double moment = 0;
        double spread = 0;
        for (std::size_t i = 0; i < weights.size(); ++i) {
            const double offset = first_offset + static_cast<double>(i);
            mass += weights[i];
            moment += weights[i] * offset;
            spread += weights[i] * offset * offset;
        }
        const double tilt = std::abs(moment) > 1e-9 * mass ? moment / spread : 0;
        std::vector<float> result;
        for (std::size_t i = 0; i < weights.size(); ++i) {
            const double offset = first_offset + static_cast<double>(i);
            result.push_back(static_cast<float>(weights[i] * (1 - tilt * offset) / (mass - tilt * moment)));
        }
        return result;
    }

    std::vector<Taps> taps_;
    std::vector<std::vector<float>> weights_;
};

Heightfield same_ground(const Heightfield& field, const Window& window) {
    Heightfield result = field_for(window);
    result.width = field.width;
    result.depth = field.depth;
    return result;
}

// These two give the window `to` of the new grid, from a field that is the window `from` of the old.
template <class Filter>
Heightfield window_along_z(const Heightfield& field, const Window& from, const Window& to, const Filter& filter) {
    Heightfield result = same_ground(field, to);
    tbb::parallel_for(0, result.rows, [&](int row) {
        for (int column = 0; column < field.columns; column += bundle_lines) {
            const Bundle in{&field.heights[column], static_cast<std::size_t>(field.columns),
                            std::min(bundle_lines, field.columns - column), static_cast<int>(from.top)};
            filter(static_cast<int>(to.top) + row, in, &result.at(column, row));
        }
    });
    return result;
}

template <class Filter>
Heightfield window_along_x(const Heightfield& field, const Window& from, const Window& to, const Filter& filter) {
    constexpr int band_rows = 16;
    Heightfield result = same_ground(field, to);
    tbb::parallel_for(0, field.rows, band_rows, [&](int top) {
        const int lines = std::min(band_rows, field.rows - top);
        std::vector<float> turned(static_cast<std::size_t>(field.columns) * lines);
        for (int column = 0; column < field.columns; ++column) {
            for (int line = 0; line < lines; ++line) turned[column * lines + line] = field.at(column, top + line);
        }
        const Bundle in{turned.data(), static_cast<std::size_t>(lines), lines, static_cast<int>(from.left)};
        std::array<float, band_rows> out;
        for (int column = 0; column < result.columns; ++column) {
            filter(static_cast<int>(to.left) + column, in, out.data());
            for (int line = 0; line < lines; ++line) result.at(column, top + line) = out[line];
        }
    });
    return result;
}

template <class Filter>
Heightfield filter_along_z(const Heightfield& field, int rows, const Filter& filter) {
    return window_along_z(field, window_of(field), {0, 0, field.columns, rows}, filter);
}

template <class Filter>
Heightfield filter_along_x(const Heightfield& field, int columns, const Filter& filter) {
    return window_along_x(field, window_of(field), {0, 0, columns, field.rows}, filter);
}

template <class Filter>
LazyField filter_lazily(const LazyField& field, int samples, bool is_along_x, Filter given) {
    const auto filter = std::make_shared<const Filter>(std::move(given));
    const auto reach = [=](Window window) {
        std::int64_t& first = is_along_x ? window.left : window.top;
        std::int64_t& count = is_along_x ? window.columns : window.rows;
        const int last = filter->last_of(static_cast<int>(first + count - 1));
        first = filter->first_of(static_cast<int>(first));
        count = last + 1 - first;
        return window;
    };
    return derived(field, is_along_x ? samples : field.columns, is_along_x ? field.rows : samples, reach,
                   [=](const Heightfield& part, const Window& from, const Window& to) {
                       return is_along_x ? window_along_x(part, from, to, *filter)
                                         : window_along_z(part, from, to, *filter);
                   });
}

template <class Filter>
LazyField filter_along_z(const LazyField& field, int rows, Filter filter) {
    return filter_lazily(field, rows, false, std::move(filter));
}

template <class Filter>
LazyField filter_along_x(const LazyField& field, int columns, Filter filter) {
    return filter_lazily(field, columns, true, std::move(filter));
}

// Where each window would otherwise work out a wide apron again.
void keep_blurred(Heightfield&) {}
void keep_blurred(LazyField& field) {
    field = stored(field, "Blurring");
}

double mitchell(double x) {
    return (x < 1 ? (21 * x - 36) * x * x + 16 : ((-7 * x + 36) * x - 60) * x + 32) / 18;
}

WeightedMean low_pass(int from, int to, Ends ends) {
    const double step = old_position(1, from, to);
    return {from, to, ends, 2 * step, [step](double distance) { return mitchell(distance / step); }};
}

WeightedMean gaussian(int samples, double sigma) {
    return {samples, samples, Ends::filtered, std::ceil(3.5 * sigma),
            [sigma](double distance) { return maths::exp(-0.5 * (distance / sigma) * (distance / sigma)); }};
}

// Shrinks before it enlarges, so that no step is larger than both the old grid and the new.
template <class Field>
Field regrid(Field field, int columns, int rows, Ends ends) {
    if (rows < field.rows) field = filter_along_z(field, rows, low_pass(field.rows, rows, ends));
    if (columns < field.columns) field = filter_along_x(field, columns, low_pass(field.columns, columns, ends));
    if (columns > field.columns) field = filter_along_x(field, columns, MonotoneCubic{field.columns, columns});
    if (rows > field.rows) field = filter_along_z(field, rows, MonotoneCubic{field.rows, rows});
    return field;
}

template <class Field>
Field blur_field(Field field, double sigma) {
    // A wide blur leaves no fine detail, so it is done on a grid where sigma is about this many samples.
    constexpr double widest_sigma = 8;
    const int columns = field.columns;
    const int rows = field.rows;
    const auto coarse = [&](int samples) {
        const double wanted = std::max(std::ceil((samples - 1) * widest_sigma / sigma) + 1, 2 * widest_sigma);
        return static_cast<int>(std::min<double>(samples, wanted));
    };
    field = regrid(std::move(field), coarse(columns), coarse(rows), Ends::filtered);
    if (field.columns < columns || field.rows < rows) keep_blurred(field);
    field = filter_along_z(field, field.rows, gaussian(field.rows, sigma / old_position(1, rows, field.rows)));
    field =
        filter_along_x(field, field.columns, gaussian(field.columns, sigma / old_position(1, columns, field.columns)));
    keep_blurred(field);
    return regrid(std::move(field), columns, rows, Ends::copied);
}

}  // namespace

Heightfield resample(Heightfield field, int columns, int rows) {
    if (columns != field.columns || rows != field.rows) check_grid(columns, rows);
    return regrid(std::move(field), columns, rows, Ends::copied);
}

Heightfield resample_copy(const Heightfield& field, int columns, int rows) {
    if (rows >= field.rows) return resample(field, columns, rows);
    return resample(filter_along_z(field, rows, low_pass(field.rows, rows, Ends::copied)), columns, rows);
}

Heightfield blur(Heightfield field, double sigma) {
    return blur_field(std::move(field), sigma);
}

LazyField resample_lazily(LazyField field, int columns, int rows) {
    return regrid(std::move(field), columns, rows, Ends::copied);
}

LazyField blur_lazily(LazyField field, double sigma) {
    return blur_field(std::move(field), sigma);
}

}  // namespace terrabake
