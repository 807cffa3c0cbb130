// Cuts a mesh of a whole field to an outline. The triangles that lie clear inside it stay as they are, and a band of
// new ones joins them to it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/heightfield.h"
#include "core/outline.h"
#include "mesh/cut/band.h"
#include "mesh/cut/fine_grid.h"
#include "mesh/mesher.h"

namespace terrabake::cut {

struct CutMesh {
    Mesh mesh;
    std::size_t triangles = 0;  ///< With those of the base, if there is to be one.
};

/// False where there is none, or where it is the field's own rectangle.
bool cuts_anything(const Outline* outline, const Heightfield& field);

class Cutter {
public:
    /// Under a cap, simplifies the outline until it leaves most triangles to the ground. Throws Error if nothing is
    /// inside it, or if it cannot meet the cap.
    Cutter(const Heightfield& field, const Outline& outline, bool with_base, std::optional<std::size_t> cap);

    /// For rings on the field's `FineGrid`, which are kept as they are.
    Cutter(const Heightfield& field, Rings rings);

    /// What the outline takes by itself, on flat ground.
    std::size_t fewest_triangles() const { return count_for(rings_); }

    /// Throws Error if that is past the cap.
    void require_within(std::size_t cap) const;

    /// The field to mesh: the same near the outline and inside it, and smooth elsewhere.
    Heightfield field_to_mesh() const;

    /// `whole` has its vertices on samples.
    CutMesh cut(const Mesh& whole, const BandRules& rules);

    /// The same, but nothing if parting rings that touch leaves none.
    std::optional<CutMesh> try_cut(const Mesh& whole, const BandRules& rules);

    /// Measures the errors, at the samples under the mesh.
    MeshResult finish(Mesh mesh, double height_step) const;

private:
    std::size_t count_for(const Rings& rings) const;
    void set_rings(Rings rings);
    Mesh clear_inside(const Mesh& whole, std::vector<Segment>& inner_edge) const;

    FineGrid grid_;
    bool with_base_;
    Rings rings_;
    std::vector<std::uint8_t> inside_;
    double tolerance_ = 0;  // By which the outline was simplified, in steps.
};

}  // namespace terrabake::cut
