#include "overlay/marking/ribbon.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/mesh.h"

namespace terrabake::marking {
namespace {

// Of the ridge over the eaves, as a share of the width.
constexpr double ridge_height = 0.16;

// The cosine of the sharpest turn that is mitred rather than rounded.
constexpr double mitre_limit = 0.7;

Point from_above(const glm::dvec3& point) {
    return {point.x, point.z};
}

/// How far to raise each corner of a triangle so that the surface does not break through it.
glm::dvec3 lifts_to_clear(const Surface& surface, const std::array<glm::dvec3, 3>& corners, double spacing) {
    // Rows run from the shortest side to the far corner, so that a long thin triangle takes few samples across.
    const auto side = [&](std::size_t i) { return glm::distance(corners[(i + 1) % 3], corners[(i + 2) % 3]); };
    const std::size_t tip = std::min({std::size_t{0}, std::size_t{1}, std::size_t{2}},
                                     [&](std::size_t a, std::size_t b) { return side(a) < side(b); });
    const double along = std::clamp(std::ceil(side((tip + 1) % 3) / spacing), 1.0, 256.0);
    glm::dvec3 lifts(0);
    for (int row = 0; row <= along; ++row) {
        const double across = std::clamp(std::ceil(side(tip) * (1 - row / along) / spacing), 1.0, 6.0);
        for (int column = 0; column <= across; ++column) {
            glm::dvec3 shares;
            shares[static_cast<int>(tip)] = row / along;
            shares[static_cast<int>((tip + 1) % 3)] = (1 - row / along) * (1 - column / across);
            shares[static_cast<int>((tip + 2) % 3)] = (1 - row / along) * column / across;
            const glm::dvec3 point = shares.x * corners[0] + shares.y * corners[1] + shares.z * corners[2];
            const double depth = surface.height(from_above(point)).value_or(point.y) - point.y;
            // The nearest corners do the lifting, so that the far end stays on the ground.
            lifts = glm::max(lifts, depth * shares / glm::dot(shares, shares));
        }
    }
    return lifts;
}

}  // namespace

std::vector<Rib> ribs_of(const Stroke& stroke, bool round_ends) {
    const Path& points = stroke.points;
    const double half = stroke.width / 2;
    const auto heading = [&](std::size_t from) { return glm::normalize(points[from + 1] - points[from]); };
    std::vector<Rib> ribs;
    const auto add_across = [&](const Point& middle, const Point& side) {
        ribs.push_back({middle, {half * side, -half * side}});
    };
    const auto add_end = [&](const Point& middle, const Point& side, const Point& tip, bool opens) {
        const Path left = opens ? arc(tip, side, 1) : arc(side, tip, 1);
        const Path right = opens ? arc(tip, -side, 1) : arc(-side, tip, 1);
        for (std::size_t i = 0; i < left.size(); ++i) ribs.push_back({middle, {half * left[i], half * right[i]}});
    };

    for (std::size_t i = 0; i < points.size(); ++i) {
        const bool is_last = i + 1 == points.size();
        const Point in = heading(i == 0 ? 0 : i - 1);
        const Point out = is_last ? in : heading(i);
        const double cosine = glm::dot(in, out);
        if (round_ends && (i == 0 || is_last)) {
            add_end(points[i], quarter_turn(in), is_last ? in : -in, !is_last);
        } else if (cosine >= mitre_limit) {
            add_across(points[i], quarter_turn(in + out) / (1 + cosine));
        } else {
            for (const Point& way : arc(in, out, cosine > -0.2 ? 1 : 2)) add_across(points[i], quarter_turn(way));
        }
    }
    return ribs;
}

std::size_t triangles_between(std::span<const Rib> ribs) {
    std::size_t count = 0;
    for (std::size_t i = 1; i < ribs.size(); ++i)
        count += ribs[i].middle == ribs[i - 1].middle ? 2 : triangles_a_stretch;
    return count;
}

Section lay_rib(const Rib& rib, const Surface& surface, double height) {
    const std::optional<double> found = surface.height(rib.middle);
    Section section{{rib.middle.x, found.value_or(height), rib.middle.y}, {}, {1, 1}};
    for (std::size_t side = 0; side < 2; ++side) {
        const double length = glm::length(rib.sides[side]);
        Point edge = rib.middle + rib.sides[side];
        if (found && !surface.height(edge)) {
            edge = surface.edge_between(rib.middle, edge);
            section.outward[side] = glm::distance(edge, rib.middle) / length;
        }
        // The width is measured along the ground, or a line would smear down every cliff.
        const auto on_ground = [&](const Point& point) {
            return glm::dvec3(point.x, surface.height(point).value_or(section.middle.y), point.y);
        };
        section.edges[side] = on_ground(edge);
        for (int pass = 0; pass < 2; ++pass) {
            const double reach = glm::distance(section.edges[side], section.middle);
            if (reach <= 1.01 * length) break;
            section.edges[side] = on_ground(glm::mix(rib.middle, from_above(section.edges[side]), length / reach));
        }
    }
    return section;
}

void draw_ribbon(Canvas& canvas, std::span<const Section> sections, const Surface& surface, double width,
                 double clearance, const Colour& colour) {
    struct Corner {
        glm::dvec3 position;
        double outward;
        double lift = 0;
    };
    std::vector<Corner> corners;
    std::vector<Triangle> faces;
    const auto add = [&](const glm::dvec3& position, double outward) {
        corners.push_back({position, outward});
        return static_cast<std::uint32_t>(corners.size() - 1);
    };

    std::uint32_t middle = 0;
    std::array<std::uint32_t, 2> edges{};
    for (std::size_t i = 0; i < sections.size(); ++i) {
        const Section& section = sections[i];
        const std::uint32_t last_middle = middle;
        if (i == 0 || from_above(section.middle) != from_above(sections[i - 1].middle)) middle = add(section.middle, 0);
        // The ridge clears the line between the eaves too, which matters in a gully.
        const double across = glm::distance(from_above(section.edges[0]), from_above(section.edges[1]));
        const double to_first = glm::distance(from_above(section.edges[0]), from_above(section.middle));
        const double to_second = glm::distance(from_above(section.edges[1]), from_above(section.middle));
        double ridge = section.middle.y;
        if (across > 0.99 * (to_first + to_second)) {
            ridge =
                std::max(ridge, glm::mix(section.edges[0].y, section.edges[1].y, to_first / (to_first + to_second)));
        }
        double& y = corners[middle].position.y;
        y = std::max(y, ridge + ridge_height * width);

        for (std::size_t side = 0; side < 2; ++side) {
            const std::uint32_t last_edge = edges[side];
            edges[side] = add(section.edges[side], section.outward[side]);
            if (i == 0) continue;
            const auto face = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
                const glm::dvec3& from = corners[a].position;
                const bool looks_up = glm::cross(corners[b].position - from, corners[c].position - from).y > 0;
                faces.push_back(looks_up ? Triangle{a, b, c} : Triangle{a, c, b});
            };
            face(last_middle, last_edge, edges[side]);
            if (middle != last_middle) face(last_middle, edges[side], middle);
        }
    }

    for (const Triangle& face : faces) {
        const glm::dvec3 lifts = lifts_to_clear(
            surface, {corners[face[0]].position, corners[face[1]].position, corners[face[2]].position}, width / 6);
        for (int i = 0; i < 3; ++i) corners[face[i]].lift = std::max(corners[face[i]].lift, lifts[i]);
    }
    std::vector<std::uint32_t> numbers;
    numbers.reserve(corners.size());
    for (const Corner& corner : corners) {
        const Frame frame{corner.position + glm::dvec3(0, corner.lift + clearance, 0)};
        numbers.push_back(canvas.add_line_vertex(frame, {0, 0}, corner.outward, colour));
    }
    for (const Triangle& face : faces) canvas.add_triangle(numbers[face[0]], numbers[face[1]], numbers[face[2]]);
}

}  // namespace terrabake::marking
