#include "mesh/split.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "core/geometry.h"
#include "core/plinth.h"
#include "core/units.h"
#include "mesh/base.h"
#include "mesh/fill_water.h"
#include "mesh/pack.h"
#include "mesh/surface.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

// Where one axis is cut, in order.
using CutLines = std::vector<std::int32_t>;

// As a spreadsheet names its columns.
std::string row_letters(std::size_t row) {
    return (row < 26 ? "" : row_letters(row / 26 - 1)) + static_cast<char>('A' + row % 26);
}

std::pair<std::int32_t, std::int32_t> surface_range(const Mesh& mesh, std::size_t axis) {
    const auto [low, high] = std::ranges::minmax(mesh.points, {}, [&](const SurfacePoint& p) { return p[axis]; });
    return {low[axis], high[axis]};
}

double pieces_along(const Mesh& mesh, std::size_t axis, double bed) {
    const auto [low, high] = surface_range(mesh, axis);
    // A model of just two beds makes two pieces, whichever way its size was rounded.
    return std::max(std::ceil((high - low) * mesh.lattice.step[axis] / bed - 1e-6), 1.0);
}

CutLines even_lines(const Mesh& mesh, std::size_t axis, std::int64_t pieces, std::int32_t shift) {
    const auto [low, high] = surface_range(mesh, axis);
    CutLines lines;
    for (std::int64_t i = 1; i < pieces; ++i) {
        lines.push_back(low + static_cast<std::int32_t>((high - low) * i / pieces) + shift);
    }
    return lines;
}

void cut_along(Mesh& mesh, std::size_t axis, std::int32_t line) {
    split_edges(mesh, [&](std::uint32_t from, std::uint32_t to) -> std::optional<SurfacePoint> {
        const SurfacePoint& a = mesh.points[from];
        const SurfacePoint& b = mesh.points[to];
        if (std::min(a[axis], b[axis]) >= line || std::max(a[axis], b[axis]) <= line) return std::nullopt;
        return point_between(a, b, static_cast<double>(line - a[axis]) / (b[axis] - a[axis]));
    });
}

std::size_t band_of(const Mesh& mesh, const Triangle& triangle, std::size_t axis, const CutLines& lines) {
    const std::int32_t highest =
        std::max({mesh.points[triangle[0]][axis], mesh.points[triangle[1]][axis], mesh.points[triangle[2]][axis]});
    return std::ranges::lower_bound(lines, highest) - lines.begin();
}

Mesh mesh_of_triangles(const Mesh& whole, const std::vector<Triangle>& triangles) {
    Mesh part{whole.lattice};
    for (const Triangle& triangle : triangles) {
        const auto first = static_cast<std::uint32_t>(part.points.size());
        for (const std::uint32_t point : triangle) part.points.push_back(whole.points[point]);
        part.triangles.push_back({first, first + 1, first + 2});
    }
    weld_surface(part);
    return part;
}

// Nothing if a line just touches the outline, which pinches a piece.
std::optional<std::vector<Piece>> cut_into_pieces(Mesh mesh, const CutLines& x_lines, const CutLines& z_lines,
                                                  double depth) {
    for (const std::int32_t line : x_lines) cut_along(mesh, 0, line);
    for (const std::int32_t line : z_lines) cut_along(mesh, 2, line);
    weld_surface(mesh);

    const std::size_t columns = x_lines.size() + 1;
    std::vector<std::vector<Triangle>> cells(columns * (z_lines.size() + 1));
    for (const Triangle& triangle : mesh.triangles) {
        cells[band_of(mesh, triangle, 2, z_lines) * columns + band_of(mesh, triangle, 0, x_lines)].push_back(triangle);
    }
    std::vector<Piece> pieces;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (cells[i].empty()) continue;
        Geometry geometry = pack_geometry(mesh_of_triangles(mesh, cells[i]));
        if (!try_add_base(geometry, depth)) return std::nullopt;
        pieces.push_back({row_letters(i / columns) + std::to_string(i % columns + 1), std::move(geometry)});
    }
    return pieces;
}

}  // namespace

std::vector<Piece> split_terrain(const Terrain& terrain, double bed_width, double bed_depth) {
    if (terrain.mesh_kind == MeshKind::keep) {
        throw Error("--split cuts a height field, not a kept mesh; bake with --mesh adaptive", Error::Kind::usage);
    }
    const Mesh mesh = fine_surface(fill_water(terrain));
    if (mesh.triangles.empty()) throw Error("the terrain has no surface to split; bake it again");
    const double columns = pieces_along(mesh, 0, bed_width);
    const double rows = pieces_along(mesh, 2, bed_depth);
    if (!(columns * rows <= most_pieces)) {
        throw Error(
            fmt::format("a bed of {} x {} takes {} x {} pieces, past the limit of {}; give a larger --split or a "
                        "smaller --size",
                        format_length(bed_width), format_length(bed_depth), format_number(columns, 1),
                        format_number(rows, 1), most_pieces));
    }
    const double depth = base_depth(terrain.geometry).value_or(-floor_height(terrain));
    for (const std::int32_t shift : {0, 1, -1, 3, -3, 9, -9, 27}) {
        auto pieces = cut_into_pieces(mesh, even_lines(mesh, 0, static_cast<std::int64_t>(columns), shift),
                                      even_lines(mesh, 2, static_cast<std::int64_t>(rows), shift), depth);
        if (pieces) return std::move(*pieces);
    }
    throw Error("the terrain's edge touches itself, so its pieces cannot be closed; try another --split");
}

}  // namespace terrabake
