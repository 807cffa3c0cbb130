#include "core/source.h"

#include <fmt/format.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include "core/limits.h"
#include "terrabake/error.h"

namespace terrabake {

glm::dvec3 area_normal(const SourceMesh& mesh, const Triangle& triangle) {
    const glm::dvec3& first = mesh.positions[triangle[0]];
    return glm::cross(mesh.positions[triangle[1]] - first, mesh.positions[triangle[2]] - first);
}

std::pair<glm::dvec3, glm::dvec3> corners_of(const SourceMesh& mesh) {
    glm::dvec3 low = mesh.positions.front();
    glm::dvec3 high = low;
    for (const glm::dvec3& position : mesh.positions) {
        low = glm::min(low, position);
        high = glm::max(high, position);
    }
    return {low, high};
}

MapExtent extent_of(const Source& source) {
    if (!source.mesh) return {source.georeference.value_or(pixel_grid()), source.field.columns, source.field.rows};
    const auto [low, high] = corners_of(*source.mesh);
    const int columns = std::max(source.field.columns, 2);
    const int rows = std::max(source.field.rows, 2);
    const glm::dvec3 span = glm::max(high - low, 1e-6 * std::max(high.x - low.x, high.z - low.z));
    const glm::dvec2 cell(span.x / (columns - 1), span.z / (rows - 1));
    const double north = source.up == UpAxis::z ? -1 : 1;
    return {{{low.x - cell.x / 2, cell.x, 0, north * (low.z - cell.y / 2), 0, north * cell.y}}, columns, rows};
}

bool within_grid_limits(double columns, double rows) {
    return limits::held_grid.admits(columns, rows);
}

void check_grid(std::int64_t columns, std::int64_t rows) {
    if (columns < 2 || rows < 2) {
        throw Error(fmt::format("it is {} x {} samples, and a terrain needs at least 2 on each side; use a larger one",
                                columns, rows));
    }
    if (!within_grid_limits(static_cast<double>(columns), static_cast<double>(rows))) {
        throw Error(fmt::format(
            "its {} x {} samples are past the limit of {} in all and {} on a side; "
            "from a GeoTIFF, PNG or raw file, bake a world with --lod or take a part with --window or --crop",
            columns, rows, limits::grid_samples, limits::grid_side));
    }
}

Heightfield blank_field(std::int64_t columns, std::int64_t rows) {
    check_grid(columns, rows);
    return {static_cast<int>(columns), static_cast<int>(rows), static_cast<double>(columns - 1),
            static_cast<double>(rows - 1), std::vector<float>(static_cast<std::size_t>(columns * rows))};
}

}  // namespace terrabake
