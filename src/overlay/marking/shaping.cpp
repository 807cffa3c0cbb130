#include "overlay/marking/shaping.h"
#include "overlay/harfbuzz.h"

#include <fribidi.h>

#include <algorithm>
#include <memory>
#include <new>

namespace terrabake::marking {
namespace {

using GlyphBuffer = std::unique_ptr<hb_buffer_t, decltype(&hb_buffer_destroy)>;

// Far more than any label or title shows.
constexpr std::size_t most_text_bytes = 2000;

/// Characters of one direction, script and font.
struct TextRun {
    std::size_t first;
    std::size_t count;
    int level;
    hb_script_t script;
    std::size_t font;
};

hb_unicode_general_category_t category_of(char32_t character) {
    return HARFBUZZ(hb_unicode_general_category)(HARFBUZZ(hb_unicode_funcs_get_default)(), character);
}

bool is_blank(char32_t character) {
    return character == U' ' || character == 0x2028 || character == 0x2029 ||
           category_of(character) == HB_UNICODE_GENERAL_CATEGORY_CONTROL;
}

double units_in_em(const Font& font) {
    return HARFBUZZ(hb_face_get_upem)(HARFBUZZ(hb_font_get_face)(font.handle.get()));
}

std::size_t first_font_with(char32_t character, std::span<const Font> fonts) {
    const auto found = std::ranges::find_if(fonts, [&](const Font& font) {
        hb_codepoint_t glyph = 0;
        return HARFBUZZ(hb_font_get_nominal_glyph)(font.handle.get(), character, &glyph) != 0;
    });
    return found == fonts.end() ? 0 : found - fonts.begin();
}

std::vector<FriBidiLevel> embedding_levels(const std::vector<FriBidiChar>& text, bool right_to_left) {
    const auto count = static_cast<FriBidiStrIndex>(text.size());
    std::vector<FriBidiCharType> types(text.size());
    std::vector<FriBidiBracketType> brackets(text.size());
    std::vector<FriBidiLevel> levels(text.size());
    FriBidiParType direction = right_to_left ? FRIBIDI_PAR_RTL : FRIBIDI_PAR_LTR;
    fribidi_get_bidi_types(text.data(), count, types.data());
    fribidi_get_bracket_types(text.data(), count, types.data(), brackets.data());
    if (fribidi_get_par_embedding_levels_ex(types.data(), brackets.data(), count, &direction, levels.data()) == 0) {
        throw std::bad_alloc();
    }
    return levels;
}

std::vector<TextRun> runs_from_left(const std::vector<FriBidiChar>& text, bool right_to_left,
                                    std::span<const Font> fonts) {
    const std::vector<FriBidiLevel> levels = embedding_levels(text, right_to_left);
    std::vector<TextRun> runs;
    for (std::size_t i = 0; i < text.size(); ++i) {
        hb_script_t script = HARFBUZZ(hb_unicode_script)(HARFBUZZ(hb_unicode_funcs_get_default)(), text[i]);
        if (script == HB_SCRIPT_INHERITED) script = HB_SCRIPT_COMMON;
        const std::size_t font = i > 0 && is_attached(text[i]) ? runs.back().font : first_font_with(text[i], fonts);
        const auto suits = [&](const TextRun& run) {
            return run.level == levels[i] && run.font == font &&
                   (run.script == script || run.script == HB_SCRIPT_COMMON || script == HB_SCRIPT_COMMON);
        };
        if (runs.empty() || !suits(runs.back())) runs.push_back({i, 0, levels[i], script, font});
        ++runs.back().count;
        if (script != HB_SCRIPT_COMMON) runs.back().script = script;
    }
    // Rule L2 of Unicode's bidirectional algorithm.
    for (int level = std::ranges::max(runs, {}, &TextRun::level).level; level > 0; --level) {
        for (auto first = runs.begin(); first != runs.end();) {
            const auto last = std::find_if(first, runs.end(), [&](const TextRun& run) { return run.level < level; });
            std::reverse(first, last);
            first = last == runs.end() ? last : last + 1;
        }
    }
    return runs;
}

void add_curve(void* rings, Path controls) {
    Path& ring = static_cast<std::vector<Path>*>(rings)->back();
    controls.insert(controls.begin(), ring.back());
    const std::size_t steps = controls.size() == 2 ? 1 : 4 * controls.size() - 4;
    for (std::size_t step = 1; step <= steps; ++step) {
        Path points = controls;
        for (std::size_t count = points.size() - 1; count > 0; --count) {
            for (std::size_t i = 0; i < count; ++i) {
                points[i] = glm::mix(points[i], points[i + 1], static_cast<double>(step) / static_cast<double>(steps));
            }
        }
        ring.push_back(points[0]);
    }
}

hb_draw_funcs_t* make_pen() {
    using Pen = hb_draw_funcs_t*;
    using State = hb_draw_state_t*;
    const auto move = [](Pen, void* rings, State, float x, float y, void*) {
        static_cast<std::vector<Path>*>(rings)->push_back({{x, y}});
    };
    const auto line = [](Pen, void* rings, State, float x, float y, void*) { add_curve(rings, {{x, y}}); };
    const auto quadratic = [](Pen, void* rings, State, float x1, float y1, float x, float y, void*) {
        add_curve(rings, {{x1, y1}, {x, y}});
    };
    const auto cubic = [](Pen, void* rings, State, float x1, float y1, float x2, float y2, float x, float y, void*) {
        add_curve(rings, {{x1, y1}, {x2, y2}, {x, y}});
    };
    Pen pen = HARFBUZZ(hb_draw_funcs_create)();
    HARFBUZZ(hb_draw_funcs_set_move_to_func)(pen, move, nullptr, nullptr);
    HARFBUZZ(hb_draw_funcs_set_line_to_func)(pen, line, nullptr, nullptr);
    HARFBUZZ(hb_draw_funcs_set_quadratic_to_func)(pen, quadratic, nullptr, nullptr);
    HARFBUZZ(hb_draw_funcs_set_cubic_to_func)(pen, cubic, nullptr, nullptr);
    return pen;
}

}  // namespace

std::u32string decode_text(std::string_view utf8) {
    if (utf8.empty()) return {};
    const GlyphBuffer buffer(HARFBUZZ(hb_buffer_create)(), HARFBUZZ(hb_buffer_destroy));
    std::size_t size = std::min(utf8.size(), most_text_bytes);
    while (size > 0 && size < utf8.size() && (utf8[size] & 0xC0) == 0x80) --size;
    HARFBUZZ(hb_buffer_add_utf8)(buffer.get(), utf8.data(), static_cast<int>(size), 0, static_cast<int>(size));
    unsigned count = 0;
    const hb_glyph_info_t* characters = HARFBUZZ(hb_buffer_get_glyph_infos)(buffer.get(), &count);
    std::u32string text;
    for (const hb_glyph_info_t& character : std::span(characters, count)) {
        if (!is_blank(character.codepoint)) {
            text += static_cast<char32_t>(character.codepoint);
        } else if (!text.empty() && text.back() != U' ') {
            text += U' ';
        }
    }
    if (text.ends_with(U' ')) text.pop_back();
    return text;
}

std::string encode_text(std::u32string_view text) {
    const std::vector<FriBidiChar> characters(text.begin(), text.end());
    std::string utf8(4 * text.size() + 1, '\0');
    utf8.resize(fribidi_unicode_to_charset(FRIBIDI_CHAR_SET_UTF8, characters.data(),
                                           static_cast<FriBidiStrIndex>(text.size()), utf8.data()));
    return utf8;
}

bool is_attached(char32_t character) {
    const hb_unicode_general_category_t category = category_of(character);
    return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK || category == HB_UNICODE_GENERAL_CATEGORY_FORMAT;
}

bool runs_right_to_left(std::u32string_view paragraph) {
    std::vector<FriBidiCharType> types;
    for (const char32_t character : paragraph) types.push_back(fribidi_get_bidi_type(character));
    return !types.empty() &&
           fribidi_get_par_direction(types.data(), static_cast<FriBidiStrIndex>(types.size())) == FRIBIDI_PAR_RTL;
}

ShapedLine shape_line(std::u32string_view text, bool right_to_left, std::span<const Font> fonts) {
    ShapedLine line;
    if (text.empty()) return line;
    const std::vector<FriBidiChar> characters(text.begin(), text.end());
    for (const TextRun& run : runs_from_left(characters, right_to_left, fonts)) {
        // The language is left unset, since HarfBuzz would guess it from the machine's locale.
        const GlyphBuffer buffer(HARFBUZZ(hb_buffer_create)(), HARFBUZZ(hb_buffer_destroy));
        HARFBUZZ(hb_buffer_set_cluster_level)(buffer.get(), HB_BUFFER_CLUSTER_LEVEL_CHARACTERS);
        HARFBUZZ(hb_buffer_add_codepoints)
        (buffer.get(), characters.data(), static_cast<int>(characters.size()), static_cast<unsigned>(run.first),
         static_cast<int>(run.count));
        HARFBUZZ(hb_buffer_set_direction)(buffer.get(), run.level % 2 == 0 ? HB_DIRECTION_LTR : HB_DIRECTION_RTL);
        HARFBUZZ(hb_buffer_set_script)(buffer.get(), run.script);
        HARFBUZZ(hb_shape)(fonts[run.font].handle.get(), buffer.get(), nullptr, 0);

        unsigned count = 0;
        const hb_glyph_info_t* glyphs = HARFBUZZ(hb_buffer_get_glyph_infos)(buffer.get(), &count);
        const hb_glyph_position_t* places = HARFBUZZ(hb_buffer_get_glyph_positions)(buffer.get(), nullptr);
        const double em = units_in_em(fonts[run.font]);
        for (unsigned i = 0; i < count; ++i) {
            line.glyphs.push_back({run.font, glyphs[i].codepoint, text[glyphs[i].cluster],
                                   Point(line.advance + places[i].x_offset / em, places[i].y_offset / em)});
            line.advance += places[i].x_advance / em;
        }
    }
    return line;
}

std::vector<Path> glyph_outline(const Font& font, std::uint32_t glyph) {
    const std::unique_ptr<hb_draw_funcs_t, decltype(&hb_draw_funcs_destroy)> pen(make_pen(),
                                                                                 HARFBUZZ(hb_draw_funcs_destroy));
    std::vector<Path> rings;
#if HB_VERSION_ATLEAST(7, 0, 0)
    HARFBUZZ(hb_font_draw_glyph)(font.handle.get(), glyph, pen.get(), &rings);
#else
    HARFBUZZ(hb_font_get_glyph_shape)(font.handle.get(), glyph, pen.get(), &rings);
#endif
    // Only a damaged font reaches further, and pictures are sized by the ink.
    constexpr double reach = 12;
    const double em = units_in_em(font);
    for (Path& ring : rings) {
        for (Point& point : ring) point = glm::clamp(point / em, -reach, reach);
    }
    return rings;
}

}  // namespace terrabake::marking
