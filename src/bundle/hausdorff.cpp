// Branch and bound, after Guthe, Borodin and Klein, "Fast and Accurate Hausdorff Distance Calculation between Meshes".
// The distance to one triangle is convex, so a piece whose corners are near the same triangle is near it all over.
#include "bundle/hausdorff.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <iterator>
#include <vector>

namespace terrabake::bundle {
namespace {

struct Piece {
    std::array<glm::dvec3, 3> corners;

    glm::dvec3 centre() const { return (corners[0] + corners[1] + corners[2]) / 3.0; }
    glm::dvec3 low() const { return glm::min(corners[0], glm::min(corners[1], corners[2])); }
    glm::dvec3 high() const { return glm::max(corners[0], glm::max(corners[1], corners[2])); }

    double distance_to(const glm::dvec3& point) const {
        const glm::dvec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
        bool is_over_face = glm::dot(normal, normal) > 0;
        double square = HUGE_VAL;
        for (std::size_t i = 0; i < 3; ++i) {
            const glm::dvec3 edge = corners[(i + 1) % 3] - corners[i];
            const glm::dvec3 offset = point - corners[i];
            const double along = std::clamp(glm::dot(offset, edge) / std::max(glm::dot(edge, edge), 1e-300), 0.0, 1.0);
            square = std::min(square, glm::dot(offset - along * edge, offset - along * edge));
            is_over_face = is_over_face && glm::dot(glm::cross(edge, offset), normal) >= 0;
        }
        return is_over_face ? std::abs(glm::dot(point - corners[0], normal)) / glm::length(normal) : std::sqrt(square);
    }
};

using Candidates = std::vector<const Piece*>;

class NearnessProof {
public:
    /// The work is limited, since long thin triangles or a tiny bound could take any time.
    NearnessProof(double bound, std::size_t triangles) : bound_(bound), steps_left_(400 * triangles + 4'000'000) {}

    /// Halves the group until it is one triangle, and keeps only the candidates that come near each half.
    bool holds_for(std::span<Piece> group, const Candidates& candidates) {
        glm::dvec3 low(HUGE_VAL);
        glm::dvec3 high(-HUGE_VAL);
        for (const Piece& piece : group) {
            low = glm::min(low, piece.low() - bound_);
            high = glm::max(high, piece.high() + bound_);
        }
        if (!spend(candidates.size())) return false;
        Candidates close;
        std::ranges::copy_if(candidates, std::back_inserter(close), [&](const Piece* other) {
            return glm::all(glm::lessThanEqual(other->low(), high)) && glm::all(glm::lessThanEqual(low, other->high()));
        });
        if (group.size() <= 1) return group.empty() || holds_for(group[0], close);

        const glm::dvec3 sides = high - low;
        const int axis = sides.x >= std::max(sides.y, sides.z) ? 0 : sides.y >= sides.z ? 1 : 2;
        // Stable, so that the work that is counted is the same with every standard library.
        const double middle = (low[axis] + high[axis]) / 2;
        const auto upper = std::stable_partition(group.begin(), group.end(),
                                                 [&](const Piece& p) { return p.centre()[axis] < middle; });
        const std::size_t least = (group.size() + 7) / 8;
        const std::size_t lower = std::clamp<std::size_t>(upper - group.begin(), least, group.size() - least);
        return holds_for(group.first(lower), close) && holds_for(group.subspan(lower), close);
    }

private:
    bool spend(std::size_t steps) {
        steps_left_ -= std::min(steps_left_, steps);
        return steps_left_ > 0;
    }

    bool holds_for(const Piece& piece, const Candidates& candidates) {
        if (!spend(candidates.size())) return false;
        const glm::dvec3 centre = piece.centre();
        double radius = 0;
        for (const glm::dvec3& corner : piece.corners) radius = std::max(radius, glm::distance(corner, centre));
        Candidates close;
        bool centre_is_near = false;
        for (const Piece* other : candidates) {
            const double distance = other->distance_to(centre);
            if (distance <= bound_ + radius) close.push_back(other);
            if (distance > bound_) continue;
            const auto is_near = [&](const glm::dvec3& corner) { return other->distance_to(corner) <= bound_; };
            if (std::ranges::all_of(piece.corners, is_near)) return true;
            centre_is_near = true;
        }
        if (!centre_is_near || radius < bound_ / 32) return false;

        const auto edge = [&](std::size_t i) { return glm::distance(piece.corners[i], piece.corners[(i + 1) % 3]); };
        const std::size_t longest = edge(0) >= std::max(edge(1), edge(2)) ? 0 : edge(1) >= edge(2) ? 1 : 2;
        Piece first = piece;
        Piece second = piece;
        first.corners[longest] = (piece.corners[longest] + piece.corners[(longest + 1) % 3]) / 2.0;
        second.corners[(longest + 1) % 3] = first.corners[longest];
        return holds_for(first, close) && holds_for(second, close);
    }

    double bound_;
    std::size_t steps_left_;
};

std::vector<Piece> pieces_of(std::span<const glm::dvec3> points, std::span<const Triangle> triangles) {
    std::vector<Piece> pieces;
    pieces.reserve(triangles.size());
    for (const Triangle& face : triangles) pieces.push_back({{points[face[0]], points[face[1]], points[face[2]]}});
    return pieces;
}

bool lies_near(std::vector<Piece>& pieces, const std::vector<Piece>& target, double bound) {
    Candidates all;
    for (const Piece& piece : target) all.push_back(&piece);
    return NearnessProof(bound, pieces.size() + target.size()).holds_for(std::span(pieces), all);
}

}  // namespace

bool lie_within(std::span<const glm::dvec3> points, std::span<const Triangle> one, std::span<const Triangle> other,
                double bound) {
    std::vector<Piece> first = pieces_of(points, one);
    std::vector<Piece> second = pieces_of(points, other);
    return lies_near(first, second, bound) && lies_near(second, first, bound);
}

}  // namespace terrabake::bundle
