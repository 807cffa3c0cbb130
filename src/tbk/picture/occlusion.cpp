// Horizon mapping (Max, 1988). The sky is lost below the horizon in each of 16 directions; what a plane of the same
// slope would lose is not counted, since the shader's sky light already follows the normal.
#include "tbk/picture/occlusion.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <vector>

namespace terrabake::tbk {
namespace {

/// Whole steps on the grid, so that a row of samples reads a row of heights. Each is used both ways.
constexpr std::array<glm::ivec2, 8> horizon_lines{{{1, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 1}, {-1, 2}, {-1, 1}, {-2, 1}}};

/// Stored heights ripple by about this much, which must not dapple a plane.
constexpr float least_hollow = 0.004F;

/// For each cell of a row, the steepest rise per metre in one direction. Nothing stands beyond the rim.
void find_horizons(const Heightfield& cells, int row, const glm::ivec2& direction, double reach,
                   std::vector<float>& rises) {
    const double run = glm::length(glm::dvec2(direction) * glm::dvec2(cells.cell_width(), cells.cell_depth()));
    const double most = std::max(reach / run, 1.0);
    std::ranges::fill(rises, -1e6F);
    const float* here = &cells.heights[cells.index(0, row)];
    for (int steps = 1; steps <= std::min<double>(most, cells.columns + cells.rows); steps *= 2) {
        const glm::ivec2 offset = direction * steps;
        if (row + offset.y < 0 || row + offset.y >= cells.rows) break;
        const float* there = &cells.heights[cells.index(0, row + offset.y)];
        const auto per_metre = static_cast<float>(1 / (run * steps));
        for (int x = std::max(0, -offset.x), end = std::min(cells.columns, cells.columns - offset.x); x < end; ++x) {
            const float rise = (there[x + offset.x] - here[x]) * per_metre;
            rises[x] = rise > rises[x] ? rise : rises[x];
        }
    }
}

float sine_of_rise(float rise) {
    return rise / std::sqrt(1 + rise * rise);
}

Heightfield cell_centres(const Heightfield& corners) {
    Heightfield cells{corners.columns - 1, corners.rows - 1, corners.width - corners.cell_width(),
                      corners.depth - corners.cell_depth()};
    cells.heights.resize(static_cast<std::size_t>(cells.columns) * cells.rows);
    for (int y = 0; y < cells.rows; ++y) {
        for (int x = 0; x < cells.columns; ++x) {
            cells.at(x, y) =
                (corners.at(x, y) + corners.at(x + 1, y) + corners.at(x, y + 1) + corners.at(x + 1, y + 1)) / 4;
        }
    }
    return cells;
}

}  // namespace

Image occlusion_of(const Heightfield& corners, double reach, ForEach for_each) {
    const Heightfield cells = cell_centres(corners);
    Image image{cells.columns, cells.rows, std::vector<Rgba8>(cells.heights.size())};
    for_each(cells.rows, [&](int row) {
        std::vector<float> ahead(cells.columns);
        std::vector<float> behind(cells.columns);
        std::vector<float> lost(cells.columns);
        for (const glm::ivec2& line : horizon_lines) {
            find_horizons(cells, row, line, reach, ahead);
            find_horizons(cells, row, -line, reach, behind);
            for (int x = 0; x < cells.columns; ++x) {
                // On a plane the sines of two opposite horizons cancel. In a hollow they do not.
                const float sines = sine_of_rise(ahead[x]) + sine_of_rise(behind[x]) - least_hollow;
                lost[x] += (sines + std::abs(sines)) / 2;
            }
        }
        for (float& share : lost) {
            // Like a relief painter's wash, the square root brings out shallow hollows too.
            share /= 2 * horizon_lines.size();
            share = 0.95F * share / std::sqrt(share + 0.004F);
        }
        Rgba8* pixels = &image.at(0, row);
        for (const float share : lost) (*pixels++)[0] = static_cast<std::uint8_t>(255.5F - 255 * std::min(share, 1.0F));
    });
    return image;
}

}  // namespace terrabake::tbk
