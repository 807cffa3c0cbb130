#include "field/ground.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numeric>

#include "core/geometry.h"

namespace terrabake {
namespace {

// Lets a point on a shared edge or on the rim count as inside, whichever way the rounding went.
constexpr double edge_tolerance = 1e-7;

struct CellRange {
    int first_column, last_column, first_row, last_row;

    std::size_t count() const {
        return static_cast<std::size_t>(last_column - first_column + 1) * (last_row - first_row + 1);
    }
};

int cell_along(const Bounds& bounds, std::size_t axis, int side, double coordinate) {
    const double extent = double{bounds.high[axis]} - bounds.low[axis];
    if (!(extent > 0)) return 0;
    return static_cast<int>(std::clamp((coordinate - bounds.low[axis]) / extent * side, 0.0, side - 1.0));
}

// Chunk bounds are single precision, so they may fall a little short of the vertices.
bool spans(const Bounds& bounds, std::size_t axis, double coordinate) {
    const double slack = 1e-6 * std::max(std::abs(bounds.low[axis]), std::abs(bounds.high[axis]));
    return coordinate >= bounds.low[axis] - slack && coordinate <= bounds.high[axis] + slack;
}

}  // namespace

std::optional<Ground::Point> point_on_face(const Geometry& geometry, const Triangle& face, double x, double z,
                                           double margin) {
    const auto [a, b, c] = corners_in_metres(geometry, face);
    const glm::dvec3 across = glm::cross(b - a, c - a);
    if (!(across.y > 0)) return std::nullopt;
    const auto share = [&](const glm::dvec3& from, const glm::dvec3& to) {
        return ((from.z - z) * (to.x - x) - (from.x - x) * (to.z - z)) / across.y;
    };
    const glm::dvec3 shares(share(b, c), share(c, a), share(a, b));
    if (!(std::min({shares.x, shares.y, shares.z}) >= margin)) return std::nullopt;

    const glm::vec3 face_normal = glm::normalize(across);
    glm::vec3 normal(0);
    for (int i = 0; i < 3; ++i) {
        normal += static_cast<float>(shares[i]) * decode_normal(geometry.vertices[face[i]].normal);
    }
    const float length = glm::length(normal);
    return Ground::Point{a.y + shares.y * (b.y - a.y) + shares.z * (c.y - a.y),
                         length > 1e-6F ? normal / length : face_normal, face_normal, face, shares};
}

Ground::Ground(const Geometry& geometry) : geometry_(&geometry), indices_(geometry.chunks.size()) {}

void Ground::build_index(const Chunk& chunk, ChunkIndex& index) const {
    constexpr int finest_side = 256;
    std::vector<std::pair<Triangle, CellRange>> faces;
    for_each_triangle(*geometry_, chunk, [&](const Triangle& face) {
        const auto [a, b, c] = corners_in_metres(*geometry_, face);
        if (!(glm::cross(b - a, c - a).y > 0)) return;
        const auto cell = [&](std::size_t axis, double at) { return cell_along(chunk.bounds, axis, finest_side, at); };
        faces.emplace_back(face, CellRange{cell(0, std::min({a.x, b.x, c.x})), cell(0, std::max({a.x, b.x, c.x})),
                                           cell(2, std::min({a.z, b.z, c.z})), cell(2, std::max({a.z, b.z, c.z}))});
    });

    // Long faces touch many cells, so the grid is made coarser until the lists are in step with the faces.
    std::size_t entries = 0;
    for (index.side = finest_side;; index.side /= 2) {
        entries = 0;
        for (const auto& [face, cells] : faces) entries += cells.count();
        if (entries <= 4 * faces.size()) break;
        for (auto& [face, cells] : faces) {
            cells = {cells.first_column / 2, cells.last_column / 2, cells.first_row / 2, cells.last_row / 2};
        }
    }

    const auto for_each_entry = [&](auto&& visit) {
        for (const auto& [face, cells] : faces) {
            for (int row = cells.first_row; row <= cells.last_row; ++row) {
                for (int column = cells.first_column; column <= cells.last_column; ++column) {
                    visit(face, index.cell_starts[row * index.side + column]);
                }
            }
        }
    };
    index.cell_starts.assign(index.side * index.side + 1, 0);
    index.faces.resize(entries);
    for_each_entry([](const Triangle&, std::uint32_t& count) { ++count; });
    std::partial_sum(index.cell_starts.begin(), index.cell_starts.end(), index.cell_starts.begin());
    for_each_entry([&](const Triangle& face, std::uint32_t& end) { index.faces[--end] = face; });
}

std::optional<Ground::Point> Ground::at(double x, double z, double ceiling) const {
    std::optional<Point> highest;
    for (std::size_t i = 0; i < indices_.size(); ++i) {
        const Chunk& chunk = geometry_->chunks[i];
        if (chunk.is_base || !spans(chunk.bounds, 0, x) || !spans(chunk.bounds, 2, z)) continue;
        ChunkIndex& index = indices_[i];
        std::call_once(index.built, [&] { build_index(chunk, index); });
        const int cell =
            cell_along(chunk.bounds, 2, index.side, z) * index.side + cell_along(chunk.bounds, 0, index.side, x);
        for (std::uint32_t entry = index.cell_starts[cell]; entry < index.cell_starts[cell + 1]; ++entry) {
            const auto point = point_on_face(*geometry_, index.faces[entry], x, z, -edge_tolerance);
            if (point && point->height <= ceiling && (!highest || point->height > highest->height)) highest = point;
        }
    }
    return highest;
}

}  // namespace terrabake
