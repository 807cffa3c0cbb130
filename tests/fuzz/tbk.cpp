// The .tbk reader. Checksums are repaired and sections are mutated uncompressed, so that changes reach the decoders.
#include "terrabake/tbk.h"

#include <zstd.h>

#include "core/geometry.h"
#include "core/texture.h"
#include "core/weights.h"
#include "fuzz/fuzzing.h"
#include "tbk/bytes.h"
#include "tbk/fields.h"
#include "tbk/format.h"

using namespace terrabake;

namespace {

struct Section {
    tbk::TableEntry entry;
    tbk::Bytes stored;
};

struct Parts {
    std::uint32_t version = 0;
    std::vector<Section> sections;
};

Parts take_apart(std::span<const std::byte> file) {
    tbk::ByteReader in(file);
    tbk::Header header;
    tbk::transfer_header(in, header);
    in.next<std::uint64_t>();
    tbk::ByteReader table(in.take(std::uint64_t{header.section_count} * tbk::table_entry_bytes));
    std::vector<Section> sections(header.section_count);
    for (Section& section : sections) {
        tbk::transfer_table_entry(table, section.entry);
        const std::span<const std::byte> stored = in.take(section.entry.stored_bytes);
        section.stored.assign(stored.begin(), stored.end());
    }
    return {header.version, std::move(sections)};
}

tbk::Bytes put_together(Parts parts) {
    std::vector<Section>& sections = parts.sections;
    tbk::ByteWriter table_writer;
    std::uint64_t body_bytes = 0;
    for (Section& section : sections) {
        section.entry.stored_bytes = static_cast<std::uint32_t>(section.stored.size());
        section.entry.checksum = tbk::checksum(section.stored);
        tbk::transfer_table_entry(table_writer, section.entry);
        body_bytes += section.stored.size();
    }
    const tbk::Bytes table = table_writer.finish();
    const tbk::Header header{tbk::magic, parts.version, static_cast<std::uint32_t>(sections.size()),
                             tbk::header_bytes + table.size() + body_bytes, tbk::checksum(table)};
    tbk::ByteWriter header_writer;
    tbk::transfer_header(header_writer, header);
    const tbk::Bytes fields = header_writer.finish();
    tbk::ByteWriter out;
    out.append(fields);
    out(tbk::checksum(fields));
    out.append(table);
    for (const Section& section : sections) out.append(section.stored);
    return out.finish();
}

void mutate_content(Section& section) {
    constexpr std::size_t largest_content = 1 << 16;
    tbk::Bytes& bytes = section.stored;
    if (section.entry.compression == tbk::Compression::zstd) {
        tbk::Bytes content(largest_content);
        const std::size_t size = ZSTD_decompress(content.data(), content.size(), bytes.data(), bytes.size());
        if (!ZSTD_isError(size)) bytes.assign(content.data(), content.data() + size);
    }
    const std::size_t size = bytes.size();
    bytes.resize(size + 16);
    bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
    section.entry.compression = tbk::Compression::none;
    section.entry.content_bytes = static_cast<std::uint32_t>(bytes.size());
}

// What a viewer hands to the GPU unchecked.
void insist_on_terrain(const Terrain& terrain) {
    const Geometry& geometry = terrain.geometry;
    for (const Chunk& chunk : geometry.chunks) {
        fuzz::insist(std::size_t{chunk.first_index} + chunk.index_count <= geometry.strips.size() &&
                         std::size_t{chunk.first_vertex} + chunk.vertex_count <= geometry.vertices.size(),
                     "a chunk lies within the buffers");
        for (const std::uint16_t index : std::span(geometry.strips).subspan(chunk.first_index, chunk.index_count)) {
            fuzz::insist(index == strip_restart || index < chunk.vertex_count, "strip indices are in range");
        }
    }
    fuzz::insist(list_triangles(geometry).size() == triangle_count(geometry), "triangles are as many as stated");
    fuzz::insist(terrain.vertex_weights.empty() || terrain.vertex_weights.size() == geometry.vertices.size(),
                 "every vertex has weights or none has");
    for (const std::uint16_t index : terrain.grass.indices) {
        fuzz::insist(index < terrain.grass.vertices.size(), "tuft indices are in range");
    }
    const auto insist_on_triangles = [](const auto& mesh) {
        for (const std::uint32_t index : mesh.indices)
            fuzz::insist(index < mesh.vertices.size(), "overlay indices are in range");
    };
    insist_on_triangles(terrain.water);
    insist_on_triangles(terrain.markings);
    fuzz::insist(!terrain.place || terrain.place->coordinates.size() ==
                                       std::size_t{terrain.place->nodes[0]} * terrain.place->nodes[1],
                 "the place has a coordinate for each node");
    std::vector textures{
        &terrain.maps.normal,   &terrain.maps.occlusion, &terrain.maps.weights, &terrain.maps.exact_weights,
        &terrain.grass.texture, &terrain.water.map,      &terrain.drape,        &terrain.markings.shapes};
    textures.insert(textures.end(), {&terrain.maps.upper_weights, &terrain.grass_cover.density});
    for (std::size_t i = 0; i < layer_count(terrain); ++i) {
        const Layer& layer = layer_at(terrain, i);
        textures.insert(textures.end(), {&layer.colour, &layer.normal, &layer.roughness_texture});
    }
    for (const Species& species : terrain.scatter) {
        for (const Texture& texture : species.textures) textures.push_back(&texture);
        for (const std::vector<SpeciesPart>& level : species.levels) {
            for (const SpeciesPart& part : level) {
                insist_on_triangles(part);
                fuzz::insist(part.texture >= -1 && part.texture < std::ssize(species.textures),
                             "a part's texture is there");
            }
        }
    }
    for (const Texture* texture : textures) {
        for (std::size_t i = 0; i < texture->levels.size(); ++i) {
            fuzz::insist(texture->levels[i].size() == level_bytes(*texture, i), "a texture's levels are whole");
        }
    }
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed) {
    Parts parts;
    std::vector<Section>& sections = parts.sections;
    fuzz::allowing_errors([&] { parts = take_apart(std::as_bytes(std::span(data, size))); });
    if (sections.empty() || seed % 8 == 0) return LLVMFuzzerMutate(data, size, most);
    mutate_content(sections[seed / 8 % sections.size()]);
    const tbk::Bytes file = put_together(std::move(parts));
    if (file.size() > most) return LLVMFuzzerMutate(data, size, most);
    std::memcpy(data, file.data(), file.size());
    return file.size();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::span<const std::byte> file = std::as_bytes(std::span(data, size));
    tbk::Bytes repaired(file.begin(), file.end());
    fuzz::allowing_errors([&] { repaired = put_together(take_apart(file)); });
    fuzz::allowing_errors([&] { insist_on_terrain(decode_tbk(repaired)); });
    return 0;
}
