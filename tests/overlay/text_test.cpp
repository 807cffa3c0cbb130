#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "overlay/font.h"
#include "overlay/marking/distance_field.h"
#include "overlay/marking/shaping.h"
#include "overlay/marking/typesetter.h"
#include "support/remarks.h"
#include "support/scratch_folder.h"

namespace terrabake::test {
namespace {

marking::ShapedLine shaped_line(const std::u32string& text) {
    return marking::shape_line(text, marking::runs_right_to_left(text), std::vector{built_in_font()});
}

std::u32string from_the_left(const std::u32string& text) {
    std::u32string order;
    for (const auto& glyph : shaped_line(text).glyphs) order += glyph.character;
    return order;
}

TEST(Text, HebrewRunsFromTheRightAndItsNumbersFromTheLeft) {
    EXPECT_TRUE(from_the_left(U"\u05D4\u05E8 12") == U"12 \u05E8\u05D4");
    EXPECT_TRUE(from_the_left(U"Mt \u05D4\u05E8 x") == U"Mt \u05E8\u05D4 x");
}

TEST(Text, ArabicLettersJoin) {
    const auto word = shaped_line(U"\u0628\u0628\u0628").glyphs;
    ASSERT_EQ(word.size(), 3U);
    EXPECT_NE(word[0].id, word[1].id);
    EXPECT_NE(word[1].id, word[2].id);
    EXPECT_EQ(marking::Typesetter({}).set("\u0628\u0628\u0628").lines.at(0).clusters.size(), 1U);
}

TEST(Text, IsTheSameHoweverItWasTyped) {
    marking::Typesetter typesetter({});
    const marking::TextLine clean = typesetter.set("Z\u00FCrich See").lines.at(0);
    const marking::TextLine typed = typesetter.set("\uFEFF Zu\u0308rich\r\n\tSee ").lines.at(0);
    ASSERT_EQ(typed.clusters.size(), clean.clusters.size());
    for (std::size_t i = 0; i < clean.clusters.size(); ++i) {
        EXPECT_EQ(typed.clusters[i].x, clean.clusters[i].x);
        EXPECT_TRUE(typed.clusters[i].rings == clean.clusters[i].rings);
    }
    EXPECT_TRUE(typesetter.set(" \n").lines.empty());
    Remarks remarks;
    typesetter.report(remarks);
    EXPECT_EQ(warnings_of(remarks), "");
}

TEST(Text, WrapsAndNamesWhatItCannotShow) {
    marking::Typesetter typesetter({});
    const marking::TextBlock wrapped = typesetter.set("Great Basin National Park Visitor Center", 14, 3);
    EXPECT_EQ(wrapped.lines.size(), 2U);
    EXPECT_LE(wrapped.size.x, 14);
    EXPECT_TRUE(typesetter.set(std::string(100'000, 'm'), 14, 3).is_cut);
    typesetter.set("\u5BCC\u58EB");
    typesetter.set("Z\xFCrich");
    Remarks remarks;
    typesetter.report(remarks);
    EXPECT_TRUE(mentions(warnings_of(remarks), {"\u5BCC U+5BCC", "U+58EB", "--font", "not UTF-8", "all of \"mmm"}));
}

TEST(Text, AFileThatIsNoFontIsNamed) {
    const ScratchFolder folder;
    EXPECT_TRUE(mentions(error_from([&] { read_font(folder.write("a.ttf", "<html>")); }), {"a.ttf", "not a font"}));
    EXPECT_TRUE(mentions(error_from([&] { read_font(folder.write("a.woff2", "wOF2....")); }), {"web font", ".ttf"}));
}

TEST(Text, DistancesAreExactAndShowNoSeamWhereStrokesOverlap) {
    const std::vector<marking::Path> rings{marking::Box{{2.5, 2.5}, {12, 9.5}}.corners(),
                                           marking::Box{{10, 2.5}, {20.5, 9.5}}.corners()};
    const std::vector<float> distances = marking::signed_distances(rings, {24, 13}, 5);
    for (int column = 6; column <= 17; ++column) EXPECT_FLOAT_EQ(distances[6 * 24 + column], 3.5F) << column;
    EXPECT_FLOAT_EQ(distances[0], -2.5F * std::sqrt(2.0F));
}

}  // namespace
}  // namespace terrabake::test
