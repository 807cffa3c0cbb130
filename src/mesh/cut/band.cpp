// The outline is split until it follows the ground. The band is then refined greedily, with vertices on the ground.
#include "mesh/cut/band.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <deque>
#include <iterator>
#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

namespace terrabake::cut {
namespace {

// The outline keeps closer to the ground than the bound asks, so that a sample just inside it seldom needs a vertex.
constexpr double outline_share_of_bound = 0.7;
constexpr double water_tilt_in_steps = 0.6;

class OutlineSplitter {
public:
    OutlineSplitter(const FineGrid& grid, const BandRules& rules) : grid_(grid), rules_(rules) {}

    Ring split(const Ring& ring) const {
        Ring finer;
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const Corner& from = ring[i];
            const Corner& to = ring[(i + 1) % ring.size()];
            if (!rules_.shared_rim.empty() && grid_.lie_on_one_side(from, to)) {
                append_shared(from, to, finer);
            } else {
                append(stops_between(from, to), finer);
            }
        }
        return finer;
    }

private:
    struct Stop {
        double share;
        Corner corner;
        double height;
    };

    // The two ends, and where the edge crosses the rows or the columns, whichever are more.
    std::vector<Stop> stops_between(const Corner& a, const Corner& b) const {
        const std::int32_t cell = grid_.steps_per_cell();
        const bool by_columns = std::abs(b.x - a.x) >= std::abs(b.z - a.z);
        const std::int32_t from = by_columns ? a.x : a.z;
        const std::int32_t to = by_columns ? b.x : b.z;
        std::vector<Stop> stops;
        for (std::int32_t line = (std::min(from, to) + cell / 4) / cell * cell + cell;
             line < std::max(from, to) - cell / 4; line += cell) {
            const double share = static_cast<double>(line - from) / (to - from);
            const Corner corner{static_cast<std::int32_t>(std::lround(a.x + share * (b.x - a.x))),
                                static_cast<std::int32_t>(std::lround(a.z + share * (b.z - a.z)))};
            stops.push_back({share, corner, grid_.height_at(corner)});
        }
        if (to < from) std::ranges::reverse(stops);
        stops.insert(stops.begin(), {0, a, grid_.height_at(a)});
        stops.push_back({1, b, grid_.height_at(b)});
        return stops;
    }

    double tolerance_at(const Corner& corner) const {
        const std::int32_t cell = grid_.steps_per_cell();
        return rules_.water != nullptr && rules_.water->is_open(corner.x / cell, corner.z / cell)
                   ? water_tilt_in_steps * rules_.lattice.step()
                   : outline_share_of_bound * rules_.bound;
    }

    // All that are needed but the last.
    void append(std::span<const Stop> stops, Ring& ring) const {
        const Stop& first = stops.front();
        const Stop& last = stops.back();
        const double start = rules_.lattice.nearest(first.height);
        const double slope = (rules_.lattice.nearest(last.height) - start) / (last.share - first.share);
        std::pair<double, std::size_t> worst{-1, 0};
        for (std::size_t i = 1; i + 1 < stops.size(); ++i) {
            const double error = std::abs(start + slope * (stops[i].share - first.share) - stops[i].height);
            if (error <= tolerance_at(stops[i].corner) && !rules_.every_sample) continue;
            // Favouring the middle keeps a sawtooth from being split one stop at a time.
            const auto weight = static_cast<double>(stops.size() + std::min(i, stops.size() - 1 - i));
            worst = std::max(worst, {(error + rules_.lattice.step()) * weight, i});
        }
        if (worst.second == 0) return ring.push_back(first.corner);
        append(stops.first(worst.second + 1), ring);
        append(stops.subspan(worst.second), ring);
    }

    // Always worked out in the direction of the axis, since the neighbour runs along it the other way.
    void append_shared(const Corner& from, const Corner& to, Ring& ring) const {
        const auto along = from.z == to.z ? &Corner::x : &Corner::z;
        const auto [first, last] = std::minmax(from.*along, to.*along);
        const auto corner_at = [&](std::int32_t place) {
            Corner corner = from;
            corner.*along = place;
            return corner;
        };
        const std::int32_t cell = grid_.steps_per_cell();
        std::map<std::int32_t, bool> is_rim_vertex{{first, false}, {last, false}};
        for (const std::int32_t sample : {(first + cell - 1) / cell * cell, last / cell * cell}) {
            if (sample > first && sample < last) is_rim_vertex[sample] = false;
        }
        for (const Corner& vertex : rules_.shared_rim) {
            const std::int32_t place = vertex.*along;
            if (place >= first && place <= last && vertex == corner_at(place)) is_rim_vertex[place] = true;
        }

        const BandRules dry{rules_.lattice, rules_.bound};
        Ring side;
        for (auto start = is_rim_vertex.begin(), end = std::next(start); end != is_rim_vertex.end(); start = end++) {
            if (start->second && end->second) {
                side.push_back(corner_at(start->first));
            } else {
                OutlineSplitter(grid_, dry).append(stops_between(corner_at(start->first), corner_at(end->first)), side);
            }
        }
        side.push_back(corner_at(last));
        if (side.front() != from) std::ranges::reverse(side);
        ring.insert(ring.end(), side.begin(), side.end() - 1);
    }

    const FineGrid& grid_;
    const BandRules& rules_;
};

class Band {
public:
    /// `points` says which of the mesh's points each of the triangulation's corners is.
    Band(Mesh& mesh, Delaunay faces, std::vector<std::uint32_t> points, const FineGrid& grid, const BandRules& rules)
        : mesh_(mesh),
          faces_(std::move(faces)),
          points_(std::move(points)),
          inner_corners_(static_cast<std::uint32_t>(points_.size())),
          grid_(grid),
          rules_(rules) {}

