#include "overlay/marking/routes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "core/units.h"
#include "overlay/marking/ribbon.h"
#include "overlay/marking/simplify.h"

namespace terrabake::marking {
namespace {

// In ems: how far a route may stray when seen from above, and from the ground, before more triangles are spent.
constexpr double plan_tolerance = 0.04 * route_width;
constexpr double height_tolerance = 0.06 * route_width;

// In ems, over the highest ground under a route. Each further colour lies a step higher.
constexpr double route_clearance = 0.07 * route_width;
constexpr double order_step = 0.04 * route_width;

struct RoutePlan {
    std::vector<Stroke> strokes;
    std::vector<std::vector<Rib>> ribs;
    std::size_t triangles = 0;
    double strayed = 0;
};

/// The closest course that takes at most `most` triangles on level ground.
RoutePlan plan_routes(const std::vector<Stroke>& strokes, double em, std::size_t most) {
    const bool round_ends = strokes.size() * (triangles_in_round_ends + triangles_a_stretch) <= most / 2;
    for (std::size_t bends = most / triangles_a_stretch;;) {
        RoutePlan plan{strokes};
        plan.strayed = simplify_strokes(plan.strokes, plan_tolerance * em, bends);
        std::size_t used = 0;
        for (const Stroke& stroke : plan.strokes) {
            plan.triangles += triangles_between(plan.ribs.emplace_back(ribs_of(stroke, round_ends)));
            used += stroke.points.size() - 2;
        }
        if (plan.triangles <= most || bends == 0) return plan;
        bends = std::min(bends, used) * most / plan.triangles * 19 / 20;
    }
}

/// Returns how many it left out.
std::size_t keep_longest(std::vector<Stroke>& strokes, std::size_t most) {
    if (strokes.size() <= most) return 0;
    std::vector<std::pair<double, std::size_t>> ranks;
    for (std::size_t i = 0; i < strokes.size(); ++i) ranks.emplace_back(-length_of(strokes[i].points), i);
    std::ranges::sort(ranks);
    std::vector<Stroke> longest;
    for (std::size_t i = 0; i < most; ++i) longest.push_back(std::move(strokes[ranks[i].second]));
    strokes = std::move(longest);
    return ranks.size() - most;
}

/// Every stroke's ribs, which are kept, with closely spaced ones between them, which may be.
struct RouteProfile {
    std::vector<Section> sections;
    std::vector<bool> kept;
    std::vector<std::size_t> ends;
};

/// Starts each climb of more than `step` one section early, since a straight way up would cut the corner of a wall.
void clear_walls(std::span<Section> sections, double step) {
    const std::vector<Section> laid(sections.begin(), sections.end());
    const auto raise = [&](Section& section, const Section& neighbour) {
        if (neighbour.middle.y - section.middle.y <= step) return;
        section.middle.y = neighbour.middle.y;
        for (glm::dvec3& edge : section.edges) edge.y = std::max(edge.y, neighbour.middle.y);
    };
    for (std::size_t i = 1; i < laid.size(); ++i) {
        raise(sections[i - 1], laid[i]);
        raise(sections[i], laid[i - 1]);
    }
}

RouteProfile survey_routes(const RoutePlan& plan, const Surface& surface, double spacing) {
    RouteProfile profile;
    for (const std::vector<Rib>& ribs : plan.ribs) {
        double height = 0;
        const auto add = [&](const Rib& rib, bool is_kept) {
            height = profile.sections.emplace_back(lay_rib(rib, surface, height)).middle.y;
            profile.kept.push_back(is_kept);
        };
        for (std::size_t i = 0; i < ribs.size(); ++i) {
            const Rib& a = ribs[i == 0 ? 0 : i - 1];
            const Rib& b = ribs[i];
            const double steps = std::ceil(glm::distance(a.middle, b.middle) / spacing);
            for (int step = 1; step < steps; ++step) {
                const double share = step / steps;
                const Point middle = glm::mix(a.middle, b.middle, share);
                // Simplifying may have cut a corner of the model's edge.
                if (!surface.height(middle)) continue;
                add({middle, {glm::mix(a.sides[0], b.sides[0], share), glm::mix(a.sides[1], b.sides[1], share)}},
                    false);
            }
            add(b, true);
        }
        clear_walls(std::span(profile.sections).subspan(profile.ends.empty() ? 0 : profile.ends.back()), 6 * spacing);
        profile.ends.push_back(profile.sections.size());
    }
    return profile;
}

}  // namespace

std::size_t route_triangles(std::vector<Stroke> strokes, double em, std::size_t most) {
    if (strokes.empty()) return 0;
    // Coarser than they are drawn, since they are not smoothed yet.
    simplify_strokes(strokes, route_width * em / 4, most / triangles_a_stretch);
    // With room for the ends of pieces that an outline may cut.
    double count = 200 + triangles_a_stretch * 1.5 * length_of(strokes) / (route_width * em);
    for (const Stroke& stroke : strokes) count += 3.0 * static_cast<double>(triangles_between(ribs_of(stroke, true)));
    return static_cast<std::size_t>(std::min(count, static_cast<double>(most)));
}

void draw_routes(Canvas& canvas, std::vector<Stroke> strokes, const Surface& surface, double em, std::size_t allowance,
                 Remarks& remarks) {
    // The rest is kept for following the ground.
    const std::size_t level_share = allowance * 2 / 3;
    const std::size_t left_out = keep_longest(strokes, level_share / (2 * triangles_a_stretch));
    const RoutePlan plan = plan_routes(strokes, em, level_share);

    RouteProfile profile = survey_routes(plan, surface, sample_spacing(plan.strokes, route_width * em / 4));
    const auto deviation = [&](std::size_t point, std::size_t first, std::size_t last) {
        const Section& p = profile.sections[point];
        const Section& a = profile.sections[first];
        const Section& b = profile.sections[last];
        return std::max({distance_to_segment(p.middle, a.middle, b.middle),
                         distance_to_segment(p.edges[0], a.edges[0], b.edges[0]),
                         distance_to_segment(p.edges[1], a.edges[1], b.edges[1])});
    };
    const double floats = keep_worst_points(profile.kept, deviation, height_tolerance * em,
                                            (allowance - plan.triangles) / triangles_a_stretch);

    for (std::size_t i = 0, next = 0; i < plan.strokes.size(); ++i) {
        std::vector<Section> sections;
        for (; next < profile.ends[i]; ++next) {
            if (profile.kept[next]) sections.push_back(profile.sections[next]);
        }
        const Stroke& stroke = plan.strokes[i];
        const double clearance = (route_clearance + order_step * static_cast<double>(stroke.order)) * em;
        draw_ribbon(canvas, sections, surface, stroke.width, clearance, stroke.colour);
    }

    if (left_out > 0) {
        remarks.warnings.push_back(
            fmt::format("the {} shortest of the overlays' {} lines are left out to keep within {} triangles; "
                        "keep only those that matter",
                        format_count(left_out), format_count(left_out + strokes.size()), format_count(allowance)));
    } else if (const double off = std::max(plan.strayed, floats); off > route_width * em) {
        remarks.warnings.push_back(
            fmt::format("the overlays' lines stray by up to {} to keep within {} triangles; give fewer or shorter ones",
                        format_length(off), format_count(allowance)));
    }
}

}  // namespace terrabake::marking
