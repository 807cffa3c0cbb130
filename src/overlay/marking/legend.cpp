#include "overlay/marking/legend.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/placement.h"
#include "core/units.h"
#include "overlay/contours.h"
#include "overlay/round_number.h"

namespace terrabake::marking {
namespace {

constexpr Colour pale_grey{0xd4, 0xd1, 0xc8};
constexpr Colour dark_brass{0x8f, 0x76, 0x3f};

constexpr double metres_in_mile = 1609.344;
constexpr double bar_thickness = 0.42;
constexpr double rose_side = 3.8;

/// Sets `part` into `whole` with its lower left corner at `corner`.
void paste(Legend& whole, Legend part, const Point& corner) {
    for (Legend::Text& text : part.texts) {
        text.corner += corner;
        whole.texts.push_back(std::move(text));
    }
    for (Legend::Patch& patch : part.patches) {
        for (Point& point : patch.polygon) point += corner;
        whole.patches.push_back(std::move(patch));
    }
    whole.size = glm::max(whole.size, corner + part.size);
}

/// Side by side, centred in height, or from the top down, flush left. Empty parts take no room.
Legend arrange(std::vector<Legend> parts, bool is_row, double gap) {
    std::erase_if(parts, [](const Legend& part) { return part.size.x == 0; });
    if (!is_row) std::ranges::reverse(parts);
    double height = 0;
    for (const Legend& part : parts) height = std::max(height, part.size.y);
    Legend whole;
    for (Legend& part : parts) {
        const Point next = whole.size + (whole.size.x > 0 ? gap : 0);
        const Point corner = is_row ? Point(next.x, (height - part.size.y) / 2) : Point(0, next.y);
        paste(whole, std::move(part), corner);
    }
    return whole;
}

Legend text_part(const std::string& words, TextBlock block, double scale, const Colour& colour) {
    const Point size = block.size * scale;
    return {.size = size, .texts = {{words, std::move(block), {0, 0}, scale, colour}}};
}

Legend small_text(Typesetter& typesetter, const std::string& words, const Colour& colour = pale_grey) {
    return text_part(words, typesetter.set(words), 1, colour);
}

void add_frame(Legend& legend, const Box& outer, double thickness, const Colour& colour) {
    const Path out = outer.corners();
    const Path in = outer.grown(-thickness).corners();
    for (std::size_t i = 0; i < 4; ++i)
        legend.patches.push_back({{out[i], out[(i + 1) % 4], in[(i + 1) % 4], in[i]}, colour});
}

std::string format_figure(double value) {
    if (value < 100) return fmt::format("{:.3g}", value);
    const double unit = round_number_below(value, {1}) / 100;
    return format_count(static_cast<std::uint64_t>(std::min(std::round(value / unit) * unit, 1e18)));
}

std::vector<std::string> facts_of(const Terrain& terrain, LegendDetail detail) {
    std::vector<std::string> facts;
    if (terrain.place) {
        const Placement& place = *terrain.place;
        if (detail == LegendDetail::full) {
            // A scale that was asked for is given exactly.
            const bool is_whole = place.scale < 1e15 && std::abs(place.scale - std::round(place.scale)) < 1e-6;
            facts.push_back(place.scale < 1 ? format_figure(1 / place.scale) + ":1"
                            : is_whole      ? "1:" + format_count(std::llround(place.scale))
                                            : "1:" + format_figure(place.scale));
            // No one scale holds across a continent.
            if (is_on_earth(place) && place.bounds[3] - place.bounds[1] > 10) facts.back() += " at the centre";
        }
        const std::string factor = format_figure(place.exaggeration);
        facts.push_back(factor == "1" ? "True heights" : "Heights ×" + factor);
    }
    if (terrain.contours.spacing > 0 && detail == LegendDetail::full) {
        facts.push_back("Contours " + format_interval(contour_interval(terrain)));
    }
    return facts;
}

Legend facts_part(const std::vector<std::string>& facts, Typesetter& typesetter, double width) {
    std::vector<Legend> rows;
    std::string row;
    for (const std::string& fact : facts) {
        const std::string longer = fmt::format("{} · {}", row, fact);
        const bool fits = !row.empty() && typesetter.set(longer).size.x <= width;
        if (fits) rows.pop_back();
        row = fits ? longer : fact;
        rows.push_back(small_text(typesetter, row));
    }
    return arrange(std::move(rows), false, 0.04);
}

/// As long a round distance as `longest` ems hold, in the contours' units.
Legend scale_bar(const Terrain& terrain, Typesetter& typesetter, double em, double longest) {
    if (!terrain.place) return {};
    const double metres_in_em = em * terrain.place->scale;
    const double room = longest * metres_in_em;
    const bool in_feet = terrain.contours.spacing > 0 && is_in_feet(contour_interval(terrain));
    const auto [unit, name] = in_feet && room >= metres_in_mile ? std::pair{metres_in_mile, "mi"}
                              : in_feet                         ? std::pair{0.3048, "ft"}
                              : room >= 1000                    ? std::pair{1000.0, "km"}
                              : room >= 1                       ? std::pair{1.0, "m"}
                                                                : std::pair{0.001, "mm"};
    const double count = round_number_below(room / unit, {1, 2, 3, 4, 5});
    const double length = count * unit / metres_in_em;
    const int lead = static_cast<int>(std::lround(count / round_number_below(count, {1})));
    const int parts = lead == 1 ? 5 : lead == 2 ? 4 : lead;

    Legend zero = small_text(typesetter, "0");
    Legend end = small_text(typesetter, fmt::format("{} {}", format_figure(count), name));
    const double left = zero.size.x / 2;
    const double number_width = typesetter.set(format_figure(count)).size.x;
    Legend bar;
    constexpr double rule = 0.07;
    add_frame(bar, {{left, 0}, {left + length, bar_thickness}}, rule, ivory);
    for (int part = 0; part < parts; part += 2) {
        const Box box{{left + length * part / parts, 0}, {left + length * (part + 1) / parts, bar_thickness}};
        bar.patches.push_back({box.corners(), ivory});
    }
    paste(bar, std::move(zero), {0, bar_thickness + 0.1});
    paste(bar, std::move(end), {std::max(left + length - number_width / 2, 2 * left + 0.5), bar_thickness + 0.1});
    return bar;
}

Legend north_arrow(const Terrain& terrain, Typesetter& typesetter) {
    const std::optional<Point> north = true_north(terrain);
    if (!north) return {};
    const Point ahead(north->x, -north->y);
    const Point centre(rose_side / 2);
    const auto at = [&](double forward, double left) { return centre + forward * ahead + left * quarter_turn(ahead); };
    Legend rose;
    rose.patches.push_back({{at(0.6, 0), at(-1.75, 0.72), at(-1.2, 0)}, brass});
    rose.patches.push_back({{at(0.6, 0), at(-1.2, 0), at(-1.75, -0.72)}, dark_brass});
    Legend letter = small_text(typesetter, "N", ivory);
    const Point corner = at(1.25, 0) - letter.size / 2.0;
    paste(rose, std::move(letter), corner);

    Box ink{corner, rose.size};
    for (const Legend::Patch& patch : rose.patches) {
        for (const Point& point : patch.polygon) ink.add(point);
    }
    Legend trimmed;
    paste(trimmed, std::move(rose), -ink.low);
    trimmed.size = ink.size();
    return trimmed;
}

Legend framed(Legend content, const Point& padding) {
    Legend legend;
    paste(legend, std::move(content), padding);
    legend.size += padding;
    add_frame(legend, Box{Point(0), legend.size}.grown(-0.35), 0.08, brass);
    return legend;
}

}  // namespace

std::optional<Point> true_north(const Terrain& terrain) {
    if (!terrain.place || !is_on_earth(*terrain.place)) return std::nullopt;
    const Placement& place = *terrain.place;
    const Point middle(0.5);
    if (std::abs(coordinates_at(place, middle).y) > 89.9) return std::nullopt;
    const auto change = [&](const Point& step) {
        return coordinates_at(place, middle + step) - coordinates_at(place, middle - step);
    };
    const Point along_x = change({0.01, 0}) / terrain.size[0];
    const Point along_z = change({0, 0.01}) / terrain.size[2];
    // The way in which the longitude stays the same and the latitude grows.
    const Point meridian(along_z.x, -along_x.x);
    const double climb = meridian.x * along_x.y + meridian.y * along_z.y;
    if (!(std::abs(climb) > 0)) return std::nullopt;
    return glm::normalize(climb > 0 ? meridian : -meridian);
}

Legend lay_out_legend(const std::string& title, const Terrain& terrain, Typesetter& typesetter, double em, double width,
                      LegendDetail detail) {
    const std::vector<std::string> facts = facts_of(terrain, detail);
    for (;; em *= 0.93) {
        const double room = width / em;
        const Legend arrow = north_arrow(terrain, typesetter);
        // Three ways, from the most spacious: the scale bar beside the title, and then under it.
        for (const auto& [title_scale, is_wide] : {std::pair{2.2, true}, {1.7, true}, {1.6, false}}) {
            const Point padding = is_wide ? Point(1.7, 0.95) : Point(1.1, 1);
            const double gap = is_wide ? 2.2 : 1;
            double column = room - 2 * padding.x - (arrow.size.x > 0 ? arrow.size.x + gap : 0);
            const double longest_bar = std::clamp(is_wide ? room / 5 : column - 4, 4.0, 11.0);
            const Legend bar = scale_bar(terrain, typesetter, em, longest_bar);
            if (is_wide && bar.size.x > 0) column -= bar.size.x + gap;
            if (column < (is_wide ? 17 : 8)) continue;

            // A copy, so that a way that is not taken warns of nothing.
            Typesetter trial = typesetter;
            TextBlock heading = trial.set(title, column / title_scale, is_wide ? 2 : 4);
            if (is_wide && (heading.is_cut || (title_scale > 2 && heading.lines.size() > 1))) continue;
            std::vector<Legend> left{text_part(title, std::move(heading), title_scale, ivory),
                                     facts_part(facts, trial, column)};
            if (!is_wide) left.push_back(bar);
            Legend content =
                arrange({arrange(std::move(left), false, 0.06), is_wide ? bar : Legend{}, arrow}, true, gap);
            if (content.size.x == 0) return {};
            content = framed(std::move(content), padding);
            if (content.size.x > room) continue;
            typesetter = std::move(trial);
            content.em = em;
            return content;
        }
    }
}

}  // namespace terrabake::marking
