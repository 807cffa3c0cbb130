// Contours as lines, which a viewer draws one pixel wide from any distance.
#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <vector>

#include "core/geometry.h"
#include "core/shading_constants.h"
#include "write/glb/parts.h"
#include "write/preview/shading.h"

namespace terrabake {
namespace {

constexpr double most_contour_segments = 2e6;
/// Off the ground, as a share of the terrain's longest side.
constexpr double contour_lift = 2e-4;

/// Calls `visit(corners, first, end)` for each face of the surface, with the numbers of the lines that cross it. A line
/// counts where it lies above the lowest corner and not above the highest, so level ground has none.
template <class Visit>
void for_each_contoured_face(const Terrain& terrain, Visit visit) {
    const auto line_over = [&](double y) {
        return std::floor((y - terrain.contours.origin) / terrain.contours.spacing) + 1;
    };
    for (const Chunk& chunk : terrain.geometry.chunks) {
        if (chunk.is_base) continue;
        for_each_triangle(terrain.geometry, chunk, [&](const Triangle& triangle) {
            const std::array<glm::dvec3, 3> corners = corners_in_metres(terrain.geometry, triangle);
            const auto [low, high] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
            if (line_over(low) < line_over(high)) visit(corners, line_over(low), line_over(high));
        });
    }
}

glm::dvec3 point_at_height(const glm::dvec3& low, const glm::dvec3& high, double y) {
    return high.y > low.y ? glm::mix(low, high, std::clamp((y - low.y) / (high.y - low.y), 0.0, 1.0)) : low;
}

}  // namespace

bool contours_fit_as_lines(const Terrain& terrain) {
    if (!(terrain.contours.spacing > 0)) return true;
    double segments = 0;
    for_each_contoured_face(terrain, [&](const auto&, double first, double end) { segments += end - first; });
    return segments <= most_contour_segments;
}

void add_contour_lines(GltfBuilder& gltf, const Terrain& terrain) {
    const Contours& contours = terrain.contours;
    if (!(contours.spacing > 0)) return;
    const Shader shader(terrain);
    const bool has_water = !terrain.water.map.levels.empty();
    const double lift = contour_lift * std::max(terrain.size[0], terrain.size[2]);
    std::array<std::vector<glm::dvec3>, 2> ends;  // Of the fine lines, and of the bold.
    for_each_contoured_face(terrain, [&](std::array<glm::dvec3, 3> corners, double first, double end) {
        const glm::dvec3 across = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
        const glm::dvec3 off = lift * glm::dvec3(unit_or_up(across));
        std::ranges::sort(corners, {}, [](const glm::dvec3& corner) { return corner.y; });
        const auto& [low, middle, high] = corners;
        for (int i = 0; i < static_cast<int>(end - first); ++i) {
            const double y = contours.origin + (first + i) * contours.spacing;
            const glm::dvec3 from = point_at_height(low, high, y);
            const glm::dvec3 to = y <= middle.y ? point_at_height(low, middle, y) : point_at_height(middle, high, y);
            if (from == to || (has_water && shader.is_flooded((from + to) / 2.0))) continue;
            std::vector<glm::dvec3>& list = ends[std::fmod(first + i, std::max(contours.bold_every, 1U)) == 0 ? 1 : 0];
            list.insert(list.end(), {from + off, to + off});
        }
    });

    const ShadingConstants tuning;
    gltf.start_node("contours");
    for (int bold = 0; bold < 2; ++bold) {
        if (ends[bold].empty()) continue;
        tinygltf::Material material = matte_material(bold != 0 ? "bold contours" : "contours", tuning.contour_ink);
        // A line cannot be wider, so a bold one is darker.
        material.pbrMetallicRoughness.baseColorFactor[3] = bold != 0 ? 0.9 : 0.45;
        material.alphaMode = "BLEND";
        gltf.add_mesh({.positions = std::move(ends[bold]), .material = gltf.add_material(std::move(material))});
    }
}

}  // namespace terrabake
