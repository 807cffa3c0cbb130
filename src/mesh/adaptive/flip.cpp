#include "mesh/adaptive/flip.h"

#include <algorithm>
#include <cmath>

namespace terrabake::adaptive {
namespace {

// By how many bounds a flip may look worse at first sight, and still be scanned.
constexpr float flip_doubt = 0.15F;

// The edges ab and cd differ most where they cross, and the ground there shows that most flips are no better.
bool is_worth_a_scan(const Tolerance& tolerance, const Point& a, const Point& b, const Point& c, const Point& d) {
    const float per_area = 1 / static_cast<float>(doubled_area(c, a, d) + doubled_area(c, d, b));
    const float along_ab = static_cast<float>(doubled_area(c, a, d)) * per_area;
    const float along_cd = static_cast<float>(doubled_area(a, b, c)) * per_area;
    const glm::vec2 crossing = glm::vec2(a.x, a.z) + along_ab * glm::vec2(b.x - a.x, b.z - a.z);
    const float ground = tolerance.input().samples.between(crossing.x, crossing.y);
    return std::abs(c.y + along_cd * (d.y - c.y) - ground) <
           std::abs(a.y + along_ab * (b.y - a.y) - ground) + flip_doubt * tolerance.fit_bound();
}

}  // namespace

bool is_better_flipped(const Editor& editor, EdgeId edge, Power power) {
    const Triangulation& mesh = editor.mesh;
    const Tolerance& tolerance = editor.tolerance;
    const Plan& plan = editor.plan;
    const Point a = mesh.point(mesh.from(edge));
    const Point b = mesh.point(mesh.to(edge));
    const Point c = mesh.point(mesh.apex(edge));
    const Point d = mesh.point(mesh.apex(mesh.twin(edge)));
    if (std::min(doubled_area(c, a, d), doubled_area(c, d, b)) <= 0 || !is_worth_a_scan(tolerance, a, b, c, d))
        return false;
    const int slivers_after = plan.is_sliver(c, a, d) + plan.is_sliver(c, d, b);
    const int slivers_before = plan.is_sliver(a, d, b) + plan.is_sliver(a, b, c);
    if (slivers_after > slivers_before) return false;

    const int row_step = row_step_for(static_cast<float>(doubled_area(c, a, d) + doubled_area(c, d, b)));
    const auto cost = [&](const std::array<Point, 4>& corners, int step) {
        return split_cost(editor.samples, corners, tolerance.fit_bound(), step, power);
    };
    const std::optional<float> after = cost({c, a, d, b}, row_step);
    if (!after) return false;
    if (slivers_after == slivers_before) {
        const std::optional<float> before = cost({a, d, b, c}, row_step);
        if (before && *before <= *after) return false;
    }
    return (row_step == 1 || cost({c, a, d, b}, 1)) && tolerance.straying_sides({c, d, b}, 0b001) == 0 &&
           !tolerance.missed_pin({c, a, d}).found() && !tolerance.missed_pin({c, d, b}).found();
}

}  // namespace terrabake::adaptive
