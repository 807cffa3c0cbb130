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
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
};

}  // namespace

FaceTree::FaceTree(std::span<const Corners> faces) : order_(faces.size()) {
    if (faces.empty()) return;
    std::iota(order_.begin(), order_.end(), 0);
    nodes_.resize(1);
    build(0, order_, faces);
}

void FaceTree::build(std::size_t node, std::span<std::uint32_t> order, std::span<const Corners> faces) {
    const glm::dvec2 along = direction_of_faces(order, faces);
    const auto centre = [&](std::uint32_t face) {
        return turned(faces[face][0] + faces[face][1] + faces[face][2], along);
    };
    FaceBox box;
    FaceBox centres;
    for (const std::uint32_t face : order) {
        for (const glm::dvec3& corner : faces[face]) box.add(turned(corner, along));
        centres.add(centre(face));
    }
    // A point just outside a face may be taken to lie on it.
    const glm::dvec3 size = box.high - box.low;
    const glm::dvec3 slack = 1e-6 * size + 1e-14 * (glm::abs(box.low) + glm::abs(box.high));
    nodes_[node] = {along, box.low - slack, box.high + slack, static_cast<std::uint32_t>(order.data() - order_.data()),
                    static_cast<std::uint32_t>(order.size())};
    if (order.size() <= faces_per_leaf) return;

    // A cut helps as far as the faces' centres fill the box. One by height is for faces that no other cut parts.
    const glm::dvec3 spread = (centres.high - centres.low) / 3.0 / glm::max(size, 1e-300);
    int axis = spread.x >= spread.z ? 0 : 2;
    if (spread[axis] < 0.4 && spread.y > spread[axis]) axis = 1;
    const std::size_t half = order.size() / 2;
    std::ranges::nth_element(order, order.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](std::uint32_t face) { return std::pair(centre(face)[axis], face); });
    const std::size_t children = nodes_.size();
    nodes_[node].first = static_cast<std::uint32_t>(children);
    nodes_[node].face_count = 0;
    nodes_.resize(children + 2);
    build(children, order.first(half), faces);
    build(children + 1, order.subspan(half), faces);
}

}  // namespace terrabake
