#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <limits>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/face_tree.h"
#include "core/mesh.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Answers height queries on a mesh as it is stored. The geometry must outlive it.
/// A chunk is indexed when it is first asked about, so construction is cheap. Safe to query from many threads.
class Ground {
public:
    struct Point {
        double height;
        glm::vec3 normal;       ///< The vertex normals, interpolated.
        glm::vec3 face_normal;  ///< Of the triangle that holds the point.
        Triangle face;
        glm::vec3 shares;  ///< Barycentric: how much each corner of `face` counts.
    };

    explicit Ground(const Geometry& geometry);

    /// The highest upward-looking face over (x, z) that is not above `ceiling`; nothing off the edge.
    std::optional<Point> at(double x, double z, double ceiling = std::numeric_limits<double>::infinity()) const;

    /// The same point's height alone, which is quicker.
    std::optional<double> height_at(double x, double z, double ceiling = std::numeric_limits<double>::infinity()) const;

    /// Quicker still, for a mesh in which no face lies over another.
    std::optional<double> height_on_sheet(double x, double z) const;

private:
    struct Box {
        glm::dvec2 low;
        glm::dvec2 high;
    };

    /// Items, copied under each cell of a grid that they touch.
    template <class Item>
    class CellLists {
    public:
        /// Stays empty and gives false if that would take more than `most_entries`. `touches(number, cell)` may rule
        /// out a cell that an item's box touches.
        template <class Touches>
        bool fill(std::span<const Item> items, std::span<const Box> boxes, double cells, std::size_t most_entries,
                  Touches touches);
        std::span<const Item> at(const glm::dvec2& point) const;

    private:
        glm::ivec2 cell_of(const glm::dvec2& point) const;

        glm::dvec2 corner_{};
        glm::dvec2 cells_per_metre_{};
        glm::ivec2 sides_{1};
        std::vector<std::uint32_t> starts_{0, 0};
        std::vector<Item> entries_;
    };

    /// Vertices, counted from the chunk's first. A query's time goes into cache misses, so this is kept small.
    using Face = std::array<std::uint16_t, 3>;

    /// A chunk's upward faces. The tree answers where the cells cannot, and is built only then.
    struct ChunkIndex {
        std::once_flag has_cells;
        std::once_flag has_tree;
        bool cells_fit = false;
        std::vector<Face> faces;
        CellLists<Face> cells;
        FaceTree tree;
    };

    struct Hit {
        double height = -std::numeric_limits<double>::infinity();
        std::optional<Triangle> face;
    };

    void build_cells(const Chunk& chunk, ChunkIndex& index) const;
    void build_tree(const Chunk& chunk, ChunkIndex& index) const;
    Hit highest_at(double x, double z, double ceiling) const;

    const Geometry* geometry_;
    CellLists<std::uint32_t> chunks_;
    mutable std::vector<ChunkIndex> indices_;
};

/// The point of one upward-looking face over (x, z), if it lies at least `margin` inside, in barycentric terms.
std::optional<Ground::Point> point_on_face(const Geometry& geometry, const Triangle& face, double x, double z,
                                           double margin);

}  // namespace terrabake
