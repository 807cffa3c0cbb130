#include "overlay/emboss.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/units.h"
#include "overlay/marking/distance_field.h"
#include "overlay/marking/gullies.h"
#include "overlay/marking/legend.h"
#include "overlay/marking/pins.h"
#include "overlay/marking/stencil.h"
#include "overlay/marking/strokes.h"
#include "overlay/marking/style.h"
#include "overlay/marking/typesetter.h"
#include "overlay/marking/warnings.h"

namespace terrabake {
namespace marking {
namespace {

// In ems.
constexpr double printed_contour_width = 0.11;
constexpr double printed_route_share = 0.75;
constexpr double lettering_stroke = 0.13;

// Bounds the time that filling takes on a very fine grid.
constexpr double widest_gully_cells = 64;

/// Chooses where lettering goes on a field: within the outline, clear of other lettering, and on gentle ground.
class Embosser {
public:
    Embosser(Heightfield& field, const Outline* outline, double em) : field_(field), em_(em), stencil_(field) {
        const Point half(field.width / 2, field.depth / 2);
        if (outline) inside_ = outline_mask(*outline, field.columns, field.rows, -half, half);
    }

    void add_contours(const Contours& contours) {
        stencil_.add_contours(contours, printed_contour_width * em_);
        need(printed_contour_width * em_);
    }

