#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/ground.h"
#include "core/ray_caster.h"
#include "terrabake/world.h"
#include "world/view/tile_shadow.h"

namespace terrabake {

/// Where a vertex starts from while its tile takes the place of its parent.
struct VertexMorph {
    float rise = 0;                        ///< Metres up to the parent's surface.
    std::array<std::int16_t, 2> normal{};  ///< The parent's, as `Vertex::normal`.
};

/// A tile that is ready to draw, in its own space. It never moves, since its members point at its terrain.
struct LoadedTile {
    LoadedTile() = default;
    LoadedTile(const LoadedTile&) = delete;
    LoadedTile& operator=(const LoadedTile&) = delete;

    glm::dvec3 origin() const { return {terrain.tile.centre[0], 0, terrain.tile.centre[1]}; }
    double distance_from(const glm::dvec3& eye) const { return glm::distance(eye, glm::clamp(eye, low, high)); }
    std::uint32_t first_skirt_vertex() const {
        const Geometry& geometry = terrain.geometry;
        return first_skirt < geometry.chunks.size() ? geometry.chunks[first_skirt].first_vertex
                                                    : static_cast<std::uint32_t>(geometry.vertices.size());
    }

    Tile tile;
    std::vector<Tile> children;
    std::string problem;  ///< Why it has no children, if the index is damaged there.

    Terrain terrain;              ///< With its part of the plinth and, after that, skirts of no depth.
    std::size_t first_skirt = 0;  ///< Among the chunks.
    /// Among the markings' indices. Those before are routes, which lie on this tile's ground. The pins, the labels and
    /// the legend show whichever tiles do, and only the root's count.
    std::size_t first_landmark = 0;
    std::optional<Ground> ground;
    std::optional<RayCaster> rays;
    std::vector<VertexMorph> morphs;  ///< For each vertex, where there is a parent to fade from.
    TileShadow shadow;

    glm::dvec3 low{0};  ///< In the world, round all that is drawn but the landmarks.
    glm::dvec3 high{0};
    std::size_t triangles = 0;  ///< Of the same.
    std::size_t bytes = 0;      ///< Of memory, with the copy that a renderer makes.

    std::shared_ptr<void> prepared;  ///< Whatever the renderer made of it.
};

/// One of the tiles that together cover the world once.
struct ShownTile {
    std::shared_ptr<const LoadedTile> loaded;
    bool is_in_view = true;
    float fade = 1;  ///< From 0, where it has the shape and the maps of its parent, to 1.
    /// While it fades, and the triangle budget lets it be drawn once more in the parent's maps.
    std::shared_ptr<const LoadedTile> fades_from;
    float skirt_depth = 0;  ///< Zero where all its neighbours meet it exactly.
};

}  // namespace terrabake
