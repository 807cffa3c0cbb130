#include "overlay/marking/typesetter.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "overlay/marking/shaping.h"
#include "overlay/marking/warnings.h"

namespace terrabake::marking {
namespace {

// Letters that are closer than this are one cluster.
constexpr double least_gap = 0.05;
constexpr double band_margin = 0.1;

struct Breaks {
    std::vector<std::u32string> lines;
    bool splits_a_word = false;
};

/// Fills each line in turn, and stops at one line more than `most_lines`.
Breaks break_lines(std::u32string_view text, double width, std::size_t most_lines,
                   const std::function<double(std::u32string_view)>& measure) {
    Breaks breaks;
    while (!text.empty() && breaks.lines.size() <= most_lines) {
        std::size_t end = 1;
        for (std::size_t beyond = text.size() + 1; beyond - end > 1;) {
            const std::size_t middle = (end + beyond) / 2;
            (measure(text.substr(0, middle)) <= width ? end : beyond) = middle;
        }
        if (end < text.size() && text[end] != U' ') {
            const std::size_t space = text.find_last_of(U" -/", end - 1);
            if (space != std::u32string_view::npos && space > 0) {
                end = text[space] == U' ' ? space : space + 1;
            } else {
                breaks.splits_a_word = true;
                while (end > 1 && is_attached(text[end])) --end;
            }
        }
        breaks.lines.emplace_back(text.substr(0, end));
        text.remove_prefix(end);
        if (text.starts_with(U' ')) text.remove_prefix(1);
    }
    return breaks;
}

/// Rounded, so that a letter's rings do not depend on where in the line it stands.
Point snapped(const Point& point) {
    return glm::round(point * 4096.0) / 4096.0;
}

}  // namespace

Typesetter::Typesetter(std::vector<Font> fonts) : fonts_(std::move(fonts)) {
    fonts_.push_back(built_in_font());
}

const Rings& Typesetter::outline(std::size_t font, std::uint32_t glyph) {
    const auto [entry, is_new] = outlines_.try_emplace({font, glyph});
    if (is_new) entry->second = glyph_outline(fonts_[font], glyph);
    return entry->second;
}

TextLine Typesetter::draw(std::u32string_view text, bool right_to_left) {
    struct Letter {
        const Rings* rings;
        Point position;
        Box ink;
    };
    std::vector<Letter> letters;
    for (const ShapedLine::Glyph& glyph : shape_line(text, right_to_left, fonts_).glyphs) {
        if (glyph.id == 0) missing_.insert(glyph.character);
        Letter letter{&outline(glyph.font, glyph.id), snapped(glyph.position)};
        for (const Path& ring : *letter.rings) {
            for (const Point& point : ring) letter.ink.add(snapped(point) + letter.position);
        }
        if (!letter.ink.is_empty()) letters.push_back(letter);
    }
    std::ranges::stable_sort(letters, {}, [](const Letter& letter) { return letter.ink.low.x; });

    TextLine line;
    for (const Letter& letter : letters) {
        const double start = letters.front().ink.low.x;
        const Box ink = letter.ink.moved({-start, 0});
        if (line.clusters.empty() || ink.low.x >= line.width + least_gap) line.clusters.push_back({ink.low.x});
        Cluster& cluster = line.clusters.back();
        line.width = std::max(line.width, ink.high.x);
        cluster.width = line.width - cluster.x;
        for (Path ring : *letter.rings) {
            for (Point& point : ring) point = snapped(point) + letter.position - Point(start + cluster.x, 0);
            cluster.rings.push_back(std::move(ring));
        }
        // In steps, so that lines share their letters' pictures. A tower of accents is cut off.
        line.bottom = std::clamp(std::floor(10 * (ink.low.y - band_margin / 2)) / 10, -1.0, line.bottom);
        line.top = std::clamp(std::ceil(10 * (ink.high.y + band_margin / 2)) / 10, line.top, 1.8);
    }
    return line;
}

TextBlock Typesetter::set(std::string_view utf8, double width, std::size_t most_lines) {
    const std::u32string text = decode_text(utf8);
    const bool right_to_left = runs_right_to_left(text);
    const auto measure = [&](std::u32string_view part) { return shape_line(part, right_to_left, fonts_).advance; };
    if (text.find(replacement_character) != std::u32string::npos) garbled_.push_back(encode_text(text));

    Breaks breaks = measure(text) <= width ? Breaks{{text}} : break_lines(text, width, most_lines, measure);
    TextBlock block{.is_cut = breaks.lines.size() > most_lines};
    if (block.is_cut) {
        cut_.push_back(encode_text(text));
        breaks.lines.resize(most_lines);
        std::u32string& last = breaks.lines.back();
        while (!last.empty() && measure(last + U'…') > width) last.pop_back();
        last += U'…';
    } else if (breaks.lines.size() > 1) {
        for (int tenths = 9; tenths >= 5; --tenths) {
            Breaks evener = break_lines(text, width * tenths / 10, most_lines, measure);
            if (evener.lines.size() != breaks.lines.size() || evener.splits_a_word != breaks.splits_a_word) break;
            breaks = std::move(evener);
        }
    }

    for (const std::u32string& part : breaks.lines) {
        TextLine line = draw(part, right_to_left);
        if (line.clusters.empty()) continue;
        block.size = {std::max(block.size.x, line.width), block.size.y + line.top - line.bottom};
        block.lines.push_back(std::move(line));
    }
    return block;
}

void Typesetter::report(Remarks& remarks) const {
    if (!missing_.empty()) {
        std::vector<std::string> names;
        for (const char32_t character : missing_) {
            names.push_back(fmt::format("{} U+{:04X}", encode_text({&character, 1}), std::uint32_t{character}));
        }
        warn_once(remarks, fmt::format("no font has {}, so boxes stand in; add one that does with --font FILE",
                                       list_names(names)));
    }
    if (!garbled_.empty()) {
        warn_once(remarks,
                  fmt::format("some characters of {} are not UTF-8; save the text as UTF-8", list_names(garbled_)));
    }
    if (!cut_.empty()) {
        warn_once(remarks, fmt::format("there is no room for all of {}; shorten the text", list_names(cut_)));
    }
}

}  // namespace terrabake::marking
