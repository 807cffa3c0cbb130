#include "overlay/water_surface.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <map>
#include <set>
#include <utility>

#include "core/edge_loops.h"
#include "core/geometry.h"

namespace terrabake {
namespace {

/// Cells of the water's grid, from `low` up to but not including `high`.
struct CellBox {
    glm::ivec2 low;
    glm::ivec2 high;
};

/// Covers the deep water of one level with few boxes, that keep off water that lies lower. Over land
/// that does, the map keeps them from being drawn.
class BoxCover {
public:
    BoxCover(const WaterBodies& bodies, float level) : bodies_(bodies), level_(level) {
        const CellBox all{glm::ivec2(0), {bodies.levels.columns - 1, bodies.levels.rows - 1}};
        if (const Contents contents = visit(all); contents.has_water()) boxes.push_back(contents.water);
    }

    std::vector<CellBox> boxes;

private:
    struct Contents {
        CellBox water{glm::ivec2(1 << 30), glm::ivec2(0)};  ///< Round what has no box yet.
        bool is_blocked = false;

        bool has_water() const { return water.low.x < water.high.x; }
        void add(const CellBox& box) { water = {glm::min(water.low, box.low), glm::max(water.high, box.high)}; }
    };

    Contents scan(const CellBox& box) const {
        Contents contents;
        for (int row = box.low.y; row <= box.high.y; ++row) {
            for (int column = box.low.x; column <= box.high.x; ++column) {
                const float level = bodies_.levels.at(column, row);
                if (level == level_ && bodies_.ground.at(column, row) < level) contents.add(box);
                contents.is_blocked = contents.is_blocked || level < level_;
            }
        }
        return contents;
    }

    Contents visit(const CellBox& box) {
        const glm::ivec2 sides = box.high - box.low;
        const int axis = sides.x >= sides.y ? 0 : 1;
        if (sides[axis] <= 4) return scan(box);
        std::array halves{box, box};
        halves[0].high[axis] = halves[1].low[axis] = box.low[axis] + sides[axis] / 2;
        Contents whole;
        const std::array parts{visit(halves[0]), visit(halves[1])};
        whole.is_blocked = parts[0].is_blocked || parts[1].is_blocked;
        for (const Contents& part : parts) {
            if (!part.has_water()) continue;
            if (whole.is_blocked) {
                boxes.push_back(part.water);
            } else {
                whole.add(part.water);
            }
        }
        return whole;
    }

    const WaterBodies& bodies_;
    float level_;
};

using ConvexPiece = std::vector<glm::dvec2>;

/// Without the corners that a mesh has put along the straight parts.
OutlineRing straightened(const OutlineRing& ring, double tolerance) {
    OutlineRing corners;
    for (std::size_t i = 0; i < ring.size(); ++i) {
        if (!corners.empty()) {
            const glm::dvec2 here = ring[i] - corners.back();
            const glm::dvec2 next = ring[(i + 1) % ring.size()] - corners.back();
            if (std::abs(here.x * next.y - here.y * next.x) <= tolerance * glm::length(here)) continue;
        }
        corners.push_back(ring[i]);
    }
    return corners;
}

/// Cuts an outline into trapezoids with a sweep along Z. Each lasts as long as the same two edges bound it.
std::vector<ConvexPiece> trapezoids_of(const Outline& outline, double tolerance) {
    std::vector<std::array<glm::dvec2, 2>> edges;
    std::set<double> stops;
    for (const OutlineRing& whole : outline.rings) {
        const OutlineRing ring = straightened(whole, tolerance);
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const glm::dvec2& next = ring[(i + 1) % ring.size()];
            stops.insert(next.y);
            if (ring[i].y != next.y)
                edges.push_back(ring[i].y < next.y ? std::array{ring[i], next} : std::array{next, ring[i]});
        }
    }
    std::ranges::stable_sort(edges, {}, [](const auto& edge) { return edge[0].y; });
    const auto point_at = [&](std::size_t edge, double z) {
        const auto& [from, to] = edges[edge];
        return glm::dvec2(glm::mix(from.x, to.x, (z - from.y) / (to.y - from.y)), z);
    };

