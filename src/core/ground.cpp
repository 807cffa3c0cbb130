#include "core/ground.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numeric>
#include <utility>

#include "core/geometry.h"

namespace terrabake {
namespace {

// Lets a point on a shared edge or on the rim count as inside, whichever way the rounding went.
constexpr double edge_tolerance = 1e-7;

// The bounds of an ordinary face touch about seven cells, and a cell lists five faces.
constexpr double cells_per_face = 1;
constexpr std::size_t most_cells_per_face = 16;
constexpr std::size_t most_faces_in_a_cell = 48;

struct PlaceOnFace {
    double height;
    glm::dvec3 shares;
    glm::dvec3 across;
};

std::optional<PlaceOnFace> place_on_face(const std::array<glm::dvec3, 3>& corners, double x, double z, double margin) {
    const auto& [a, b, c] = corners;
    const glm::dvec3 across = glm::cross(b - a, c - a);
    if (!(across.y > 0)) return std::nullopt;
    const auto share = [&](const glm::dvec3& from, const glm::dvec3& to) {
        return ((from.z - z) * (to.x - x) - (from.x - x) * (to.z - z)) / across.y;
    };
    const glm::dvec3 shares(share(b, c), share(c, a), share(a, b));
    if (!(std::min({shares.x, shares.y, shares.z}) >= margin)) return std::nullopt;
    return PlaceOnFace{a.y + shares.y * (b.y - a.y) + shares.z * (c.y - a.y), shares, across};
}

Triangle in_geometry(const Chunk& chunk, const std::array<std::uint16_t, 3>& face) {
    return {chunk.first_vertex + face[0], chunk.first_vertex + face[1], chunk.first_vertex + face[2]};
}

// In lattice steps: twice the signed area between the point and each edge. Within an upward face none is positive.
inline glm::dvec3 areas_round(const Vertex* vertices, const std::array<std::uint16_t, 3>& face,
                              const glm::dvec2& point) {
    const auto corner = [&](std::size_t i) {
        return glm::dvec2(vertices[face[i]].position[0], vertices[face[i]].position[2]) - point;
    };
    const glm::dvec2 a = corner(0);
    const glm::dvec2 b = corner(1);
    const glm::dvec2 c = corner(2);
    return {b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x};
}

// A quick test that passes all that `place_on_face` would.
bool may_cover(const Vertex* vertices, const std::array<std::uint16_t, 3>& face, const glm::dvec2& point) {
    const glm::dvec3 areas = areas_round(vertices, face, point);
    return std::abs(areas.x) + std::abs(areas.y) + std::abs(areas.z) <= 1.0001 * std::abs(areas.x + areas.y + areas.z);
}

// For an upward face whose bounds touch the box.
bool touches_box(const std::array<glm::dvec3, 3>& corners, const glm::dvec2& low, const glm::dvec2& high) {
    const glm::dvec2 centre = (low + high) / 2.0;
    const glm::dvec2 reach = (high - low) * 0.501;
    bool touches = true;
    for (std::size_t i = 0; i < 3; ++i) {
        const glm::dvec3& from = corners[i];
        const glm::dvec3 along = corners[(i + 1) % 3] - from;
        touches &= along.x * (centre.y - from.z) - along.z * (centre.x - from.x) <=
                   std::abs(along.x) * reach.y + std::abs(along.z) * reach.x;
    }
    return touches;
}

}  // namespace

std::optional<Ground::Point> point_on_face(const Geometry& geometry, const Triangle& face, double x, double z,
                                           double margin) {
    const std::optional<PlaceOnFace> place = place_on_face(corners_in_metres(geometry, face), x, z, margin);
    if (!place) return std::nullopt;
    const glm::vec3 face_normal = glm::normalize(place->across);
    glm::vec3 normal(0);
    for (int i = 0; i < 3; ++i) {
        normal += static_cast<float>(place->shares[i]) * decode_normal(geometry.vertices[face[i]].normal);
    }
    const float length = glm::length(normal);
    return Ground::Point{place->height, length > 1e-6F ? normal / length : face_normal, face_normal, face,
                         place->shares};
}

template <class Item>
glm::ivec2 Ground::CellLists<Item>::cell_of(const glm::dvec2& point) const {
    // In this order, so that a NaN becomes zero.
    const glm::dvec2 place = (point - corner_) * cells_per_metre_;
    return {std::min(std::max(0.0, place.x), sides_.x - 1.0), std::min(std::max(0.0, place.y), sides_.y - 1.0)};
}

template <class Item>
std::span<const Item> Ground::CellLists<Item>::at(const glm::dvec2& point) const {
    const glm::ivec2 cell = cell_of(point);
    const std::size_t index = static_cast<std::size_t>(cell.y) * sides_.x + cell.x;
    return std::span(entries_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
}

template <class Item>
template <class Touches>
bool Ground::CellLists<Item>::fill(std::span<const Item> items, std::span<const Box> boxes, double cells,
                                   std::size_t most_entries, Touches touches) {
    if (items.empty()) return true;
    Box all = boxes.front();
    for (const Box& item : boxes) all = {glm::min(all.low, item.low), glm::max(all.high, item.high)};
    const glm::dvec2 size = glm::max(all.high - all.low, 1e-30);
    corner_ = all.low;
    sides_ = glm::clamp(glm::ceil(size * std::sqrt(cells / (size.x * size.y))), 1.0, cells);
    cells_per_metre_ = glm::dvec2(sides_) / size;

    std::vector<std::array<glm::ivec2, 2>> ranges;
    ranges.reserve(items.size());
    std::size_t entries = 0;
    for (const Box& item : boxes) {
        const glm::dvec2 slack = 4 * edge_tolerance * (item.high - item.low);
        const auto& [first, last] =
            ranges.emplace_back(std::array{cell_of(item.low - slack), cell_of(item.high + slack)});
        entries += static_cast<std::size_t>(last.x - first.x + 1) * (last.y - first.y + 1);
    }
    if (entries > most_entries) {
        *this = {};
        return false;
    }
    const glm::dvec2 cell_size = 1.0 / cells_per_metre_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> listed(entries);
    std::size_t count = 0;
    for (std::uint32_t item = 0; item < items.size(); ++item) {
        const auto& [first, last] = ranges[item];
        for (int row = first.y; row <= last.y; ++row) {
            for (int column = first.x; column <= last.x; ++column) {
                const glm::dvec2 low = corner_ + glm::dvec2(column, row) * cell_size;
                listed[count] = {row * sides_.x + column, item};
                count += touches(item, Box{low, low + cell_size}) ? 1 : 0;
            }
        }
    }
    listed.resize(count);

    // A counting sort, backwards so that each list is in order.
    starts_.assign(static_cast<std::size_t>(sides_.x) * sides_.y + 1, 0);
    for (const auto& [cell, item] : listed) ++starts_[cell];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    entries_.resize(count);
    while (count-- > 0) entries_[--starts_[listed[count].first]] = items[listed[count].second];
    return true;
}

Ground::Ground(const Geometry& geometry) : geometry_(&geometry), indices_(geometry.chunks.size()) {
    std::vector<Box> boxes;
    for (const Chunk& chunk : geometry.chunks) {
        const glm::dvec2 low(chunk.bounds.low[0], chunk.bounds.low[2]);
        const glm::dvec2 high(chunk.bounds.high[0], chunk.bounds.high[2]);
        boxes.push_back({glm::min(low, high), glm::max(low, high)});
    }
    std::vector<std::uint32_t> numbers(boxes.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    // Chunks that lie over one another need coarser cells.
    double cells = 256 * std::min<double>(boxes.size(), 256);
    const std::size_t most_entries = (1 << 18) + 4 * boxes.size();
    while (!chunks_.fill(numbers, boxes, cells, most_entries, [](std::uint32_t, const Box&) { return true; })) {
        cells = std::max(cells / 4, 1.0);
    }
}

void Ground::build_cells(const Chunk& chunk, ChunkIndex& index) const {
    std::vector<Box> boxes;
    std::vector<FaceTree::Corners> corners;
    for_each_triangle(*geometry_, chunk, [&](const Triangle& face) {
        const auto [a, b, c] = corners_in_metres(*geometry_, face);
        if (!(glm::cross(b - a, c - a).y > 0)) return;
        const auto vertex = [&](std::size_t i) { return static_cast<std::uint16_t>(face[i] - chunk.first_vertex); };
        index.faces.push_back({vertex(0), vertex(1), vertex(2)});
        corners.push_back({a, b, c});
        boxes.push_back({{std::min({a.x, b.x, c.x}), std::min({a.z, b.z, c.z})},
                         {std::max({a.x, b.x, c.x}), std::max({a.z, b.z, c.z})}});
    });
    index.cells_fit = index.cells.fill(
        index.faces, boxes, cells_per_face * static_cast<double>(boxes.size()), most_cells_per_face * boxes.size(),
        [&](std::uint32_t face, const Box& cell) { return touches_box(corners[face], cell.low, cell.high); });
}

void Ground::build_tree(const Chunk& chunk, ChunkIndex& index) const {
    std::vector<FaceTree::Corners> corners;
    corners.reserve(index.faces.size());
    for (const Face& face : index.faces) corners.push_back(corners_in_metres(*geometry_, in_geometry(chunk, face)));
    index.tree = FaceTree(corners);
}

Ground::Hit Ground::highest_at(double x, double z, double ceiling) const {
    Hit highest;
    if (!std::isfinite(x) || !std::isfinite(z)) return highest;
    const Lattice& lattice = geometry_->lattice;
    const glm::dvec2 on_lattice((x - lattice.origin[0]) / lattice.step[0], (z - lattice.origin[2]) / lattice.step[2]);
    for (const std::uint32_t number : chunks_.at({x, z})) {
        const Chunk& chunk = geometry_->chunks[number];
        if (chunk.is_base) continue;
        ChunkIndex& index = indices_[number];
        std::call_once(index.has_cells, [&] { build_cells(chunk, index); });

        // Of faces at one height, the last in the first chunk counts, in whatever order they are met.
        const Face* best_here = nullptr;
        const Vertex* const vertices = geometry_->vertices.data() + chunk.first_vertex;
        const auto try_face = [&](const Face& face) {
            if (!may_cover(vertices, face, on_lattice)) return;
            const auto place =
                place_on_face(corners_in_metres(*geometry_, in_geometry(chunk, face)), x, z, -edge_tolerance);
            if (!place || !(place->height <= ceiling) || place->height < highest.height) return;
            if (place->height == highest.height && !(best_here != nullptr && &face > best_here)) return;
            highest = {place->height, in_geometry(chunk, face)};
            best_here = &face;
        };
        const std::span<const Face> listed = index.cells.at({x, z});
        if (index.cells_fit && listed.size() <= most_faces_in_a_cell) {
            for (const Face& face : listed) try_face(face);
        } else {
            std::call_once(index.has_tree, [&] { build_tree(chunk, index); });
            index.tree.visit_over(x, z, highest.height, ceiling,
                                  [&](std::uint32_t face) { try_face(index.faces[face]); });
        }
    }
    return highest;
}

std::optional<double> Ground::height_on_sheet(double x, double z) const {
    const Lattice& lattice = geometry_->lattice;
    const glm::dvec2 point((x - lattice.origin[0]) / lattice.step[0], (z - lattice.origin[2]) / lattice.step[2]);
    for (const std::uint32_t number : chunks_.at({x, z})) {
        const Chunk& chunk = geometry_->chunks[number];
        if (chunk.is_base) continue;
        ChunkIndex& index = indices_[number];
        std::call_once(index.has_cells, [&] { build_cells(chunk, index); });
        const std::span<const Face> listed = index.cells.at({x, z});
        if (listed.size() > most_faces_in_a_cell) break;
        const Vertex* const vertices = geometry_->vertices.data() + chunk.first_vertex;
        for (const Face& face : listed) {
            const glm::dvec3 areas = areas_round(vertices, face, point);
            if (!(std::max(std::max(areas.x, areas.y), areas.z) <= 0)) continue;
            const auto y = [&](std::size_t corner) { return vertices[face[corner]].position[1]; };
            const double steps = glm::dot(areas, glm::dvec3(y(0), y(1), y(2))) / (areas.x + areas.y + areas.z);
            return lattice.origin[1] + lattice.step[1] * steps;
        }
    }
    // On the rim, off it, or among crowded faces.
    return height_at(x, z);
}

std::optional<Ground::Point> Ground::at(double x, double z, double ceiling) const {
    const Hit hit = highest_at(x, z, ceiling);
    return hit.face ? point_on_face(*geometry_, *hit.face, x, z, -edge_tolerance) : std::nullopt;
}

std::optional<double> Ground::height_at(double x, double z, double ceiling) const {
    const Hit hit = highest_at(x, z, ceiling);
    return hit.face ? std::optional(hit.height) : std::nullopt;
}

}  // namespace terrabake
