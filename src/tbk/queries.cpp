#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <mutex>
#include <shared_mutex>
#include <utility>

#include "core/ground.h"
#include "core/ray_caster.h"
#include "core/weights.h"
#include "tbk/picture/block_codec.h"
#include "terrabake/world.h"

namespace terrabake {
namespace {

glm::vec4 shares_of(const std::array<std::uint8_t, 4>& bytes) {
    return glm::vec4(bytes[0], bytes[1], bytes[2], bytes[3]) / 255.0F;
}

glm::vec4 filtered_texel(const Image& image, const glm::dvec2& uv) {
    const glm::dvec2 last(image.width - 1, image.height - 1);
    const glm::dvec2 at = glm::clamp(uv * (last + 1.0) - 0.5, glm::dvec2(0), last);
    const glm::ivec2 low = at;
    const glm::ivec2 high = glm::min(low + 1, glm::ivec2(last));
    const glm::vec2 part = at - glm::dvec2(low);
    const auto row = [&](int y) {
        const Rgba8* pixels = &image.pixels[static_cast<std::size_t>(y) * image.width];
        return glm::mix(shares_of(pixels[low.x]), shares_of(pixels[high.x]), part.x);
    };
    return glm::mix(row(low.y), row(high.y), part.y);
}

}  // namespace

/// One terrain, asked in the world's coordinates. What only some questions need is made when they are first asked.
class QueriedTile {
public:
    explicit QueriedTile(std::shared_ptr<const Terrain> terrain)
        : terrain_(std::move(terrain)),
          centre_(terrain_->tile.centre[0], 0, terrain_->tile.centre[1]),
          ground_(terrain_->geometry) {}

    std::optional<double> height(double x, double z) const {
        x -= centre_.x;
        z -= centre_.z;
        return terrain_->mesh_kind == MeshKind::keep ? ground_.height_at(x, z) : ground_.height_on_sheet(x, z);
    }

    std::optional<Ground::Point> point(double x, double z, double ceiling) const {
        return ground_.at(x - centre_.x, z - centre_.z, ceiling);
    }

    std::array<float, 2 * max_layers> weights(double x, double z, const Ground::Point& point) const {
        const auto [lower, upper] = terrain_->vertex_weights.empty() ? from_maps(x, z) : from_vertices(point);
        const glm::vec4 below = lower * std::max(1 - glm::dot(upper, glm::vec4(1)), 0.0F);
        return {below[0], below[1], below[2], below[3], upper[0], upper[1], upper[2], upper[3]};
    }

    std::optional<RayCaster::Hit> cast(const glm::dvec3& origin, const glm::dvec3& direction, double reach) const {
        std::call_once(has_caster_, [&] { caster_.emplace(*terrain_); });
        return caster_->cast(origin - centre_, direction, reach);
    }

    /// With all that it may yet make.
    std::uint64_t memory() const {
        const Texture& map = terrain_->maps.normal;
        return 200 * std::uint64_t{terrain_->geometry.vertices.size()} + 16 * std::uint64_t{map.width} * map.height;
    }

private:
    using Weights = std::pair<glm::vec4, glm::vec4>;

    Weights from_vertices(const Ground::Point& point) const {
        Weights sum{};
        for (int corner = 0; corner < 3; ++corner) {
            sum.first += point.shares[corner] * shares_of(terrain_->vertex_weights[point.face[corner]]);
            if (terrain_->upper_vertex_weights.empty()) continue;
            sum.second += point.shares[corner] * shares_of(terrain_->upper_vertex_weights[point.face[corner]]);
        }
        return sum;
    }

    Weights from_maps(double x, double z) const {
        const Maps& maps = terrain_->maps;
        const bool is_exact = !maps.exact_weights.levels.empty();
        std::call_once(has_pictures_, [&] {
            lower_ = decompress_level(is_exact ? maps.exact_weights : maps.weights, 0);
            if (!maps.upper_weights.levels.empty()) upper_ = decompress_level(maps.upper_weights, 0);
        });
        const auto& [left, back, right, front] = terrain_->tile.margins;
        const glm::dvec2 size(terrain_->size[0], terrain_->size[2]);
        const glm::dvec2 from_corner = glm::dvec2(x - centre_.x + left, z - centre_.z + back) + size / 2.0;
        const glm::dvec2 uv = from_corner / glm::max(size + glm::dvec2(left + right, back + front), 1e-30);
        const glm::vec4 lower = filtered_texel(lower_, uv);
        return {is_exact ? lower : weights_of_texel(lower),
                upper_.pixels.empty() ? glm::vec4(0) : filtered_texel(upper_, uv)};
    }

    std::shared_ptr<const Terrain> terrain_;
    glm::dvec3 centre_;
    Ground ground_;
    mutable std::once_flag has_caster_, has_pictures_;
    mutable std::optional<RayCaster> caster_;
    mutable Image lower_, upper_;
};

/// The part of the index that has been asked about.
struct QueryNode {
    Tile tile;
    std::atomic<bool> has_children = false;
    std::vector<std::unique_ptr<QueryNode>> children;

    std::shared_ptr<const QueriedTile> loaded;  ///< Under `Parts::mutex`.
    std::atomic<bool> was_used = false;

    bool covers(double x, double z) const {
        return x >= tile.low[0] && x <= tile.high[0] && z >= tile.low[2] && z <= tile.high[2];
    }
};

struct Queries::Parts {
    World world;
    std::uint64_t memory_allowed;
    std::optional<QueriedTile> only_tile;
    QueryNode root;

