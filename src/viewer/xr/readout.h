// A label that tells what the terrain is where a hand points at it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "viewer/xr/card.h"
#include "viewer/xr/gestures.h"
#include "viewer/xr/picker.h"

namespace terrabake::xr {

/// The elevation at a point of the terrain's space and, for a place on Earth, its latitude and longitude. A terrain
/// that stands for no survey has only its own height.
std::vector<std::string> describe_point(const Terrain& terrain, const glm::dvec3& point);

class Readout {
public:
    /// The terrain must outlive it.
    explicit Readout(const Terrain& terrain) : terrain_(&terrain), picker_(terrain) {}

    /// Call once a frame. No cards while no hand points at the terrain, which `model` takes into the room.
    std::vector<Card> update(const Pose& head, const Hands& hands, double seconds, const glm::mat4& model);

private:
    std::optional<glm::dvec3> point_at(const Hands& hands, const glm::mat4& model);

    const Terrain* terrain_;
    Picker picker_;
    std::size_t side_ = 1;  ///< A hand keeps the label for as long as it points.
    std::vector<std::string> lines_;
    double written_at_ = 0;
};

}  // namespace terrabake::xr
