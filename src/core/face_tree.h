// Finds the faces over a point, where they are too long, too crowded or too many above one another for a grid.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

namespace terrabake {

/// A hierarchy of upright boxes, each turned to lie along its faces.
class FaceTree {
public:
    using Corners = std::array<glm::dvec3, 3>;

    FaceTree() = default;
    explicit FaceTree(std::span<const Corners> faces);

    /// Calls `visit(face)` for those that may lie over (x, z) between two heights, the higher ones first by and large.
    /// `visit` may raise `floor`.
    template <class Visit>
    void visit_over(double x, double z, const double& floor, double ceiling, Visit visit) const {
        std::array<std::uint32_t, 40> waiting;
        waiting[0] = 0;
        for (std::size_t count = nodes_.empty() ? 0 : 1; count > 0;) {
            const Node& node = nodes_[waiting[--count]];
            const glm::dvec3 at = turned({x, 0, z}, node.along);
            if (at.x < node.low.x || at.x > node.high.x || at.z < node.low.z || at.z > node.high.z ||
                node.high.y < floor || node.low.y > ceiling ||
                (node.is_stack && !is_within(stacks_[node.stack], x, z))) {
                continue;
            }
            for (std::uint32_t i = 0; i < node.face_count; ++i) visit(order_[node.first + i]);
            if (node.face_count > 0) continue;
            const std::uint32_t higher = nodes_[node.first + 1].high.y > nodes_[node.first].high.y ? 1 : 0;
            waiting[count++] = node.first + 1 - higher;
            waiting[count++] = node.first + higher;
        }
    }

private:
    struct Node {
        glm::dvec2 along;
        glm::dvec3 low;
        glm::dvec3 high;
        std::uint32_t first;  // Of its two children, or of a leaf's faces in `order_`.
        std::uint32_t face_count;
        std::uint32_t stack;
        bool is_stack;
    };

    /// The range of a stack of faces across one edge of one of them. Three of these fit it far better than a box.
    struct Slab {
        glm::dvec2 normal;
        double low;
        double high;
    };

    static bool is_within(const std::array<Slab, 3>& slabs, double x, double z) {
        return std::ranges::all_of(slabs, [&](const Slab& slab) {
            const double at = x * slab.normal.x + z * slab.normal.y;
            return at >= slab.low && at <= slab.high;
        });
    }

    static glm::dvec3 turned(const glm::dvec3& point, const glm::dvec2& along) {
        return {point.x * along.x + point.z * along.y, point.y, point.z * along.x - point.x * along.y};
    }

    void add_stack(Node& node, std::span<const std::uint32_t> order, std::span<const Corners> faces);
    void build(std::size_t node, std::span<std::uint32_t> order, std::span<const Corners> faces);

    std::vector<Node> nodes_;
    std::vector<std::array<Slab, 3>> stacks_;
    std::vector<std::uint32_t> order_;
};

}  // namespace terrabake
