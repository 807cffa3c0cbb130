#include "tbk/decode/reader.h"

#include <algorithm>
#include <memory>
#include <new>

#include "core/file_bytes.h"
#include "core/naming_file.h"
#include "tbk/section_table.h"
#include "tbk/stored_form.h"
#include "terrabake/tbk.h"

namespace terrabake {
namespace tbk {
namespace {

StoredForm unknown_sections_of(const Container& container) {
    StoredForm::Content kept;
    for (std::size_t place = 0; place < container.table().size(); ++place) {
        TableEntry entry = container.table()[place];
        if (entry.type == padding_section || kind_of(entry.type)) continue;
        entry.if_unknown = IfUnknown::skip;
        const std::span<const std::byte> bytes = container.stored_bytes(place);
        kept.unknown_sections.push_back({entry, {bytes.begin(), bytes.end()}});
    }
    if (kept.unknown_sections.empty()) return {};
    return {std::make_shared<StoredForm::Content>(std::move(kept))};
}

WorldHead read_world_head(ByteReader& in, std::uint64_t root_bytes) {
    WorldHead head;
    transfer_world_head(in, head);
    require(head.levels.size() > 1 && head.levels.front().tiles == 1, "a world must have one root and more levels");
    for (const WorldLevel& level : head.levels) {
        require(level.tiles > 0 && level.bytes >> 56 == 0 && is_amount(level.max_error), "a level is out of range");
    }
    head.levels.front().bytes = root_bytes;
    head.root.tile.bytes = static_cast<std::uint32_t>(root_bytes);
    return head;
}

Head decode_head(std::span<const std::byte> bytes) {
    Container container(bytes, is_known);
    Head head;
    container.verify_all();
    for_each_row([&](const auto& row) { row.load(container, row.type, head.terrain); });
    read_if_present(container, world_section, 0,
                    [&](ByteReader& in) { head.world = read_world_head(in, bytes.size()); });
    container.finish();
    if (const char* fault = terrain_fault(head.terrain)) damaged(fault);
    head.terrain.unknown_sections = unknown_sections_of(container);
    head.summary = summarise(container.table(), container.version());
    if (head.world) head.summary.total_bytes = end_of_levels(head.world->levels);
    return head;
}

Head within_memory(auto read) {
    try {
        return read();
    } catch (const std::bad_alloc&) {
        throw Error("there is not enough memory to read it; free some, or bake a smaller one");
    }
}

Terrain terrain_of_whole_file(Head head, std::uint64_t file_bytes, TbkSummary* summary) {
    check_length(file_bytes, head.summary.total_bytes);
    if (summary != nullptr) *summary = head.summary;
    return std::move(head.terrain);
}

}  // namespace

Head read_head(const OpenFile& file) {
    const auto start = [&](std::uint64_t count) { return file.read(0, std::min(count, file.size())); };
    const std::uint64_t stated = container_bytes(start(header_bytes));
    if (stated > file.size()) check_length(file.size(), stated);
    require(stated <= max_decoded_bytes, "it is past the limit of 16 GiB");
    Head head = within_memory([&] { return decode_head(start(stated)); });
    require(head.terrain.tile.level == 0, "it is one tile of a world, without the root");
    return head;
}

}  // namespace tbk

Terrain decode_tbk(std::span<const std::byte> file, TbkSummary* summary) {
    const auto head = file.first(std::min<std::uint64_t>(file.size(), tbk::container_bytes(file)));
    return tbk::terrain_of_whole_file(tbk::within_memory([&] { return tbk::decode_head(head); }), file.size(), summary);
}

Terrain read_tbk(const std::filesystem::path& path, TbkSummary* summary) {
    const OpenFile file(path);
    return naming_file(path_text(path),
                       [&] { return tbk::terrain_of_whole_file(tbk::read_head(file), file.size(), summary); });
}

}  // namespace terrabake
