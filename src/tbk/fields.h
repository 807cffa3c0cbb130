// The order of the plain fields in the file. `io` is a ByteReader, or a ByteWriter with a const value.
#pragma once

#include <cstdint>
#include <limits>

#include "tbk/format.h"
#include "terrabake/terrain.h"

namespace terrabake::tbk {

void transfer_header(auto& io, auto& header) {
    io(header.magic, header.version, header.section_count, header.file_bytes, header.table_checksum);
}

void transfer_table_entry(auto& io, auto& entry) {
    io(entry.type, entry.item, entry.compression, entry.stored_bytes, entry.content_bytes, entry.checksum);
}

void transfer_description(auto& io, auto& terrain) {
    io(terrain.mesh_kind, terrain.size, terrain.grid, terrain.height_step);
    io(terrain.max_error, terrain.rms_error, terrain.error_is_estimate, terrain.base_colour, terrain.turf_colour);
    io.records(terrain.layers, max_layers, [&](auto& layer) {
        io.list(layer.name);
        io(layer.kind, layer.tint, layer.tile_size, layer.sharpness);
    });
}

/// Chunks follow one another in the vertex and index buffers, so their offsets are not stored.
void transfer_chunk_list(auto& io, auto& geometry) {
    io(geometry.lattice.origin, geometry.lattice.step);
    io.records(geometry.chunks, std::numeric_limits<std::uint32_t>::max(), [&](auto& chunk) {
        io(chunk.vertex_count, chunk.index_count, chunk.triangle_count, chunk.is_base, chunk.bounds);
    });
}

void transfer_tuft(auto& io, auto& grass) {
    io.list(grass.vertices);
    io.list(grass.indices);
    io(grass.roots, grass.scale_range);
}

/// Calls `visit(type, item, texture)` for each place that may hold a texture.
void for_each_texture(auto& terrain, auto visit) {
    visit(SectionType::map, 0, terrain.maps.normal);
    visit(SectionType::map, 1, terrain.maps.occlusion);
    visit(SectionType::map, 2, terrain.maps.weights);
    for (std::size_t layer = 0; layer < terrain.layers.size(); ++layer) {
        visit(SectionType::layer_colour, layer, terrain.layers[layer].colour);
        visit(SectionType::layer_normal, layer, terrain.layers[layer].normal);
    }
    visit(SectionType::tuft_texture, 0, terrain.grass.texture);
}

/// A vertex whose normal is not the one that its faces give.
struct NormalOverride {
    std::uint32_t vertex = 0;
    std::array<std::int16_t, 2> normal{};
};

/// What the reader needs besides the faces to give every vertex its normal.
struct NormalHints {
    std::vector<std::uint8_t> gaps;    ///< How many vertices lie between each listed one and the one before.
    std::vector<std::uint8_t> groups;  ///< For `share_normals`. Zero lists a vertex only to bridge a long gap.
    std::vector<NormalOverride> overrides;
};

void transfer_normal_hints(auto& io, auto& hints) {
    io.list(hints.gaps);
    io.list(hints.groups);
    io.list(hints.overrides);
}

}  // namespace terrabake::tbk
