// Garland and Heckbert, "Surface Simplification Using Quadric Error Metrics", with half-edge collapses. A move looks
// only at the faces of the vertex that goes, and a vertex with many faces stays until it has few.
#include "mesh/quadric_collapse.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <optional>
#include <queue>
#include <tuple>
#include <utility>

namespace terrabake {
namespace {

constexpr std::uint32_t most_faces_to_move = 24;
constexpr double least_cosine_of_turn = 0.25;

// Where the surface is flat, this share of an edge's length decides, so that short edges go first.
constexpr double length_share = 1e-5;

// A weighted sum of squared distances to planes, for a point that is measured from the vertex.
struct Quadric {
    glm::dmat3 square{0};
    glm::dvec3 linear{0};
    double constant = 0;
    double weight = 0;

    /// The plane runs through the vertex.
    void add_plane(const glm::dvec3& normal, double plane_weight) {
        const double length_squared = glm::dot(normal, normal);
        if (!(length_squared > 0)) return;
        square += glm::outerProduct(normal, normal) * (plane_weight / length_squared);
        weight += plane_weight;
    }

    double at(const glm::dvec3& offset) const { return glm::dot(offset, square * offset + 2.0 * linear) + constant; }

    /// `offset` leads from the other's vertex to this one's.
    void add(const Quadric& other, const glm::dvec3& offset) {
        square += other.square;
        linear += other.linear + other.square * offset;
        constant += other.at(offset);
        weight += other.weight;
    }
};

class QuadricCollapser {
public:
    QuadricCollapser(std::span<const Triangle> triangles, std::span<const glm::dvec3> positions)
        : positions_(positions),
          triangles_(triangles.begin(), triangles.end()),
          is_gone_(triangles.size()),
          left_(triangles.size()),
          nodes_(positions.size()) {
        std::vector<std::uint64_t> edges;
        const auto key = [](std::uint64_t from, std::uint64_t to) { return from << 32 | to; };
        for (const Triangle& t : triangles)
            edges.insert(edges.end(), {key(t[0], t[1]), key(t[1], t[2]), key(t[2], t[0])});
        std::ranges::sort(edges);
        for (std::uint32_t face = 0; face < triangles.size(); ++face) {
            const Triangle& t = triangles[face];
            const glm::dvec3 normal = normal_of(t);
            for (std::size_t i = 0; i < 3; ++i) {
                const std::uint32_t next = t[(i + 1) % 3];
                Node& node = nodes_[t[i]];
                node.faces.push_back(face);
                ++node.face_count;
                node.quadric.add_plane(normal, glm::length(normal));
                if (std::ranges::binary_search(edges, key(next, t[i]))) continue;
                // An upright plane keeps an open edge where it is.
                const glm::dvec3 across = glm::cross(positions[next] - positions[t[i]], normal);
                for (Node* end : {&node, &nodes_[next]}) end->quadric.add_plane(across, 4 * glm::length(normal));
            }
        }
    }

    Simplified run(std::size_t cap) {
        for (std::uint32_t vertex = 0; vertex < nodes_.size(); ++vertex) offer(vertex);
        double worst = 0;
        while (left_ > cap && !offers_.empty()) {
            const auto [cost, vertex, version] = offers_.top();
            offers_.pop();
            if (version != nodes_[vertex].version) continue;
            const std::optional<Move> move = best_move(vertex, true);
            if (!move) continue;
            if (move->cost > cost) {
                offers_.emplace(move->cost, vertex, version);
                continue;
            }
            worst = std::max(worst, cost);
            collapse(vertex, move->target);
        }
        Simplified result{.error = std::sqrt(worst)};
        for (std::size_t face = 0; face < triangles_.size(); ++face) {
            if (!is_gone_[face]) result.triangles.push_back(triangles_[face]);
        }
        return result;
    }

private:
    struct Node {
        Quadric quadric;
        std::vector<std::uint32_t> faces;  // Some may be gone.
        std::uint32_t face_count = 0;
        std::uint32_t version = 0;
    };

    struct Move {
        double cost;
        std::uint32_t target;
    };

    using Offer = std::tuple<double, std::uint32_t, std::uint32_t>;

    glm::dvec3 normal_of(const Triangle& t) const {
        return glm::cross(positions_[t[1]] - positions_[t[0]], positions_[t[2]] - positions_[t[0]]);
    }

    bool turns_a_face_over(std::uint32_t vertex, std::uint32_t target) const {
        return std::ranges::any_of(nodes_[vertex].faces, [&](std::uint32_t face) {
            Triangle moved = triangles_[face];
            if (std::ranges::count(moved, target) != 0) return false;
            const glm::dvec3 before = normal_of(moved);
            std::ranges::replace(moved, vertex, target);
            const glm::dvec3 after = normal_of(moved);
            return glm::dot(before, after) <= least_cosine_of_turn * glm::length(before) * glm::length(after);
        });
    }

    std::optional<Move> best_move(std::uint32_t vertex, bool checked) {
        Node& node = nodes_[vertex];
        if (node.face_count > most_faces_to_move) return std::nullopt;
        std::erase_if(node.faces, [&](std::uint32_t face) { return is_gone_[face]; });
        std::optional<Move> best;
        for (const std::uint32_t face : node.faces) {
            for (const std::uint32_t target : triangles_[face]) {
                if (target == vertex) continue;
                const glm::dvec3 offset = positions_[target] - positions_[vertex];
                const double cost = std::abs(node.quadric.at(offset)) / std::max(node.quadric.weight, 1e-300) +
                                    length_share * length_share * glm::dot(offset, offset);
                if ((!best || cost < best->cost) && !(checked && turns_a_face_over(vertex, target)))
                    best = {cost, target};
            }
        }
        return best;
    }

    void offer(std::uint32_t vertex) {
        const std::uint32_t version = ++nodes_[vertex].version;
        if (const std::optional<Move> move = best_move(vertex, false)) offers_.emplace(move->cost, vertex, version);
    }

    void collapse(std::uint32_t vertex, std::uint32_t target) {
        Node& node = nodes_[vertex];
        Node& kept = nodes_[target];
        kept.quadric.add(node.quadric, positions_[target] - positions_[vertex]);
        touched_.clear();
        for (const std::uint32_t face : std::exchange(node.faces, {})) {
            Triangle& triangle = triangles_[face];
            touched_.insert(touched_.end(), triangle.begin(), triangle.end());
            if (std::ranges::count(triangle, target) != 0) {
                is_gone_[face] = true;
                --left_;
                for (const std::uint32_t corner : triangle) --nodes_[corner].face_count;
            } else {
                std::ranges::replace(triangle, vertex, target);
                kept.faces.push_back(face);
                ++kept.face_count;
            }
        }
        std::ranges::sort(touched_);
        touched_.erase(std::unique(touched_.begin(), touched_.end()), touched_.end());
        for (const std::uint32_t other : touched_) offer(other);
    }

    std::span<const glm::dvec3> positions_;
    std::vector<Triangle> triangles_;
    std::vector<bool> is_gone_;
    std::size_t left_;
    std::vector<Node> nodes_;
    std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers_;
    std::vector<std::uint32_t> touched_;
};

}  // namespace

Simplified collapse_by_quadrics(std::span<const Triangle> triangles, std::span<const glm::dvec3> positions,
                                std::size_t cap) {
    return QuadricCollapser(triangles, positions).run(cap);
}

}  // namespace terrabake
