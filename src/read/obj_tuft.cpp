#include <fmt/format.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <map>

#include "core/limits.h"
#include "read/obj.h"

namespace terrabake {
namespace {

glm::vec3 unit_or_up(const glm::dvec3& direction) {
    const double length = glm::length(direction);
    return length > 0 && std::isfinite(length) ? direction / length : glm::dvec3(0, 1, 0);
}

}  // namespace

std::vector<glm::dvec3> smooth_obj_normals(const ObjContent& obj) {
    std::vector<glm::dvec3> normals(obj.positions.size(), glm::dvec3(0));
    for (const Triangle& triangle : obj.triangles) {
        const auto position = [&](int i) { return obj.positions[obj.corner_positions[triangle[i]]]; };
        const glm::dvec3 normal = glm::cross(position(1) - position(0), position(2) - position(0));
        for (const std::uint32_t corner : triangle) normals[obj.corner_positions[corner]] += normal;
    }
    return normals;
}

Grass tuft_from_obj(const ObjContent& obj) {
    const std::vector<glm::dvec3> smooth_normals = smooth_obj_normals(obj);
    glm::dvec3 low = obj.positions[obj.corner_positions.front()];
    glm::dvec3 high = low;
    for (const std::uint32_t position : obj.corner_positions) {
        low = glm::min(low, obj.positions[position]);
        high = glm::max(high, obj.positions[position]);
    }
    const glm::dvec3 size = glm::max(high - low, 1e-30);

    const auto vertex_of = [&](std::uint32_t position, std::uint32_t uv, std::uint32_t normal) {
        const glm::vec3 p = obj.positions[position];
        const glm::vec3 n =
            unit_or_up(normal == no_obj_index ? smooth_normals[position] : glm::dvec3(obj.normals[normal]));
        // With no coordinates of its own, the tuft takes the texture as a picture of its wider side.
        const glm::dvec3 share = (obj.positions[position] - low) / size;
        const glm::vec2 t = uv == no_obj_index ? glm::vec2(size.x >= size.z ? share.x : share.z, share.y) : obj.uvs[uv];
        return GrassVertex{{p.x, p.y, p.z}, {n.x, n.y, n.z}, {t.x, 1 - t.y}};
    };

    Grass tuft;
    std::map<std::array<std::uint32_t, 3>, std::uint16_t> vertex_numbers;
    for (const Triangle& triangle : obj.triangles) {
        for (const std::uint32_t corner : triangle) {
            const std::array key{obj.corner_positions[corner], obj.corner_uvs[corner], obj.corner_normals[corner]};
            const auto [entry, is_new] =
                vertex_numbers.try_emplace(key, static_cast<std::uint16_t>(tuft.vertices.size()));
            if (is_new) tuft.vertices.push_back(vertex_of(key[0], key[1], key[2]));
            if (tuft.vertices.size() > limits::tuft_vertices) {
                throw Error(
                    fmt::format("a tuft may have at most {} vertices; use a simpler one", limits::tuft_vertices));
            }
            tuft.indices.push_back(entry->second);
        }
    }
    return tuft;
}

}  // namespace terrabake
