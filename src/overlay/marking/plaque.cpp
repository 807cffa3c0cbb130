#include "overlay/marking/plaque.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <span>
#include <vector>

#include "core/geometry.h"
#include "core/plinth.h"

namespace terrabake::marking {
namespace {

constexpr int front_columns = 256;
constexpr double steepest_sine = 0.42;

// In ems: the height of the plaque's front edge, and how far lettering and then rules stand off its face.
constexpr double lip_height = 0.3;
constexpr double layer_gap = 0.025;

constexpr Colour plaque_side{0x33, 0x36, 0x3a};

/// The face rises from `lip` at `front` to `top` at `back`. From there a level deck runs on under the model to `rear`.
struct Stand {
    double left = 0;
    double floor = 0;
    double lip = 0;
    double top = 0;
    double front = 0;
    double back = 0;
    double rear = 0;
};

template <class Visit>
void for_each_surface_triangle(const Geometry& geometry, Visit visit) {
    for (const Chunk& chunk : geometry.chunks) {
        if (chunk.is_base) continue;
        for_each_triangle(geometry, chunk, [&](const Triangle& face) { visit(corners_in_metres(geometry, face)); });
    }
}

/// The greatest z of the model in each of `front_columns` strips of X.
std::vector<double> front_edge(const Geometry& geometry, const Bounds& bounds) {
    const double strip = (double{bounds.high[0]} - bounds.low[0]) / front_columns;
    const auto column_of = [&](double x) {
        return static_cast<int>(std::clamp((x - bounds.low[0]) / strip, 0.0, front_columns - 1.0));
    };
    std::vector<double> edge(front_columns, bounds.low[2]);
    for_each_surface_triangle(geometry, [&](const std::array<glm::dvec3, 3>& corners) {
        for (std::size_t i = 0; i < 3; ++i) {
            const glm::dvec3& a = corners[i];
            const glm::dvec3& b = corners[(i + 1) % 3];
            edge[column_of(a.x)] = std::max(edge[column_of(a.x)], a.z);
            for (int column = column_of(std::min(a.x, b.x)); column < column_of(std::max(a.x, b.x)); ++column) {
                const double z = glm::mix(a.z, b.z, (bounds.low[0] + (column + 1) * strip - a.x) / (b.x - a.x));
                for (const int beside : {column, column + 1}) edge[beside] = std::max(edge[beside], z);
            }
        }
    });
    return edge;
}

Stand choose_stand(const Legend& legend, const Terrain& terrain) {
    const Point size = legend.size * legend.em;
    const Bounds bounds = bounds_of(terrain.geometry);
    const double strip = (double{bounds.high[0]} - bounds.low[0]) / front_columns;
    const double middle = (double{bounds.high[0]} + bounds.low[0]) / 2;
    const std::vector<double> edge = front_edge(terrain.geometry, bounds);

    // It goes where it fits most snugly against the model, and near the middle.
    const int covered = 2 * static_cast<int>(std::clamp(std::ceil(size.x / strip / 2), 1.0, front_columns / 2.0));
    const double deepest_deck = 1.5 * size.y;
    Stand stand;
    double least_cost = HUGE_VAL;
    for (int first = 0; first + covered <= front_columns; ++first) {
        const auto part = std::span(edge).subspan(first, covered);
        const auto [nearest, furthest] = std::ranges::minmax(part);
        const double shift = (first - (front_columns - covered) / 2.0) * strip;
        double cost = 0.3 * std::abs(shift);
        for (const double z : part) cost += (furthest - z) / covered;
        if (cost >= least_cost) continue;
        least_cost = cost;
        stand.left = middle + shift - size.x / 2;
        stand.back = furthest;
        // A deck fills the corners beside a round model. Before a ragged one the plaque stands by itself.
        stand.rear = (furthest - nearest <= deepest_deck ? nearest : furthest) - lip_height * legend.em;
    }

    // The deck must stay under the ground that it runs beneath.
    const Box deck{{stand.left, stand.rear}, {stand.left + size.x, stand.back}};
    double lowest = HUGE_VAL;
    for_each_surface_triangle(terrain.geometry, [&](const std::array<glm::dvec3, 3>& corners) {
        Box box;
        for (const glm::dvec3& corner : corners) box.add(Point(corner.x, corner.z));
        if (box.meets(deck)) lowest = std::min({lowest, corners[0].y, corners[1].y, corners[2].y});
    });
    stand.floor = floor_height(terrain);
    stand.lip = stand.floor + lip_height * legend.em;
    const double ceiling = stand.floor + 0.92 * (lowest - stand.floor);
    if (ceiling < stand.lip) stand.rear = stand.back;
    stand.top = std::clamp(ceiling, stand.lip, stand.lip + steepest_sine * size.y);
    const double rise = stand.top - stand.lip;
    stand.front = stand.back + std::sqrt(size.y * size.y - rise * rise);
    return stand;
}

void draw_stand(Canvas& canvas, const Legend& legend, const Stand& stand) {
    const double width = legend.size.x * legend.em;
    const glm::dvec3 east(1, 0, 0);
    const auto fill_across = [&](const Point& from, const Point& to, const Colour& colour) {
        const glm::dvec3 up(0, to.y - from.y, to.x - from.x);
        if (from == to) return;
        const Frame frame{{stand.left, from.y, from.x}, width * east, up, 0, glm::normalize(glm::cross(east, up))};
        canvas.fill(frame, Box{Point(0), Point(1)}.corners(), colour);
    };
    // In Z and Y, from the foot of the front over the top.
    Path profile{{stand.front, stand.floor},
                 {stand.front, stand.lip},
                 {stand.back, stand.top},
                 {stand.rear, stand.top},
                 {stand.rear, stand.floor}};
    for (std::size_t i = 0; i < profile.size(); ++i) {
        fill_across(profile[i], profile[(i + 1) % profile.size()], i == 1 ? charcoal : plaque_side);
    }
    profile.erase(std::unique(profile.begin(), profile.end()), profile.end());
    canvas.fill({{stand.left, 0, 0}, {0, 0, 1}, {0, 1, 0}, 0, -east}, profile, plaque_side);
    std::ranges::reverse(profile);
    canvas.fill({{stand.left + width, 0, 0}, {0, 0, 1}, {0, 1, 0}, 0, east}, profile, plaque_side);

    const glm::dvec3 up = glm::normalize(glm::dvec3(0, stand.top - stand.lip, stand.back - stand.front));
    const glm::dvec3 normal = glm::cross(east, up);
    Frame face{{stand.left, stand.lip, stand.front}, legend.em * east, legend.em * up, 0, normal};
    face.origin += layer_gap * legend.em * normal;
    for (const Legend::Text& text : legend.texts) {
        const double texels_in_em = text.scale > 1 ? 96 : 48;
        canvas.write(face.within(text.corner, text.scale), text.block, Alignment::left, text.colour, charcoal,
                     texels_in_em);
    }
    face.origin += layer_gap * legend.em * normal;
    for (const Legend::Patch& patch : legend.patches) canvas.fill(face, patch.polygon, patch.colour);
}

}  // namespace

std::size_t plaque_triangles(const Legend& legend) {
    if (legend.em == 0) return 0;
    Canvas scratch;
    draw_stand(scratch, legend, {.lip = 1, .top = 2, .front = 2, .back = 1});
    return scratch.triangle_count();
}

void draw_plaque(Canvas& canvas, const Legend& legend, const Terrain& terrain) {
    if (legend.em > 0) draw_stand(canvas, legend, choose_stand(legend, terrain));
}

}  // namespace terrabake::marking
