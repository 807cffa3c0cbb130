#include "world/view/tile_stream.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "world/view/tile_fades.h"

namespace terrabake {
namespace {

/// The rest of the triangles is kept for fades, and for what a turn of the head brings into view.
constexpr double chosen_share_of_triangles = 0.85;

TileNode* node_at(TileNode& root, const TileKey& key) {
    TileNode* node = &root;
    for (std::uint32_t level = 1; level <= key.level; ++level) {
        const TileKey wanted{level, key.column >> (key.level - level), key.row >> (key.level - level)};
        const auto found = std::ranges::find(node->children, wanted, [](const TileNode& n) { return n.tile.key; });
        if (found == node->children.end()) return nullptr;
        node = &*found;
    }
    return node;
}

std::optional<double> shown_height(const TileNode& node, double x, double z, double ceiling) {
    const auto own = [&](double limit) {
        const glm::dvec3 origin = node.loaded->origin();
        return node.loaded->ground->height_at(x - origin.x, z - origin.z, limit);
    };
    if (!node.is_split()) return own(ceiling);
    for (const TileNode& child : node.children) {
        const Tile& box = child.tile;
        if (x < box.low[0] || x > box.high[0] || z < box.low[2] || z > box.high[2]) continue;
        const std::optional<double> fine = shown_height(child, x, z, HUGE_VAL);
        if (!fine) continue;
        const double height = node.fade < 1 ? std::lerp(own(HUGE_VAL).value_or(*fine), *fine, node.fade) : *fine;
        return height <= ceiling ? std::optional(height) : std::nullopt;
    }
    return std::nullopt;
}

}  // namespace

TileBudget ground_budget(const LoadedTile& root, std::size_t triangles, std::size_t bytes) {
    const Terrain& terrain = root.terrain;
    const bool has_woods = !terrain.scatter.empty() || !terrain.grass_cover.density.levels.empty();
    const std::size_t plants = has_woods ? triangles * 3 / 10 : terrain.grass.indices.empty() ? 0 : triangles / 10;
    const std::size_t landmarks = (terrain.markings.indices.size() - root.first_landmark) / 3;
    return {triangles - std::min(triangles, plants + landmarks), bytes};
}

TileStream::TileStream(World world, Staging staging, int loading_threads)
    : loader_(std::move(world), std::move(staging)), root_{loader_.root()->tile}, queue_(loader_, loading_threads) {
    take_in(root_, loader_.root());
    shown_ = list_shown(root_, 0);
}

void TileStream::update(const Outlook& outlook, const TileBudget& budget, double seconds) {
    take_arrivals();
    const std::vector<TileNode*> unloaded = choose(outlook, budget, true);
    advance_fades(root_, round_, seconds, budget.triangles);
    shown_ = list_shown(root_, budget.triangles);
    request_children(unloaded, budget.bytes);
    is_settled_ = true;
    for_each_node(root_, [&](const TileNode& node) {
        if (node.fade != (node.split_wanted_in == round_ ? 1.0F : 0.0F)) is_settled_ = false;
    });
}

void TileStream::settle(const Outlook& outlook, const TileBudget& budget) {
    // Each round goes a level deeper. Short of memory, two parts of the world could evict each other for ever.
    std::size_t rounds_left = 4 * world().levels().size();
    for (bool is_loading = true; is_loading;) {
        queue_.wait();
        take_arrivals();
        const std::vector<TileNode*> unloaded = choose(outlook, budget, false);
        show_chosen(root_, round_);
        shown_ = list_shown(root_, budget.triangles);
        is_loading = --rounds_left > 0 && request_children(unloaded, budget.bytes);
    }
    is_settled_ = true;
}

std::vector<ShownTile> TileStream::tiles_in_view(const glm::dvec3& eye) const {
    std::vector<ShownTile> tiles = shown_;
    std::erase_if(tiles, [](const ShownTile& tile) { return !tile.is_in_view; });
    std::ranges::stable_sort(tiles, {}, [&](const ShownTile& tile) { return tile.loaded->distance_from(eye); });
    return tiles;
}

std::size_t TileStream::bytes() const {
    std::size_t sum = 0;
    for_each_node(root_, [&](const TileNode& node) { sum += node.loaded ? node.bytes : 0; });
    return sum;
}

std::vector<std::string> TileStream::take_problems() {
    std::ranges::sort(problems_);
    for (std::string& problem : problems_) problem += " (coarser ground is shown there)";
    return std::exchange(problems_, {});
}

std::optional<double> TileStream::height_at(double x, double z, double ceiling) const {
    return shown_height(root_, x, z, ceiling);
}

std::optional<glm::dvec3> TileStream::point_along(const glm::dvec3& origin, const glm::dvec3& direction) const {
    RayCaster::Hit nearest{HUGE_VAL, RayCaster::Part::base};
    for (const ShownTile& shown : shown_) {
        const LoadedTile& tile = *shown.loaded;
        if (!tile.rays) continue;
        nearest = tile.rays->cast(origin - tile.origin(), direction, nearest.distance).value_or(nearest);
    }
    if (nearest.part == RayCaster::Part::base) return std::nullopt;
    return origin + nearest.distance * direction;
}

void TileStream::take_in(TileNode& node, std::shared_ptr<const LoadedTile> loaded) {
    node.triangles = loaded->triangles;
    node.bytes = loaded->bytes;
    node.low = loaded->low;
    node.high = loaded->high;
    if (!loaded->problem.empty()) problems_.push_back(loaded->problem);
    for (const Tile& child : loaded->children) {
        // The root's shadow and textures are far larger than a tile's.
        const std::size_t guess = child.key.level > 1 ? node.bytes : node.bytes / 4;
        node.children.push_back({.tile = child, .triangles = child.triangles, .bytes = guess});
    }
    node.loaded = std::move(loaded);
}

void TileStream::take_arrivals() {
    for (LoadQueue::Arrival& arrival : queue_.take()) {
        TileNode* node = node_at(root_, arrival.key);
        if (!node || node->loaded) continue;
        if (arrival.loaded) {
            take_in(*node, std::move(arrival.loaded));
        } else {
            node->is_damaged = true;
            problems_.push_back(std::move(arrival.problem));
        }
    }
}

std::vector<TileNode*> TileStream::choose(const Outlook& outlook, TileBudget budget, bool looks_round) {
    judge_tiles(root_, outlook);
    budget.triangles = static_cast<std::size_t>(chosen_share_of_triangles * static_cast<double>(budget.triangles));
    return choose_tiles(root_, budget, ++round_, looks_round);
}

// Those that have been unwanted the longest go first, and so no parent goes before its children.
void TileStream::evict_down_to(std::size_t most_bytes) {
    std::size_t held = bytes();
    if (held <= most_bytes) return;
    std::vector<TileNode*> idle;
    for_each_node(root_, [&](TileNode& node) {
        if (!node.children.empty() && !node.is_split() && node.split_wanted_in != round_) idle.push_back(&node);
    });
    std::ranges::stable_sort(idle, {}, [](const TileNode* node) {
        return std::pair(node->split_wanted_in, -static_cast<int>(node->tile.key.level));
    });
    for (TileNode* node : idle) {
        if (held <= most_bytes) break;
        for (TileNode& child : node->children) {
            held -= child.loaded ? child.bytes : 0;
            child.loaded.reset();
            child.children.clear();
        }
    }
}

bool TileStream::request_children(const std::vector<TileNode*>& parents, std::size_t most_bytes) {
    std::vector<std::pair<const TileNode*, const TileNode*>> missing;
    std::size_t needed = 0;
    for (const TileNode* parent : parents) {
        for (const TileNode& child : parent->children) {
            if (child.loaded) continue;
            missing.emplace_back(parent, &child);
            needed += child.bytes;
        }
    }
    evict_down_to(most_bytes - std::min(most_bytes, needed));

    // What is still fading out holds its memory until it has gone.
    std::size_t held = bytes();
    std::vector<LoadQueue::Request> requests;
    for (const auto& [parent, child] : missing) {
        held += child->bytes;
        if (held > most_bytes) break;
        requests.push_back({child->tile, parent->loaded});
    }
    const bool has_any = !requests.empty();
    queue_.request(std::move(requests));
    return has_any;
}

}  // namespace terrabake
