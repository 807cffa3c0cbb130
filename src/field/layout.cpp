#include "field/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "core/limits.h"
#include "field/steepness.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

constexpr double image_height_share = 0.15;
constexpr double least_survey_height_share = 0.05;
constexpr double natural_slope = 0.5;  // About 27 degrees.
constexpr double large_raising = 5;

// Heights are floats, and later stages square them.
constexpr double shortest_length = 1e-9;
constexpr double longest_length = 1e9;

void require_option(bool holds, const std::string& message) {
    if (!holds) throw Error(message, Error::Kind::usage);
}

bool is_positive(double value) {
    return value > 0 && std::isfinite(value);
}

bool is_usable_length(double metres) {
    return metres >= shortest_length && metres <= longest_length;
}

// Three figures, and never an exponent.
std::string format_factor(double factor) {
    return factor < 100 ? fmt::format("{:.3g}", factor) : fmt::format("{:.0f}", factor);
}

// What the source itself covers, inside the border.
std::pair<double, double> inner_size(const LazyField& extent, const ShapeOptions& options) {
    const SizeOption& size = options.size;
    const double borders = 2 * options.border;
    if (options.scale) return {extent.width / *options.scale, extent.depth / *options.scale};
    if (size.kind == SizeOption::Kind::source) return {extent.width, extent.depth};
    if (size.kind == SizeOption::Kind::width_by_depth) return {size.width - borders, size.depth - borders};
    const double longest = std::max(extent.width, extent.depth);
    return {(size.width - borders) * (extent.width / longest), (size.width - borders) * (extent.depth / longest)};
}

// Counts stay doubles until they are known to be within the limits.
struct SidePlan {
    double length;
    double cells;
    double margin;

    double samples() const { return cells + 2 * margin + 1; }
    Side side() const { return {length, static_cast<int>(cells), static_cast<int>(margin)}; }
};

SidePlan plan_side(double inner_length, int source_samples, const ShapeOptions& options) {
    const double least_margin = options.border > 0 ? 1 : 0;
    if (options.resolution) {
        // The nudge makes a product that is a half on paper round up, whichever way binary fractions took it.
        const auto cells_in = [&](double metres) { return std::round(metres * 100 * *options.resolution + 1e-9); };
        const double length = inner_length + 2 * options.border;
        const double margin = std::max(cells_in(options.border), least_margin);
        return {length, cells_in(length) - 2 * margin, margin};
    }
    const double cells = source_samples - 1;
    const double margin = std::max(std::round(options.border / inner_length * cells), least_margin);
    return {inner_length * (1 + 2 * margin / cells), cells, margin};
}

Layout lay_out_ground(const Source& source, const LazyField& extent, const ShapeOptions& options,
                      const limits::GridLimit& limit) {
    const auto [inner_width, inner_depth] = inner_size(extent, options);
    require_option(options.border == 0 || (inner_width > 0 && inner_depth > 0),
                   "--border leaves no room inside --size; narrow the border or enlarge the size");
    if (!is_usable_length(inner_width) || !is_usable_length(inner_depth)) {
        throw Error(
            fmt::format("{}: a terrain of {:g} x {:g} m cannot be stored; give --size a width and a depth, as "
                        "in 100x60cm",
                        source.name, inner_width, inner_depth));
    }
    SidePlan x = plan_side(inner_width, extent.columns, options);
    SidePlan z = plan_side(inner_depth, extent.rows, options);
    require_option(x.cells >= 1 && z.cells >= 1,
                   "--resolution leaves fewer than 2 vertices on a side of the terrain; raise it or --size");
    if (!limit.admits(x.samples(), z.samples())) {
        throw Error(
            fmt::format("{}: a grid of {:.12g} x {:.12g} is past the limit of {} samples in all and {} on a "
                        "side; lower {}",
                        source.name, x.samples(), z.samples(), limit.samples, limit.side,
                        options.resolution ? "--resolution or --size" : "--border"));
    }

    // A border is a whole number of cells, but the size or scale that was asked for holds exactly.
    if (options.scale) {
        x.length = inner_width * (1 + 2 * x.margin / x.cells);
        z.length = inner_depth * (1 + 2 * z.margin / z.cells);
    } else if (options.size.kind == SizeOption::Kind::width_by_depth) {
        x.length = options.size.width;
        z.length = options.size.depth;
    } else if (options.size.kind == SizeOption::Kind::longest_side) {
        const double longest = std::max(x.length, z.length);
        x.length = options.size.width * (x.length / longest);
        z.length = options.size.width * (z.length / longest);
    }
    return {x.side(), z.side()};
}

// The height that gives the steepest tenth of the land a mountainside's slope, but no more than `most`.
double natural_height(const LazyField& field, double value_span, const Layout& layout, double most) {
    const double slope = steep_slope(field, layout.x.source_length(), layout.z.source_length()) / value_span;
    return slope * most > natural_slope ? natural_slope / slope : most;
}

