#include "tbk/writer.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <iterator>

#include "tbk/section_table.h"
#include "tbk/stored_form.h"

namespace terrabake {
namespace tbk {
namespace {

std::vector<StoredSection> carry_out(const Plan& plan) {
    std::vector<std::vector<StoredSection>> results(plan.jobs.size());
    tbb::parallel_for(std::size_t{0}, results.size(), [&](std::size_t job) { results[job] = plan.jobs[job](); });
    std::vector<StoredSection> sections;
    for (std::vector<StoredSection>& result : results) std::ranges::move(result, std::back_inserter(sections));
    for (StoredSection& section : sections) {
        const std::optional<SectionKind> kind = kind_of(section.entry.type);
        if (kind && plan.version > 1) section.entry.if_unknown = kind->if_unknown;
    }
    return sections;
}

TbkSummary summary_of(std::span<const StoredSection> sections, std::uint32_t version) {
    std::vector<TableEntry> table;
    for (const StoredSection& section : sections) table.push_back(section.entry);
    return summarise(table, version);
}

// A huge, featureless terrain can compress past what a reader will believe. Filler keeps such a file readable.
void pad_to_expansion_limit(const Plan& plan, std::vector<StoredSection>& sections) {
    std::uint64_t decoded = plan.memory.kept + plan.memory.scratch;
    for (const StoredSection& section : sections) decoded += section.entry.content_bytes;
    if (decoded > max_decoded_bytes)
        refuse_to_store("it takes more than 16 GiB; lower --resolution or --max-triangles");

    const std::uint64_t allowed = decoded_bytes_allowed(summary_of(sections, plan.version).total_bytes);
    if (decoded <= allowed) return;
    const auto size = static_cast<std::uint32_t>((decoded - allowed) / max_expansion);
    Bytes filler(size);
    const TableEntry entry{padding_section, 0, Compression::none, size, size, checksum(filler)};
    sections.push_back({entry, std::move(filler)});
}

}  // namespace
}  // namespace tbk

const char* format_1_obstacle(const Terrain& terrain) {
    if (terrain.look != Look::model || terrain.grass_cover != GrassCover{}) return "the life-size look";
    if (terrain.tile.level > 0) return "a place in a world";
    if (!terrain.upper_layers.empty()) return "more than four layers";
    if (!terrain.scatter.empty()) return "scattered species";
    if (terrain.water != Water{}) return "water";
    if (!terrain.drape.levels.empty()) return "a drape";
    if (terrain.contours != Contours{}) return "contours";
    return terrain.markings != Markings{} ? "routes, labels or a legend" : nullptr;
}

std::vector<std::byte> encode_tbk(const Terrain& terrain, TbkSummary* summary, std::uint32_t version) {
    using namespace tbk;
    refuse_to_store(terrain_fault(terrain));
    if (const char* obstacle = version == 1 ? format_1_obstacle(terrain) : nullptr) {
        throw Error(fmt::format("the terrain has {}, which format 1 cannot hold; use --format 2, or bake it without",
                                obstacle));
    }
    Plan plan{version};
    for_each_row([&](const auto& row) { row.store(terrain, row.type, plan); });
    std::vector<StoredSection> sections = carry_out(plan);
    pad_to_expansion_limit(plan, sections);
    if (const auto& kept = terrain.unknown_sections.content) {
        sections.insert(sections.end(), kept->unknown_sections.begin(), kept->unknown_sections.end());
    }
    if (summary != nullptr) *summary = summary_of(sections, version);
    return assemble_file(sections, version);
}

}  // namespace terrabake
