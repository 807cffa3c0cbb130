#include "world/view/tile_choice.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <queue>
#include <tuple>

namespace terrabake {
namespace {

/// A tile that is split stays so until it is this much better than it need be, so that none flickers.
constexpr double hysteresis = 1.2;

constexpr double share_out_of_view = 0.25;

/// The coarseness of a tile that the eye is right over, which is needed in or out of view: a walker stands on it.
constexpr double underfoot = 1e6;

struct SplitCandidate {
    double urgency;
    TileNode* node;

    bool operator<(const SplitCandidate& other) const {
        return std::tie(urgency, other.node->tile.number) < std::tie(other.urgency, node->tile.number);
    }
};

}  // namespace

void judge_tiles(TileNode& root, const Outlook& outlook) {
    std::vector<Frustum> frusta;
    glm::dvec3 eye(0);
    for (const View& view : outlook.views) {
        frusta.emplace_back(view);
        eye += view.eye() / static_cast<double>(outlook.views.size());
    }
    const View& view = outlook.views.front();
    const double focal_pixels = outlook.focal_pixels();
    for_each_node(root, [&](TileNode& node) {
        const glm::dvec3 low = glm::make_vec3(node.tile.low.data());
        const glm::dvec3 high = glm::make_vec3(node.tile.high.data());
        node.is_in_view =
            std::ranges::any_of(frusta, [&](const Frustum& frustum) { return frustum.may_hold(node.low, node.high); });
        const double metres =
            std::max(node.tile.max_error / allowed_error_pixels, node.tile.texel_size / allowed_texel_pixels);
        const double distance = view.has_perspective() ? glm::distance(eye, glm::clamp(eye, low, high)) : 1;
        node.coarseness = metres > 0 ? std::min(metres * focal_pixels / std::max(distance, 1e-30), underfoot) : 0;
        // A walker's eye may be above the box of level ground.
        const bool is_under_eye = view.has_perspective() && eye.x >= low.x && eye.x <= high.x && eye.z >= low.z &&
                                  eye.z <= high.z && distance < (high.x - low.x) / 8;
        if (is_under_eye && node.coarseness > 1) node.coarseness = underfoot;
    });
}

std::vector<TileNode*> choose_tiles(TileNode& root, const TileBudget& budget, std::uint64_t round, bool looks_round) {
    std::priority_queue<SplitCandidate> candidates;
    const auto consider = [&](TileNode& node) {
        if (node.children.empty() || std::ranges::any_of(node.children, &TileNode::is_damaged)) return;
        double urgency = node.coarseness;
        if (looks_round && node.split_wanted_in > 0 && node.split_wanted_in + 1 == round) urgency *= hysteresis;
        if (!node.is_in_view && node.coarseness < underfoot) urgency *= looks_round ? share_out_of_view : 0;
        if (urgency > 1) candidates.push({urgency, &node});
    };
    std::size_t triangles = root.triangles_in_view();
    std::size_t bytes = root.bytes;
    bool is_full = false;
    std::vector<TileNode*> unloaded;
    for (consider(root); !candidates.empty();) {
        TileNode& node = *candidates.top().node;
        candidates.pop();
        // It would come into view finer than the rest could be.
        if (is_full && !node.is_in_view && node.coarseness < underfoot) continue;
        const std::size_t new_triangles = triangles - node.triangles_in_view() + node.child_triangles_in_view();
        std::size_t new_bytes = bytes;
        for (const TileNode& child : node.children) new_bytes += child.bytes;
        if (new_triangles > std::max(budget.triangles, triangles) || new_bytes > budget.bytes) {
            is_full = true;
            continue;
        }
        triangles = new_triangles;
        bytes = new_bytes;
        node.split_wanted_in = round;
        if (node.has_children_loaded()) {
            for (TileNode& child : node.children) consider(child);
        } else {
            unloaded.push_back(&node);
        }
    }
    return unloaded;
}

}  // namespace terrabake