    void add_strokes(std::vector<Stroke> strokes, bool among_contours) {
        simplify_strokes(strokes, em_ / 50, 100'000);
        const auto for_each_step = [&](auto draw) {
            for (const Stroke& stroke : strokes) {
                for (std::size_t i = 1; i < stroke.points.size(); ++i) {
                    draw(stroke.points[i - 1], stroke.points[i], printed_route_share * stroke.width);
                }
            }
        };
        if (among_contours) {
            for_each_step(
                [&](const Point& a, const Point& b, double width) { stencil_.clear_beside(a, b, 2.2 * width); });
        }
        for_each_step([&](const Point& a, const Point& b, double width) {
            stencil_.add_line(a, b, width);
            need(width);
        });
        routes_.emplace(field_);
        for_each_step([&](const Point& a, const Point& b, double width) { routes_->add_line(a, b, width); });
    }

    void add_dot(const Point& point) {
        stencil_.add_line(point, point, 2 * dot_radius * em_);
        taken_.push_back(Box{point, point}.grown(dot_radius * em_));
        need(dot_radius * em_);
    }

    bool add_label(const Point& point, const TextBlock& text) {
        const Point half = (text.size / 2.0 + Point(0.25, 0)) * em_;
        std::vector<Box> boxes;
        for (const Point& way : {Point(1, 0), {-1, 0}, {0, -1}, {0, 1}, {1, -1}, {-1, -1}, {1, 1}, {-1, 1}}) {
            boxes.push_back(Box{-half, half}.moved(point + way * (half + 1.2 * dot_radius * em_)));
        }
        const std::optional<Box> box = best_of(boxes, 0);
        if (!box) return false;
        stencil_.clear(*box);
        const double radius = std::min(em_ / stencil_.cell(), widest_gully_cells);
        fill_gullies(field_, stencil_.to_grid(*box), static_cast<int>(radius));
        stencil_.add_text(text, Alignment::centre, {box->low.x + 0.25 * em_, box->high.y}, em_);
        taken_.push_back(*box);
        need(lettering_stroke * em_);
        return true;
    }

    /// On a level panel as high as the highest ground under it, since a scale bar cannot follow hills.
    bool add_legend(const Legend& legend) {
        const Point size = legend.size * legend.em;
        const Point first = -Point(field_.width, field_.depth) / 2.0 + legend.em / 2;
        const Point last = -first - size;
        constexpr int steps = 24;
        std::vector<Box> boxes;
        for (int i = 0; i < (steps + 1) * (steps + 1); ++i) {
            const Point corner = glm::mix(last, first, Point(i % (steps + 1), i / (steps + 1)) / double{steps});
            boxes.push_back({corner, corner + size});
        }
        const std::optional<Box> box = best_of(boxes, 0.15);
        if (!box) return false;

        float level = -HUGE_VALF;
        const Box cells = stencil_.to_grid(*box);
        for_each_grid_point(cells, stencil_.count(), [&](int x, int z) { level = std::max(level, field_.at(x, z)); });
        for_each_grid_point(cells, stencil_.count(), [&](int x, int z) { field_.at(x, z) = level; });
        stencil_.clear(*box);
        const auto place = [&](const Point& point) {
            return Point(box->low.x, box->high.y) + point * Point(legend.em, -legend.em);
        };
        for (const Legend::Text& text : legend.texts) {
            stencil_.add_text(text.block, Alignment::left, place(text.corner), legend.em * text.scale);
        }
        for (Legend::Patch patch : legend.patches) {
            std::ranges::transform(patch.polygon, patch.polygon.begin(), place);
            stencil_.add_polygon(patch.polygon);
        }
        taken_.push_back(*box);
        need(lettering_stroke * legend.em);
        return true;
    }

    bool holds(const Point& point) const {
        return std::abs(point.x) <= field_.width / 2 && std::abs(point.y) <= field_.depth / 2 &&
               (inside_.empty() || inside_[sample_at(point)] != 0);
    }

    void raise(double rise, Remarks& remarks) {
        for (std::size_t i = 0; i < field_.heights.size(); ++i) {
            field_.heights[i] += static_cast<float>(rise) * stencil_.at(i);
        }
        // Two samples across the finest stroke. The advice has some to spare.
        if (stencil_.cell() <= finest_ / 1.5) return;
        const double per_centimetre = 0.02 / finest_;
        remarks.warnings.push_back(fmt::format(
            "the grid's samples are {} apart, too coarse to emboss strokes of {}; give --resolution {:.3g} or more",
            format_length(stencil_.cell()), format_length(finest_),
            per_centimetre > 10 ? std::ceil(per_centimetre) : per_centimetre));
    }

private:
    std::size_t sample_at(const Point& point) const {
        const glm::ivec2 sample = glm::round(stencil_.to_grid(point));
        return field_.index(sample.x, sample.y);
    }

    void need(double width) { finest_ = std::min(finest_, width); }

    /// Of boxes that cost the same, the first. Each metre towards the back costs `backward_cost` metres of relief.
    std::optional<Box> best_of(const std::vector<Box>& boxes, double backward_cost) const {
        std::optional<Box> best;
        double least_cost = HUGE_VAL;
        for (const Box& box : boxes) {
            if (std::ranges::any_of(taken_, [&](const Box& other) { return other.meets(box); })) continue;
            const std::optional<double> cost = cost_of(box);
            if (cost && *cost - backward_cost * box.high.y < least_cost) {
                least_cost = *cost - backward_cost * box.high.y;
                best = box;
            }
        }
        return best;
    }

    /// The relief under a box, and more for any route that it would cut. Nothing if it leaves the model.
    std::optional<double> cost_of(const Box& box) const {
        const glm::ivec2 steps = glm::clamp(glm::ceil(box.size() / (0.25 * em_)), 2.0, 40.0);
        Box heights;
        double cut = 0;
        for (int row = 0; row <= steps.y; ++row) {
            for (int column = 0; column <= steps.x; ++column) {
                const Point point = glm::mix(box.low, box.high, Point(column, row) / Point(steps));
                if (!holds(point)) return std::nullopt;
                heights.add(Point(field_.height_at(point.x, point.y)));
                if (routes_) cut += routes_->at(sample_at(point));
            }
        }
        return heights.size().x + cut * em_;
    }

    Heightfield& field_;
    std::vector<std::uint8_t> inside_;
    double em_;
    Stencil stencil_;
    std::optional<Stencil> routes_;
    std::vector<Box> taken_;
    double finest_ = HUGE_VAL;
};

void emboss_legend(Embosser& embosser, const std::string& title, const Terrain& terrain, Typesetter& typesetter,
                   double em, Remarks& remarks) {
    for (const double share : {0.6, 0.45, 0.3}) {
        Typesetter trial = typesetter;
        const Legend legend = lay_out_legend(title, terrain, trial, em, share * terrain.size[0], LegendDetail::brief);
        if (legend.em > 0 && !embosser.add_legend(legend)) continue;
        typesetter = std::move(trial);
        return;
    }
    remarks.warnings.emplace_back("there is no room on the model to emboss the legend; lower --letter-height");
}

void emboss_overlays(Heightfield& field, double rise, const Overlays& overlays, const Terrain& terrain,
                     const Outline* outline, Remarks& remarks) {
    const double em = em_size(overlays, terrain, least_printed_em);
    Embosser embosser(field, outline, em);
    Typesetter typesetter(overlays.fonts);
    const bool has_contours = terrain.contours.spacing > 0;
    if (has_contours) embosser.add_contours(terrain.contours);

    const std::vector<Stroke> strokes = strokes_within(overlays, footprint(terrain), em);
    if (!strokes.empty()) embosser.add_strokes(strokes, has_contours);
    std::vector<Pin> pins = pins_within(overlays, footprint(terrain));
    std::erase_if(pins, [&](const Pin& pin) { return !embosser.holds(pin.position); });
    for (const Pin& pin : pins) embosser.add_dot(pin.position);
    if (overlays.legend) emboss_legend(embosser, *overlays.legend, terrain, typesetter, em, remarks);

    std::vector<std::string> unlabelled;
    std::size_t named = 0;
    for (const Pin& pin : pins) {
        if (pin.name.empty()) continue;
        const bool is_tried = named++ < most_labels_tried;
        const TextBlock text = is_tried ? set_label(typesetter, pin.name) : TextBlock{};
        if (!is_tried || (!text.lines.empty() && !embosser.add_label(pin.position, text)))
            unlabelled.emplace_back(pin.name);
    }
    if (!unlabelled.empty()) {
        remarks.warnings.push_back(fmt::format("there is no room to emboss {}; lower --letter-height, or raise --size",
                                               list_names(unlabelled)));
    }
    typesetter.report(remarks);
    embosser.raise(rise, remarks);
}

}  // namespace
}  // namespace marking

double emboss(Heightfield& field, double rise, const Overlays& overlays, const Terrain& terrain, const Outline* outline,
              Remarks& remarks) {
    marking::emboss_overlays(field, rise, overlays, terrain, outline, remarks);
    return std::ranges::max(field.heights);
}

double emboss_resolution(double side, std::optional<double> letter_height) {
    Terrain terrain;
    terrain.size = {side, 0, side};
    const double em = marking::em_size({.letter_height = letter_height}, terrain, marking::least_printed_em);
    return 0.02 / (marking::lettering_stroke * em);
}

void check_embossed_mesh(const Terrain& terrain, double rise, Remarks& remarks) {
    if (terrain.max_error <= rise / 2) return;
    remarks.warnings.push_back(fmt::format(
        "the mesh is up to {} off, which blurs what --emboss raised by {}; give --max-error {:.3g}mm and no "
        "--max-triangles",
        format_length(terrain.max_error), format_length(rise), rise * 1000 / 5));
}

}  // namespace terrabake
