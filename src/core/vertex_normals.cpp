#include "core/vertex_normals.h"

#include <algorithm>
#include <tuple>

#include "core/geometry.h"

namespace terrabake {
namespace {

// Unsigned, so that coordinates of any size wrap round in place of overflowing.
using FaceSum = std::array<std::uint64_t, 3>;

struct Fan {
    FaceSum faces{};
    std::uint64_t balance = 0;  // In a closed fan each neighbour begins one face and ends another, so this is zero.
};

struct StripCorner {
    std::uint16_t index = 0;
    std::uint64_t mark = 0;
    std::array<std::uint64_t, 3> position{};
};

StripCorner strip_corner(std::uint16_t index, const Vertex& vertex) {
    const std::uint64_t spread = index * 0x9E3779B97F4A7C15;
    const auto& [x, y, z] = vertex.position;
    return {index,
            spread ^ (spread >> 29),
            {static_cast<std::uint64_t>(x), static_cast<std::uint64_t>(y), static_cast<std::uint64_t>(z)}};
}

// A degenerate triangle adds nothing, so the turns of a strip need no branch.
void add_face(std::span<Fan> fans, const StripCorner& a, const StripCorner& b, const StripCorner& c,
              std::uint64_t sign) {
    const auto along = [&](const StripCorner& end, std::size_t axis) { return end.position[axis] - a.position[axis]; };
    const FaceSum cross{(along(b, 1) * along(c, 2) - along(b, 2) * along(c, 1)) * sign,
                        (along(b, 2) * along(c, 0) - along(b, 0) * along(c, 2)) * sign,
                        (along(b, 0) * along(c, 1) - along(b, 1) * along(c, 0)) * sign};
    const auto add = [&](const StripCorner& corner, const StripCorner& next, const StripCorner& previous) {
        Fan& fan = fans[corner.index];
        fan.faces[0] += cross[0];
        fan.faces[1] += cross[1];
        fan.faces[2] += cross[2];
        fan.balance += (next.mark - previous.mark) * sign;
    };
    add(a, b, c);
    add(b, c, a);
    add(c, a, b);
}

std::array<std::int16_t, 2> normal_of_faces(const Lattice& lattice, const FaceSum& faces) {
    const auto along = [&](std::size_t axis) { return static_cast<double>(static_cast<std::int64_t>(faces[axis])); };
    const auto& [x, y, z] = lattice.step;
    return encode_normal({along(0) * (y * z), along(1) * (z * x), along(2) * (x * y)});
}

}  // namespace

std::vector<OpenVertex> derive_normals(const Lattice& lattice, std::span<Vertex> vertices,
                                       std::span<const std::uint16_t> strips) {
    std::vector<Fan> fans(vertices.size());
    StripCorner older;
    StripCorner newer;
    std::uint64_t length = 0;
    for (const std::uint16_t index : strips) {
        if (index == strip_restart) {
            length = 0;
            continue;
        }
        const StripCorner corner = strip_corner(index, vertices[index]);
        if (length >= 2) add_face(fans, older, newer, corner, 1 - 2 * (length % 2));
        older = newer;
        newer = corner;
        ++length;
    }

    std::vector<OpenVertex> open_vertices;
    for (std::uint32_t index = 0; index < vertices.size(); ++index) {
        vertices[index].normal = normal_of_faces(lattice, fans[index].faces);
        if (fans[index].balance != 0) open_vertices.push_back({vertices[index], index, 0, fans[index].faces});
    }
    return open_vertices;
}

void share_normals(const Lattice& lattice, std::span<OpenVertex> open_vertices) {
    const auto key = [](const OpenVertex& open) {
        const auto& position = open.vertex.position;
        return std::tuple(position[0], position[2], position[1], open.group);
    };
    std::sort(open_vertices.begin(), open_vertices.end(),
              [&](const OpenVertex& a, const OpenVertex& b) { return key(a) < key(b); });
    for (std::size_t first = 0, end = 0; first < open_vertices.size(); first = end) {
        FaceSum faces{};
        for (; end < open_vertices.size() && key(open_vertices[end]) == key(open_vertices[first]); ++end) {
            for (std::size_t axis = 0; axis < 3; ++axis) faces[axis] += open_vertices[end].faces[axis];
        }
        if (open_vertices[first].group == 0) continue;
        const std::array<std::int16_t, 2> normal = normal_of_faces(lattice, faces);
        for (std::size_t i = first; i < end; ++i) open_vertices[i].vertex.normal = normal;
    }
}

}  // namespace terrabake