    std::shared_mutex mutex;
    std::deque<QueryNode*> resident;
    std::uint64_t memory_taken = 0;

    const std::vector<std::unique_ptr<QueryNode>>& children_of(QueryNode& node) {
        if (node.has_children) return node.children;
        const std::vector<Tile> tiles = world.children(node.tile);
        const std::unique_lock lock(mutex);
        if (node.has_children) return node.children;
        for (const Tile& tile : tiles) node.children.emplace_back(std::make_unique<QueryNode>())->tile = tile;
        node.has_children = true;
        return node.children;
    }

    /// A tile that was used since its last turn gets another.
    void make_room() {
        for (std::size_t spared = resident.size(); memory_taken > memory_allowed && !resident.empty();) {
            QueryNode* oldest = resident.front();
            resident.pop_front();
            if (oldest->was_used.exchange(false) && spared > 0) {
                --spared;
                resident.push_back(oldest);
            } else {
                memory_taken -= std::exchange(oldest->loaded, nullptr)->memory();
            }
        }
    }

    /// No lock is held while a tile loads, so other threads go on with the tiles that they have.
    auto ask(QueryNode& leaf, auto question) {
        {
            const std::shared_lock lock(mutex);
            if (!leaf.was_used.load(std::memory_order_relaxed)) leaf.was_used = true;
            if (leaf.loaded) return question(*leaf.loaded);
        }
        const auto tile = std::make_shared<const QueriedTile>(std::make_shared<Terrain>(world.load(leaf.tile)));
        if (const std::unique_lock lock(mutex); !leaf.loaded) {
            memory_taken += tile->memory();
            make_room();
            leaf.loaded = tile;
            resident.push_back(&leaf);
        }
        return question(*tile);
    }

    /// On a border the boxes of two tiles hold the point, and rounding may leave it outside the mesh of one.
    template <class Question>
    std::invoke_result_t<Question, const QueriedTile&> ask_at(QueryNode& node, double x, double z, Question question) {
        if (only_tile) return question(*only_tile);
        if (node.tile.child_count == 0) return ask(node, question);
        for (const std::unique_ptr<QueryNode>& child : children_of(node)) {
            if (!child->covers(x, z)) continue;
            if (auto answer = ask_at(*child, x, z, question)) return answer;
        }
        return std::nullopt;
    }

    std::optional<RayCaster::Hit> cast(QueryNode& node, const glm::dvec3& origin, const glm::dvec3& direction,
                                       double reach) {
        const auto question = [&](const QueriedTile& tile) { return tile.cast(origin, direction, reach); };
        if (only_tile) return question(*only_tile);
        if (node.tile.child_count == 0) return ask(node, question);
        std::vector<std::pair<double, QueryNode*>> crossed;
        for (const std::unique_ptr<QueryNode>& child : children_of(node)) {
            const glm::dvec3 low = glm::make_vec3(child->tile.low.data());
            const glm::dvec3 high = glm::make_vec3(child->tile.high.data());
            if (const auto at = distance_to_box(origin, direction, low, high, reach))
                crossed.emplace_back(*at, &*child);
        }
        std::ranges::stable_sort(crossed, {}, [](const auto& entry) { return entry.first; });
        std::optional<RayCaster::Hit> nearest;
        for (const auto& [enters, child] : crossed) {
            if (enters > reach) break;
            if (const std::optional<RayCaster::Hit> hit = cast(*child, origin, direction, reach)) {
                nearest = hit;
                reach = hit->distance;
            }
        }
        return nearest;
    }
};

Queries::Queries(const World& world, std::uint64_t memory) : parts_(new Parts{world, memory}) {
    parts_->root.tile = world.root_tile();
    // The root lasts as long as `world`, so this pointer owns nothing.
    if (world.levels().size() == 1)
        parts_->only_tile.emplace(std::shared_ptr<const Terrain>(std::shared_ptr<void>(), &world.root()));
}

std::optional<double> Queries::height(double x, double z) const {
    return parts_->ask_at(parts_->root, x, z, [=](const QueriedTile& tile) { return tile.height(x, z); });
}

std::optional<GroundPoint> Queries::ground(double x, double z, double ceiling) const {
    return parts_->ask_at(parts_->root, x, z, [=](const QueriedTile& tile) -> std::optional<GroundPoint> {
        const std::optional<Ground::Point> point = tile.point(x, z, ceiling);
        if (!point) return std::nullopt;
        const glm::vec3& normal = point->normal;
        return GroundPoint{point->height, {normal.x, normal.y, normal.z}, tile.weights(x, z, *point)};
    });
}

std::optional<RayHit> Queries::cast(const std::array<double, 3>& origin, const std::array<double, 3>& direction,
                                    double reach) const {
    const glm::dvec3 from = glm::make_vec3(origin.data());
    const glm::dvec3 along = glm::normalize(glm::make_vec3(direction.data()));
    if (!std::isfinite(glm::dot(from, along))) return std::nullopt;
    const std::optional<RayCaster::Hit> hit = parts_->cast(parts_->root, from, along, reach);
    if (!hit) return std::nullopt;
    const glm::dvec3 at = from + hit->distance * along;
    const glm::vec3& normal = hit->face_normal;
    return RayHit{hit->distance,
                  {at.x, at.y, at.z},
                  {normal.x, normal.y, normal.z},
                  hit->part == RayCaster::Part::water,
                  hit->part == RayCaster::Part::base};
}

}  // namespace terrabake
