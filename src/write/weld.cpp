#include "write/weld.h"

#include <meshoptimizer.h>

namespace terrabake {

Weld weld_vertices(const Geometry& geometry, WeldBy by) {
    const std::size_t count = geometry.vertices.size();
    if (count == 0) return {};
    const meshopt_Stream compared{geometry.vertices.data(),
                                  by == WeldBy::position ? sizeof(Vertex::position) : sizeof(Vertex), sizeof(Vertex)};
    Weld weld;
    weld.number_of.resize(count);
    weld.vertex_of.resize(meshopt_generateVertexRemapMulti(weld.number_of.data(), nullptr, count, count, &compared, 1));
    for (auto vertex = static_cast<std::uint32_t>(count); vertex-- > 0;)
        weld.vertex_of[weld.number_of[vertex]] = vertex;
    return weld;
}

}  // namespace terrabake
