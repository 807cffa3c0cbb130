#include "field/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/limits.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

constexpr double image_height_share = 0.15;
constexpr double least_survey_height_share = 0.05;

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

// What the source itself covers, inside the border.
std::pair<double, double> inner_size(const Heightfield& extent, const ShapeOptions& options) {
    const SizeOption& size = options.size;
    const double borders = 2 * options.border;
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

Layout lay_out_ground(const Source& source, const Heightfield& extent, const ShapeOptions& options) {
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
    if (!within_grid_limits(x.samples(), z.samples())) {
        throw Error(
            fmt::format("{}: a grid of {:.12g} x {:.12g} is past the limit of {} samples in all and {} on a "
                        "side; lower {}",
                        source.name, x.samples(), z.samples(), limits::grid_samples, limits::grid_side,
                        options.resolution ? "--resolution or --size" : "--border"));
    }

    // A border is a whole number of cells, but the size that was asked for holds exactly.
    if (options.size.kind == SizeOption::Kind::width_by_depth) {
        x.length = options.size.width;
        z.length = options.size.depth;
    } else if (options.size.kind == SizeOption::Kind::longest_side) {
        const double longest = std::max(x.length, z.length);
        x.length = options.size.width * (x.length / longest);
        z.length = options.size.width * (z.length / longest);
    }
    return {x.side(), z.side()};
}

double unexaggerated_height(const Source& source, const Heightfield& extent, double value_span, const Layout& layout,
                            const ShapeOptions& options, Remarks& remarks) {
    if (options.height) return *options.height;
    const double longest = std::max(layout.x.length, layout.z.length);
    if (source.kind == Source::Kind::image) {
        remarks.inferences.push_back({"height", fmt::format("{:.9g}", image_height_share * longest),
                                      "the height is 15% of the longest side, since an image has no ground scale",
                                      "--height"});
        return image_height_share * longest;
    }
    // Where --size stretches one axis more than the other, the mean of the two keeps slopes closest to true.
    const double scale = std::sqrt(layout.x.source_length() / extent.width * (layout.z.source_length() / extent.depth));
    const double true_height = value_span * source.metres_per_value * scale;
    const double least = least_survey_height_share * longest;
    if (options.true_height || source.kind == Source::Kind::mesh || true_height >= least) return true_height;
    remarks.inferences.push_back(
        {"height_raised", fmt::format("{:.6g}", least / true_height),
         fmt::format("heights are raised {:.3g} times, to 5% of the longest side", least / true_height),
         "--height true"});
    return least;
}

}  // namespace

void check_shape_options(const Source& source, const ShapeOptions& options) {
    const SizeOption& size = options.size;
    require_option(is_usable_length(size.width) && is_usable_length(size.depth),
                   "--size must be from a nanometre to a million kilometres, as in 1m or 100x60cm");
    require_option(!options.height || *options.height == 0 || is_usable_length(*options.height),
                   "--height must be zero, or from a nanometre to a million kilometres, as in 15cm");
    require_option(!(options.height && options.true_height), "--height is a length or true, not both; give one");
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
    require_option(!options.true_height,
                   source.name + ": it has no ground scale for --height true; give a length, as in --height 15cm");
}

Layout lay_out(const Source& source, const Heightfield& extent, double value_span, const ShapeOptions& options,
               Remarks& remarks) {
    Layout layout = lay_out_ground(source, extent, options);
    if (value_span == 0) return layout;
    layout.height = options.exaggeration * unexaggerated_height(source, extent, value_span, layout, options, remarks);
    if (!(layout.height <= longest_length)) {
        throw Error(fmt::format("{}: a height of {:g} m cannot be stored; give a smaller --height or --exaggeration",
                                source.name, layout.height));
    }
    return layout;
}

}  // namespace terrabake
