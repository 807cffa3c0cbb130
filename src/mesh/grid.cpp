// A vertex for every sample.
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "mesh/base.h"
#include "mesh/cut/cutter.h"
#include "mesh/height_lattice.h"
#include "mesh/mesher.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

std::size_t grid_triangle_count(const Heightfield& field, bool with_base) {
    const std::size_t across = field.columns - 1;
    const std::size_t down = field.rows - 1;
    return 2 * across * down + (with_base ? base_triangle_count(2 * (across + down)) : 0);
}

void require_grid_within_cap(const Heightfield& field, std::size_t triangles, const MeshOptions& options) {
    if (options.max_triangles && triangles > *options.max_triangles) {
        throw Error(
            fmt::format("a {} x {} grid has {} triangles, past --max-triangles {}; lower --resolution or use "
                        "--mesh adaptive",
                        field.columns, field.rows, triangles, *options.max_triangles));
    }
}

// Every cell is cut along the same diagonal, which keeps strips long.
void triangulate_row(const Heightfield& field, int row, Triangle* triangles) {
    for (int column = 0; column + 1 < field.columns; ++column) {
        const auto back = static_cast<std::uint32_t>(field.index(column, row));
        const auto front = static_cast<std::uint32_t>(field.index(column, row + 1));
        *triangles++ = {back, front, back + 1};
        *triangles++ = {back + 1, front, front + 1};
    }
}

MeshResult whole_grid(const Heightfield& field, const HeightLattice& lattice) {
    const auto [lowest, highest] = std::ranges::minmax(field.heights);
    lattice.require_room(lowest, highest);

    MeshResult result{.mesh = {.lattice = lattice.stored()}, .height_step = lattice.step()};
    Mesh& mesh = result.mesh;
    const std::size_t triangles_per_row = 2 * static_cast<std::size_t>(field.columns - 1);
    mesh.points.resize(field.heights.size());
    mesh.triangles.resize(triangles_per_row * (field.rows - 1));
    std::vector<double> worst(field.rows);
    std::vector<double> squares(field.rows);
    tbb::parallel_for(0, field.rows, [&](int row) {
        for (int column = 0; column < field.columns; ++column) {
            const std::int32_t y = lattice.stored_coordinate(field.at(column, row));
            mesh.points[field.index(column, row)] = {column, y, row};
            const double error = std::abs(y * mesh.lattice.step[1] - field.at(column, row));
            worst[row] = std::max(worst[row], error);
            squares[row] += error * error;
        }
        if (row + 1 < field.rows) triangulate_row(field, row, &mesh.triangles[triangles_per_row * row]);
    });
    result.max_error = std::ranges::max(worst);
    result.rms_error = std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0) / field.heights.size());
    return result;
}

}  // namespace

MeshResult mesh_grid(const Heightfield& field, double height, const MeshOptions& options) {
    const HeightLattice lattice(field, height, std::min(height / 65536, options.max_error.value_or(height)));
    if (!cut::cuts_anything(options.outline, field)) {
        require_grid_within_cap(field, grid_triangle_count(field, options.with_base), options);
        return whole_grid(field, lattice);
    }
    cut::Cutter cutter(field, *options.outline, options.with_base, std::nullopt);
    cut::CutMesh inside = cutter.cut(whole_grid(field, lattice).mesh, {.lattice = lattice, .every_sample = true});
    require_grid_within_cap(field, inside.triangles, options);
    return cutter.finish(std::move(inside.mesh), lattice.step());
}

}  // namespace terrabake
