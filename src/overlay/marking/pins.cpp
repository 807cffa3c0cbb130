#include "overlay/marking/pins.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "core/units.h"
#include "overlay/marking/label_layout.h"
#include "overlay/marking/warnings.h"

namespace terrabake::marking {
namespace {

// In ems.
constexpr double label_width = 14;
constexpr double corner_radius = 0.32;
constexpr double stem_width = 0.14;
constexpr double pointer_height = 0.36;
constexpr double pointer_width = 0.8;
constexpr Point label_padding(0.5, 0.1);

constexpr std::size_t dot_triangles = 16;
constexpr std::size_t most_label_lines = 3;
constexpr double label_texels_in_em = 48;

Point plate_size(const TextBlock& text) {
    return glm::max(text.size + 2.0 * label_padding, Point(pointer_width + 2 * corner_radius, 0));
}

/// The plate sits over its pointer, or to either side of it.
std::vector<Box> plates_for(const TextBlock& text) {
    const Point size = plate_size(text);
    const double tucked = corner_radius + pointer_width / 2;
    std::vector<Box> plates;
    for (const double left : {-size.x / 2, -tucked, tucked - size.x}) {
        plates.push_back(Box{Point(0), size}.moved({left, pointer_height}));
    }
    return plates;
}

/// `plate` is in ems from the top of the stem.
void draw_label(Canvas& canvas, const TextBlock& text, const glm::dvec3& foot, double top, const Box& plate,
                double em) {
    const Frame at_foot{.origin = foot, .facing_scale = em};
    const Frame frame{.origin = {foot.x, top, foot.z}, .facing_scale = em};
    std::array<std::uint32_t, 2> last{};
    for (const int across : {-1, 0, 1}) {
        const Point point(across * stem_width / 2, 0);
        const std::array next{
            canvas.add_line_vertex(at_foot, point + Point(0, 0.9 * dot_radius), std::abs(across), ivory),
            canvas.add_line_vertex(frame, point + Point(0, 0.1), std::abs(across), ivory)};
        if (across > -1) {
            canvas.add_triangle(last[0], next[0], next[1]);
            canvas.add_triangle(last[0], next[1], last[1]);
        }
        last = next;
    }

    // Paper overlaps paper by this much, so that no crack opens.
    constexpr double overlap = 0.02;
    const double shoulder = plate.low.y + overlap;
    canvas.fill(frame, {{0, -0.04}, {pointer_width / 2, shoulder}, {-pointer_width / 2, shoulder}}, charcoal);

    const Point text_corner = (plate.low + plate.high - text.size) / 2.0;
    canvas.write(frame.within(text_corner, 1), text, Alignment::centre, ivory, charcoal, label_texels_in_em);

    // Two ends with round corners, and a strip above and below the text.
    const Box hole{text_corner + Point(-0.1, overlap), text_corner + text.size + Point(0.1, -overlap)};
    const Box centres = plate.grown(-corner_radius);
    for (const double side : {-1.0, 1.0}) {
        const double inner = side < 0 ? hole.low.x : hole.high.x;
        const double x = side < 0 ? centres.low.x : centres.high.x;
        Path end{{inner, plate.low.y}};
        for (const Point& way : arc({0, -1}, {side, 0}, 2))
            end.push_back(Point(x, centres.low.y) + corner_radius * way);
        for (const Point& way : arc({side, 0}, {0, 1}, 2))
            end.push_back(Point(x, centres.high.y) + corner_radius * way);
        end.emplace_back(inner, plate.high.y);
        if (side < 0) std::ranges::reverse(end);
        canvas.fill(frame, end, charcoal);
    }
    canvas.fill(frame, Box{{hole.low.x, plate.low.y}, {hole.high.x, hole.low.y}}.corners(), charcoal);
    canvas.fill(frame, Box{{hole.low.x, hole.high.y}, {hole.high.x, plate.high.y}}.corners(), charcoal);
}

std::size_t label_triangles(const TextBlock& text) {
    if (text.lines.empty()) return 0;
    Canvas scratch;
    draw_label(scratch, text, {}, 0, plates_for(text)[0], 1);
    return scratch.triangle_count();
}

/// The middle of a ball that rests on the surface and on any route there. A disc within it is clear however it turns.
glm::dvec3 dot_centre(const Point& position, const Surface& surface, double em) {
    const double radius = dot_radius * em;
    double y = surface.height(position).value_or(0) + radius;
    for (const Point& way : compass(2)) {
        for (const double out : {0.5, 0.8, 0.95}) {
            const auto ground = surface.height(position + out * radius * way);
            if (ground) y = std::max(y, *ground + radius * std::sqrt(1 - out * out));
        }
    }
    return {position.x, y + 0.3 * route_width * em, position.y};
}

void draw_dot(Canvas& canvas, const glm::dvec3& centre, const Colour& colour, double em) {
    const Frame frame{.origin = centre, .facing_scale = dot_radius * em};
    const std::uint32_t middle = canvas.add_line_vertex(frame, {0, 0}, 0, colour);
    // Short of 1, so that the casing is no wider than a route's.
    for (const Point& way : compass(3)) canvas.add_line_vertex(frame, way, 0.85, colour);
    for (std::uint32_t i = 0; i < dot_triangles; ++i) {
        canvas.add_triangle(middle, middle + 1 + i, middle + 1 + (i + 1) % dot_triangles);
    }
}

}  // namespace

std::vector<Pin> pins_within(const Overlays& overlays, const Box& box) {
    std::vector<Pin> pins;
    std::set<std::tuple<double, double, std::string_view>> seen;
    for (std::size_t file = 0; file < overlays.files.size(); ++file) {
        for (const Features::Point& point : overlays.files[file].points) {
            if (!box.holds(point.position) || !seen.emplace(point.position.x, point.position.y, point.name).second) {
                continue;
            }
            pins.push_back({point.position, point.name, point.colour.value_or(colour_of_file(file))});
        }
    }
    return pins;
}

TextBlock set_label(Typesetter& typesetter, std::string_view name) {
    return typesetter.set(name, label_width, most_label_lines);
}

std::size_t pin_triangles(const std::vector<Pin>& pins, Typesetter& typesetter, std::size_t most) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < pins.size() && count < most; ++i) {
        count += dot_triangles + label_triangles(set_label(typesetter, pins[i].name));
    }
    return std::min(count, most);
}

