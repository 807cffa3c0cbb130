#include "tbk/writer.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <functional>
#include <iterator>

#include "tbk/accounts.h"
#include "tbk/block_planes.h"
#include "tbk/encode/geometry.h"
#include "tbk/encode/meshopt_streams.h"
#include "tbk/encode/sections.h"
#include "tbk/fields.h"
#include "tbk/rules.h"

namespace terrabake {
namespace tbk {
namespace {

struct PlannedSection {
    SectionType type;
    std::size_t item;
    std::function<void(ByteWriter&)> write;
};

void write_texture(ByteWriter& out, const Texture& texture) {
    out(texture.format, static_cast<std::uint8_t>(texture.levels.size()), texture.width, texture.height);
    for (const std::vector<std::uint8_t>& level : texture.levels) {
        split_blocks(texture.format, level, out.grow(level.size()));
    }
}

template <class Row>
void plan_table(std::vector<PlannedSection>& plan, SectionType type, const std::vector<Row>& rows) {
    for (std::size_t first = 0; first < rows.size(); first += rows_per_section) {
        const auto part = std::span(rows).subspan(first, std::min(rows_per_section, rows.size() - first));
        plan.push_back({type, first / rows_per_section,
                        [part](ByteWriter& out) { write_rows(out, std::as_bytes(part), sizeof(Row)); }});
    }
}

// Everything but the geometry.
std::vector<StoredSection> store_dressing(const Terrain& terrain) {
    std::vector<PlannedSection> plan;
    plan.push_back({SectionType::description, 0, [&](ByteWriter& out) { transfer_description(out, terrain); }});
    for_each_texture(terrain, [&](SectionType type, std::size_t item, const Texture& texture) {
        if (texture != Texture{}) plan.push_back({type, item, [&](ByteWriter& out) { write_texture(out, texture); }});
    });
    plan_table(plan, SectionType::vertex_weights, terrain.vertex_weights);
    if (terrain.grass != Grass{}) {
        plan.push_back({SectionType::tuft, 0, [&](ByteWriter& out) {
                            transfer_tuft(out, terrain.grass);
                            out(static_cast<std::uint32_t>(terrain.grass.instances.size()));
                        }});
    }
    plan_table(plan, SectionType::grass_instances, terrain.grass.instances);

    std::vector<StoredSection> sections(plan.size());
    tbb::parallel_for(std::size_t{0}, plan.size(), [&](std::size_t i) {
        ByteWriter out;
        plan[i].write(out);
        sections[i] = store_section(plan[i].type, plan[i].item, out.finish());
    });
    return sections;
}

std::vector<TableEntry> table_of(std::span<const StoredSection> sections) {
    std::vector<TableEntry> table;
    for (const StoredSection& section : sections) table.push_back(section.entry);
    return table;
}

// A huge, featureless terrain can compress past what a reader will believe. Filler keeps such a file readable.
void pad_to_earn_its_memory(const Terrain& terrain, std::vector<StoredSection>& sections) {
    const auto bytes_of = [](const auto& rows) { return std::uint64_t{std::span(rows).size_bytes()}; };
    std::uint64_t decoded = bytes_of(terrain.geometry.vertices) + bytes_of(terrain.geometry.strips) +
                            bytes_of(terrain.vertex_weights) + bytes_of(terrain.grass.instances);
    for (const StoredSection& section : sections) decoded += section.entry.content_bytes;
    if (decoded > max_decoded_bytes)
        refuse_to_store("it takes more than 16 GiB; lower --resolution or --max-triangles");

    const std::uint64_t allowed = decoded_bytes_allowed(summarise(table_of(sections)).total_bytes);
    if (decoded <= allowed) return;
    const auto size = static_cast<std::uint32_t>((decoded - allowed) / max_expansion);
    Bytes filler(size);
    const TableEntry entry{SectionType::padding, 0, Compression::none, size, size, checksum(filler)};
    sections.push_back({entry, std::move(filler)});
}

}  // namespace
}  // namespace tbk

std::vector<std::byte> encode_tbk(const Terrain& terrain, TbkSummary* summary) {
    using namespace tbk;
    refuse_to_store(terrain_fault(terrain));
    std::vector<StoredSection> sections;
    std::vector<StoredSection> geometry;
    tbb::parallel_invoke([&] { sections = store_dressing(terrain); },
                         [&] { geometry = store_geometry(terrain.geometry); });
    std::move(geometry.begin(), geometry.end(), std::back_inserter(sections));
    pad_to_earn_its_memory(terrain, sections);
    if (summary != nullptr) *summary = summarise(table_of(sections));
    return assemble_file(sections);
}

}  // namespace terrabake