    /// For the triangulation's next corner.
    void add_point(const Corner& corner) {
        points_.push_back(static_cast<std::uint32_t>(mesh_.points.size()));
        mesh_.points.push_back({corner.x, rules_.lattice.stored_coordinate(grid_.height_at(corner)), corner.z});
    }

    void refine() {
        std::deque<std::uint32_t> waiting;
        std::vector<bool> is_waiting;
        const auto wait = [&](std::uint32_t face) {
            is_waiting.resize(faces_.face_count());
            if (!faces_.is_inside(face) || is_waiting[face]) return;
            is_waiting[face] = true;
            waiting.push_back(face);
        };
        for (std::uint32_t face = 0; face < faces_.face_count(); ++face) wait(face);
        for (; !waiting.empty(); waiting.pop_front()) {
            is_waiting[waiting.front()] = false;
            const std::optional<Corner> missed = missed_sample(waiting.front());
            if (!missed) continue;
            add_point(*missed);
            for (const std::uint32_t face : faces_.add(*missed, waiting.front())) wait(face);
        }
    }

    /// Gives the number of edges along the outline.
    std::size_t add_triangles() {
        std::size_t outline_edges = 0;
        for (std::uint32_t face = 0; face < faces_.face_count(); ++face) {
            if (!faces_.is_inside(face)) continue;
            const Triangle corners = faces_.face(face);
            // Rows run along +Z, so a positive area is clockwise seen from above.
            mesh_.triangles.push_back({points_[corners[0]], points_[corners[2]], points_[corners[1]]});
            ++mesh_.band_triangles;
            for (unsigned i = 0; i < 3; ++i) {
                outline_edges += faces_.is_segment(face, i) && corners[i] >= inner_corners_ ? 1 : 0;
            }
        }
        return outline_edges;
    }

private:
    std::optional<Corner> missed_sample(std::uint32_t face) const {
        const Triangle numbers = faces_.face(face);
        std::array<Corner, 3> corners;
        std::array<double, 3> heights{};
        std::array<bool, 3> faces_inner_edge{};
        for (unsigned i = 0; i < 3; ++i) {
            corners[i] = faces_.corner(numbers[i]);
            heights[i] = mesh_.points[points_[numbers[i]]][1] * mesh_.lattice.step[1];
            faces_inner_edge[(i + 2) % 3] = faces_.is_segment(face, i) && numbers[i] < inner_corners_;
        }
        const std::int64_t area = doubled_area(corners[0], corners[1], corners[2]);
        std::optional<Corner> worst;
        double worst_score = 0;
        grid_.for_each_sample(corners, [&](int column, int row, const std::array<std::int64_t, 3>& weights) {
            const Corner place = grid_.corner_at(column, row);
            if (!rules_.shared_rim.empty() && grid_.lie_on_one_side(place, place)) return;
            double sum = 0;
            for (std::size_t i = 0; i < 3; ++i) {
                // The mesh beyond an inner edge answers for the samples on it.
                if (weights[i] == area || (weights[i] == 0 && faces_inner_edge[i])) return;
                sum += static_cast<double>(weights[i]) * heights[i];
            }
            const double height = sum / static_cast<double>(area);
            const double sample = grid_.field().at(column, row);
            const double error = std::abs(height - sample);
            const bool tilts_water =
                rules_.water != nullptr && rules_.water->is_pin(column, row) &&
                std::abs(height - rules_.lattice.nearest(sample)) > water_tilt_in_steps * rules_.lattice.step();
            // Clear of the bound by more than another way of measuring could differ.
            if (error <= rules_.bound * (1 - 1e-4) && !tilts_water && !rules_.every_sample) return;
            const double depth = static_cast<double>(std::ranges::min(weights)) / static_cast<double>(area);
            const double score = (error + rules_.lattice.step()) * (1 + depth);
            if (score <= worst_score) return;
            worst_score = score;
            worst = place;
        });
        return worst;
    }

    Mesh& mesh_;
    Delaunay faces_;
    std::vector<std::uint32_t> points_;
    std::uint32_t inner_corners_;
    const FineGrid& grid_;
    const BandRules& rules_;
};

}  // namespace

std::optional<std::size_t> add_band(Mesh& mesh, std::span<const Segment> inner_edge, const Rings& rings,
                                    const FineGrid& grid, const BandRules& rules) {
    std::vector<Corner> corners;
    std::vector<Segment> segments;
    std::vector<std::uint32_t> points;
    std::unordered_map<std::uint32_t, std::uint32_t> corner_of_point;
    const auto number_of = [&](std::uint32_t point) {
        const auto [entry, is_new] = corner_of_point.try_emplace(point, static_cast<std::uint32_t>(points.size()));
        if (is_new) {
            points.push_back(point);
            corners.push_back({mesh.points[point][0], mesh.points[point][2]});
        }
        return entry->second;
    };
    for (const Segment& edge : inner_edge) segments.push_back({number_of(edge[0]), number_of(edge[1])});
    const std::size_t inner_corners = corners.size();

    Rings split;
    for (const Ring& ring : rings) split.push_back(OutlineSplitter(grid, rules).split(ring));
    append_rings(split, corners, segments);
    std::optional<Delaunay> faces = Delaunay::of(corners, segments, grid.stretch());
    if (!faces) return std::nullopt;

    Band band(mesh, std::move(*faces), std::move(points), grid, rules);
    for (const Corner& corner : std::span(corners).subspan(inner_corners)) band.add_point(corner);
    band.refine();
    return band.add_triangles();
}

}  // namespace terrabake::cut
