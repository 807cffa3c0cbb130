#include "field/shape.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "core/maths.h"
#include "field/deterrace.h"
#include "field/layout.h"
#include "field/resample.h"
#include "field/summary.h"
#include "field/top_surface.h"
#include "field/voids.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

// Takes source values to heights: `bottom` to 0, and `bottom + span` to `height`.
struct HeightCurve {
    double bottom;
    double span;  ///< Negative to invert. Never zero.
    double height;
    double gamma;

    // The sum turns a negative zero, which would be printed as "-0", into zero.
    double share_of(double value) const { return (value - bottom) / span + 0.0; }

    // Mirrored below the range, where a power has no value.
    double operator()(double value) const {
        const double share = share_of(value);
        return height * (gamma == 1 ? share : std::copysign(maths::pow(std::abs(share), gamma), share));
    }
};

HeightCurve curve_of(double low, double high, const Layout& layout, const ShapeOptions& options) {
    const double span = high > low ? high - low : 1;
    return {options.invert ? high : low, options.invert ? -span : span, layout.height, options.gamma};
}

// A range far narrower than the source's values can send heights beyond what a float holds.
void check_reach(const Source& source, const HeightCurve& curve, double lowest, double highest) {
    if (std::max(std::abs(curve(lowest)), std::abs(curve(highest))) <= 1000 * curve.height) return;
    throw Error(
        fmt::format("{}: its values lie over a thousand times the height outside --range; give a range in the "
                    "source's own values, which terrabake info shows",
                    source.name));
}

// The four sides of the rim, each as a field of one row. A filter that is run on these gives neighbouring tiles the
// same result along the side that they share.
class EdgeRows {
public:
    explicit EdgeRows(const Heightfield& field) {
        for (int side = 0; side < 4; ++side) {
            sides[side] = {side < 2 ? field.columns : field.rows, 1};
            for (int i = 0; i < sides[side].columns; ++i)
                sides[side].heights.push_back(field.heights[index(field, side, i)]);
        }
    }

    void write_to(Heightfield& field) const {
        for (int side = 0; side < 4; ++side) {
            for (int i = 0; i < sides[side].columns; ++i) field.heights[index(field, side, i)] = sides[side].heights[i];
        }
    }

    std::array<Heightfield, 4> sides;

private:
    static std::size_t index(const Heightfield& field, int side, int i) {
        return side < 2 ? field.index(i, side * (field.rows - 1)) : field.index((side - 2) * (field.columns - 1), i);
    }
};

void fill_rim_voids(Heightfield& field, Remarks& remarks) {
    EdgeRows edges(field);
    bool corner_is_void = false;
    for (Heightfield& side : edges.sides) {
        const bool is_anchored = !std::isnan(side.heights.front()) && !std::isnan(side.heights.back());
        if (is_anchored) fill_voids(side);
        corner_is_void |= !is_anchored;
    }
    edges.write_to(field);
    if (corner_is_void) {
        remarks.warnings.emplace_back(
            "a corner is a void, so the sides that meet there may not match a neighbouring tile; --voids floor would");
    }
}

void replace_voids(Heightfield& field, std::size_t count, const HeightCurve& curve, const ShapeOptions& options,
                   Remarks& remarks) {
    const bool fills = options.voids != Voids::floor;
    const char* fate = options.voids == Voids::cut ? "cut away" : fills ? "filled smoothly" : "set to the floor";
    remarks.inferences.push_back({"voids", std::to_string(count),
                                  fmt::format("{} of its {} samples are voids, {}", count, field.heights.size(), fate),
                                  "--voids"});
    if (fills) {
        if (options.range) fill_rim_voids(field, remarks);
        fill_voids(field);
    } else {
        std::replace_if(
            field.heights.begin(), field.heights.end(), [](float height) { return std::isnan(height); },
            static_cast<float>(curve.bottom));
    }
}

