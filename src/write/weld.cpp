#include "write/weld.h"

#include <meshoptimizer.h>

#include <algorithm>

namespace terrabake {

Weld weld_vertices(const Geometry& geometry, WeldBy by) {
    const std::size_t count = geometry.vertices.size();
    if (count == 0) return {};
    const meshopt_Stream compared{geometry.vertices.data(),
                                  by == WeldBy::position ? sizeof(Vertex::position) : sizeof(Vertex), sizeof(Vertex)};
    // The library takes whole triangles, so each vertex is listed once and the last up to three times.
    std::vector<std::uint32_t> listed((count + 2) / 3 * 3);
    for (std::size_t i = 0; i < listed.size(); ++i) listed[i] = static_cast<std::uint32_t>(std::min(i, count - 1));
    Weld weld;
    weld.number_of.resize(count);
    weld.vertex_of.resize(
        meshopt_generateVertexRemapMulti(weld.number_of.data(), listed.data(), listed.size(), count, &compared, 1));
    for (auto vertex = static_cast<std::uint32_t>(count); vertex-- > 0;) {
        weld.vertex_of[weld.number_of[vertex]] = vertex;
    }
    return weld;
}

}  // namespace terrabake
