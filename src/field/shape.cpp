#include "field/shape.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "core/maths.h"
#include "field/deterrace.h"
#include "field/edge_rows.h"
#include "field/field_store.h"
#include "field/layout.h"
#include "field/lazy_shape.h"
#include "field/resample.h"
#include "field/summary.h"
#include "field/top_surface.h"
#include "field/void_mask.h"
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

// The few steps in which a field that is held differs from one that is not.

LazyField view_of(const Heightfield& field) {
    return lazy_view(field);
}

const LazyField& view_of(const LazyField& field) {
    return field;  // NOLINT(bugprone-return-const-ref-from-parameter): it is never a temporary.
}

template <class Edit>
void edit_heights(Heightfield& field, Edit edit) {
    edit(field);
}

template <class Edit>
void edit_heights(LazyField& field, Edit edit) {
    field = edited(std::move(field), [edit](Heightfield& part, const Window&) { edit(part); });
}

void blur_heights(Heightfield& field, double sigma) {
    field = blur(std::move(field), sigma);
}

void blur_heights(LazyField& field, double sigma) {
    field = blur_lazily(std::move(field), sigma);
}

template <class Field>
void fill_rim_voids(Field& field, Remarks& remarks) {
    EdgeRows edges(view_of(field));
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

template <class Field>
void replace_voids(Field& field, std::size_t count, const HeightCurve& curve, const ShapeOptions& options,
                   Remarks& remarks) {
    const bool fills = options.voids != Voids::floor;
    const char* fate = options.voids == Voids::cut ? "cut away" : fills ? "filled smoothly" : "set to the floor";
    remarks.inferences.push_back(
        {"voids", std::to_string(count),
         fmt::format("{} of its {} samples are voids, {}", count, view_of(field).whole().samples(), fate), "--voids"});
    if (fills) {
        if (options.range) fill_rim_voids(field, remarks);
        fill_voids(field);
    } else {
        edit_heights(field, [floor = static_cast<float>(curve.bottom)](Heightfield& part) {
            std::ranges::replace_if(
                part.heights, [](float height) { return std::isnan(height); }, floor);
        });
    }
}

template <class Field>
void deterrace_tile(Field& field, double level) {
    EdgeRows edges(view_of(field));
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

Window inside_border(const Layout& layout) {
    return {layout.x.margin, layout.z.margin, layout.x.cells + 1, layout.z.cells + 1};
}

LazyField with_border(LazyField field, const Layout& layout) {
    if (layout.x.margin == 0) return field;
    const auto read = [inner = field.read, inside = inside_border(layout)](const Window& window) {
        const Window shared = overlap_of(window, inside);
        if (shared == window) return inner(window.within(inside));
        Heightfield framed = field_for(window);
        if (shared.columns > 0) copy_shared(inner(shared.within(inside)), shared, framed, window);
        return framed;
    };
    return {layout.x.samples(), layout.z.samples(), layout.x.length, layout.z.length, read, std::move(field.workspace)};
}

LazyField finished_voids(const LazyField& field, const Layout& layout) {
    return with_border(void_mask(field, layout.x.cells + 1, layout.z.cells + 1), layout);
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

struct ShapePlan {
    ShapedField shaped;  ///< With neither heights nor voids.
    Layout layout;
    HeightCurve curve;
    std::size_t voids;
};

// The heights count from `datum`.
ShapePlan plan_shape(const Source& source, const MapExtent& extent, const LazyField& field, double datum,
                     const ShapeOptions& options, const limits::GridLimit& limit, Remarks& remarks) {
    const HeightSummary summary = summarise_heights(field);
    const double low = options.range ? options.range->first - datum : summary.lowest;
    const double high = options.range ? options.range->second - datum : summary.highest;
    const Layout layout = lay_out(source, field, high - low, options, limit, remarks);
    const HeightCurve curve = curve_of(low, high, layout, options);
    check_reach(source, curve, summary.lowest, summary.highest);

    ShapedField shaped{.field = {layout.x.samples(), layout.z.samples(), layout.x.length, layout.z.length},
                       .height = layout.height,
                       .frame = frame_of(source, extent, layout)};
    add_placement(shaped, source, low, layout, options, remarks);
    return {std::move(shaped), layout, curve, summary.voids};
}

// All that is done on the source's own grid.
template <class Field>
void filter_heights(Field& field, const Source& source, const ShapePlan& plan, const ShapeOptions& options,
                    Remarks& remarks) {
    // Measured before the voids are filled, as their heights lie between the levels.
    const double level = options.deterrace ? terrace_level(field, source.level) : 0;
    if (plan.voids > 0) replace_voids(field, plan.voids, plan.curve, options, remarks);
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
    if (options.blur > 0) blur_heights(field, options.blur);
    edit_heights(field, [curve = plan.curve](Heightfield& part) { apply_curve(part, curve); });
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
    LazyField view = lazy_view(field);
    view.summary = summarise_heights(field);
    ShapePlan plan = plan_shape(source, extent, view, datum, options, limits::held_grid, remarks);
    const Layout& layout = plan.layout;
    const Window finished = window_of(plan.shaped.field);
    if (plan.voids > 0) plan.shaped.voids = mask_bytes(finished_voids(view, layout), finished);
    filter_heights(field, source, plan, options, remarks);
    field = resample(std::move(field), layout.x.cells + 1, layout.z.cells + 1);
    if (options.border > 0) {
        const Heightfield inner = std::exchange(field, field_for(finished));
        copy_shared(inner, inside_border(layout), field, finished);
    }
    plan.shaped.field.heights = std::move(field.heights);
    return std::move(plan.shaped);
}

LazyShape shape_lazily(LazySource lazy, const ShapeOptions& options, Remarks& remarks) {
    const Source& source = lazy.source;
    LazyField& field = lazy.heights;
    check_shape_options(source, options);
    const ShapePlan plan = plan_shape(source, extent_of(source), field, 0, options, limits::world_grid, remarks);
    const Layout& layout = plan.layout;
    LazyShape result{.shaped = plan.shaped, .level = source.level * std::abs(layout.height / plan.curve.span)};
    if (plan.voids > 0) result.voids = finished_voids(field, layout);
    filter_heights(field, source, plan, options, remarks);
    // Shrinking reads more than it gives, so it is done once.
    const bool shrinks = inside_border(layout).samples() < field.whole().samples() / 2;
    field = resample_lazily(std::move(field), layout.x.cells + 1, layout.z.cells + 1);
    if (shrinks) field = stored(field, "Resampling");
    if (shrinks && result.voids) result.voids = stored(*result.voids, "Resampling");
    result.heights = with_border(std::move(field), layout);
    return result;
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
    const LazyField extent{2, 2, std::max(high.x - low.x, hair), std::max(high.z - low.z, hair)};
    const glm::dvec3 middle = (low + high) / 2.0;
    const auto [floor, top] = options.range.value_or(std::pair(low.y, high.y));
    const Layout layout = lay_out(source, extent, top - floor, options, limits::held_grid, remarks);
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
