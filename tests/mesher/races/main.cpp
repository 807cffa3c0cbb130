// Meshes and packs on many more threads than cores, for ThreadSanitizer to watch.
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "core/geometry.h"
#include "mesh/mesher.h"
#include "mesh/outlines.h"
#include "mesh/pack.h"
#include "support/surfaces.h"

int main() {
    using namespace terrabake;
    tbb::thread_count = std::max(16U, 2 * std::thread::hardware_concurrency());
    const auto pack = [](const char* name, MeshResult result) {
        const Geometry geometry = pack_geometry(std::move(result.mesh));
        fmt::print("{}: {} triangles on {} threads\n", name, triangle_count(geometry), tbb::thread_count);
    };
    // Wide enough for several squares in every phase, with a sea in its low parts.
    Heightfield field = test::hills(520, 100);
    for (float& height : field.heights) height = std::max(height, 0.06F);
    pack("to a bound", mesh_adaptive(field, 0.15, {.max_error = 0.00003, .shared_rim = true}));
    pack("to a cap", mesh_adaptive(field, 0.15, {.max_triangles = 4000, .with_base = true}));

    const Outline circle = circle_outline(1, 1);
    pack("a round grid", mesh_grid(test::hills(150, 150), 0.15, {.outline = &circle}));
}
