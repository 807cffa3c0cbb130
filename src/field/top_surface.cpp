#include "field/top_surface.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include "field/summary.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

// In cells. Coordinates written with few digits miss their grid lines by about this much.
constexpr double grid_tolerance = 0.02;

struct PlanGrid {
    glm::dvec2 corner;
    glm::dvec2 size;
    glm::dvec2 cells{1, 1};
    bool is_own = false;  ///< The mesh's vertices are its samples.

    // In cells from the corner, and exactly on a line that the point is meant to lie on.
    glm::dvec2 place(const glm::dvec3& position) const {
        glm::dvec2 point = (glm::dvec2(position.x, position.z) - corner) / size * cells;
        for (int axis = 0; axis < 2; ++axis) {
            const double line = std::floor(point[axis] + 0.5);
            const bool attracts = is_own || line == 0 || line == cells[axis];
            if (attracts && std::abs(point[axis] - line) <= grid_tolerance) point[axis] = line;
        }
        return point;
    }
};

// Walls and a floor do not keep a grid from being one.
bool looks_up(const SourceMesh& mesh, const Triangle& triangle) {
    const glm::dvec3 normal = area_normal(mesh, triangle);
    return normal.y > 1e-9 * (std::abs(normal.x) + std::abs(normal.z));
}

glm::dvec2 extent_of(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
    return glm::max(a, glm::max(b, c)) - glm::min(a, glm::min(b, c));
}

// The grid of which every upward face is half a cell, if there is one.
std::optional<PlanGrid> own_grid(const SourceMesh& mesh, PlanGrid grid, double height_tolerance) {
    glm::dvec2 extents(0);
    double faces = 0;
    for (const Triangle& triangle : mesh.triangles) {
        if (!looks_up(mesh, triangle)) continue;
        const auto plan = [&](int i) {
            return glm::dvec2(mesh.positions[triangle[i]].x, mesh.positions[triangle[i]].z);
        };
        extents += extent_of(plan(0), plan(1), plan(2));
        ++faces;
    }
    if (faces == 0) return std::nullopt;
    grid.cells = glm::round(grid.size / (extents / faces));
    grid.is_own = true;
    const bool is_sparse = grid.cells.x * grid.cells.y > 64 * faces;
    if (is_sparse || !within_grid_limits(grid.cells.x + 1, grid.cells.y + 1)) return std::nullopt;

    std::vector<double> heights(static_cast<std::size_t>((grid.cells.x + 1) * (grid.cells.y + 1)), NAN);
    for (const Triangle& triangle : mesh.triangles) {
        if (!looks_up(mesh, triangle)) continue;
        std::array<glm::dvec2, 3> points;
        for (int i = 0; i < 3; ++i) {
            const glm::dvec3& position = mesh.positions[triangle[i]];
            points[i] = grid.place(position);
            if (points[i] != glm::floor(points[i])) return std::nullopt;
            // Two heights on one sample are a step, as in a terrain of blocks, which needs a finer grid to stay one.
            double& height = heights[static_cast<std::size_t>(points[i].y * (grid.cells.x + 1) + points[i].x)];
            if (std::abs(position.y - height) > height_tolerance) return std::nullopt;
            height = position.y;
        }
        if (extent_of(points[0], points[1], points[2]) != glm::dvec2(1)) return std::nullopt;
    }
    return grid;
}

// Square cells, four to the width of the smaller triangles.
PlanGrid fine_grid(const SourceMesh& mesh, PlanGrid grid) {
    constexpr double fewest_cells = 512;
    constexpr double usual_most_cells = 4096;
    constexpr double most_samples_drawn = 1e9;
    std::vector<double> areas;
    double total_area = 0;
    for (const Triangle& triangle : mesh.triangles) {
        const double area = std::abs(area_normal(mesh, triangle).y);
        if (area > 0) areas.push_back(area);
        total_area += area / 2;
    }
    if (areas.empty()) return grid;
    const auto small = areas.begin() + static_cast<std::ptrdiff_t>(areas.size() / 10);
    std::nth_element(areas.begin(), small, areas.end());
    const double longest = std::max(grid.size.x, grid.size.y);
    const double most_cells = std::max(usual_most_cells, std::sqrt(2.0 * static_cast<double>(areas.size())));
    double cells = std::clamp(4 * longest / std::sqrt(*small), fewest_cells, most_cells);
    // Faces piled on one another in thousands would otherwise take hours to draw.
    cells = std::min(cells, longest * std::sqrt(most_samples_drawn / total_area));
    // An even count puts a line through the middle, where a modeller puts a peak or a ridge.
    grid.cells = 2.0 * glm::max(glm::round(grid.size / longest * cells / 2.0), 1.0);
    return grid;
}

class TopRaster {
public:
    TopRaster(Heightfield& field, double height_tolerance) : field_(field), tolerance_(height_tolerance) {}

