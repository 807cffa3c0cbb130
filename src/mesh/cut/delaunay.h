// A constrained Delaunay triangulation of a region, to which points can be added.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/mesh.h"
#include "mesh/cut/rings.h"

namespace terrabake::cut {

/// The numbers of two corners.
using Segment = std::array<std::uint32_t, 2>;

/// Adds the corners and edges of rings to those that are there.
void append_rings(const Rings& rings, std::vector<Corner>& corners, std::vector<Segment>& segments);

class Delaunay {
public:
    /// The region is what lies behind an odd number of segments. `stretch` is the length of a step in Z over one in X.
    /// Nothing if two corners coincide, or if a segment crosses another or runs through a corner.
    static std::optional<Delaunay> of(std::span<const Corner> corners, std::span<const Segment> segments,
                                      double stretch);

    /// Those outside the region included.
    std::uint32_t face_count() const { return static_cast<std::uint32_t>(inside_.size()); }
    bool is_inside(std::uint32_t face) const { return inside_[face] != 0; }

    /// Corners keep their numbers, and added ones follow. A face's doubled area is positive.
    Triangle face(std::uint32_t face) const;
    const Corner& corner(std::uint32_t number) const { return corners_[number + frame_corners]; }

    /// Whether the edge from a face's corner to its next is a segment, or part of one.
    bool is_segment(std::uint32_t face, unsigned corner) const { return edges_[3 * face + corner].is_segment; }

    /// Adds a corner in a face or on its edge, and gives the faces that are new or changed, some more than once.
    std::span<const std::uint32_t> add(const Corner& corner, std::uint32_t face);

private:
    /// Three times the face, plus the corner that it starts from.
    using Edge = std::uint32_t;

    struct HalfEdge {
        std::uint32_t from;
        Edge twin;
        bool is_segment;
    };

    static constexpr std::uint32_t frame_corners = 4;
    static constexpr Edge no_edge = 0xFFFFFFFF;

    static Edge next(Edge edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }
    static Edge previous(Edge edge) { return edge % 3 == 0 ? edge + 2 : edge - 1; }

    Delaunay(std::span<const Corner> corners, double stretch);

    std::uint32_t from(Edge edge) const { return edges_[edge].from; }
    std::uint32_t to(Edge edge) const { return from(next(edge)); }
    std::uint32_t apex(Edge edge) const { return from(previous(edge)); }
    std::int64_t area(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
        return doubled_area(corners_[a], corners_[b], corners_[c]);
    }

    void set_edge(Edge edge, const HalfEdge& value);
    void flip(Edge edge);
    bool is_delaunay(Edge edge) const;
    void restore_delaunay();
    std::uint32_t locate(std::uint32_t corner, std::uint32_t face) const;
    bool insert(std::uint32_t corner, std::uint32_t face);
    bool insert_all();
    Edge edge_between(std::uint32_t a, std::uint32_t b) const;
    std::optional<std::vector<Segment>> edges_across(std::uint32_t a, std::uint32_t b) const;
    bool constrain(std::uint32_t a, std::uint32_t b);
    void mark_inside();

    double stretch_;
    std::vector<Corner> corners_;
    std::vector<Edge> leaving_;  // One for each corner.
    std::vector<HalfEdge> edges_;
    std::vector<std::uint8_t> inside_;
    std::vector<Edge> doubtful_;
    std::vector<std::uint32_t> changed_;
};

}  // namespace terrabake::cut