    std::vector<ConvexPiece> pieces;
    std::vector<std::size_t> crossed;
    std::map<std::pair<std::size_t, std::size_t>, double> open;  // From the two edges to the Z at which they met.
    std::size_t next_edge = 0;
    for (auto stop = stops.begin(); stop != stops.end(); ++stop) {
        const double z = *stop;
        std::erase_if(crossed, [&](std::size_t edge) { return edges[edge][1].y <= z; });
        while (next_edge < edges.size() && edges[next_edge][0].y <= z) crossed.push_back(next_edge++);
        std::ranges::stable_sort(crossed, {},
                                 [&](std::size_t edge) { return point_at(edge, (z + *std::next(stop)) / 2).x; });
        decltype(open) going_on;
        for (std::size_t i = 0; i + 1 < crossed.size(); i += 2) {
            const auto before = open.extract({crossed[i], crossed[i + 1]});
            going_on[{crossed[i], crossed[i + 1]}] = before ? before.mapped() : z;
        }
        for (const auto& [sides, start] : open) {
            const auto [left, right] = sides;
            pieces.push_back({point_at(left, start), point_at(left, z), point_at(right, z), point_at(right, start)});
        }
        open = std::move(going_on);
    }
    return pieces;
}

/// The part on the side of `limit` that `way` points to.
ConvexPiece clipped(const ConvexPiece& piece, int axis, double limit, double way) {
    ConvexPiece kept;
    for (std::size_t i = 0; i < piece.size(); ++i) {
        const glm::dvec2& next = piece[(i + 1) % piece.size()];
        const double here = (piece[i][axis] - limit) * way;
        const double there = (next[axis] - limit) * way;
        if (here >= 0 && piece[i] != next) kept.push_back(piece[i]);
        if (here * there < 0) kept.push_back(glm::mix(piece[i], next, here / (here - there)));
    }
    return kept;
}

std::uint32_t add_water_vertex(Water& water, const glm::vec3& position, const glm::vec3& normal) {
    water.vertices.push_back({{position.x, position.y, position.z}, {normal.x, normal.y, normal.z}});
    return static_cast<std::uint32_t>(water.vertices.size() - 1);
}

void add_level_piece(const ConvexPiece& piece, float level, Water& water) {
    if (piece.size() < 3) return;
    const auto first = static_cast<std::uint32_t>(water.vertices.size());
    for (const glm::dvec2& corner : piece) {
        const std::uint32_t vertex = add_water_vertex(water, {corner.x, level, corner.y}, {0, 1, 0});
        if (vertex >= first + 2) water.indices.insert(water.indices.end(), {first, vertex - 1, vertex});
    }
}

/// The level of any deep water at the corners of the cell that holds a point, or NaN.
float deep_level_at(const WaterBodies& bodies, const glm::dvec3& point) {
    const Heightfield& levels = bodies.levels;
    const glm::dvec2 place((point.x + levels.width / 2) / levels.cell_width(),
                           (point.z + levels.depth / 2) / levels.cell_depth());
    const glm::dvec2 last(levels.columns - 1, levels.rows - 1);
    if (glm::distance(place, glm::clamp(place, glm::dvec2(0), last)) > 0.5) return NAN;
    const glm::ivec2 cell = glm::clamp(place, glm::dvec2(0), last - 1.0);
    for (int corner = 0; corner < 4; ++corner) {
        const std::size_t sample = levels.index(cell.x + corner % 2, cell.y + corner / 2);
        if (levels.heights[sample] > bodies.ground.heights[sample]) return levels.heights[sample];
    }
    return NAN;
}

/// One flat face, between a level and ground that runs straight as seen from above.
class CutFace {
public:
    explicit CutFace(Water& water) : water_(water) {}

    /// Starts a new face unless this piece of the ground's edge carries on the last.
    void add(const glm::dvec3& from, const glm::dvec3& to, float level) {
        const glm::dvec3 run(to.x - from.x, 0, to.z - from.z);
        if (run == glm::dvec3(0)) return;
        const glm::dvec3 along = glm::normalize(run);
        if (chain_.empty() || chain_.back().at != from || level != level_ || glm::distance(along, along_) > 1e-3) {
            finish();
            level_ = level;
            along_ = along;
            if (from.y < level) push({from.x, level, from.z});
            push(from);
        }
        push(to);
    }

