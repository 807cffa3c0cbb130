#include "overlay/markings.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/placement.h"
#include "core/units.h"
#include "overlay/marking/canvas.h"
#include "overlay/marking/legend.h"
#include "overlay/marking/pins.h"
#include "overlay/marking/plaque.h"
#include "overlay/marking/routes.h"
#include "overlay/marking/strokes.h"
#include "overlay/marking/style.h"
#include "overlay/marking/surface.h"
#include "overlay/marking/typesetter.h"
#include "overlay/marking/warnings.h"

namespace terrabake {
namespace marking {
namespace {

/// What can be settled before there is a mesh.
struct Plan {
    double em = 0;
    double route_em = 0;
    Legend legend;
    std::vector<Stroke> strokes;
    std::vector<Pin> pins;
    std::size_t legend_share = 0;
    std::size_t route_share = 0;
    std::size_t pin_share = 0;
};

Plan plan_markings(const Overlays& overlays, const Terrain& terrain, Typesetter& typesetter) {
    Plan plan{em_size(overlays, terrain, least_shown_em), route_em_size(overlays, terrain)};
    if (overlays.legend) {
        // A narrow model's plaque is wider than the model, rather than too small to read.
        const double width = std::max(0.92 * terrain.size[0], std::min(0.92 * longest_side(terrain), 30 * plan.em));
        const double em = std::min(plan.em, std::max(0.85 * plan.em, least_shown_em));
        plan.legend = lay_out_legend(*overlays.legend, terrain, typesetter, em, width, LegendDetail::full);
        plan.legend_share = plaque_triangles(plan.legend);
    }
    plan.strokes = strokes_within(overlays, footprint(terrain), plan.route_em);
    plan.pins = pins_within(overlays, footprint(terrain).grown(dot_radius * plan.em));

    // Routes and points each have half, and whatever the other leaves.
    const std::size_t room = overlays.max_triangles - std::min(overlays.max_triangles, plan.legend_share);
    const std::size_t routes_want = route_triangles(plan.strokes, plan.route_em, room);
    Typesetter scratch = typesetter;
    plan.pin_share = pin_triangles(plan.pins, scratch, std::max(room / 2, room - routes_want));
    plan.route_share = std::min(routes_want, room - plan.pin_share);
    return plan;
}

std::vector<Pin> pins_on(const Surface& surface, const std::vector<Pin>& pins, double em) {
    std::vector<Pin> found;
    for (const Pin& pin : pins) {
        if (const auto on = surface.nearest(pin.position, dot_radius * em))
            found.push_back({*on, pin.name, pin.colour});
    }
    return found;
}

void warn_of_names_off_model(const Overlays& overlays, const Surface& surface, double em, Remarks& remarks) {
    std::vector<std::string> names;
    for (const Features& file : overlays.files) {
        for (const Features::Point& point : file.points) {
            if (!point.name.empty() && !surface.nearest(point.position, dot_radius * em)) names.push_back(point.name);
        }
    }
    if (names.empty()) return;
    remarks.warnings.push_back(
        fmt::format("{} {} off the model, and not shown", list_names(names), names.size() == 1 ? "is" : "are"));
}

void warn_of_bare_legend(const Terrain& terrain, Remarks& remarks) {
    if (!terrain.place) {
        remarks.warnings.emplace_back(
            "the legend has no scale bar or north arrow, since the source is not a survey with a size on the ground");
    } else if (!is_on_earth(*terrain.place)) {
        remarks.warnings.emplace_back("the legend has no north arrow, since the source has no coordinate system");
    }
}

Markings draw_markings(const Overlays& overlays, const Terrain& terrain, Remarks& remarks, const Heightfield* finer) {
    Typesetter typesetter(overlays.fonts);
    const Plan plan = plan_markings(overlays, terrain, typesetter);
    const Surface surface(terrain);
    Canvas canvas;

    std::vector<Stroke> strokes = strokes_on(surface, plan.strokes);
    const std::vector<Pin> pins = pins_on(surface, plan.pins, plan.em);
    // The reader has spoken of files that miss the whole rectangle.
    if (!plan.strokes.empty() && strokes.empty()) {
        remarks.warnings.emplace_back("the overlays' lines all lie outside the outline, and are not shown");
    }
    if (!plan.strokes.empty() || !plan.pins.empty()) warn_of_names_off_model(overlays, surface, plan.em, remarks);
    draw_routes(canvas, std::move(strokes), surface, plan.route_em, plan.route_share, remarks);
    draw_pins(canvas, pins, terrain, Surface(terrain, finer), typesetter, plan.em, plan.pin_share, remarks);
    draw_plaque(canvas, plan.legend, terrain);
    if (overlays.legend) warn_of_bare_legend(terrain, remarks);
    typesetter.report(remarks);
    return std::move(canvas).finish();
}

}  // namespace
}  // namespace marking

std::size_t marking_triangles(const Overlays& overlays, const Terrain& terrain) {
    if (overlays.files.empty() && !overlays.legend) return 0;
    marking::Typesetter typesetter(overlays.fonts);
    const marking::Plan plan = marking::plan_markings(overlays, terrain, typesetter);
    return plan.legend_share + plan.route_share + plan.pin_share;
}

Markings make_markings(const Overlays& overlays, const Terrain& terrain, Remarks& remarks, const Heightfield* finer) {
    if (overlays.files.empty() && !overlays.legend) return {};
    return marking::draw_markings(overlays, terrain, remarks, finer);
}

}  // namespace terrabake
