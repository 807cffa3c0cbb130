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
    ByteReader in = container.open(SectionType::chunk_list);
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
    container.claim(vertices * sizeof(Vertex) + indices * sizeof(std::uint16_t));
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

    std::vector<std::uint8_t> groups;
    std::vector<NormalOverride> overrides;
    ByteReader normals = container.open(SectionType::normals);
    normals.list(groups);
    normals.list(overrides);
    normals.finish();

    std::vector<OpenVertex> sharing;
    std::size_t open_count = 0;
    for (std::size_t item = 0; item < geometry.chunks.size(); ++item) {
        // The buffers grow a chunk at a time, so that each is cleared and filled while it is in cache.
        const Chunk& chunk = geometry.chunks[item];
        geometry.vertices.resize(geometry.vertices.size() + chunk.vertex_count);
        geometry.strips.resize(geometry.strips.size() + chunk.index_count);
        const auto vertices = std::span(geometry.vertices).last(chunk.vertex_count);
        const auto strips = std::span(geometry.strips).last(chunk.index_count);
        read_chunk(container.open(SectionType::chunk, item), chunk, vertices, strips);

        for (OpenVertex& open : derive_normals(geometry.lattice, vertices, strips)) {
            require(open_count < groups.size(), "there are too few normal groups");
            open.group = groups[open_count++];
            open.index += chunk.first_vertex;
            if (open.group != 0) sharing.push_back(open);
        }
    }
    require(open_count == groups.size(), "there are too many normal groups");

    share_normals(geometry.lattice, sharing);
    for (const OpenVertex& open : sharing) geometry.vertices[open.index].normal = open.vertex.normal;
    for (const NormalOverride& entry : overrides) {
        require(entry.vertex < geometry.vertices.size(), "a normal belongs to no vertex");
        geometry.vertices[entry.vertex].normal = entry.normal;
    }
    return geometry;
}

}  // namespace terrabake::tbk
