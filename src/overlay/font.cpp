#include "overlay/font.h"

#include <string_view>

#include "core/file_bytes.h"
#include "overlay/harfbuzz.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

constexpr std::uint64_t largest_font_bytes = 256'000'000;

Font open_font(const char* bytes, std::size_t size, hb_memory_mode_t mode) {
    hb_blob_t* blob = HARFBUZZ(hb_blob_create)(bytes, static_cast<unsigned>(size), mode, nullptr, nullptr);
    hb_face_t* face = HARFBUZZ(hb_face_create)(blob, 0);
    Font font{{HARFBUZZ(hb_font_create)(face), HARFBUZZ(hb_font_destroy)}};
    HARFBUZZ(hb_face_destroy)(face);
    HARFBUZZ(hb_blob_destroy)(blob);
    HARFBUZZ(hb_font_make_immutable)(font.handle.get());
    return font;
}

bool has_font_table(const Font& font, const char* tag) {
    hb_blob_t* table = HARFBUZZ(hb_face_reference_table)(HARFBUZZ(hb_font_get_face)(font.handle.get()),
                                                         HARFBUZZ(hb_tag_from_string)(tag, -1));
    const bool found = HARFBUZZ(hb_blob_get_length)(table) > 0;
    HARFBUZZ(hb_blob_destroy)(table);
    return found;
}

}  // namespace

Font read_font(const std::filesystem::path& path) {
    const std::vector<std::byte> bytes = read_file_bytes(path, largest_font_bytes);
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    Font font = open_font(text.data(), text.size(), HB_MEMORY_MODE_DUPLICATE);
    const auto refuse = [&](const std::string& cause) {
        throw Error(path_text(path) + ": " + cause + "; give --font a .ttf, .otf or .ttc file");
    };
    if (text.starts_with("wOF")) refuse("this is a compressed web font");
    if (HARFBUZZ(hb_face_get_glyph_count)(HARFBUZZ(hb_font_get_face)(font.handle.get())) == 0 ||
        !has_font_table(font, "cmap")) {
        refuse("this is not a font, or it is damaged");
    }
    if (!has_font_table(font, "glyf") && !has_font_table(font, "CFF ") && !has_font_table(font, "CFF2")) {
        refuse("this font has no outlines");
    }
    return font;
}

Font built_in_font() {
    static constexpr char bytes[] =
#include "built_in_font.inc"
        ;
    static const Font font = open_font(bytes, sizeof bytes - 1, HB_MEMORY_MODE_READONLY);
    return font;
}

}  // namespace terrabake
