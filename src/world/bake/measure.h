// How far a tile's mesh lies from the samples of the full grid.
#pragma once

#include <algorithm>
#include <cstdint>
#include <glm/vec3.hpp>
#include <vector>

#include "core/mesh.h"
#include "world/bake/quadtree.h"
#include "world/dress/level_window.h"

namespace terrabake::world {

struct Errors {
    double largest = 0;
    double squares = 0;
    std::uint64_t samples = 0;

    void add(const Errors& other) {
        largest = std::max(largest, other.largest);
        squares += other.squares;
        samples += other.samples;
    }
};

class Gauge {
public:
    /// `mesh` is centred on the origin, and its rim is `box`.
    Gauge(const Mesh& mesh, const SampleBox& box);

    /// At the samples of `part` that lie under the mesh. It leaves out the last row and column unless they are the
    /// tile's, so that parts which share a border count each sample once. `samples` has a stride of 1.
    Errors measure(const LevelWindow& samples, const SampleBox& part) const;

private:
    void draw(const Triangle& triangle, const LevelWindow& samples, const SampleBox& piece, float* errors) const;

    SampleBox box_;
    std::vector<glm::dvec3> points_;  ///< X and Z are columns and rows of the full grid.
    std::vector<Triangle> triangles_;
};

}  // namespace terrabake::world
