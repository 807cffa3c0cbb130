// The adaptive mesher's outline: refine to a bound, then take triangles away while the bound holds.
#include <fmt/format.h>

#include <optional>
#include <string>
#include <utility>

#include "core/units.h"
#include "mesh/adaptive/cap.h"
#include "mesh/adaptive/extract.h"
#include "mesh/adaptive/improve.h"
#include "mesh/adaptive/refine.h"
#include "mesh/adaptive/schedule.h"
#include "mesh/base.h"
#include "mesh/cut/cutter.h"
#include "mesh/mesher.h"
#include "terrabake/error.h"

namespace terrabake {
namespace adaptive {

namespace {

Draft draft_to_bound(const Tolerance& tolerance, const MeshOptions& options) {
    const Schedule schedule = schedule_for(options.effort);
    Draft draft = refine(tolerance, {.with_base = options.with_base, .free_rim = !options.shared_rim});
    const auto report = [&](int steps) {
        if (options.progress) options.progress(steps / (2.0 * schedule.rounds + 2));
    };
    report(1);
    if (schedule.is_only_for_cap) {
        const auto refined = static_cast<double>(draft.triangles);
        const double share_of_grid = refined / tolerance.input().samples.grid_triangles();
        collapse_edges(draft, tolerance, whole_collapse(share_of_grid));
        if (repays_second_collapse(share_of_grid, refined, static_cast<double>(draft.triangles)))
            collapse_edges(draft, tolerance, whole_collapse(share_of_grid));
        return draft;
    }
    if (schedule.rounds > 0) collapse_edges(draft, tolerance, first_collapse);
    for (int round = 1; round <= schedule.rounds; ++round) {
        report(2 * round);
        if (schedule.relax) relax(draft, tolerance, *schedule.relax);
        report(2 * round + 1);
        collapse_edges(draft, tolerance, schedule.collapse);
    }
    return draft;
}

void require_room_for_corners(const MeshOptions& options) {
    const std::size_t fewest = 2 + (options.with_base ? base_triangle_count(4) : 0);
    if (options.max_triangles && *options.max_triangles < fewest) {
        throw Error(fmt::format("the simplest terrain{} has {} triangles, past --max-triangles {}; raise it",
                                options.with_base ? " with a base" : "", fewest, *options.max_triangles));
    }
}

// Rounded up, so that the figures can be typed back in.
std::string describe_error(double error, const Tolerance& tolerance) {
    const std::string length = length_argument(error, Rounding::up);
    const double percentage = error * 1.001 / tolerance.lattice().height() * 100;
    return percentage < 100 ? fmt::format("{} ({}%)", length, format_number(percentage, 4)) : length;
}

// Gives nothing if the mesh is past the cap, and its count either way.
std::optional<MeshResult> mesh_to_bound(const Tolerance& tolerance, const MeshOptions& options, cut::Cutter* cutter,
                                        std::size_t& triangles) {
    Draft draft = draft_to_bound(tolerance, options);
    if (cutter == nullptr) {
        triangles = static_cast<std::size_t>(draft.triangles);
        if (triangles > options.max_triangles.value_or(triangles)) return std::nullopt;
        return extract(draft, tolerance);
    }
    cut::CutMesh inside = extract_inside(draft, tolerance, *cutter);
    triangles = inside.triangles;
    if (triangles > options.max_triangles.value_or(triangles)) return std::nullopt;
    return cutter->finish(std::move(inside.mesh), tolerance.lattice().step());
}

MeshResult mesh_to_limits(const Input& input, const MeshOptions& options, cut::Cutter* cutter) {
    if (!options.max_error) return mesh_to_cap(input, options, cutter);

    const Tolerance tolerance(input, *options.max_error);
    std::size_t needed = 0;
    if (std::optional<MeshResult> result = mesh_to_bound(tolerance, options, cutter, needed)) {
        if (result->max_error <= tolerance.bound()) return std::move(*result);
        throw Error("the samples lie too far outside --range to be held to so small a --max-error; widen either");
    }
    // The search for a cap tries harder and may move the rim, so it can still meet both limits.
    MeshResult capped = mesh_to_cap(input, options, cutter);
    if (capped.max_error <= tolerance.bound()) return capped;
    throw Error(
        fmt::format("no mesh meets both limits: --max-error {} needs {} triangles, and --max-triangles {} "
                    "needs an error of {}; raise one of them",
                    length_argument(*options.max_error), needed, *options.max_triangles,
                    describe_error(capped.max_error, tolerance)));
}

}  // namespace
}  // namespace adaptive

MeshResult mesh_adaptive(const Heightfield& field, double height, const MeshOptions& options) {
    using namespace adaptive;
    if (!cut::cuts_anything(options.outline, field)) {
        require_room_for_corners(options);
        return mesh_to_limits(Input(field, height), options, nullptr);
    }
    cut::Cutter cutter(field, *options.outline, options.with_base, options.max_triangles);
    const Heightfield smooth_outside = cutter.field_to_mesh();
    return mesh_to_limits(Input(smooth_outside, height), options, &cutter);
}

}  // namespace terrabake
