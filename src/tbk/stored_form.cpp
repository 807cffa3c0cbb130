#include "tbk/stored_form.h"

#include <span>
#include <tuple>

#include "core/random.h"

namespace terrabake::tbk {
namespace {

std::uint64_t digest_of(TextureList textures) {
    std::uint64_t digest = 0;
    for (const Texture* texture : textures) {
        digest = hash_of(digest, texture->format, texture->width, texture->height);
        for (const auto& level : texture->levels) digest = hash_of(digest, checksum(std::as_bytes(std::span(level))));
    }
    return digest;
}

}  // namespace

StoredForm stored_form(Bytes picture, Memory memory, TextureList textures) {
    return {
        std::make_shared<StoredForm::Content>(StoredForm::Content{std::move(picture), memory, digest_of(textures)})};
}

const StoredForm::Content* current_form(const StoredForm& form, TextureList textures) {
    return form.content && form.content->digest == digest_of(textures) ? form.content.get() : nullptr;
}

void keep_stored_form(Maps& maps, Bytes surface, Memory memory) {
    maps.normal.stored = std::apply(
        [&](const auto*... all) { return stored_form(std::move(surface), memory, {all...}); }, textures_of(maps));
}

const StoredForm::Content* current_form(const Maps& maps) {
    return std::apply([&](const auto*... all) { return current_form(maps.normal.stored, {all...}); },
                      textures_of(maps));
}

}  // namespace terrabake::tbk
