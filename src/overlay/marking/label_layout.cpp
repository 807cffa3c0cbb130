#include "overlay/marking/label_layout.h"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>
#include <utility>

#include "core/geometry.h"
#include "core/view.h"
#include "overlay/marking/style.h"

namespace terrabake::marking {
namespace {

// In ems.
constexpr double shortest_stem = 1.9;
constexpr double ground_clearance = 0.5;
constexpr double stem_step = 0.9;
constexpr double label_spacing = 0.2;

constexpr int stem_steps = 10;

// What each fault costs, where lengthening the stem by a step costs 1.
constexpr double off_centre_cost = 1.5;
constexpr double covered_stem_cost = 2;
constexpr double covered_dot_cost = 9;
constexpr double crossed_text_cost = 16;
constexpr double overlap_aside_cost = 1;
constexpr double overlap_above_cost = 12;
constexpr double hidden_cost = 30;

// A label that would cost more than this among the others is left out.
constexpr double most_crowding = 32;

}  // namespace

LabelLayout::LabelLayout(const Terrain& terrain, const Surface& surface, double em)
    : surface_(surface), em_(em), summit_(bounds_of(terrain.geometry).high[1]) {
    eyes_.push_back({frame_view(terrain, {}).view, true, HUGE_VAL});
    eyes_.push_back({glm::lookAt<double, glm::defaultp>({0, 1, 0}, {0, 0, 0}, {0, 0, -1}), false, overlap_above_cost});
    for (const Point& way : compass(2)) {
        const glm::dvec3 eye(way.x, 0.7, way.y);
        eyes_.push_back({glm::lookAt(eye, glm::dvec3(0), glm::dvec3(0, 1, 0)), false, overlap_aside_cost});
    }
}

LabelLayout::Seen LabelLayout::see(const Eye& eye, const glm::dvec3& foot, const Place& place) const {
    const auto project = [&](double y, const Point& offset) {
        const glm::dvec4 point = eye.view * glm::dvec4(foot.x, y, foot.z, 1);
        return (Point(point) + offset * em_) / (eye.has_perspective ? std::max(-point.z, em_) : 1);
    };
    const Box plate = place.plate.grown(label_spacing);
    const auto project_box = [&](double y, const Box& box) { return Box{project(y, box.low), project(y, box.high)}; };
    Seen seen{project_box(place.top, plate),
              project_box(place.top, Box{place.plate.low + Point(1.1, 0), place.plate.high - Point(1.1, 0)}),
              {},
              project_box(foot.y, {Point(-dot_radius), Point(dot_radius)})};
    seen.distance = -(eye.view * glm::dvec4(foot.x, 0, foot.z, 1)).z;
    seen.stem.add(project(foot.y, {-0.05, 0}));
    seen.stem.add(project(place.top, {0.05, 0}));
    return seen;
}

double LabelLayout::highest_within(const glm::dvec3& foot, double radius) const {
    const int steps = static_cast<int>(std::ceil(radius / (0.4 * em_)));
    double highest = foot.y;
    for (int row = -steps; row <= steps; ++row) {
        for (int column = -steps; column <= steps; ++column) {
            if (row * row + column * column > (steps + 1) * steps) continue;
            const Point point = Point(foot.x, foot.z) + Point(column, row) * (radius / steps);
            highest = std::max(highest, surface_.height(point).value_or(highest));
        }
    }
    return highest;
}

double LabelLayout::hidden_share(const glm::dvec3& foot, const Place& place) const {
    const glm::dmat4 to_model = glm::inverse(eyes_[0].view);
    const glm::dvec3 eye(to_model[3]);
    double hidden = 0;
    for (const double share : {0.0, 0.5, 1.0}) {
        const double right = glm::mix(place.plate.low.x, place.plate.high.x, share) * em_;
        glm::dvec3 point = glm::dvec3(foot.x, place.top, foot.z) + right * glm::dvec3(to_model[0]);
        const glm::dvec3 step = em_ * glm::normalize(eye - point);
        for (int i = 0; i < 200 && point.y < summit_; ++i, point += step) {
            if (surface_.height({point.x, point.z}).value_or(point.y) <= point.y) continue;
            hidden += 1.0 / 3;
            break;
        }
    }
    return hidden;
}

/// What the other labels make a place cost. It stops counting at `limit`.
double LabelLayout::crowding(const Label& label, const Place& place, double limit) const {
    double cost = 0;
    for (std::size_t eye = 0; eye < eyes_.size() && cost < limit; ++eye) {
        const Seen seen = see(eyes_[eye], label.foot, place);
        for (const Label& other : labels_) {
            if (&other == &label) continue;
            const Seen& theirs = other.seen[eye];
            if (seen.plate.meets(theirs.plate)) cost += eyes_[eye].weight;
            if (eye > 0) continue;
            const bool is_nearer = seen.distance < theirs.distance;
            if (seen.text.meets(theirs.stem)) cost += is_nearer ? covered_stem_cost : crossed_text_cost;
            if (seen.stem.meets(theirs.text)) cost += is_nearer ? crossed_text_cost : covered_stem_cost;
            if (seen.plate.meets(theirs.dot)) cost += covered_dot_cost;
        }
    }
    return cost;
}

bool LabelLayout::choose(Label& label) const {
    double least_cost = HUGE_VAL;
    for (std::size_t choice = 0; choice < label.lowest.size(); ++choice) {
        for (int step = 0; step < stem_steps; ++step) {
            const Place place{label.lowest[choice].top + step * stem_step * em_, label.lowest[choice].plate};
            double cost = (place.top - label.foot.y) / (stem_step * em_) + (choice > 0 ? off_centre_cost : 0);
            cost += crowding(label, place, least_cost - cost);
            if (cost < least_cost) cost += hidden_cost * hidden_share(label.foot, place);
            if (cost < least_cost) {
                least_cost = cost;
                label.place = place;
            }
        }
    }
    label.seen.clear();
    for (const Eye& eye : eyes_) label.seen.push_back(see(eye, label.foot, label.place));
    return least_cost < HUGE_VAL;
}

bool LabelLayout::add(const glm::dvec3& foot, std::span<const Box> plates) {
    Label label{foot};
    for (const Box& plate : plates) {
        // A plate never reaches below the top of its stem, but it sweeps this far round it.
        const double radius = glm::length(Point(std::max(-plate.low.x, plate.high.x), plate.high.y)) * em_;
        label.lowest.push_back(
            {std::max(foot.y + shortest_stem * em_, highest_within(foot, radius) + ground_clearance * em_), plate});
    }
    if (!choose(label) || crowding(label, label.place, HUGE_VAL) > most_crowding) return false;
    labels_.push_back(std::move(label));
    return true;
}

void LabelLayout::untangle() {
    for (int round = 0; round < 3; ++round) {
        for (Label& label : labels_) choose(label);
    }
}

}  // namespace terrabake::marking
