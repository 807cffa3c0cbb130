#include "world/export/tile_site.h"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "core/mesh.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

/// Halves the edges of a mesh until each follows the Earth's curve. That depends on the edge alone, so two faces or two
/// tiles that share one cut it alike, and no gap opens.
class Bending {
public:
    Bending(GltfMesh& mesh, const TilesetFrame& frame, double sag)
        : mesh_(mesh), frame_(frame), sag_(sag), most_points_(2 * mesh.positions.size() + most_new_points) {
        for (const glm::dvec3& position : mesh.positions) moved.push_back(frame.position_of(position));
    }

    void split_faces() {
        std::vector<Triangle> waiting;
        const std::vector<std::uint32_t> faces = std::exchange(mesh_.indices, {});
        for (std::size_t i = 0; i + 2 < faces.size(); i += 3) {
            waiting.push_back({faces[i], faces[i + 1], faces[i + 2]});
            while (!waiting.empty()) {
                const Triangle face = waiting.back();
                waiting.pop_back();
                const std::optional<std::size_t> corner = worst_edge(face);
                if (!corner) {
                    mesh_.indices.insert(mesh_.indices.end(), face.begin(), face.end());
                    continue;
                }
                const std::uint32_t from = face[*corner];
                const std::uint32_t to = face[(*corner + 1) % 3];
                const std::uint32_t apex = face[(*corner + 2) % 3];
                const std::uint32_t middle = middle_of(from, to);
                waiting.insert(waiting.end(), {{middle, to, apex}, {from, middle, apex}});
            }
        }
    }

    /// Afterwards `moved` holds the pairs of ends.
    void split_lines() {
        std::vector<glm::dvec3> ends;
        std::vector<std::pair<std::uint32_t, std::uint32_t>> waiting;
        for (auto i = static_cast<std::uint32_t>(moved.size()); i >= 2; i -= 2) waiting.emplace_back(i - 2, i - 1);
        while (!waiting.empty()) {
            const auto [from, to] = waiting.back();
            waiting.pop_back();
            if (sags(from, to)) {
                const std::uint32_t middle = middle_of(from, to);
                waiting.insert(waiting.end(), {{middle, to}, {from, middle}});
            } else {
                ends.insert(ends.end(), {moved[from], moved[to]});
            }
        }
        moved = std::move(ends);
    }

    std::vector<glm::dvec3> moved;  ///< For each position.

private:
    /// Far more than the whole Earth needs.
    static constexpr std::size_t most_new_points = 8'000'000;

    glm::dvec3 halfway(std::uint32_t from, std::uint32_t to) const {
        return (mesh_.positions[from] + mesh_.positions[to]) / 2.0;
    }

    bool sags(std::uint32_t from, std::uint32_t to) const {
        return glm::distance(frame_.position_of(halfway(from, to)), (moved[from] + moved[to]) / 2.0) > sag_;
    }

    /// The corner from which the longest edge that sags starts.
    std::optional<std::size_t> worst_edge(const Triangle& face) const {
        std::optional<std::size_t> worst;
        double longest = 0;
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const std::uint32_t from = face[corner];
            const std::uint32_t to = face[(corner + 1) % 3];
            const double length = glm::distance(mesh_.positions[from], mesh_.positions[to]);
            if (length > longest && sags(from, to)) {
                worst = corner;
                longest = length;
            }
        }
        return worst;
    }

    std::uint32_t middle_of(std::uint32_t from, std::uint32_t to) {
        const auto [known, is_new] =
            middles_.try_emplace(std::minmax(from, to), static_cast<std::uint32_t>(moved.size()));
        if (!is_new) return known->second;
        if (moved.size() >= most_points_) {
            throw Error("its projection bends too much for 3D Tiles; bake a smaller part, or with --crs EPSG:4326");
        }
        mesh_.for_each_attribute([&](auto& values) {
            auto middle = values[from] + values[to];
            values.push_back(middle /= 2);
        });
        moved.push_back(frame_.position_of(mesh_.positions.back()));
        return known->second;
    }

    GltfMesh& mesh_;
    const TilesetFrame& frame_;
    double sag_;
    std::size_t most_points_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> middles_;
};

void turn_directions(GltfMesh& mesh, const TilesetFrame& frame) {
    for (std::size_t i = 0; i < mesh.normals.size(); ++i) {
        const glm::dmat3 slopes = frame.slopes_at(mesh.positions[i]);
        const glm::dmat3 cofactors(glm::cross(slopes[1], slopes[2]), glm::cross(slopes[2], slopes[0]),
                                   glm::cross(slopes[0], slopes[1]));
        mesh.normals[i] = unit_or_up(cofactors * glm::dvec3(mesh.normals[i]));
        if (!mesh.tangents.empty()) mesh.tangents[i] = unit_or_up(slopes * glm::dvec3(mesh.tangents[i]));
    }
}

}  // namespace

void TurnedBox::add(const glm::dvec3& point, double radius) {
    const glm::dvec3 along = point * axes;
    low = glm::min(low, along - radius);
    high = glm::max(high, along + radius);
}

void TurnedBox::add(const TurnedBox& box) {
    for (int corner = 0; corner < 8; ++corner) {
        add(box.axes * glm::mix(box.low, box.high, glm::bvec3(corner & 1, corner & 2, corner & 4)));
    }
}

TileSite::TileSite(const TilesetFrame& frame, const glm::dvec3& centre, const glm::dvec3& middle,
                   const TileTolerances& tolerances)
    : frame_(frame),
      centre_(centre),
      tolerances_(tolerances),
      origin_(rounded(frame.position_of(centre + middle))),
      box_{frame.axes_at(centre + middle)} {}

glm::dvec3 TileSite::rounded(const glm::dvec3& position) const {
    // A little over a half, so that two tiles round a shared point alike even where it lies halfway.
    return glm::floor(position / tolerances_.step + 0.50012) * tolerances_.step;
}

Lattice TileSite::lattice() const {
    return {{origin_.x, origin_.y, origin_.z}, {tolerances_.step, tolerances_.step, tolerances_.step}};
}

void TileSite::move(GltfMesh& mesh) {
    for (glm::dvec3& position : mesh.positions) position += centre_;
    if (frame_.is_curved()) {
        Bending bending(mesh, frame_, tolerances_.sag);
        mesh.indices.empty() ? bending.split_lines() : bending.split_faces();
        turn_directions(mesh, frame_);
        mesh.positions = std::move(bending.moved);
    }
    for (glm::dvec3& position : mesh.positions) {
        position = rounded(position);
        box_.add(position, tolerances_.step);
    }
}

void TileSite::move(std::span<GltfInstance> instances, double reach) {
    for (GltfInstance& instance : instances) {
        const glm::dvec3 root = instance.position + centre_;
        instance.position = rounded(frame_.position_of(root));
        instance.rotation = glm::normalize(glm::quat(glm::quat_cast(frame_.axes_at(root))) * instance.rotation);
        instance.scale *= static_cast<float>(frame_.scale().x);
        // With room for a compact file's rounding of the scale.
        box_.add(instance.position, 1.02 * reach * instance.scale + tolerances_.step);
    }
}

}  // namespace terrabake
