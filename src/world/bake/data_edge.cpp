#include "world/bake/data_edge.h"

#include <mutex>
#include <vector>

#include "mesh/cut/clipping.h"
#include "mesh/outlines.h"
#include "world/bake/jobs.h"
#include "world/bake/quadtree.h"

namespace terrabake::world {

Outline trace_data_edge(const ShapedSource& source, const std::function<void(double fraction)>& progress) {
    constexpr int units_per_cell = 128;
    constexpr int apron = 32;  // Over this distance the smoothing forgets where a window ended.
    constexpr std::size_t most_at_once = 8;
    const Quadtree tree({source.columns() - 1, source.rows() - 1}, 1024);
    const auto corner_of = [](const glm::ivec2& sample) {
        return cut::Corner{sample.x * units_per_cell, sample.y * units_per_cell};
    };
    const std::vector<TileKey> parts = tree.tiles_within({}, tree.finest());
    std::vector<cut::Rings> traced(parts.size());
    std::mutex reporting;
    double done = 0;
    const auto trace = [&](std::size_t i) {
        // Parts overlap by a cell, so that they unite.
        const SampleBox part = tree.box_of(parts[i]);
        const SampleBox kept{part.first, glm::min(part.last + 1, tree.cells())};
        const SampleBox read{glm::max(part.first - apron, 0), glm::min(part.last + apron, tree.cells())};
        const ShapedWindow window = source.read(read.first.x, read.first.y, read.samples().x, read.samples().y);
        const cut::Corner first = corner_of(kept.first - read.first);
        const cut::Corner last = corner_of(kept.last - read.first);
        cut::Rings rings{{first, {last.x, first.z}, last, {first.x, last.z}}};
        if (!window.voids.empty()) {
            const cut::Frame frame{{window.field.width, window.field.depth}, corner_of(read.cells())};
            rings = intersect_rings(frame.rings_of(data_outline(window.field, window.voids)), rings);
        }
        const cut::Corner shift = corner_of(read.first);
        for (cut::Ring& ring : rings) {
            for (cut::Corner& corner : ring) corner = {corner.x + shift.x, corner.z + shift.z};
        }
        traced[i] = std::move(rings);
        const std::lock_guard lock(reporting);
        progress(++done / static_cast<double>(parts.size()));
    };
    run_jobs(parts.size(), trace, most_at_once);

    cut::Rings rings;
    for (const cut::Rings& part : traced) rings.insert(rings.end(), part.begin(), part.end());
    const Heightfield& whole = source.overview().field;
    const cut::Frame frame{{whole.width, whole.depth}, corner_of(tree.cells())};
    return frame.outline_of(untangle_rings(rings, 0, frame));
}

}  // namespace terrabake::world
