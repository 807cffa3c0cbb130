#include <memory>
#include <new>

#include "core/file_bytes.h"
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

Terrain read_terrain(Container& container) {
    Terrain terrain;
    container.verify_all();
    for_each_row([&](const auto& row) { row.load(container, row.type, terrain); });
    container.finish();
    if (const char* fault = terrain_fault(terrain)) damaged(fault);
    terrain.unknown_sections = unknown_sections_of(container);
    return terrain;
}

constexpr const char* out_of_memory = "there is not enough memory to read it; free some, or bake a smaller one";

}  // namespace
}  // namespace tbk

Terrain decode_tbk(std::span<const std::byte> file, TbkSummary* summary) {
    try {
        tbk::Container container(file, tbk::is_known);
        Terrain terrain = tbk::read_terrain(container);
        if (summary != nullptr) *summary = tbk::summarise(container.table(), container.version());
        return terrain;
    } catch (const std::bad_alloc&) {
        throw Error(tbk::out_of_memory);
    }
}

Terrain read_tbk(const std::filesystem::path& path, TbkSummary* summary) {
    std::vector<std::byte> file;
    try {
        file = read_file_bytes(path, tbk::max_decoded_bytes);
    } catch (const std::bad_alloc&) {
        throw Error(path_text(path) + ": " + tbk::out_of_memory);
    }
    try {
        return decode_tbk(file, summary);
    } catch (const Error& error) {
        throw Error(path_text(path) + ": " + error.what());
    }
}

}  // namespace terrabake
