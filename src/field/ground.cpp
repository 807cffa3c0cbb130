#include "field/ground.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numeric>

#include "core/geometry.h"

namespace terrabake {
namespace {

// Lets a point on a shared edge or on the rim count as inside, whichever way the rounding went.
constexpr double edge_tolerance = 1e-7;

// An ordinary mesh has about six of each.
constexpr std::size_t most_cells_per_face = 16;
constexpr std::size_t most_faces_in_a_cell = 48;

struct PlaceOnFace {
    double height;
    glm::dvec3 shares;
    glm::dvec3 across;
};

std::optional<PlaceOnFace> place_on_face(const Geometry& geometry, const Triangle& face, double x, double z,
                                         double margin) {
    const auto [a, b, c] = corners_in_metres(geometry, face);
    const glm::dvec3 across = glm::cross(b - a, c - a);
    if (!(across.y > 0)) return std::nullopt;
    const auto share = [&](const glm::dvec3& from, const glm::dvec3& to) {
        return ((from.z - z) * (to.x - x) - (from.x - x) * (to.z - z)) / across.y;
    };
    const glm::dvec3 shares(share(b, c), share(c, a), share(a, b));
    if (!(std::min({shares.x, shares.y, shares.z}) >= margin)) return std::nullopt;
    return PlaceOnFace{a.y + shares.y * (b.y - a.y) + shares.z * (c.y - a.y), shares, across};
}

// A quick test in lattice steps, that passes all that `place_on_face` would.
bool may_cover(const std::array<glm::ivec2, 3>& plan, const glm::dvec2& point) {
    const glm::dvec2 a = glm::dvec2(plan[0]) - point;
    const glm::dvec2 b = glm::dvec2(plan[1]) - point;
    const glm::dvec2 c = glm::dvec2(plan[2]) - point;
    const glm::dvec3 areas(b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x);
    return std::abs(areas.x) + std::abs(areas.y) + std::abs(areas.z) <= 1.0001 * std::abs(areas.x + areas.y + areas.z);
}

}  // namespace

std::optional<Ground::Point> point_on_face(const Geometry& geometry, const Triangle& face, double x, double z,
                                           double margin) {
    const std::optional<PlaceOnFace> place = place_on_face(geometry, face, x, z, margin);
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

glm::ivec2 Ground::CellLists::cell_of(const glm::dvec2& point) const {
    // In this order, so that a NaN becomes zero.
    const glm::dvec2 place = (point - corner_) * cells_per_metre_;
    return {std::min(std::max(0.0, place.x), sides_.x - 1.0), std::min(std::max(0.0, place.y), sides_.y - 1.0)};
}

std::span<const std::uint32_t> Ground::CellLists::at(const glm::dvec2& point) const {
    const glm::ivec2 cell = cell_of(point);
    const std::size_t index = static_cast<std::size_t>(cell.y) * sides_.x + cell.x;
    return std::span(entries_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
}

bool Ground::CellLists::fill(std::span<const Box> items, double cells, std::size_t most_entries) {
    if (items.empty()) return true;
    Box all = items.front();
    for (const Box& item : items) all = {glm::min(all.low, item.low), glm::max(all.high, item.high)};
    const glm::dvec2 size = glm::max(all.high - all.low, 1e-30);
    corner_ = all.low;
    sides_ = glm::clamp(glm::ceil(size * std::sqrt(cells / (size.x * size.y))), 1.0, cells);
    cells_per_metre_ = glm::dvec2(sides_) / size;

    std::vector<std::array<glm::ivec2, 2>> ranges;
    ranges.reserve(items.size());
    std::size_t entries = 0;
    for (const Box& item : items) {
        const glm::dvec2 slack = 4 * edge_tolerance * (item.high - item.low);
        const auto& [first, last] =
            ranges.emplace_back(std::array{cell_of(item.low - slack), cell_of(item.high + slack)});
        entries += static_cast<std::size_t>(last.x - first.x + 1) * (last.y - first.y + 1);
    }
    if (entries > most_entries) {
        *this = {};
        return false;
    }
    // Backwards, so that filling each list from its end leaves it in order.
    const auto for_each_entry = [&](auto visit) {
        for (auto item = static_cast<std::uint32_t>(items.size()); item-- > 0;) {
            const auto& [first, last] = ranges[item];
            for (int row = first.y; row <= last.y; ++row) {
                for (int column = first.x; column <= last.x; ++column) visit(item, starts_[row * sides_.x + column]);
            }
        }
    };
    starts_.assign(static_cast<std::size_t>(sides_.x) * sides_.y + 1, 0);
    entries_.resize(entries);
    for_each_entry([](std::uint32_t, std::uint32_t& count) { ++count; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for_each_entry([&](std::uint32_t item, std::uint32_t& end) { entries_[--end] = item; });
    return true;
}

Ground::Ground(const Geometry& geometry) : geometry_(&geometry), indices_(geometry.chunks.size()) {
    std::vector<CellLists::Box> boxes;
    for (const Chunk& chunk : geometry.chunks) {
        const glm::dvec2 low(chunk.bounds.low[0], chunk.bounds.low[2]);
        const glm::dvec2 high(chunk.bounds.high[0], chunk.bounds.high[2]);
        boxes.push_back({glm::min(low, high), glm::max(low, high)});
    }
    // Chunks that lie over one another need coarser cells.
    for (double cells = 256.0 * std::min<double>(boxes.size(), 256);
         !chunks_.fill(boxes, cells, (1 << 18) + 4 * boxes.size());) {
        cells = std::max(cells / 4, 1.0);
    }
}

void Ground::build_cells(const Chunk& chunk, ChunkIndex& index) const {
    std::vector<CellLists::Box> boxes;
    for_each_triangle(*geometry_, chunk, [&](const Triangle& face) {
        const auto [a, b, c] = corners_in_metres(*geometry_, face);
        if (!(glm::cross(b - a, c - a).y > 0)) return;
        const auto plan = [&](std::size_t i) {
            const auto& position = geometry_->vertices[face[i]].position;
            return glm::ivec2(position[0], position[2]);
        };
        index.faces.push_back({{plan(0), plan(1), plan(2)}, face});
        const glm::dvec3 low = glm::min(a, glm::min(b, c));
        const glm::dvec3 high = glm::max(a, glm::max(b, c));
        boxes.push_back({{low.x, low.z}, {high.x, high.z}});
    });
    index.cells_fit = index.cells.fill(boxes, static_cast<double>(boxes.size()), most_cells_per_face * boxes.size());
}

void Ground::build_tree(ChunkIndex& index) const {
    std::vector<FaceTree::Corners> corners;
    corners.reserve(index.faces.size());
    for (const Face& face : index.faces) corners.push_back(corners_in_metres(*geometry_, face.vertices));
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
        bool is_in_this_chunk = false;
        const auto try_face = [&](std::uint32_t entry) {
            const Face& face = index.faces[entry];
            if (!may_cover(face.plan, on_lattice)) return;
            const auto place = place_on_face(*geometry_, face.vertices, x, z, -edge_tolerance);
            if (!place || !(place->height <= ceiling) || place->height < highest.height) return;
            if (place->height == highest.height && !(is_in_this_chunk && &face > highest.face)) return;
            highest = {place->height, &face};
            is_in_this_chunk = true;
        };
        const std::span<const std::uint32_t> listed = index.cells.at({x, z});
        if (index.cells_fit && listed.size() <= most_faces_in_a_cell) {
            for (const std::uint32_t entry : listed) try_face(entry);
        } else {
            std::call_once(index.has_tree, [&] { build_tree(index); });
            index.tree.visit_over(x, z, highest.height, ceiling, try_face);
        }
    }
    return highest;
}

std::optional<Ground::Point> Ground::at(double x, double z, double ceiling) const {
    const Hit hit = highest_at(x, z, ceiling);
    return hit.face == nullptr ? std::nullopt : point_on_face(*geometry_, hit.face->vertices, x, z, -edge_tolerance);
}

std::optional<double> Ground::height_at(double x, double z, double ceiling) const {
    const Hit hit = highest_at(x, z, ceiling);
    return hit.face == nullptr ? std::nullopt : std::optional(hit.height);
}

}  // namespace terrabake
