#include "tbk/section_table.h"

namespace terrabake::tbk {

std::optional<SectionKind> kind_of(SectionType type) {
    std::optional<SectionKind> kind;
    for_each_row([&](const SectionKind& row) {
        if (row.type == type) kind = row;
    });
    return kind;
}

bool is_known(SectionType type, std::uint32_t version) {
    const std::optional<SectionKind> kind = kind_of(type);
    return kind && kind->first_version <= version;
}

TbkSummary summarise(std::span<const TableEntry> table, std::uint32_t version) {
    TbkSummary summary{version, header_bytes};
    for (const TableEntry& entry : table) {
        const std::uint64_t bytes = std::uint64_t{entry.stored_bytes} + table_entry_bytes;
        summary.total_bytes += bytes;
        const std::optional<SectionKind> kind = kind_of(entry.type);
        if (kind && kind->counted_in != nullptr) summary.*kind->counted_in += bytes;
    }
    return summary;
}

const char* terrain_fault(const Terrain& terrain) {
    const char* fault = nullptr;
    for_each_row([&](const auto& row) {
        if (fault == nullptr) fault = row.fault(terrain);
    });
    return fault;
}

}  // namespace terrabake::tbk
