// A label that tells what the terrain is where a hand points at it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "viewer/xr/card.h"
#include "viewer/xr/gestures.h"
#include "world/view/tile_stream.h"

namespace terrabake::xr {

/// The elevation at a point of the terrain's space and, for a place on Earth, its latitude and longitude. A terrain
/// that stands for no survey has only its own height.
std::vector<std::string> describe_point(const Terrain& terrain, const glm::dvec3& point);

class Readout {
public:
    /// The tiles must outlive it, and have `Staging::rays`.
    explicit Readout(const TileStream& tiles) : tiles_(&tiles) {}

    /// Call once a frame. No cards while no hand points at the terrain, which `model` takes into the room.
    std::vector<Card> update(const Pose& head, const Hands& hands, double seconds, const glm::dmat4& model);

private:
    std::optional<glm::dvec3> point_at(const Hands& hands, const glm::dmat4& model);

    const TileStream* tiles_;
    std::size_t side_ = 1;  ///< A hand keeps the label for as long as it points.
    std::vector<std::string> lines_;
    double written_at_ = 0;
};

}  // namespace terrabake::xr
