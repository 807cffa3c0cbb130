#include "tbk/encode/geometry.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <limits>
#include <string>
#include <tuple>

#include "core/vertex_normals.h"
#include "tbk/encode/meshopt_streams.h"
#include "tbk/encode/predicted_chunk.h"
#include "tbk/fields.h"
#include "tbk/rules.h"
#include "terrabake/error.h"

namespace terrabake::tbk {
namespace {

// A smaller chunk does not repay its tables.
constexpr std::size_t fewest_vertices_to_predict = 64;

struct StoredChunk {
    StoredSection section;
    std::vector<OpenVertex> open_vertices;
    std::vector<NormalOverride> overrides;  // Of the other vertices.
};

Bytes encode_meshopt_chunk(std::vector<Vertex> vertices, std::span<const std::uint16_t> strips) {
    for (Vertex& vertex : vertices) vertex.normal = {};
    ByteWriter out;
    out(ChunkCoding::meshopt);
    write_rows(out, std::as_bytes(std::span(vertices)), sizeof(Vertex));
    write_indices(out, strips);
    return out.finish();
}

StoredChunk store_chunk(const Geometry& geometry, std::size_t item) {
    const Chunk& chunk = geometry.chunks[item];
    const auto vertices = std::span(geometry.vertices).subspan(chunk.first_vertex, chunk.vertex_count);
    const auto strips = std::span(geometry.strips).subspan(chunk.first_index, chunk.index_count);
    refuse_to_store(strips_fault(chunk, strips));

    StoredChunk stored;
    std::vector<Vertex> derived(vertices.begin(), vertices.end());
    stored.open_vertices = derive_normals(geometry.lattice, derived, strips);

    std::optional<Bytes> content;
    if (vertices.size() >= fewest_vertices_to_predict)
        content = encode_predicted_chunk(vertices, strips, stored.open_vertices);
    stored.section =
        store_section(SectionType::chunk, item, content ? std::move(*content) : encode_meshopt_chunk(derived, strips));

    for (OpenVertex& open : stored.open_vertices) {
        derived[open.index] = vertices[open.index];
        open.index += chunk.first_vertex;
    }
    for (std::uint32_t i = 0; i < chunk.vertex_count; ++i) {
        if (derived[i].normal != vertices[i].normal)
            stored.overrides.push_back({chunk.first_vertex + i, vertices[i].normal});
    }
    return stored;
}

// Open vertices that are the same in position and normal are taken to be one vertex, cut by a chunk border.
void assign_groups(const Geometry& geometry, std::span<OpenVertex> open_vertices) {
    const auto key = [&](const OpenVertex* open) {
        const auto& [position, normal] = geometry.vertices[open->index];
        return std::tuple(position[0], position[2], position[1], normal[0], normal[1]);
    };
    std::vector<OpenVertex*> order;
    order.reserve(open_vertices.size());
    for (OpenVertex& open : open_vertices) order.push_back(&open);
    std::sort(order.begin(), order.end(), [&](const OpenVertex* a, const OpenVertex* b) { return key(a) < key(b); });

    std::uint32_t groups_here = 0;
    for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
        while (end < order.size() && key(order[end]) == key(order[first])) ++end;
        if (first > 0 && order[first - 1]->vertex.position != order[first]->vertex.position) groups_here = 0;
        if (end - first == 1 || groups_here == std::numeric_limits<std::uint8_t>::max()) continue;
        ++groups_here;
        for (std::size_t i = first; i < end; ++i) order[i]->group = groups_here;
    }
}

Bytes encode_normals(const Geometry& geometry, std::span<StoredChunk> chunks) {
    std::vector<OpenVertex> open_vertices;
    std::vector<NormalOverride> overrides;
    for (StoredChunk& chunk : chunks) {
        open_vertices.insert(open_vertices.end(), chunk.open_vertices.begin(), chunk.open_vertices.end());
        overrides.insert(overrides.end(), chunk.overrides.begin(), chunk.overrides.end());
    }
    assign_groups(geometry, open_vertices);
    std::vector<std::uint8_t> groups;
    groups.reserve(open_vertices.size());
    for (const OpenVertex& open : open_vertices) groups.push_back(static_cast<std::uint8_t>(open.group));

    share_normals(geometry.lattice, open_vertices);
    for (const OpenVertex& open : open_vertices) {
        const auto& normal = geometry.vertices[open.index].normal;
        if (open.vertex.normal != normal) overrides.push_back({open.index, normal});
    }
    std::sort(overrides.begin(), overrides.end(),
              [](const NormalOverride& a, const NormalOverride& b) { return a.vertex < b.vertex; });

    ByteWriter out;
    out.list(groups);
    out.list(overrides);
    return out.finish();
}

}  // namespace

void refuse_to_store(const char* fault) {
    if (fault != nullptr) throw Error(std::string("cannot store the terrain: ") + fault);
}

std::vector<StoredSection> store_geometry(const Geometry& geometry) {
    std::vector<StoredChunk> chunks(geometry.chunks.size());
    tbb::parallel_for(std::size_t{0}, chunks.size(),
                      [&](std::size_t item) { chunks[item] = store_chunk(geometry, item); });

    ByteWriter chunk_list;
    transfer_chunk_list(chunk_list, geometry);
    std::vector<StoredSection> sections;
    sections.push_back(store_section(SectionType::chunk_list, 0, chunk_list.finish()));
    sections.push_back(store_section(SectionType::normals, 0, encode_normals(geometry, chunks)));
    for (StoredChunk& chunk : chunks) sections.push_back(std::move(chunk.section));
    return sections;
}

}  // namespace terrabake::tbk
