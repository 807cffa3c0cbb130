// After Gottschalk, Lin and Manocha, "OBBTree". No face is listed twice, so memory is in step with the faces.
#include "core/face_tree.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <limits>
#include <numeric>
#include <utility>

namespace terrabake {
namespace {

constexpr std::size_t faces_per_leaf = 4;

// The mean direction of the edges, in which long ones count most. Squaring a complex number makes opposites agree.
glm::dvec2 direction_of_faces(std::span<const std::uint32_t> order, std::span<const FaceTree::Corners> faces) {
    glm::dvec2 squares(0);
    for (const std::uint32_t face : order) {
        for (std::size_t i = 0; i < 3; ++i) {
            const glm::dvec3 edge = faces[face][i] - faces[face][(i + 1) % 3];
            squares += glm::dvec2(edge.x * edge.x - edge.z * edge.z, 2 * edge.x * edge.z);
        }
    }
    const glm::dvec2 root = squares + glm::dvec2(glm::length(squares), 0);
    return glm::length(root) > 0 ? glm::normalize(root) : glm::dvec2(0, 1);
}

struct FaceBox {
    glm::dvec3 low{std::numeric_limits<double>::max()};
    glm::dvec3 high{std::numeric_limits<double>::lowest()};

    void add(const glm::dvec3& point) {
        low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
        high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
    }

    // A point just outside a face may be taken to lie on it.
    glm::dvec3 slack() const { return 1e-6 * (high - low) + 1e-14 * (glm::abs(low) + glm::abs(high)); }
};

}  // namespace

FaceTree::FaceTree(std::span<const Corners> faces) : order_(faces.size()) {
    if (faces.empty()) return;
    std::iota(order_.begin(), order_.end(), 0);
    nodes_.resize(1);
    build(0, order_, faces);
}

void FaceTree::add_stack(Node& node, std::span<const std::uint32_t> order, std::span<const Corners> faces) {
    node.is_stack = true;
    node.stack = static_cast<std::uint32_t>(stacks_.size());
    std::array<Slab, 3>& slabs = stacks_.emplace_back();
    const Corners& model = faces[order[order.size() / 2]];
    for (std::size_t i = 0; i < 3; ++i) {
        const glm::dvec3 edge = model[i] - model[(i + 1) % 3];
        FaceBox range;
        for (const std::uint32_t face : order) {
            for (const glm::dvec3& corner : faces[face]) range.add(turned(corner, {edge.x, edge.z}));
        }
        slabs[i] = {{-edge.z, edge.x}, range.low.z - range.slack().z, range.high.z + range.slack().z};
    }
}

void FaceTree::build(std::size_t node, std::span<std::uint32_t> order, std::span<const Corners> faces) {
    const glm::dvec2 along = direction_of_faces(order, faces);
    FaceBox box;
    FaceBox middle;
    std::vector<std::pair<glm::dvec3, std::uint32_t>> centres;
    centres.reserve(order.size());
    for (const std::uint32_t face : order) {
        glm::dvec3 sum(0);
        for (const glm::dvec3& corner : faces[face]) {
            box.add(turned(corner, along));
            sum += corner;
        }
        middle.add(centres.emplace_back(turned(sum, along), face).first);
    }
    nodes_[node] = {along, box.low - box.slack(), box.high + box.slack(),
                    static_cast<std::uint32_t>(order.data() - order_.data()), static_cast<std::uint32_t>(order.size())};
    if (order.size() <= faces_per_leaf) return;

    // A cut helps as far as the faces' centres fill the box. One by height is for faces that no other cut parts.
    const glm::dvec3 spread = (middle.high - middle.low) / 3.0 / glm::max(box.high - box.low, 1e-300);
    int axis = spread.x >= spread.z ? 0 : 2;
    if (spread[axis] < 0.4) {
        add_stack(nodes_[node], order, faces);
        if (spread.y > spread[axis]) axis = 1;
    }
    const std::size_t half = order.size() / 2;
    std::ranges::nth_element(centres, centres.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](const auto& entry) { return entry.first[axis]; });
    std::ranges::transform(centres, order.begin(), [](const auto& entry) { return entry.second; });
    const std::size_t children = nodes_.size();
    nodes_[node].first = static_cast<std::uint32_t>(children);
    nodes_[node].face_count = 0;
    nodes_.resize(children + 2);
    build(children, order.first(half), faces);
    build(children + 1, order.subspan(half), faces);
}

}  // namespace terrabake
