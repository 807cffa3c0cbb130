// Unicode's rules for a line of text, by HarfBuzz and FriBidi. Lengths are ems.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "overlay/font.h"
#include "overlay/marking/plane.h"

namespace terrabake::marking {

inline constexpr char32_t replacement_character = 0xFFFD;

struct ShapedLine {
    struct Glyph {
        std::size_t font;
        std::uint32_t id;  ///< Zero where no font has the character.
        char32_t character;
        Point position;
    };

    std::vector<Glyph> glyphs;
    double advance = 0;
};

/// Each run of blanks and control characters becomes one space, or nothing at either end. Bytes that are not UTF-8
/// become `replacement_character`.
std::u32string decode_text(std::string_view utf8);
std::string encode_text(std::u32string_view text);

/// Whether the character belongs to the one before it, as an accent does.
bool is_attached(char32_t character);

/// By the first letter that has a direction.
bool runs_right_to_left(std::u32string_view paragraph);

/// Each character comes from the first of `fonts` that has it.
ShapedLine shape_line(std::u32string_view text, bool right_to_left, std::span<const Font> fonts);

/// Closed paths of short straight steps.
std::vector<Path> glyph_outline(const Font& font, std::uint32_t glyph);

}  // namespace terrabake::marking
