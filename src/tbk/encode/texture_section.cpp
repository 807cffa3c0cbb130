#include "tbk/picture/block_planes.h"
#include "tbk/picture/picture.h"
#include "tbk/sections/part.h"
#include "tbk/stored_form.h"

namespace terrabake::tbk {

void store_texture(Plan& plan, SectionType type, std::size_t item, const Texture& texture, const Texture* relief) {
    if (texture.levels.empty()) return;
    const StoredForm::Content* form = plan.version > 1 ? current_form(texture.stored, {&texture}) : nullptr;
    if (form == nullptr && plan.version > 1 && relief != nullptr && current_form(relief->stored, {relief}) != nullptr) {
        form = current_form(texture.stored, {&texture, relief});
    }
    if (form != nullptr) {
        plan.claim(form->memory);
        plan.add(type, item, [form](ByteWriter& out) { out.append(form->picture); });
        return;
    }
    // Coding blocks again as a picture would lose more.
    plan.add(type, item, [&texture, version = plan.version](ByteWriter& out) {
        if (version > 1) out(TextureCoding::blocks);
        out(texture.format, static_cast<std::uint8_t>(texture.levels.size()), texture.width, texture.height);
        for (const std::vector<std::uint8_t>& level : texture.levels) {
            split_blocks(texture.format, level, out.grow(level.size()));
        }
    });
}

}  // namespace terrabake::tbk
