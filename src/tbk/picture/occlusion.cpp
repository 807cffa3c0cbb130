// Horizon mapping (Max, 1988). The sky is lost below the horizon in each of 16 directions; what a plane of the same
// slope would lose is not counted, since the shader's sky light already follows the normal.
#include "tbk/picture/occlusion.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <span>
#include <vector>

#include "tbk/picture/rim.h"

namespace terrabake::tbk {
namespace {

/// Whole steps on the grid, so that a row of samples reads a row of heights. Each is used both ways.
constexpr std::array<glm::ivec2, 8> horizon_lines{{{1, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 1}, {-1, 2}, {-1, 1}, {-2, 1}}};

/// Stored heights ripple by about this much, which must not dapple a plane.
constexpr float least_hollow = 0.004F;

/// For each cell of a run along a row, the steepest rise per metre in one direction. Nothing stands beyond the rim.
void find_horizons(const Heightfield& cells, const glm::ivec2& first, const glm::ivec2& direction, double reach,
                   std::span<float> rises) {
    const double run = glm::length(glm::dvec2(direction) * glm::dvec2(cells.cell_width(), cells.cell_depth()));
    const double most = std::max(reach / run, 1.0);
    std::ranges::fill(rises, -1e6F);
    const float* here = &cells.heights[cells.index(first.x, first.y)];
    for (int steps = 1; steps <= std::min<double>(most, cells.columns + cells.rows); steps *= 2) {
        const glm::ivec2 start = first + direction * steps;
        if (start.y < 0 || start.y >= cells.rows) break;
        const float* there = &cells.heights[cells.index(0, start.y)];
        const auto per_metre = static_cast<float>(1 / (run * steps));
        const int end = std::min(static_cast<int>(rises.size()), cells.columns - start.x);
        for (int x = std::max(0, -start.x); x < end; ++x) {
            const float rise = (there[x + start.x] - here[x]) * per_metre;
            rises[x] = rise > rises[x] ? rise : rises[x];
        }
    }
}

float sine_of_rise(float rise) {
    return rise / std::sqrt(1 + rise * rise);
}

void occlude_run(const Heightfield& cells, const glm::ivec2& first, int count, double reach, Image& image) {
    std::vector<float> ahead(count);
    std::vector<float> behind(count);
    std::vector<float> lost(count);
    for (const glm::ivec2& line : horizon_lines) {
        find_horizons(cells, first, line, reach, ahead);
        find_horizons(cells, first, -line, reach, behind);
        for (int x = 0; x < count; ++x) {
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
    Rgba8* pixels = &image.at(first.x, first.y);
    for (const float share : lost) (*pixels++)[0] = static_cast<std::uint8_t>(255.5F - 255 * std::min(share, 1.0F));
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

// Where the world's means know of no hollows, this much of the detail's darkness still shows.
constexpr float least_detail = 0.6F;

/// Where the middle of a texel lies among the nodes of its side.
struct NodePlace {
    int node;
    float share;  ///< Of the next one.
};

std::vector<NodePlace> node_places(int texels, int margin) {
    const int span = texels - 2 * margin;
    std::vector<NodePlace> places;
    for (int texel = -margin; texel < span + margin; ++texel) {
        // The texels that two tiles share follow the nodes on their border alone.
        const int halves = texel < tile_margin ? 0 : texel >= span - tile_margin ? 2 * span : 2 * texel + 1;
        const int node = std::min(halves / (2 * shade_spacing), shade_nodes(span) - 2);
        places.push_back({node, static_cast<float>(halves - 2 * shade_spacing * node) / (2 * shade_spacing)});
    }
    return places;
}

/// Calls `add(texel, weight)` for a tent round a node, within the texels that count.
void for_each_in_tent(int node, int margin, int blind, int texels, auto add) {
    const int middle = margin + node * shade_spacing;
    for (int texel = std::max(middle - shade_spacing, blind); texel < std::min(middle + shade_spacing, texels - blind);
         ++texel) {
        add(texel, 2 * shade_spacing - std::abs(2 * (texel - middle) + 1));
    }
}

PlaneOf<float> mean_darkness(const Image& detail, const Plane& shade, int margin, int blind) {
    PlaneOf<float> means(shade.width, shade.height);
    std::vector<int> columns(detail.width);
    for (int row = 0; row < means.height; ++row) {
        std::ranges::fill(columns, 0);
        int down = 0;
        for_each_in_tent(row, margin, blind, detail.height, [&](int y, int weight) {
            const Rgba8* pixels = &detail.at(0, y);
            for (int x = 0; x < detail.width; ++x) columns[x] += weight * (255 - pixels[x][0]);
            down += weight;
        });
        for (int column = 0; column < means.width; ++column) {
            int sum = 0;
            int across = 0;
            for_each_in_tent(column, margin, blind, detail.width, [&](int x, int weight) {
                sum += weight * columns[x];
                across += weight;
            });
            means.row(row)[column] = static_cast<float>(sum) / static_cast<float>(std::max(down * across, 1));
        }
    }
    return means;
}

}  // namespace

Image occlusion_of(const Heightfield& corners, double reach, ForEach for_each, std::optional<int> band) {
    const Heightfield cells = cell_centres(corners);
    Image image{cells.columns, cells.rows, std::vector<Rgba8>(cells.heights.size())};
    for_each(cells.rows, [&](int row) {
        if (!band || row < *band || row >= cells.rows - *band || cells.columns <= 2 * *band) {
            occlude_run(cells, {0, row}, cells.columns, reach, image);
        } else {
            for (const int left : {0, cells.columns - *band}) occlude_run(cells, {left, row}, *band, reach, image);
        }
    });
    return image;
}

Plane shaded_darkness(const Image& detail, const Plane& shade, int margin, int blind) {
    // At each node, the darkness is an offset plus a gain times the detail's.
    const PlaneOf<float> means = mean_darkness(detail, shade, margin, blind);
    PlaneOf<glm::vec2> lines(shade.width, shade.height);
    for (std::size_t i = 0; i < lines.values.size(); ++i) {
        const float own = means.values[i];
        const float stored = static_cast<float>(std::clamp(shade.values[i], 0, 255 * shade_unit)) / shade_unit;
        const float wanted = std::max(stored, least_detail * own);
        // A far horizon hides the near ones, and so lowers their contrast.
        const float gain = (std::min(own, wanted) + 1) / (std::max(own, wanted) + 1);
        lines.values[i] = {wanted - gain * own + 0.5F, gain};
    }

    const auto between = [](const glm::vec2& from, const glm::vec2& to, float share) {
        return from * (1 - share) + to * share;
    };
    const std::vector<NodePlace> across = node_places(detail.width, margin);
    const std::vector<NodePlace> down = node_places(detail.height, margin);
    Plane darkness(detail.width, detail.height);
    std::vector<glm::vec2> row(lines.width);
    for (int y = 0; y < darkness.height; ++y) {
        for (int node = 0; node < lines.width; ++node)
            row[node] = between(lines.row(down[y].node)[node], lines.row(down[y].node + 1)[node], down[y].share);
        const Rgba8* pixels = &detail.at(0, y);
        std::int32_t* out = darkness.row(y);
        for (int x = 0; x < darkness.width; ++x) {
            const glm::vec2 line = between(row[across[x].node], row[across[x].node + 1], across[x].share);
            out[x] = std::clamp(static_cast<int>(line.x + line.y * static_cast<float>(255 - pixels[x][0])), 0, 255);
        }
    }
    return darkness;
}

}  // namespace terrabake::tbk