double image_height(const LazyField& field, double value_span, const Layout& layout, const ShapeOptions& options,
                    Remarks& remarks) {
    const double usual = image_height_share * std::max(layout.x.length, layout.z.length);
    if (options.natural_height) return natural_height(field, value_span, layout, usual);
    remarks.inferences.push_back({"height", fmt::format("{:.9g}", usual),
                                  "the height is 15% of the longest side, since an image has no ground scale",
                                  "--height"});
    return usual;
}

// Every figure that the user reads is the whole factor, with --exaggeration in it.
void report_raising(double raising, bool is_by_slopes, const ShapeOptions& options, Remarks& remarks) {
    const double whole = raising * options.exaggeration;
    const std::string aim = is_by_slopes ? "as far as the slopes bear" : "to 5% of the longest side";
    std::string text = fmt::format("heights are raised {} times, {}", format_factor(whole), aim);
    if (options.exaggeration != 1) text += fmt::format(" and then by --exaggeration {:g}", options.exaggeration);
    if (!options.natural_height && raising >= large_raising) text += "; --height natural keeps slopes like land's";
    remarks.inferences.push_back({"height_raised", fmt::format("{:.6g}", whole), text, "--height true"});
    if (options.exaggeration == 1 || options.natural_height) return;
    remarks.warnings.push_back(
        fmt::format("--exaggeration {0:g} multiplies the automatic raising of {1} times, which makes {2} times in "
                    "all; add --height true for {0:g} times true scale",
                    options.exaggeration, format_factor(raising), format_factor(whole)));
}

double raised_height(const Source& source, const LazyField& field, double value_span, double true_height,
                     const Layout& layout, const ShapeOptions& options, Remarks& remarks) {
    const bool is_true = options.true_height || options.scale || source.kind == Source::Kind::mesh;
    if (is_true && !options.natural_height) return true_height;
    const double least = least_survey_height_share * std::max(layout.x.length, layout.z.length);
    const double height = options.natural_height ? natural_height(field, value_span, layout, least) : least;
    if (true_height >= height) return true_height;
    report_raising(height / true_height, height < least, options, remarks);
    return height;
}

}  // namespace

void check_shape_options(const Source& source, const ShapeOptions& options) {
    const SizeOption& size = options.size;
    require_option(is_usable_length(size.width) && is_usable_length(size.depth),
                   "--size must be from a nanometre to a million kilometres, as in 1m or 100x60cm");
    require_option(!options.height || *options.height == 0 || is_usable_length(*options.height),
                   "--height must be zero, or from a nanometre to a million kilometres, as in 15cm");
    require_option(!(options.height && options.true_height), "--height is a length or true, not both; give one");
    require_option(!options.natural_height || !(options.height || options.true_height),
                   "--height is a length, true or natural; give one");
    require_option(!options.scale || is_positive(*options.scale), "--scale must be above zero, as in 1:25000");
    require_option(is_positive(options.exaggeration), "--exaggeration must be above zero, as in 1.5");
    require_option(!options.range || is_positive(options.range->second - options.range->first),
                   "--range must rise from LO to HI, as in 0:65535; to turn the terrain over, add --invert");
    require_option(!options.resolution || is_positive(*options.resolution), "--resolution must be above zero, as in 4");
    require_option(options.blur == 0 || is_positive(options.blur), "--blur must not be negative; try 1.5");
    require_option(is_positive(options.gamma), "--gamma must be above zero, as in 1.5");
    require_option(options.border == 0 || is_positive(options.border), "--border must not be negative; try 2cm");
    if (source.kind != Source::Kind::image) return;
    require_option(size.kind != SizeOption::Kind::source,
                   source.name + ": it has no ground scale for --size source; give a length, as in --size 1m");
    require_option(!options.scale,
                   source.name + ": it has no ground scale for --scale; give a length, as in --size 1m");
    require_option(!options.true_height,
                   source.name + ": it has no ground scale for --height true; give a length, as in --height 15cm");
}

Layout lay_out(const Source& source, const LazyField& extent, double value_span, const ShapeOptions& options,
               const limits::GridLimit& limit, Remarks& remarks) {
    Layout layout = lay_out_ground(source, extent, options, limit);
    // Where --size stretches one axis more than the other, the mean of the two keeps slopes closest to true.
    const double shrinking =
        std::sqrt(layout.x.source_length() / extent.width * (layout.z.source_length() / extent.depth));
    layout.scale = options.scale.value_or(1 / shrinking);
    layout.exaggeration = options.exaggeration;
    if (value_span == 0) return layout;

    const double true_height = value_span * source.metres_per_value * shrinking;
    const double height = options.height ? *options.height
                          : source.kind == Source::Kind::image
                              ? image_height(extent, value_span, layout, options, remarks)
                              : raised_height(source, extent, value_span, true_height, layout, options, remarks);
    layout.height = options.exaggeration * height;
    if (height > 0) layout.exaggeration *= height / true_height;
    if (!(layout.height <= longest_length)) {
        throw Error(fmt::format("{}: a height of {:g} m cannot be stored; give a smaller --height or --exaggeration",
                                source.name, layout.height));
    }
    return layout;
}

}  // namespace terrabake
