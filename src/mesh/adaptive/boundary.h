// Where the rim needs vertices. Each side is a curve that is split at its worst sample (Douglas and Peucker) and looks
// at no other sample, so two terrains that share a side get the same vertices along it.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "mesh/adaptive/point.h"
#include "mesh/adaptive/samples.h"
#include "mesh/height_lattice.h"

namespace terrabake::adaptive {

class BoundarySplitter {
public:
    BoundarySplitter(const Samples& samples, const HeightLattice& lattice, double bound, bool keep_water_level);

    /// The vertex that must go between two neighbouring rim vertices, if any.
    std::optional<Point> split(Point a, Point b) const;

    /// Makes the middle of a longer side a vertex. Only a vertex on the rim adds an odd number of triangles.
    void require_a_vertex();

private:
    struct Sample {
        float height;
        float tolerance;
    };

    const HeightLattice* lattice_;
    std::array<std::vector<Sample>, 4> sides_;  ///< At the first row, last row, first column and last column.
};

}  // namespace terrabake::adaptive
