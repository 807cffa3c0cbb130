// The ways from a surface to a quantised mesh.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "core/heightfield.h"
#include "core/mesh.h"
#include "core/outline.h"

namespace terrabake {

enum class Effort { fast, normal, best };

struct MeshOptions {
    std::optional<double> max_error;  ///< Metres. Zero asks for the finest stored step.
    std::optional<std::size_t> max_triangles;
    bool with_base = false;   ///< The triangles of `add_base` count against `max_triangles`.
    bool shared_rim = false;  ///< Under `max_error`, the rim's vertices depend on the rim's samples alone.
    Effort effort = Effort::normal;
    std::function<void(double fraction)> progress;  ///< Optional. Called by one thread at a time.

    /// Optional. The mesh ends there, and its limits and errors concern the inside alone.
    const Outline* outline = nullptr;
};

struct MeshResult {
    Mesh mesh;
    double height_step = 0;  ///< A power-of-two multiple of `mesh.lattice.step[1]`; divides every height.
    double max_error = 0;
    double rms_error = 0;
    bool error_is_estimate = false;
    double outline_error = 0;  ///< How far the edge may stray from the outline, in metres. A low cap raises it.
};

/// A vertex for every sample. `height` sets the lattice. Throws Error if the grid passes either limit.
MeshResult mesh_grid(const Heightfield& field, double height, const MeshOptions& options);

/// The fewest triangles within `max_error`, or the least error within `max_triangles`; at least one must be set.
/// With both, throws an Error that says what each would need if no mesh meets the two.
MeshResult mesh_adaptive(const Heightfield& field, double height, const MeshOptions& options);

}  // namespace terrabake
