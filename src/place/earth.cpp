#include "place/earth.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <string>
#include <tuple>
#include <utility>

#include "core/placement.h"
#include "field/layout.h"
#include "place/projections.h"
#include "place/warp.h"
#include "read/coordinate_system.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

constexpr int most_node_cells = 128;

// For each axis, so that their sum stays under a tenth of a cell.
constexpr double node_tolerance = 0.04;

/// Longitude and latitude over a model, by its `uv`.
class NodeGrid {
public:
    NodeGrid(Projections& projections, const ModelFrame& frame, const glm::dvec2& model_cells)
        : model_(grid_over(frame, 1, 1)),
          to_degrees_(projections.between(model_, degrees_grid(), glm::dvec2(0.5))),
          cells_(glm::max(model_cells, rim_of(frame.source).size() * frame.size / frame.inner_size)) {
        const MapPoints corners = nodes(glm::ivec2(1));
        pole = pole_within({corners[0], corners[1], corners[3], corners[2]});
    }

    int pole = 0;

    /// Row by row. A corner of a world map may lie off the Earth, and takes the place of a point further in.
    MapPoints nodes(const glm::ivec2& cells) const {
        MapPoints uvs;
        for (int row = 0; row <= cells.y; ++row) {
            for (int column = 0; column <= cells.x; ++column)
                uvs.push_back(glm::dvec2(column, row) / glm::dvec2(cells));
        }
        MapPoints degrees = transformed(to_degrees_, uvs);
        for (std::size_t i = 0; i < uvs.size(); ++i) {
            for (int step = 19; step >= 0 && !is_finite(degrees[i]); --step) {
                degrees[i] = transformed(to_degrees_, {0.5 + (uvs[i] - 0.5) * (step / 20.0)})[0];
            }
        }
        return degrees;
    }

    /// How far interpolating along each axis strays, in the model's cells.
    glm::dvec2 error_of(const glm::ivec2& cells) const {
        MapPoints fine = nodes(2 * cells);
        for (glm::dvec2& node : fine) node = on_chart(node, pole);
        const auto at = [&](const glm::ivec2& node) { return fine[node.y * (2 * cells.x + 1) + node.x]; };
        glm::dvec2 worst(0);
        for (int row = 0; row <= 2 * cells.y; ++row) {
            for (int column = 1 - row % 2; column <= 2 * cells.x; column += 2) {
                const glm::ivec2 node(column, row);
                const int axis = row % 2;
                const glm::ivec2 along(1 - axis, axis);
                const glm::ivec2 across = glm::ivec2(axis, 1 - axis) * (node[1 - axis] == 0 ? 1 : -1);
                const glm::dvec2 miss = (at(node - along) + at(node + along)) / 2.0 - at(node);
                const glm::dvec2 steps = 2.0 * glm::dvec2(cells) / cells_;
                const glm::dvec2 u = (at(node + along) - at(node - along)) / 2.0 * steps[axis];
                const glm::dvec2 v = (at(node + across) - at(node)) * steps[1 - axis];
                const double error = glm::length(on_grid({{0, u.x, v.x, 0, u.y, v.y}}, miss));
                if (std::isfinite(error)) worst[axis] = std::max(worst[axis], error);
            }
        }
        return worst;
    }

private:
    MapGrid model_;
    PointTransform to_degrees_;
    glm::dvec2 cells_;  ///< Of the source or of the model, whichever are the finer.
};

void set_coordinates(Placement& place, const ModelFrame& frame, const glm::dvec2& model_cells, Remarks& remarks) {
    Projections projections;
    const std::string& crs = frame.source.grid.crs;
    if (!projections.is_on_earth(crs)) return;
    const NodeGrid grid(projections, frame, model_cells);
    // The error falls with the square of the count. One cell is no guide: on a map across the equator its middle is
    // right.
    const auto needed = [](const glm::ivec2& cells, const glm::dvec2& error) {
        return glm::ivec2(
            glm::clamp(glm::ceil(glm::dvec2(cells) * glm::sqrt(error / node_tolerance)), 1.0, 1.0 * most_node_cells));
    };
    glm::ivec2 cells = needed(glm::ivec2(8), grid.error_of(glm::ivec2(8)));
    glm::dvec2 error = grid.error_of(cells);
    while (glm::max(cells, needed(cells, error)) != cells) {
        cells = glm::max(cells, needed(cells, error));
        error = grid.error_of(cells);
    }
    const MapPoints nodes = grid.nodes(cells);
    const MapBox box = box_round(nodes);
    if (!std::ranges::all_of(nodes, is_finite) || std::abs(box.centre().y) > 90) {
        remarks.warnings.emplace_back("its coordinates lie off the Earth; assign it the right coordinate system");
        return;
    }
    if (error.x + error.y > 1) {
        remarks.warnings.emplace_back(
            "its projection bends so much that its longitudes and latitudes are rough in places; a smaller part, with "
            "--crs local, has them right");
    }

    // Rounded to a tenth of a millimetre, so that the last bit of a maths library's answer cannot change a bake.
    const double turns = std::round(wrapped_degrees(box).low.x - box.low.x);
    const auto kept = [&](const glm::dvec2& node) { return glm::round((node + glm::dvec2(turns, 0)) * 1e9) / 1e9; };
    place.crs = projections.short_name(crs);
    place.bounds = {kept(box.low).x, std::max(kept(box.low).y, -90.0), kept(box.high).x,
                    std::min(kept(box.high).y, 90.0)};
    if (grid.pole != 0) place.bounds[2 + grid.pole] = 90.0 * grid.pole;
    if (grid.pole != 0 || box.size().x > 360) std::tie(place.bounds[0], place.bounds[2]) = std::pair(-180, 180);
    place.nodes = {static_cast<std::uint32_t>(cells.x + 1), static_cast<std::uint32_t>(cells.y + 1)};
    for (const glm::dvec2& node : nodes) place.coordinates.push_back({kept(node).x, kept(node).y});
}

