// From text to the outlines of its letters. Lengths are ems, with Y up from the baseline.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/remarks.h"
#include "overlay/font.h"
#include "overlay/marking/plane.h"

namespace terrabake::marking {

/// Closed paths, filled by the non-zero rule.
using Rings = std::vector<Path>;

/// Letters that touch or overhang each other, and so must be drawn together.
struct Cluster {
    double x = 0;  ///< Of the left edge of its ink.
    double width = 0;
    Rings rings;  ///< From that edge, so that equal letters have equal rings.
};

struct TextLine {
    std::vector<Cluster> clusters;  ///< From left to right. The first starts at zero.
    double width = 0;
    double bottom = -0.3;  ///< With `top`, the band that holds the ink and a margin.
    double top = 1.03;
};

/// Lines that are centred or aligned as one.
struct TextBlock {
    std::vector<TextLine> lines;
    Point size{0};
    bool is_cut = false;
};

class Typesetter {
public:
    explicit Typesetter(std::vector<Font> fonts);

    /// Breaks UTF-8 into lines of about equal length, none over `width`. What `most_lines` cannot hold is cut off.
    /// Text that leaves no ink gives no lines.
    TextBlock set(std::string_view text, double width = HUGE_VAL, std::size_t most_lines = 1);

    /// Warns, once however often it is asked, of characters that no font has and of text that was cut.
    void report(Remarks& remarks) const;

private:
    const Rings& outline(std::size_t font, std::uint32_t glyph);
    TextLine draw(std::u32string_view text, bool right_to_left);

    std::vector<Font> fonts_;
    std::map<std::pair<std::size_t, std::uint32_t>, Rings> outlines_;
    std::set<char32_t> missing_;
    std::vector<std::string> cut_;
    std::vector<std::string> garbled_;
};

}  // namespace terrabake::marking
