#include "tbk/decode/geometry.h"

#include <limits>

#include "core/vertex_normals.h"
#include "tbk/decode/meshopt_streams.h"
#include "tbk/decode/predicted_chunk.h"
#include "tbk/fields.h"
#include "tbk/rules.h"

namespace terrabake::tbk {
namespace {

Geometry read_chunk_list(Container& container) {
    Geometry geometry;
    ByteReader in = container.open(chunk_list_section);
    transfer_chunk_list(in, geometry);
    in.finish();
    if (const char* fault = lattice_fault(geometry.lattice)) damaged(fault);

    std::uint64_t vertices = 0;
    std::uint64_t indices = 0;
    for (Chunk& chunk : geometry.chunks) {
        require(chunk.vertex_count <= max_chunk_vertices, "a chunk has too many vertices");
        chunk.first_vertex = static_cast<std::uint32_t>(vertices);
        chunk.first_index = static_cast<std::uint32_t>(indices);
        vertices += chunk.vertex_count;
        indices += chunk.index_count;
    }
    container.claim({vertices * sizeof(Vertex) + indices * sizeof(std::uint16_t)});
    require(indices <= std::numeric_limits<std::uint32_t>::max(), "there are too many indices");
    geometry.vertices.reserve(static_cast<std::size_t>(vertices));
    geometry.strips.reserve(static_cast<std::size_t>(indices));
    return geometry;
}

void read_chunk(ByteReader in, const Chunk& chunk, std::span<Vertex> vertices, std::span<std::uint16_t> strips) {
    const auto coding = in.next<ChunkCoding>();
    if (coding == ChunkCoding::predicted) {
        read_predicted_chunk(in, vertices, strips);
    } else {
        require(coding == ChunkCoding::meshopt, "a chunk's coding is unknown");
        read_rows(in, std::as_writable_bytes(vertices), sizeof(Vertex));
        read_indices(in, strips);
    }
    in.finish();
    if (const char* fault = strips_fault(chunk, strips)) damaged(fault);
}

}  // namespace

Geometry read_geometry(Container& container) {
    Geometry geometry = read_chunk_list(container);

    NormalHints hints;
    ByteReader normals = container.open(normals_section);
    transfer_normal_hints(normals, hints);
    normals.finish();
    require(hints.gaps.size() == hints.groups.size(), "the lists of shared normals differ in length");

    std::vector<BorderVertex> border;
    std::size_t hint = 0;
    std::size_t unlisted = 0;  // The first vertex past the last one listed.
    for (std::size_t item = 0; item < geometry.chunks.size(); ++item) {
        // The buffers grow a chunk at a time, so that each is cleared and filled while it is in cache.
        const Chunk& chunk = geometry.chunks[item];
        geometry.vertices.resize(geometry.vertices.size() + chunk.vertex_count);
        geometry.strips.resize(geometry.strips.size() + chunk.index_count);
        const auto vertices = std::span(geometry.vertices).last(chunk.vertex_count);
        const auto strips = std::span(geometry.strips).last(chunk.index_count);
        read_chunk(container.open(chunk_section, item), chunk, vertices, strips);

        const std::vector<FaceSum> faces = derive_normals(geometry.lattice, vertices, strips);
        for (; hint < hints.gaps.size() && unlisted + hints.gaps[hint] < geometry.vertices.size(); ++hint) {
            const auto index = static_cast<std::uint32_t>(unlisted + hints.gaps[hint]);
            unlisted = index + 1;
            if (hints.groups[hint] == 0) continue;
            border.push_back({geometry.vertices[index], index, hints.groups[hint], faces[index - chunk.first_vertex]});
        }
    }
    require(hint == hints.gaps.size(), "a normal belongs to no vertex");

    share_normals(geometry.lattice, border);
    for (const BorderVertex& entry : border) geometry.vertices[entry.index].normal = entry.vertex.normal;
    for (const NormalOverride& entry : hints.overrides) {
        require(entry.vertex < geometry.vertices.size(), "a normal belongs to no vertex");
        geometry.vertices[entry.vertex].normal = entry.normal;
    }
    return geometry;
}

}  // namespace terrabake::tbk