void deterrace_tile(Heightfield& field, double level) {
    EdgeRows edges(field);
    for (Heightfield& side : edges.sides) {
        // A corner belongs to two sides, and so stays where it is.
        const std::pair corners(side.heights.front(), side.heights.back());
        deterrace(side, level);
        std::tie(side.heights.front(), side.heights.back()) = corners;
    }
    deterrace(field, level);
    edges.write_to(field);
}

void apply_curve(Heightfield& field, const HeightCurve& curve) {
    tbb::parallel_for(0, field.rows, [&](int row) {
        const std::span heights(&field.at(0, row), field.columns);
        // Apart, so that the usual case is vector code.
        if (curve.gamma == 1) {
            for (float& height : heights) height = static_cast<float>(curve.height * curve.share_of(height));
        } else {
            for (float& height : heights) height = static_cast<float>(curve(height));
        }
    });
}

Heightfield with_border(const Heightfield& field, const Layout& layout) {
    Heightfield framed = blank_field(layout.x.samples(), layout.z.samples());
    for (int row = 0; row < field.rows; ++row) {
        std::copy_n(&field.heights[field.index(0, row)], field.columns,
                    &framed.at(layout.x.margin, layout.z.margin + row));
    }
    return framed;
}

// On the finished grid. Blending four samples cuts the corners off the steps that enlarging would leave.
std::vector<std::uint8_t> void_mask(const Heightfield& field, const Layout& layout) {
    const auto columns = static_cast<std::size_t>(layout.x.samples());
    std::vector<std::uint8_t> mask(columns * layout.z.samples());
    tbb::parallel_for(0, layout.z.cells + 1, [&](int row) {
        const double z = 1.0 * row * (field.rows - 1) / layout.z.cells;
        const int top = std::min(static_cast<int>(z), field.rows - 2);
        const auto share_in = [&](int column) {
            return (std::isnan(field.at(column, top)) ? top + 1 - z : 0) +
                   (std::isnan(field.at(column, top + 1)) ? z - top : 0);
        };
        std::uint8_t* out = &mask[(row + layout.z.margin) * columns + layout.x.margin];
        for (int column = 0; column <= layout.x.cells; ++column) {
            const double x = 1.0 * column * (field.columns - 1) / layout.x.cells;
            const int left = std::min(static_cast<int>(x), field.columns - 2);
            out[column] = share_in(left) * (left + 1 - x) + share_in(left + 1) * (x - left) > 0.5;
        }
    });
    return mask;
}

ModelFrame frame_of(const Source& source, const MapExtent& extent, const Layout& layout) {
    return {{layout.x.length, layout.z.length},
            {layout.x.source_length(), layout.z.source_length()},
            source.kind,
            extent,
            source.whole};
}

void add_placement(ShapedField& shaped, const Source& source, double lowest_value, const Layout& layout,
                   const ShapeOptions& options, Remarks& remarks) {
    if (source.kind != Source::Kind::survey && !source.holds_elevations) return;
    shaped.elevations = Placement{layout.scale, layout.exaggeration, lowest_value * source.metres_per_value};
    shaped.has_true_elevations = !options.invert && options.gamma == 1;
    if (source.kind != Source::Kind::survey) return;
    shaped.place = shaped.elevations;
    if (shaped.has_true_elevations) return;
    remarks.warnings.push_back(fmt::format(
        "with {} the elevations that the model gives are not the survey's; leave it out for true contours and locate",
        options.invert ? "--invert" : "--gamma"));
}

}  // namespace

