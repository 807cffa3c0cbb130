// The part of a world's quadtree that is in memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <glm/gtc/type_ptr.hpp>
#include <memory>
#include <vector>

#include "world/view/loaded_tile.h"

namespace terrabake {

struct TileNode {
    Tile tile;
    std::shared_ptr<const LoadedTile> loaded;
    std::vector<TileNode> children;  ///< Known while it is loaded.
    bool is_damaged = false;

    // Guesses until it is first loaded. They outlast an eviction, or a tile that proved too dear would be tried again.
    std::size_t triangles = 0;
    std::size_t bytes = 0;
    glm::dvec3 low = glm::make_vec3(tile.low.data());  ///< As `LoadedTile::low`.
    glm::dvec3 high = glm::make_vec3(tile.high.data());

    // For the present eyes.
    bool is_in_view = true;
    double coarseness = 0;  ///< Its error on the screen, as a share of what is allowed.

    std::uint64_t split_wanted_in = 0;  ///< The last round of choosing in which its children were to take its place.
    float fade = 0;                     ///< Of its children: above 0, they show and it does not.

    bool is_split() const { return fade > 0; }
    bool has_children_loaded() const {
        return !children.empty() &&
               std::ranges::all_of(children, [](const TileNode& child) { return child.loaded != nullptr; });
    }

    std::size_t triangles_in_view() const { return is_in_view ? triangles : 0; }
    std::size_t child_triangles_in_view() const {
        std::size_t sum = 0;
        for (const TileNode& child : children) sum += child.triangles_in_view();
        return sum;
    }
};

/// Parents first. `visit` may drop a node's children.
template <class Node, class Visit>
void for_each_node(Node& node, const Visit& visit) {
    visit(node);
    for (Node& child : node.children) for_each_node(child, visit);
}

}  // namespace terrabake
