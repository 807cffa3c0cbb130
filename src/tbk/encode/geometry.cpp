#include "tbk/encode/geometry.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <string>

#include "core/vertex_normals.h"
#include "tbk/encode/meshopt_streams.h"
#include "tbk/encode/predicted_chunk.h"
#include "tbk/fields.h"
#include "terrabake/error.h"

namespace terrabake::tbk {
namespace {

// A smaller chunk does not repay its tables.
constexpr std::size_t fewest_vertices_to_predict = 64;

constexpr std::size_t largest_byte = 255;

struct StoredChunk {
    StoredSection section;
    std::vector<BorderVertex> border;
    std::vector<NormalOverride> overrides;  // Of the other vertices.
};

// Comparing the arrays themselves calls memcmp.
bool same_normal(const Vertex& a, const Vertex& b) {
    return a.normal[0] == b.normal[0] && a.normal[1] == b.normal[1];
}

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

    const std::vector<std::uint16_t> open = open_vertices(vertices.size(), strips);
    std::optional<Bytes> content;
    if (vertices.size() >= fewest_vertices_to_predict) content = encode_predicted_chunk(vertices, strips, open);
    if (!content) content = encode_meshopt_chunk({vertices.begin(), vertices.end()}, strips);
    StoredChunk stored{store_section(chunk_section, item, std::move(*content))};

    std::vector<Vertex> derived(vertices.begin(), vertices.end());
    const std::vector<FaceSum> faces = derive_normals(geometry.lattice, derived, strips);
    for (const std::uint16_t i : open) {
        stored.border.push_back({derived[i], chunk.first_vertex + i, 0, faces[i]});
        derived[i] = vertices[i];
    }
    for (std::uint32_t i = 0; i < chunk.vertex_count; ++i) {
        if (!same_normal(derived[i], vertices[i]))
            stored.overrides.push_back({chunk.first_vertex + i, vertices[i].normal});
    }
    return stored;
}

// Vertices that are the same in position and normal are taken to be one, cut by a chunk border. The rest keep group 0.
void assign_groups(const Geometry& geometry, std::span<BorderVertex> border) {
    std::vector<std::pair<std::array<std::int32_t, 4>, BorderVertex*>> order;
    order.reserve(border.size());
    for (BorderVertex& entry : border) {
        order.emplace_back(std::bit_cast<std::array<std::int32_t, 4>>(geometry.vertices[entry.index]), &entry);
    }
    std::sort(order.begin(), order.end());

    std::uint32_t groups_here = 0;
    for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
        while (end < order.size() && order[end].first == order[first].first) ++end;
        if (first > 0 && order[first - 1].second->vertex.position != order[first].second->vertex.position)
            groups_here = 0;
        if (end - first == 1 || groups_here == largest_byte) continue;
        ++groups_here;
        for (std::size_t i = first; i < end; ++i) order[i].second->group = groups_here;
    }
}

NormalHints find_normal_hints(const Geometry& geometry, std::span<const StoredChunk> chunks) {
    NormalHints hints;
    std::vector<BorderVertex> border;
    for (const StoredChunk& chunk : chunks) {
        border.insert(border.end(), chunk.border.begin(), chunk.border.end());
        hints.overrides.insert(hints.overrides.end(), chunk.overrides.begin(), chunk.overrides.end());
    }
    const auto override_if_wrong = [&](const BorderVertex& entry) {
        const Vertex& wanted = geometry.vertices[entry.index];
        if (!same_normal(entry.vertex, wanted)) hints.overrides.push_back({entry.index, wanted.normal});
    };

    assign_groups(geometry, border);
    std::vector<BorderVertex> shared;
    std::size_t unlisted = 0;
    for (const BorderVertex& entry : border) {
        if (entry.group == 0) {
            override_if_wrong(entry);
            continue;
        }
        while (unlisted <= entry.index) {
            const std::size_t gap = std::min(entry.index - unlisted, largest_byte);
            unlisted += gap + 1;
            hints.gaps.push_back(static_cast<std::uint8_t>(gap));
            hints.groups.push_back(static_cast<std::uint8_t>(unlisted > entry.index ? entry.group : 0));
        }
        shared.push_back(entry);
    }
    share_normals(geometry.lattice, shared);
    std::for_each(shared.begin(), shared.end(), override_if_wrong);
    std::sort(hints.overrides.begin(), hints.overrides.end(),
              [](const NormalOverride& a, const NormalOverride& b) { return a.vertex < b.vertex; });
    return hints;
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
    ByteWriter normals;
    const NormalHints hints = find_normal_hints(geometry, chunks);
    transfer_normal_hints(normals, hints);
    std::vector<StoredSection> sections;
    sections.push_back(store_section(chunk_list_section, 0, chunk_list.finish()));
    sections.push_back(store_section(normals_section, 0, normals.finish()));
    for (StoredChunk& chunk : chunks) sections.push_back(std::move(chunk.section));
    return sections;
}

}  // namespace terrabake::tbk
