// The adaptive mesher's outline: refine to a bound, then take triangles away while the bound holds.
#include <fmt/format.h>

#include <string>

#include "mesh/adaptive/cap.h"
#include "mesh/adaptive/extract.h"
#include "mesh/adaptive/improve.h"
#include "mesh/adaptive/refine.h"
#include "mesh/adaptive/schedule.h"
#include "mesh/base.h"
#include "mesh/mesher.h"
#include "terrabake/error.h"

namespace terrabake {
namespace adaptive {

namespace {

Draft draft_to_bound(const Tolerance& tolerance, const MeshOptions& options) {
    const Schedule schedule = schedule_for(options.effort, false);
    const auto report = [&](int steps) {
        if (options.progress) options.progress(steps / (2.0 * schedule.rounds + 2));
    };
    Draft draft = refine(tolerance, options.with_base, !options.shared_rim);
    report(1);
    if (schedule.rounds > 0) collapse_edges(draft, tolerance, first_collapse);
    for (int round = 1; round <= schedule.rounds; ++round) {
        report(2 * round);
        relax(draft, tolerance, schedule.relax);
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

std::string describe_error(double error, const Tolerance& tolerance) {
    // Rounded up, so that the figure can be typed back in.
    const double enough = error * 1.001;
    return fmt::format("{:.4g}mm ({:.4g}%)", enough * 1000, enough / tolerance.lattice().height() * 100);
}

}  // namespace
}  // namespace adaptive

MeshResult mesh_adaptive(const Heightfield& field, double height, const MeshOptions& options) {
    using namespace adaptive;
    require_room_for_corners(options);
    const Land land(field, height);
    if (!options.max_error) return mesh_to_cap(land, options);

    const Tolerance tolerance(land, *options.max_error);
    std::size_t needed = 0;
    {
        Draft draft = draft_to_bound(tolerance, options);
        needed = static_cast<std::size_t>(draft.triangles);
        if (needed <= options.max_triangles.value_or(needed)) {
            MeshResult result = extract(draft, tolerance);
            if (result.max_error <= tolerance.bound()) return result;
            throw Error("the samples lie too far outside --range to be held to so small a --max-error; widen either");
        }
    }
    // The search for a cap tries harder and may move the rim, so it can still meet both limits.
    MeshResult capped = mesh_to_cap(land, options);
    if (capped.max_error <= tolerance.bound()) return capped;
    throw Error(fmt::format(
        "no mesh meets both limits: --max-error {:.4g}mm needs {} triangles, and --max-triangles {} "
        "needs an error of {}; raise one of them",
        *options.max_error * 1000, needed, *options.max_triangles, describe_error(capped.max_error, tolerance)));
}

}  // namespace terrabake
