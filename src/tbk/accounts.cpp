#include "tbk/accounts.h"

#include <algorithm>

namespace terrabake::tbk {

TbkSummary summarise(std::span<const TableEntry> table) {
    TbkSummary summary{format_version, header_bytes};
    for (const TableEntry& entry : table) {
        const std::uint64_t bytes = std::uint64_t{entry.stored_bytes} + table_entry_bytes;
        summary.total_bytes += bytes;
        switch (entry.type) {
            case SectionType::chunk_list:
            case SectionType::chunk:
            case SectionType::normals:
                summary.geometry_bytes += bytes;
                break;
            case SectionType::vertex_weights:
            case SectionType::map:
                summary.map_bytes += bytes;
                break;
            case SectionType::layer_colour:
            case SectionType::layer_normal:
                summary.texture_bytes += bytes;
                break;
            case SectionType::tuft:
            case SectionType::tuft_texture:
            case SectionType::grass_instances:
                summary.grass_bytes += bytes;
                break;
            default:
                break;
        }
    }
    return summary;
}

std::uint64_t decoded_bytes_allowed(std::uint64_t file_bytes) {
    return std::min(max_decoded_bytes, free_decoded_bytes + max_expansion * file_bytes);
}

}  // namespace terrabake::tbk
