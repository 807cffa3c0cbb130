#include "world/view/tile_fades.h"

#include <algorithm>
#include <tuple>

namespace terrabake {
namespace {

/// Of a fade that has just begun.
constexpr float first_fade = 1e-3F;

/// A tile with less than this share of the allowed error looks as its children do.
constexpr double unseen_coarseness = 0.4;

template <class Node, class Visit>
void for_each_shown_node(Node& node, const Visit& visit) {
    visit(node);
    if (!node.is_split()) return;
    for (Node& child : node.children) for_each_shown_node(child, visit);
}

bool is_fading(const TileNode& node) {
    return node.is_split() && node.fade < 1;
}

/// Split, into tiles that are not.
bool is_twig(const TileNode& node) {
    return node.is_split() && std::ranges::none_of(node.children, &TileNode::is_split);
}

bool changes_unseen(const TileNode& node) {
    return !node.is_in_view || node.coarseness < unseen_coarseness;
}

struct Load {
    std::size_t once = 0;   ///< The triangles in view,
    std::size_t again = 0;  ///< and those of them that fade, which are drawn twice.
};

Load load_of(const TileNode& root) {
    Load load;
    for_each_shown_node(root, [&](const TileNode& node) {
        if (!node.is_split()) load.once += node.triangles_in_view();
        if (is_fading(node)) load.again += node.child_triangles_in_view();
    });
    return load;
}

void continue_fades(TileNode& node, std::uint64_t round, float step) {
    if (!node.is_split()) return;
    for (TileNode& child : node.children) continue_fades(child, round, step);
    if (!is_twig(node)) return;
    const bool is_wanted = node.split_wanted_in == round;
    if (changes_unseen(node)) {
        node.fade = is_wanted ? 1 : 0;
    } else if (is_fading(node)) {
        node.fade = std::clamp(node.fade + (is_wanted ? step : -step), 0.0F, 1.0F);
    }
}

void shed_load(TileNode& root, std::uint64_t round, std::size_t triangles) {
    while (root.is_split() && load_of(root).once > triangles) {
        TileNode* least = nullptr;
        const auto worth = [&](const TileNode& node) {
            return std::tuple(node.split_wanted_in == round, node.is_in_view, node.coarseness);
        };
        for_each_shown_node(root, [&](TileNode& node) {
            if (is_twig(node) && (!least || worth(node) < worth(*least))) least = &node;
        });
        least->fade = 0;
    }
}

void begin_fades(TileNode& root, std::uint64_t round, std::size_t triangles) {
    std::vector<TileNode*> changes;
    const auto consider = [&](TileNode& node) {
        const bool is_wanted = node.split_wanted_in == round;
        if (is_wanted ? !node.is_split() && node.has_children_loaded() : is_twig(node) && node.fade == 1) {
            changes.push_back(&node);
        }
    };
    consider(root);
    for_each_shown_node(root, [&](TileNode& node) {
        if (node.fade == 1) std::ranges::for_each(node.children, consider);
    });
    // Merges go first, since they make room.
    std::ranges::stable_sort(changes, std::greater{},
                             [](const TileNode* node) { return std::pair(node->is_split(), node->coarseness); });
    Load load = load_of(root);
    for (TileNode* node : changes) {
        const std::size_t children = node->child_triangles_in_view();
        const std::size_t once = node->is_split() ? load.once : load.once - node->triangles_in_view() + children;
        const bool can_wait = load.again > 0 && children > 0;
        if (once + (can_wait ? load.again + children : 0) > std::max(triangles, load.once)) continue;
        load = {once, load.again + children};
        node->fade = node->is_split() ? 1 - first_fade : changes_unseen(*node) ? 1 : first_fade;
    }
}

bool are_adjacent(const Tile& a, const Tile& b) {
    const double slack =
        1e-3 * std::min(a.high[0] - a.low[0] + a.high[2] - a.low[2], b.high[0] - b.low[0] + b.high[2] - b.low[2]);
    return a.low[0] <= b.high[0] + slack && b.low[0] <= a.high[0] + slack && a.low[2] <= b.high[2] + slack &&
           b.low[2] <= a.high[2] + slack;
}

/// Each of two tiles is within its own error of the samples, so the gap between them is at most the sum.
void hang_skirts(std::vector<ShownTile>& tiles, const std::vector<double>& errors) {
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        for (std::size_t j = 0; j < i && tiles[i].is_in_view; ++j) {
            const LoadedTile& a = *tiles[i].loaded;
            const LoadedTile& b = *tiles[j].loaded;
            const bool meet = a.tile.key.level == b.tile.key.level && tiles[i].fade == 1 && tiles[j].fade == 1;
            if (meet || !tiles[j].is_in_view || !are_adjacent(a.tile, b.tile)) continue;
            const double step = std::max(a.terrain.height_step, b.terrain.height_step);
            for (ShownTile* tile : {&tiles[i], &tiles[j]}) {
                tile->skirt_depth = std::max(tile->skirt_depth, static_cast<float>(errors[i] + errors[j] + step));
            }
        }
    }
}

}  // namespace

void advance_fades(TileNode& root, std::uint64_t round, double seconds, std::size_t triangles) {
    continue_fades(root, round, static_cast<float>(std::clamp(seconds / tile_fade_seconds, 0.0, 1.0)));
    shed_load(root, round, triangles);
    begin_fades(root, round, triangles);
}

void show_chosen(TileNode& root, std::uint64_t round) {
    for_each_node(
        root, [&](TileNode& node) { node.fade = node.split_wanted_in == round && node.has_children_loaded() ? 1 : 0; });
}

std::vector<ShownTile> list_shown(const TileNode& root, std::size_t triangles) {
    if (!root.is_split()) return {{root.loaded, root.is_in_view}};
    std::vector<ShownTile> tiles;
    std::vector<double> errors;
    std::size_t spare = triangles - std::min(triangles, load_of(root).once);
    for_each_shown_node(root, [&](const TileNode& parent) {
        if (!parent.is_split()) return;
        const bool blends = is_fading(parent) && parent.child_triangles_in_view() <= spare;
        if (blends) spare -= parent.child_triangles_in_view();
        const float eased = parent.fade * parent.fade * (3 - 2 * parent.fade);
        for (const TileNode& node : parent.children) {
            if (node.is_split()) continue;
            tiles.push_back({node.loaded, node.is_in_view, eased, blends ? parent.loaded : nullptr});
            // Between its vertices a morphing tile is not quite its parent.
            errors.push_back(node.tile.max_error + (is_fading(parent) ? 2 * parent.tile.max_error : 0));
        }
    });
    hang_skirts(tiles, errors);
    return tiles;
}

}  // namespace terrabake
