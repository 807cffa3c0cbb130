#include <bit>
#include <glm/geometric.hpp>
#include <string>

#include "core/geometry.h"
#include "write/exports.h"

namespace terrabake {
namespace {

static_assert(std::endian::native == std::endian::little, "STL is little-endian");

template <class Value>
void append_bytes(std::string& bytes, const Value& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

// A quarter turn about X, which keeps the winding and leaves the picture's top at +Y.
glm::vec3 to_printer_space(const glm::dvec3& metres) {
    return glm::dvec3(metres.x, 0 - metres.z, metres.y) * 1000.0;
}

}  // namespace

void write_stl(std::ostream& out, const Terrain& terrain) {
    const Geometry& geometry = terrain.geometry;
    std::string bytes = "terrabake: millimetres, Z up";
    bytes.resize(80, '\0');
    append_bytes(bytes, static_cast<std::uint32_t>(triangle_count(geometry)));
    out << bytes;

    for (const Chunk& chunk : geometry.chunks) {
        bytes.clear();
        for_each_triangle(geometry, chunk, [&](const Triangle& triangle) {
            const auto [a, b, c] = corners_in_metres(geometry, triangle);
            const std::array corners{to_printer_space(a), to_printer_space(b), to_printer_space(c)};
            // From the rounded corners, as a slicer will check it.
            const glm::dvec3 first(corners[0]);
            const glm::dvec3 across = glm::cross(glm::dvec3(corners[1]) - first, glm::dvec3(corners[2]) - first);
            append_bytes(bytes, glm::vec3(across == glm::dvec3(0) ? across : glm::normalize(across)));
            append_bytes(bytes, corners);
            append_bytes(bytes, std::uint16_t{0});
        });
        out << bytes;
    }
}

}  // namespace terrabake
