#include "mesh/keep.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <span>
#include <utility>
#include <vector>

#include "core/geometry.h"
#include "mesh/creases.h"
#include "mesh/simplify.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

// The longest side has 2^16 lattice steps, or more where the triangles are small. Each doubling costs the file three
// bits a vertex, so it goes past 2^20 only to save a triangle from collapsing.
constexpr double fewest_steps = 0x1p16;
constexpr double most_steps_for_shading = 0x1p20;
constexpr double most_steps = 0x1p24;
constexpr double steps_per_median_edge = 256;
constexpr double steps_per_shortest_edge = 2;
constexpr unsigned ordering_cache_entries = 16;

std::vector<Triangle> triangles_with_area(const SourceMesh& source) {
    std::vector<Triangle> triangles;
    triangles.reserve(source.triangles.size());
    for (const Triangle& triangle : source.triangles) {
        const auto corner = [&](std::size_t i) { return source.positions[triangle[i]]; };
        if (glm::cross(corner(1) - corner(0), corner(2) - corner(0)) != glm::dvec3(0)) triangles.push_back(triangle);
    }
    return triangles;
}

// Each side of the bounding box is a whole number of steps, so the model keeps its size exactly.
Lattice choose_lattice(std::span<const glm::dvec3> positions, std::span<const Triangle> triangles) {
    glm::dvec3 low = positions[triangles.front()[0]];
    glm::dvec3 high = low;
    std::vector<double> edges;
    edges.reserve(triangles.size());
    for (const Triangle& triangle : triangles) {
        const glm::dvec3 a = positions[triangle[0]];
        const glm::dvec3 b = positions[triangle[1]];
        const glm::dvec3 c = positions[triangle[2]];
        low = glm::min(glm::min(low, a), glm::min(b, c));
        high = glm::max(glm::max(high, a), glm::max(b, c));
        edges.push_back(std::min({glm::distance(a, b), glm::distance(b, c), glm::distance(c, a)}));
    }
    const glm::dvec3 size = high - low;
    const double longest = std::max({size.x, size.y, size.z});
    const double shortest_edge = *std::min_element(edges.begin(), edges.end());
    std::nth_element(edges.data(), edges.data() + edges.size() / 2, edges.data() + edges.size());
    const double median_edge = edges[edges.size() / 2];

    double steps = fewest_steps;
    while (steps < most_steps_for_shading && median_edge * steps < steps_per_median_edge * longest) steps *= 2;
    while (steps < most_steps && shortest_edge * steps < steps_per_shortest_edge * longest) steps *= 2;

    Lattice lattice;
    for (int axis = 0; axis < 3; ++axis) {
        lattice.origin[axis] = low[axis];
        lattice.step[axis] = size[axis] > 0 ? size[axis] / std::ceil(size[axis] / longest * steps) : longest / steps;
    }
    return lattice;
}

// Puts the points that triangles use on the lattice, and measures how far that moves them.
void quantise(std::span<const glm::dvec3> positions, MeshResult& result) {
    Mesh& mesh = result.mesh;
    mesh.points.resize(positions.size());
    std::vector<bool> placed(positions.size());
    double squares = 0;
    double count = 0;
    for (const Triangle& triangle : mesh.triangles) {
        for (const std::uint32_t point : triangle) {
            if (placed[point]) continue;
            placed[point] = true;
            for (int axis = 0; axis < 3; ++axis) {
                const double coordinate =
                    (positions[point][axis] - mesh.lattice.origin[axis]) / mesh.lattice.step[axis];
                mesh.points[point][axis] = static_cast<std::int32_t>(std::lround(coordinate));
            }
            const double moved = glm::distance(positions[point], to_metres(mesh.lattice, mesh.points[point]));
            result.max_error = std::max(result.max_error, moved);
            squares += moved * moved;
            ++count;
        }
    }
    result.rms_error = std::sqrt(squares / count);
}

unsigned* indices_of(std::vector<Triangle>& triangles) {
    return reinterpret_cast<unsigned*>(triangles.data());
}

// Gives the new number of each old point.
std::vector<unsigned> weld(Mesh& mesh) {
    constexpr std::size_t point_bytes = sizeof(mesh.points[0]);
    unsigned* const indices = indices_of(mesh.triangles);
    const std::size_t index_count = 3 * mesh.triangles.size();
    std::vector<unsigned> remap(mesh.points.size());
    const std::size_t count =
        meshopt_generateVertexRemap(remap.data(), indices, index_count, mesh.points.data(), remap.size(), point_bytes);
    meshopt_remapIndexBuffer(indices, indices, index_count, remap.data());
    meshopt_remapVertexBuffer(mesh.points.data(), mesh.points.data(), remap.size(), point_bytes, remap.data());
    mesh.points.resize(count);
    std::erase_if(mesh.triangles, [](const Triangle& t) { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0]; });
    return remap;
}

// Rounding tilts a sliver's plane, so the simplifier is given the positions as they were.
std::vector<glm::dvec3> unrounded_positions(const SourceMesh& source, std::span<const unsigned> numbers,
                                            std::size_t count) {
    std::vector<glm::dvec3> positions(count);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (numbers[i] < count) positions[numbers[i]] = source.positions[i];
    }
    return positions;
}

}  // namespace

MeshResult mesh_keep(const SourceMesh& source, std::optional<std::size_t> max_triangles) {
    if (max_triangles == 0U) throw Error("--max-triangles must be at least 1", Error::Kind::usage);
    MeshResult result;
    Mesh& mesh = result.mesh;
    mesh.triangles = triangles_with_area(source);
    std::vector<unsigned> numbers;
    if (!mesh.triangles.empty()) {
        mesh.lattice = choose_lattice(source.positions, mesh.triangles);
        quantise(source.positions, result);
        numbers = weld(mesh);
    }
    if (mesh.triangles.empty()) throw Error("none of the mesh's triangles has any area; check the export");
    result.height_step = mesh.lattice.step[1];

    if (max_triangles && mesh.triangles.size() > *max_triangles) {
        const double estimate =
            simplify_mesh(mesh, unrounded_positions(source, numbers, mesh.points.size()), *max_triangles);
        result.max_error += estimate;
        result.rms_error += estimate;
        result.error_is_estimate = true;
    }
    // Strips cannot cross a crease, so this order is what keeps the parts on its two sides close in the file.
    meshopt_optimizeVertexCacheFifo(indices_of(mesh.triangles), indices_of(mesh.triangles), 3 * mesh.triangles.size(),
                                    mesh.points.size(), ordering_cache_entries);
    split_at_creases(mesh);
    return result;
}

}  // namespace terrabake
