// Mends a face that only just misses a sample by raising or lowering one of its corners. A new vertex would upset the
// faces around it, so each one that this spares is about one and a half fewer to insert and to collapse again.
#pragma once

#include <array>
#include <span>

#include "mesh/adaptive/patch.h"
#include "mesh/adaptive/squares.h"
#include "mesh/adaptive/tolerance.h"

namespace terrabake::adaptive {

class Refitter {
public:
    Refitter(Triangulation& mesh, const Tolerance& tolerance, const Square& square)
        : mesh_(mesh), tolerance_(tolerance), square_(square) {}

    /// Whether `refit` has a fair chance.
    bool is_near_miss(const std::array<Point, 3>& corners, const Place& missed) const;

    /// Gives a corner a height at which all its faces keep their samples and its edges keep to the ground. Returns an
    /// edge of each of those faces, or none if no corner has such a height. The face must lie in the square.
    std::span<const EdgeId> refit(FaceId face, const Place& missed);

private:
    Triangulation& mesh_;
    const Tolerance& tolerance_;
    const Square& square_;
    Patch star_{mesh_};
};

}  // namespace terrabake::adaptive
