// The faces around a vertex or an edge, which an edit replaces by one fan.
#pragma once

#include <algorithm>
#include <vector>

#include "mesh/adaptive/plan.h"
#include "mesh/adaptive/squares.h"
#include "mesh/adaptive/triangulation.h"

namespace terrabake::adaptive {

struct Patch {
    std::vector<HoleEdge> outline;  ///< In winding order.
    std::vector<FaceId> faces;      ///< For a vertex, one for each edge of the outline.
    std::vector<Point> ring;        ///< The outline's points, as a Fan takes them.

    /// The faces around a node. False if they reach outside the square.
    bool gather(const Triangulation& mesh, NodeId centre, const Square& square) {
        outline.clear();
        faces.clear();
        bool inside = true;
        mesh.for_each_spoke(centre, [&](EdgeId spoke) {
            outline.push_back({mesh.to(spoke), mesh.apex(spoke), mesh.twin(next(spoke))});
            faces.push_back(face_of(spoke));
            inside &= square.holds(mesh.node(outline.back().from));
        });
        return inside && square.holds(mesh.node(outline.back().to));
    }

    void trace_ring(const Triangulation& mesh) {
        ring.resize(outline.size() + 1);
        for (std::size_t i = 0; i < outline.size(); ++i) ring[i] = mesh.point(outline[i].from);
        ring.back() = mesh.point(outline.back().to);
    }

    /// The slivers in a fan from `centre`, or -1 if one of its triangles would be flat or turned over.
    int slivers_from(const Point& centre, const Plan& plan) const {
        for (std::size_t i = 0; i + 1 < ring.size(); ++i) {
            if (doubled_area(centre, ring[i], ring[i + 1]) <= 0) return -1;
        }
        int slivers = 0;
        for (std::size_t i = 0; i + 1 < ring.size(); ++i)
            slivers += plan.is_sliver(centre, ring[i], ring[i + 1]) ? 1 : 0;
        return slivers;
    }
};

}  // namespace terrabake::adaptive