    bool hides_faces() const { return hides_faces_; }

    void draw(const std::array<glm::dvec2, 3>& points, const glm::dvec3& heights) {
        // A sample on a shared edge must not fall between its two triangles by rounding.
        constexpr double slack = 1e-7;
        const double area = cross(points[1] - points[0], points[2] - points[0]);
        if (std::abs(area) < slack) return;
        const auto [top, bottom] = std::minmax({points[0].y, points[1].y, points[2].y});
        const auto [lowest, highest] = std::minmax({heights[0], heights[1], heights[2]});
        for (int row = static_cast<int>(std::ceil(top - slack)); row <= bottom + slack; ++row) {
            const auto [left, right] = span_at(points, std::clamp<double>(row, top, bottom));
            for (int column = static_cast<int>(std::ceil(left - slack)); column <= right + slack; ++column) {
                const glm::dvec2 sample(column, row);
                const glm::dvec3 shares(cross(points[1] - sample, points[2] - sample),
                                        cross(points[2] - sample, points[0] - sample),
                                        cross(points[0] - sample, points[1] - sample));
                raise(field_.at(column, row),
                      static_cast<float>(std::clamp(glm::dot(shares, heights) / area, lowest, highest)));
            }
        }
    }

private:
    static double cross(const glm::dvec2& a, const glm::dvec2& b) { return a.x * b.y - a.y * b.x; }

    static std::pair<double, double> span_at(const std::array<glm::dvec2, 3>& points, double y) {
        double left = INFINITY;
        double right = -left;
        for (int i = 0; i < 3; ++i) {
            const glm::dvec2& a = points[i];
            const glm::dvec2& b = points[(i + 1) % 3];
            if (a.y == b.y || y < std::min(a.y, b.y) || y > std::max(a.y, b.y)) continue;
            const double x = a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y));
            left = std::min(left, x);
            right = std::max(right, x);
        }
        return {left, right};
    }

    void raise(float& sample, float height) {
        hides_faces_ |= std::abs(sample - height) > tolerance_;
        if (!(sample >= height)) sample = height;
    }

    Heightfield& field_;
    double tolerance_;
    bool hides_faces_ = false;
};

[[noreturn]] void refuse_edge_on(const Source& source) {
    throw Error(fmt::format("{}: seen from above it covers no ground; give --up {}", source.name,
                            source.up == UpAxis::y ? 'z' : 'y'));
}

}  // namespace

std::pair<glm::dvec3, glm::dvec3> ground_corners_of(const Source& source) {
    const auto [low, high] = corners_of(*source.mesh);
    if (!(std::min(high.x - low.x, high.z - low.z) > 1e-30)) refuse_edge_on(source);
    return {low, high};
}

TopSurface top_surface(const Source& source, std::optional<double> datum, Remarks& remarks) {
    const SourceMesh& mesh = *source.mesh;
    const auto [low, high] = ground_corners_of(source);
    const PlanGrid bounds{{low.x, low.z}, {high.x - low.x, high.z - low.z}};
    const double height_tolerance = 1e-3 * (high.y - low.y);
    const std::optional<PlanGrid> own = own_grid(mesh, bounds, height_tolerance);
    const PlanGrid grid = own ? *own : fine_grid(mesh, bounds);

    TopSurface top{blank_field(std::llround(grid.cells.x) + 1, std::llround(grid.cells.y) + 1), datum.value_or(low.y)};
    top.field.width = grid.size.x;
    top.field.depth = grid.size.y;
    std::fill(top.field.heights.begin(), top.field.heights.end(), NAN);
    TopRaster raster(top.field, height_tolerance);
    for (const Triangle& triangle : mesh.triangles) {
        const glm::dvec3& a = mesh.positions[triangle[0]];
        const glm::dvec3& b = mesh.positions[triangle[1]];
        const glm::dvec3& c = mesh.positions[triangle[2]];
        raster.draw({grid.place(a), grid.place(b), grid.place(c)}, glm::dvec3(a.y, b.y, c.y) - top.datum);
    }

    if (summarise_heights(top.field).voids == top.field.heights.size()) refuse_edge_on(source);

    const int columns = top.field.columns;
    const int rows = top.field.rows;
    remarks.inferences.push_back({"mesh_grid", fmt::format("{}x{}", columns, rows),
                                  own ? fmt::format("it is a regular grid of {} x {}", columns, rows)
                                      : fmt::format("it is irregular, and is sampled at {} x {}", columns, rows),
                                  "--resolution or --mesh keep"});
    if (raster.hides_faces()) {
        remarks.warnings.emplace_back(
            "it has overhangs or faces under others, and only its top surface is used; --mesh keep keeps them all");
    }
    return top;
}

}  // namespace terrabake