    void finish() {
        if (!chain_.empty() && chain_.back().at.y < level_) push({chain_.back().at.x, level_, chain_.back().at.z});
        chain_.clear();
    }

private:
    struct Corner {
        glm::dvec3 at;
        std::uint32_t vertex;
    };

    /// The face is monotone, so any dip of its lower edge can be cut off as a triangle.
    void push(const glm::dvec3& at) {
        const glm::dvec3 outward(along_.z, 0, -along_.x);
        const std::uint32_t vertex = add_water_vertex(water_, at, outward);
        while (chain_.size() >= 2) {
            const Corner& before = chain_[chain_.size() - 2];
            if (glm::dot(glm::cross(at - before.at, chain_.back().at - before.at), outward) <= 0) break;
            water_.indices.insert(water_.indices.end(), {before.vertex, vertex, chain_.back().vertex});
            chain_.pop_back();
        }
        chain_.push_back({at, vertex});
    }

    Water& water_;
    std::vector<Corner> chain_;  ///< What is left of the lower edge.
    glm::dvec3 along_{};
    float level_ = 0;
};

}  // namespace

std::vector<std::vector<glm::dvec3>> edges_in_metres(const Geometry& geometry) {
    std::vector<std::vector<glm::dvec3>> edges;
    for (const EdgeLoop& loop : edge_loops(geometry)) {
        std::vector<glm::dvec3>& edge = edges.emplace_back();
        for (const auto& point : loop) edge.push_back(to_metres(geometry.lattice, point));
        std::ranges::reverse(edge);
    }
    return edges;
}

Outline outline_of_edges(const std::vector<std::vector<glm::dvec3>>& edges) {
    Outline outline;
    for (const std::vector<glm::dvec3>& edge : edges) {
        OutlineRing& ring = outline.rings.emplace_back();
        for (const glm::dvec3& point : edge) ring.emplace_back(point.x, point.z);
    }
    return outline;
}

void add_water_surface(const WaterBodies& bodies, const Outline& outline, Water& water) {
    const Heightfield& grid = bodies.levels;
    std::set<float> deep_levels;
    for (std::size_t i = 0; i < grid.heights.size(); ++i) {
        if (grid.heights[i] > bodies.ground.heights[i]) deep_levels.insert(grid.heights[i]);
    }
    const std::vector<ConvexPiece> trapezoids = trapezoids_of(outline, 1e-5 * std::max(grid.width, grid.depth));
    for (const float level : deep_levels) {
        const BoxCover cover(bodies, level);
        for (const auto& [low, high] : cover.boxes) {
            for (const ConvexPiece& trapezoid : trapezoids) {
                ConvexPiece piece = clipped(clipped(trapezoid, 1, grid.z_of(low.y), 1), 1, grid.z_of(high.y), -1);
                piece = clipped(clipped(piece, 0, grid.x_of(low.x), 1), 0, grid.x_of(high.x), -1);
                add_level_piece(piece, level, water);
            }
        }
    }
}

void add_cut_faces(const WaterBodies& bodies, const std::vector<glm::dvec3>& edge, Water& water,
                   const IsShared& is_shared) {
    CutFace face(water);
    for (std::size_t i = 0; i < edge.size(); ++i) {
        glm::dvec3 from = edge[i];
        glm::dvec3 to = edge[(i + 1) % edge.size()];
        if (is_shared && is_shared(from, to)) continue;
        const float level = deep_level_at(bodies, from.y < to.y ? from : to);
        if (!(std::min(from.y, to.y) < level)) continue;
        if (glm::dvec3& higher = from.y < to.y ? to : from; higher.y > level) {
            higher = glm::mix(from, to, (level - from.y) / (to.y - from.y));
            higher.y = level;
        }
        face.add(from, to, level);
    }
    face.finish();
}

}  // namespace terrabake