ShapedField shape_field(Source source, const ShapeOptions& options, Remarks& remarks) {
    check_shape_options(source, options);
    const MapExtent extent = extent_of(source);
    Heightfield field = std::move(source.field);
    double datum = 0;
    if (source.mesh) {
        TopSurface top =
            top_surface(source, options.range ? std::optional(options.range->first) : std::nullopt, remarks);
        source.mesh.reset();
        field = std::move(top.field);
        datum = top.datum;
    }
    const HeightSummary summary = summarise_heights(field);

    const double low = options.range ? options.range->first - datum : summary.lowest;
    const double high = options.range ? options.range->second - datum : summary.highest;
    const Layout layout = lay_out(source, field, high - low, options, remarks);
    const HeightCurve curve = curve_of(low, high, layout, options);
    check_reach(source, curve, summary.lowest, summary.highest);

    ShapedField shaped{.height = layout.height, .frame = frame_of(source, extent, layout)};
    add_placement(shaped, source, low, layout, options, remarks);
    if (summary.voids > 0) shaped.voids = void_mask(field, layout);

    // Measured before the voids are filled, as their heights lie between the levels.
    const double level = options.deterrace ? terrace_level(field, source.level) : 0;
    if (summary.voids > 0) replace_voids(field, summary.voids, curve, options, remarks);
    if (level > 0 && options.range) {
        deterrace_tile(field, level);
        if (source.level == 0) {
            remarks.warnings.emplace_back(
                "--deterrace measures the steps of floating-point heights in each tile, so neighbouring "
                "tiles may not match at their edges; save them as whole numbers");
        }
    } else if (level > 0) {
        deterrace(field, level);
    } else if (options.deterrace) {
        remarks.warnings.emplace_back("its heights come in no small steps, so --deterrace has nothing to smooth");
    }
    if (options.blur > 0) field = blur(std::move(field), options.blur);
    apply_curve(field, curve);
    field = resample(std::move(field), layout.x.cells + 1, layout.z.cells + 1);
    if (options.border > 0) field = with_border(field, layout);
    field.width = layout.x.length;
    field.depth = layout.z.length;
    shaped.field = std::move(field);
    return shaped;
}

SourceMesh shape_mesh(Source source, const ShapeOptions& options, Remarks& remarks, ModelFrame* frame) {
    if (!source.mesh && source.kind == Source::Kind::mesh) {
        throw Error("--window works on a grid, and --mesh keep has none; leave one of them out", Error::Kind::usage);
    }
    if (!source.mesh) {
        throw Error(source.name + ": --mesh keep needs an OBJ's triangles; use --mesh adaptive or grid",
                    Error::Kind::usage);
    }
    for (const auto& [is_given, flag] : {std::pair(options.resolution.has_value(), "--resolution"),
                                         {options.natural_height, "--height natural"},
                                         {options.voids != Voids::fill, "--voids"},
                                         {options.invert, "--invert"},
                                         {options.blur != 0, "--blur"},
                                         {options.gamma != 1, "--gamma"},
                                         {options.border != 0, "--border"},
                                         {options.deterrace, "--deterrace"}}) {
        if (!is_given) continue;
        throw Error(fmt::format("{} works on a grid, and --mesh keep has none; leave one of them out", flag),
                    Error::Kind::usage);
    }
    check_shape_options(source, options);

    // A single wall has no width or no depth, so that side is laid out as a hair's breadth. It cannot be stretched.
    const bool is_stretched = options.size.kind == SizeOption::Kind::width_by_depth;
    const auto [low, high] = is_stretched ? ground_corners_of(source) : corners_of(*source.mesh);
    const double hair = 1e-6 * std::max(high.x - low.x, high.z - low.z);
    const Heightfield extent{2, 2, std::max(high.x - low.x, hair), std::max(high.z - low.z, hair)};
    const glm::dvec3 middle = (low + high) / 2.0;
    const auto [floor, top] = options.range.value_or(std::pair(low.y, high.y));
    const Layout layout = lay_out(source, extent, top - floor, options, remarks);
    const HeightCurve curve = curve_of(floor, top, layout, options);
    check_reach(source, curve, low.y, high.y);
    if (frame) *frame = frame_of(source, extent_of(source), layout);
    for (glm::dvec3& position : source.mesh->positions) {
        position = {(position.x - middle.x) / extent.width * layout.x.length, curve(position.y),
                    (position.z - middle.z) / extent.depth * layout.z.length};
    }
    return std::move(*source.mesh);
}

}  // namespace terrabake
