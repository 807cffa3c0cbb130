#include "core/vertex_normals.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <tuple>
#include <utility>

#include "core/geometry.h"

namespace terrabake {
namespace {

// Four floats that are worked on together. Compilers do not find this by themselves, and it takes a third of the time.
#ifdef __GNUC__
using Lanes = float __attribute__((vector_size(16)));
#else
struct Lanes {
    float x, y, z, w;

    Lanes operator+(const Lanes& b) const { return {x + b.x, y + b.y, z + b.z, w + b.w}; }
    Lanes operator-(const Lanes& b) const { return {x - b.x, y - b.y, z - b.z, w - b.w}; }
    Lanes operator*(const Lanes& b) const { return {x * b.x, y * b.y, z * b.z, w * b.w}; }
};
#endif

void add_faces(FaceSum& sum, const Lanes& faces) {
    sum = std::bit_cast<FaceSum>(std::bit_cast<Lanes>(sum) + faces);
}

// A vector twice over, so that a cross product needs no shuffling of lanes. The fourth lanes mean nothing.
struct TurnedPair {
    Lanes xyz;
    Lanes yzx;

    TurnedPair operator-(const TurnedPair& other) const { return {xyz - other.xyz, yzx - other.yzx}; }
};

// Stores X, Y, Z and X again, which holds both halves of a TurnedPair.
class FloatPoints {
public:
    explicit FloatPoints(std::span<const Vertex> vertices)
        : floats_(std::make_unique_for_overwrite<float[]>(4 * vertices.size() + 1)) {
        for (std::size_t i = 0; i < vertices.size(); ++i) {
            const auto along = [&](std::size_t axis) { return static_cast<float>(vertices[i].position[axis]); };
            const Lanes point{along(0), along(1), along(2), along(0)};
            std::memcpy(&floats_[4 * i], &point, sizeof point);
        }
        floats_[4 * vertices.size()] = 0;
    }

    TurnedPair operator[](std::size_t index) const {
        TurnedPair pair;
        std::memcpy(&pair.xyz, &floats_[4 * index], sizeof(Lanes));
        std::memcpy(&pair.yzx, &floats_[4 * index + 1], sizeof(Lanes));
        return pair;
    }

private:
    std::unique_ptr<float[]> floats_;
};

// The vertex at each place of a strip is in the triangles that end at that place and the next two. A degenerate
// triangle adds zero, so turns need no branch.
void sum_faces(const FloatPoints& points, std::span<const std::uint16_t> strips, std::span<FaceSum> sums) {
    for (std::size_t at = 0; at + 2 < strips.size(); ++at) {
        std::size_t older = strips[at];
        std::size_t newer = strips[at + 1];
        if (older == strip_restart || newer == strip_restart) continue;
        TurnedPair edge = points[newer] - points[older];
        Lanes last_face{};
        Lanes last_two_faces{};
        Lanes winding{1, 1, 1, 1};
        for (at += 2; at < strips.size() && strips[at] != strip_restart; ++at) {
            const TurnedPair next = points[strips[at]] - points[newer];
            const Lanes face = (edge.xyz * next.yzx - edge.yzx * next.xyz) * winding;
            add_faces(sums[older], last_two_faces + face);
            last_two_faces = last_face + face;
            last_face = face;
            edge = next;
            winding = Lanes{} - winding;
            older = std::exchange(newer, strips[at]);
        }
        add_faces(sums[older], last_two_faces);
        add_faces(sums[newer], last_face);
    }
}

// What turns a sum of faces in lattice steps into one in metres, but for a factor that keeps it in a float's range.
Lanes area_scale(const Lattice& lattice) {
    const auto& [x, y, z] = lattice.step;
    const double least = std::min({x, y, z});
    return Lanes{static_cast<float>(least / z), static_cast<float>(least / x), static_cast<float>(least / y), 0};
}

std::array<std::int16_t, 2> normal_of_faces(const FaceSum& faces, const Lanes& scale) {
    const auto [z, x, y, unused] = std::bit_cast<FaceSum>(std::bit_cast<Lanes>(faces) * scale);
    return encode_normal({x, y, z});
}

}  // namespace

std::vector<FaceSum> derive_normals(const Lattice& lattice, std::span<Vertex> vertices,
                                    std::span<const std::uint16_t> strips) {
    std::vector<FaceSum> sums(vertices.size());
    sum_faces(FloatPoints(vertices), strips, sums);
    const Lanes scale = area_scale(lattice);
    for (std::size_t i = 0; i < vertices.size(); ++i) vertices[i].normal = normal_of_faces(sums[i], scale);
    return sums;
}

std::vector<std::uint16_t> open_vertices(std::size_t vertex_count, std::span<const std::uint16_t> strips) {
    // Round a surrounded vertex each neighbour begins one face and ends another, so their hashes cancel.
    const auto hash = [](std::uint32_t index) {
        const std::uint64_t spread = index * 0x9E3779B97F4A7C15;
        return spread ^ (spread >> 29);
    };
    std::vector<std::uint64_t> balances(vertex_count);
    for (auto first = strips.begin(); first != strips.end();) {
        const auto end = std::find(first, strips.end(), strip_restart);
        // A strip's inner edges cancel by themselves, which leaves its outline.
        const auto add_edge = [&](std::uint16_t from, std::uint16_t to) {
            balances[from] += hash(to);
            balances[to] -= hash(from);
        };
        const std::ptrdiff_t length = end - first;
        if (length >= 3) {
            add_edge(first[0], first[1]);
            for (std::ptrdiff_t i = 2; i < length; ++i) add_edge(first[i - 2 * (i % 2)], first[i - 2 + 2 * (i % 2)]);
            add_edge(end[-1 - length % 2], end[-2 + length % 2]);
        }
        first = end == strips.end() ? end : end + 1;
    }
    std::vector<std::uint16_t> open;
    for (std::size_t index = 0; index < vertex_count; ++index) {
        if (balances[index] != 0) open.push_back(static_cast<std::uint16_t>(index));
    }
    return open;
}

void share_normals(const Lattice& lattice, std::span<BorderVertex> border) {
    const auto key = [](const BorderVertex& entry) {
        const auto& position = entry.vertex.position;
        return std::tuple(position[0], position[2], position[1], entry.group);
    };
    std::sort(border.begin(), border.end(), [&](const BorderVertex& a, const BorderVertex& b) {
        return std::pair(key(a), a.index) < std::pair(key(b), b.index);
    });
    for (std::size_t first = 0, end = 0; first < border.size(); first = end) {
        FaceSum faces{};
        for (; end < border.size() && key(border[end]) == key(border[first]); ++end)
            add_faces(faces, std::bit_cast<Lanes>(border[end].faces));
        const std::array<std::int16_t, 2> normal = normal_of_faces(faces, area_scale(lattice));
        for (std::size_t i = first; i < end; ++i) border[i].vertex.normal = normal;
    }
}

}  // namespace terrabake
