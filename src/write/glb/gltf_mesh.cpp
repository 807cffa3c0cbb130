#include "write/glb/gltf_mesh.h"

#include <meshoptimizer.h>

#include <glm/geometric.hpp>

namespace terrabake {
namespace {

void renumber_vertices(GltfMesh& mesh, const std::vector<unsigned>& numbers, std::size_t count) {
    meshopt_remapIndexBuffer(mesh.indices.data(), mesh.indices.data(), mesh.indices.size(), numbers.data());
    mesh.for_each_attribute([&](auto& values) {
        meshopt_remapVertexBuffer(values.data(), values.data(), values.size(), sizeof values[0], numbers.data());
        values.resize(count);
    });
}

}  // namespace

void weld_mesh(GltfMesh& mesh) {
    if (mesh.indices.empty()) return;
    std::vector<meshopt_Stream> streams;
    mesh.for_each_attribute([&](auto& values) {
        streams.push_back({values.data(), sizeof values[0], sizeof values[0]});
    });
    std::vector<unsigned> numbers(mesh.positions.size());
    const std::size_t count = meshopt_generateVertexRemapMulti(numbers.data(), mesh.indices.data(), mesh.indices.size(),
                                                               numbers.size(), streams.data(), streams.size());
    renumber_vertices(mesh, numbers, count);
}

void order_for_compression(GltfMesh& mesh) {
    if (mesh.indices.empty()) return;
    std::vector<unsigned> numbers(mesh.positions.size());
    meshopt_optimizeVertexCacheStrip(mesh.indices.data(), mesh.indices.data(), mesh.indices.size(), numbers.size());
    const std::size_t count =
        meshopt_optimizeVertexFetchRemap(numbers.data(), mesh.indices.data(), mesh.indices.size(), numbers.size());
    renumber_vertices(mesh, numbers, count);
}

glm::vec3 unit_or_up(const glm::dvec3& direction) {
    return glm::length(direction) > 0 ? glm::normalize(direction) : glm::dvec3(0, 1, 0);
}

}  // namespace terrabake