// In degrees and in some projections, tiles of as many samples cover different ground. So lay out the neighbours too.
void warn_of_unlike_tiles(const MapExtent& tile, const Source& source, const ShapeOptions& options, Remarks& remarks) {
    const auto layout_at = [&](std::int64_t east, std::int64_t south) {
        Remarks unheard;
        const Window window{east * (tile.columns - 1), south * (tile.rows - 1), tile.columns, tile.rows};
        const glm::dvec2 size = ground_size(part_of(tile.grid, window).grid, tile.columns, tile.rows, unheard);
        ShapeOptions plain = options;
        plain.natural_height = false;
        return lay_out(source, {static_cast<int>(tile.columns), static_cast<int>(tile.rows), size.x, size.y},
                       options.range->second - options.range->first, plain, limits::world_grid, unheard);
    };
    const Layout own = layout_at(0, 0);
    const auto differ = [](double first, double second) { return std::abs(first - second) > 1e-12 * first; };
    bool sizes_differ = false;
    bool heights_differ = false;
    for (const auto& [east, south] : {std::pair(0, -1), {0, 1}, {1, 0}}) {
        try {
            const Layout other = layout_at(east, south);
            sizes_differ |= differ(own.x.length, other.x.length) || differ(own.z.length, other.z.length);
            heights_differ |= differ(own.height, other.height);
        } catch (const Error&) {
            continue;  // There is no tile beyond a pole.
        }
    }
    if (!sizes_differ && !heights_differ) return;
    const auto millimetres = [](double metres) { return fmt::format("{:.10g}", std::round(metres * 1e5) / 100); };
    std::string flags = fmt::format("--size {}x{}mm", millimetres(own.x.length), millimetres(own.z.length));
    if (!options.height) flags += fmt::format(" --height {}mm", millimetres(own.height / options.exaggeration));
    remarks.warnings.push_back(
        fmt::format("its ground size depends on its latitude, so neighbouring tiles will come out another {} and may "
                    "not match at their edges; "
                    "give them all one --size WxD{}, such as {}{}, or bake them together as a mosaic",
                    sizes_differ ? "width" : "height", options.height ? "" : " and --height", flags,
                    options.scale ? " in place of --scale" : ""));
}

}  // namespace

std::optional<Placement> place_of(const MapExtent& extent) {
    Placement place;
    Remarks unheard;
    set_coordinates(place, {.source = extent}, glm::dvec2(1), unheard);
    return is_on_earth(place) ? std::optional(std::move(place)) : std::nullopt;
}

ShapedField shape_on_earth(Source source, const ShapeOptions& options, Remarks& remarks) {
    const Source described{.kind = source.kind, .name = source.name, .metres_per_value = source.metres_per_value};
    ShapedField shaped = shape_field(std::move(source), options, remarks);
    put_on_earth(shaped, described, options, remarks);
    return shaped;
}

void put_on_earth(ShapedField& shaped, const Source& source, const ShapeOptions& options, Remarks& remarks) {
    if (options.range && options.natural_height) {
        remarks.warnings.emplace_back(
            "--height natural goes by each tile's own slopes, so tiles will not meet; give them one length as "
            "--height");
    }
    if (!shaped.place) return;
    set_coordinates(*shaped.place, shaped.frame, {shaped.field.columns - 1, shaped.field.rows - 1}, remarks);
    if (options.range) warn_of_unlike_tiles(shaped.frame.source, source, options, remarks);
}

}  // namespace terrabake