void draw_pins(Canvas& canvas, const std::vector<Pin>& pins, const Terrain& terrain, const Surface& surface,
               Typesetter& typesetter, double em, std::size_t allowance, Remarks& remarks) {
    if (pins.empty()) return;
    LabelLayout layout(terrain, surface, em);
    std::vector<std::pair<const Pin*, TextBlock>> labelled;
    std::size_t spare = allowance;
    std::vector<const Pin*> bare;
    std::vector<std::string> unlabelled;
    std::size_t named = 0;
    for (const Pin& pin : pins) {
        const bool is_tried = named < most_labels_tried;
        const TextBlock text = is_tried ? set_label(typesetter, pin.name) : TextBlock{};
        if (is_tried ? text.lines.empty() : pin.name.empty()) {
            bare.push_back(&pin);
            continue;
        }
        ++named;
        const std::size_t cost = dot_triangles + label_triangles(text);
        if (is_tried && cost <= spare && layout.add(dot_centre(pin.position, surface, em), plates_for(text))) {
            spare -= cost;
            labelled.emplace_back(&pin, text);
        } else {
            bare.push_back(&pin);
            unlabelled.emplace_back(pin.name);
        }
    }

    layout.untangle();
    for (std::size_t i = 0; i < labelled.size(); ++i) {
        const auto& [pin, text] = labelled[i];
        const glm::dvec3 foot = dot_centre(pin->position, surface, em);
        draw_dot(canvas, foot, pin->colour, em);
        draw_label(canvas, text, foot, layout.place(i).top, layout.place(i).plate, em);
    }
    // Evenly through the list, which as a rule runs along a track.
    const std::size_t dots = std::min(bare.size(), spare / dot_triangles);
    for (std::size_t i = 0; i < dots; ++i) {
        const Pin& pin = *bare[i * bare.size() / dots];
        draw_dot(canvas, dot_centre(pin.position, surface, em), pin.colour, em);
    }

    if (!unlabelled.empty()) {
        remarks.warnings.push_back(
            fmt::format("there is room for {} of the {} labels, which leaves out {}; put those that matter first, or "
                        "lower --letter-height",
                        format_count(named - unlabelled.size()), format_count(named), list_names(unlabelled)));
    }
    if (dots < bare.size()) {
        remarks.warnings.push_back(
            fmt::format("{} of the overlays' {} points are left out to keep within {} triangles; give fewer",
                        format_count(bare.size() - dots), format_count(pins.size()), format_count(allowance)));
    }
}

}  // namespace terrabake::marking
