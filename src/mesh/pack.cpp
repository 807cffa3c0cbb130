#include "mesh/pack.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <bit>
#include <iterator>
#include <limits>

#include "core/geometry.h"
#include "core/vertex_normals.h"
#include "mesh/grid_patches.h"
#include "mesh/partition.h"
#include "mesh/strips.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

// The default 80,000 triangles make four chunks. Smaller ones would cull better, but repeat more vertices.
constexpr std::size_t chunk_target_triangles = 24576;
constexpr std::size_t chunk_most_triangles = 4 * chunk_target_triangles;

struct PackedChunk {
    Chunk chunk;
    std::vector<Vertex> vertices;
    std::vector<std::uint16_t> strips;
    std::vector<BorderVertex> border;
};

PackedChunk pack_patch(const Mesh& mesh, StripPatch patch) {
    PackedChunk packed;
    packed.strips = std::move(patch.strips);

    // Vertices lie in the order of their first use, which suits the GPU's fetches and leaves nothing to store.
    std::vector<std::uint16_t> renumbered(patch.points.size(), strip_restart);
    std::vector<std::uint32_t> ordered_points(patch.points.size() + 1);
    std::uint16_t count = 0;
    for (std::uint16_t& index : packed.strips) {
        if (index == strip_restart) continue;
        const bool is_new = renumbered[index] == strip_restart;
        ordered_points[count] = patch.points[index];
        index = renumbered[index] = std::min(renumbered[index], count);
        count += static_cast<std::uint16_t>(is_new);
    }
    packed.vertices.resize(count);
    for (std::size_t i = 0; i < count; ++i) packed.vertices[i].position = mesh.points[ordered_points[i]];

    const std::vector<FaceSum> faces = derive_normals(mesh.lattice, packed.vertices, packed.strips);
    for (const std::uint16_t open : open_vertices(count, packed.strips)) {
        packed.border.push_back({packed.vertices[open], open, ordered_points[open], faces[open]});
    }
    packed.chunk.vertex_count = count;
    packed.chunk.index_count = static_cast<std::uint32_t>(packed.strips.size());
    packed.chunk.triangle_count = static_cast<std::uint32_t>(patch.triangle_count);
    packed.chunk.bounds = bounds_of(mesh.lattice, packed.vertices);
    return packed;
}

// Gathers triangles, numbering their points from zero.
class PatchBuilder {
public:
    explicit PatchBuilder(std::size_t triangles)
        : slots_(std::bit_ceil(std::min(4 * triangles, 2 * max_chunk_vertices)), strip_restart) {
        corners_.reserve(3 * std::min(triangles, chunk_most_triangles));
    }

    bool is_empty() const { return corners_.empty(); }
    bool is_full() const {
        return points_.size() + 3 > max_chunk_vertices || corners_.size() == 3 * chunk_most_triangles;
    }

    void add(const Triangle& triangle) {
        if (triangle[0] == triangle[1] || triangle[1] == triangle[2] || triangle[2] == triangle[0]) return;
        for (const std::uint32_t point : triangle) corners_.push_back(number_of(point));
    }

    StripPatch finish() {
        std::vector<std::uint16_t> strips = make_strips(corners_, points_.size());
        return {std::move(points_), std::move(strips), corners_.size() / 3};
    }

private:
    std::uint16_t number_of(std::uint32_t point) {
        // A region's points mostly have consecutive numbers, which the first probe keeps apart and in cache.
        for (std::size_t slot = point;; slot += (point * 0x9E3779B97F4A7C15) >> 40 | 1) {
            std::uint16_t& number = slots_[slot & (slots_.size() - 1)];
            if (number == strip_restart) {
                number = static_cast<std::uint16_t>(points_.size());
                points_.push_back(point);
            }
            if (points_[number] == point) return number;
        }
    }

    std::vector<std::uint16_t> slots_;  // A hash table from a point to its number.
    std::vector<std::uint32_t> points_;
    std::vector<std::uint16_t> corners_;
};

