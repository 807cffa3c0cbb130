#include <algorithm>
#include <utility>

#include "core/file_bytes.h"
#include "core/texture.h"
#include "tbk/accounts.h"
#include "tbk/block_planes.h"
#include "tbk/decode/container.h"
#include "tbk/decode/geometry.h"
#include "tbk/decode/meshopt_streams.h"
#include "tbk/fields.h"
#include "tbk/rules.h"
#include "terrabake/tbk.h"

namespace terrabake {
namespace tbk {
namespace {

void read_texture(Container& container, SectionType type, std::size_t item, Texture& texture) {
    if (!container.has(type, item)) return;
    ByteReader in = container.open(type, item);
    std::uint8_t level_count = 0;
    in(texture.format, level_count, texture.width, texture.height);
    if (const char* fault = texture_shape_fault(texture, level_count)) damaged(fault);
    for (std::size_t level = 0; level < level_count; ++level) {
        const std::span<const std::byte> planes = in.take(level_bytes(texture, level));
        join_blocks(texture.format, planes, texture.levels.emplace_back(planes.size()));
    }
    in.finish();
}

template <class Row>
std::vector<Row> read_table(Container& container, SectionType type, std::uint32_t row_count) {
    container.claim(std::uint64_t{row_count} * sizeof(Row));
    std::vector<Row> rows(row_count);
    for (std::size_t first = 0; first < rows.size(); first += rows_per_section) {
        ByteReader in = container.open(type, first / rows_per_section);
        const auto part = std::span(rows).subspan(first, std::min(rows_per_section, rows.size() - first));
        read_rows(in, std::as_writable_bytes(part), sizeof(Row));
        in.finish();
    }
    return rows;
}

void read_grass(Container& container, Grass& grass) {
    if (!container.has(SectionType::tuft)) return;
    ByteReader in = container.open(SectionType::tuft);
    transfer_tuft(in, grass);
    const auto instance_count = in.next<std::uint32_t>();
    in.finish();
    grass.instances = read_table<GrassInstance>(container, SectionType::grass_instances, instance_count);
}

Terrain read_terrain(Container& container) {
    Terrain terrain;
    ByteReader description = container.open(SectionType::description);
    transfer_description(description, terrain);
    description.finish();

    terrain.geometry = read_geometry(container);
    if (container.has(SectionType::vertex_weights)) {
        terrain.vertex_weights = read_table<LayerWeights>(container, SectionType::vertex_weights,
                                                          static_cast<std::uint32_t>(terrain.geometry.vertices.size()));
    }
    read_grass(container, terrain.grass);
    for_each_texture(terrain, [&](SectionType type, std::size_t item, Texture& texture) {
        read_texture(container, type, item, texture);
    });
    container.finish();
    if (const char* fault = terrain_fault(terrain)) damaged(fault);
    return terrain;
}

}  // namespace
}  // namespace tbk

Terrain decode_tbk(std::span<const std::byte> file, TbkSummary* summary) {
    tbk::Container container(file);
    Terrain terrain = tbk::read_terrain(container);
    if (summary != nullptr) *summary = tbk::summarise(container.table());
    return terrain;
}

Terrain read_tbk(const std::filesystem::path& path, TbkSummary* summary) {
    const std::vector<std::byte> file = read_file_bytes(path, tbk::max_decoded_bytes);
    try {
        return decode_tbk(file, summary);
    } catch (const Error& error) {
        throw Error(path_text(path) + ": " + error.what());
    }
}

}  // namespace terrabake