// One chunk, unless the triangles share so few points, or lie so much above one another, that it would overflow.
std::vector<PackedChunk> pack_region(const Mesh& mesh, std::span<const std::uint32_t> triangles) {
    std::vector<PackedChunk> chunks;
    PatchBuilder builder(triangles.size());
    for (const std::uint32_t triangle : triangles) {
        if (builder.is_full()) {
            chunks.push_back(pack_patch(mesh, builder.finish()));
            builder = PatchBuilder(triangles.size());
        }
        builder.add(mesh.triangles[triangle]);
    }
    if (!builder.is_empty()) chunks.push_back(pack_patch(mesh, builder.finish()));
    return chunks;
}

std::vector<PackedChunk> pack_chunks(const Mesh& mesh) {
    if (const std::optional<GridPatches> grid = GridPatches::of(mesh, chunk_target_triangles)) {
        std::vector<PackedChunk> chunks(grid->count());
        tbb::parallel_for(std::size_t{0}, chunks.size(),
                          [&](std::size_t i) { chunks[i] = pack_patch(mesh, grid->patch(i)); });
        return chunks;
    }
    const Partition partition = partition_triangles(mesh, chunk_target_triangles);
    std::vector<std::vector<PackedChunk>> packed(partition.region_count());
    tbb::parallel_for(std::size_t{0}, packed.size(),
                      [&](std::size_t i) { packed[i] = pack_region(mesh, partition.region(i)); });
    std::vector<PackedChunk> chunks;
    for (std::vector<PackedChunk>& region : packed) std::move(region.begin(), region.end(), std::back_inserter(chunks));
    return chunks;
}

}  // namespace

Geometry pack_geometry(Mesh mesh) {
    // A chunk whose points all lie on samples is stored without the bits of the finer lattice.
    std::vector<Triangle> band(mesh.triangles.end() - static_cast<std::ptrdiff_t>(mesh.band_triangles),
                               mesh.triangles.end());
    mesh.triangles.resize(mesh.triangles.size() - band.size());
    std::vector<PackedChunk> chunks = pack_chunks(mesh);
    mesh.triangles = std::move(band);
    std::ranges::move(pack_chunks(mesh), std::back_inserter(chunks));
    Geometry geometry{mesh.lattice};
    mesh = {};

    std::size_t vertex_count = 0;
    std::size_t index_count = 0;
    std::vector<BorderVertex> border;
    for (PackedChunk& packed : chunks) {
        packed.chunk.first_vertex = static_cast<std::uint32_t>(vertex_count);
        packed.chunk.first_index = static_cast<std::uint32_t>(index_count);
        geometry.chunks.push_back(packed.chunk);
        for (BorderVertex& entry : packed.border) entry.index += packed.chunk.first_vertex;
        border.insert(border.end(), packed.border.begin(), packed.border.end());
        vertex_count += packed.vertices.size();
        index_count += packed.strips.size();
    }
    if (index_count > std::numeric_limits<std::uint32_t>::max()) {
        throw Error("the mesh needs more than 2^32 strip indices; lower --resolution or --max-triangles");
    }

    tbb::parallel_invoke(
        [&] {
            geometry.vertices.reserve(vertex_count);
            for (const PackedChunk& packed : chunks) {
                geometry.vertices.insert(geometry.vertices.end(), packed.vertices.begin(), packed.vertices.end());
            }
        },
        [&] {
            geometry.strips.reserve(index_count);
            for (const PackedChunk& packed : chunks) {
                geometry.strips.insert(geometry.strips.end(), packed.strips.begin(), packed.strips.end());
            }
            share_normals(geometry.lattice, border);
        });
    for (const BorderVertex& entry : border) geometry.vertices[entry.index].normal = entry.vertex.normal;
    return geometry;
}

void append_chunks(Geometry& geometry, const Geometry& more, bool is_base) {
    for (Chunk chunk : more.chunks) {
        chunk.first_vertex += static_cast<std::uint32_t>(geometry.vertices.size());
        chunk.first_index += static_cast<std::uint32_t>(geometry.strips.size());
        chunk.is_base = is_base;
        geometry.chunks.push_back(chunk);
    }
    // Exactly, since growing by insertion would double the two largest buffers of the bake.
    geometry.vertices.reserve(geometry.vertices.size() + more.vertices.size());
    geometry.strips.reserve(geometry.strips.size() + more.strips.size());
    geometry.vertices.insert(geometry.vertices.end(), more.vertices.begin(), more.vertices.end());
    geometry.strips.insert(geometry.strips.end(), more.strips.begin(), more.strips.end());
}

}  // namespace terrabake
