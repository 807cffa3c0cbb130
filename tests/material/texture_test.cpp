#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "core/colour.h"
#include "core/texture.h"
#include "material/mips.h"
#include "material/patterns.h"
#include "support/dressed.h"
#include "tbk/picture/block_codec.h"

namespace terrabake {
namespace {

using test::grey;
using test::painted;

/// The mean difference between a column, or a row, and the next one round the tile.
double step_after(const Image& image, int line, bool is_column) {
    double sum = 0;
    for (int i = 0; i < image.width; ++i) {
        const int next = (line + 1) % image.width;
        const Rgba8& a = is_column ? image.at(line, i) : image.at(i, line);
        const Rgba8& b = is_column ? image.at(next, i) : image.at(i, next);
        for (int c = 0; c < 4; ++c) sum += std::abs(a[c] - b[c]);
    }
    return sum / image.width;
}

bool has_seam(const Image& image) {
    for (const bool is_column : {false, true}) {
        double roughest = 0;
        for (int line = 0; line + 1 < image.width; ++line)
            roughest = std::max(roughest, step_after(image, line, is_column));
        if (step_after(image, image.width - 1, is_column) > 1.05 * roughest) return true;
    }
    return false;
}

TEST(BlockCodec, DecodesBlocksAsTheSpecificationLaysThemOut) {
    // Red and blue in 5:6:5, then the picks 0, 1, 2 and 3 along the first row.
    const Image colours = decompress_level({TextureFormat::bc1, 4, 4, {{0x00, 0xF8, 0x1F, 0x00, 0xE4, 0, 0, 0}}}, 0);
    EXPECT_EQ(colours.at(0, 0), (Rgba8{255, 0, 0, 255}));
    EXPECT_EQ(colours.at(1, 0), (Rgba8{0, 0, 255, 255}));
    EXPECT_EQ(colours.at(2, 0), (Rgba8{170, 0, 85, 255}));
    EXPECT_EQ(colours.at(3, 0), (Rgba8{85, 0, 170, 255}));

    const Image cut_out = decompress_level({TextureFormat::bc1, 4, 4, {{0x1F, 0x00, 0x00, 0xF8, 0xE4, 0, 0, 0}}}, 0);
    EXPECT_EQ(cut_out.at(2, 0), (Rgba8{128, 0, 128, 255}));
    EXPECT_EQ(cut_out.at(3, 0), (Rgba8{0, 0, 0, 0}));

    // The picks 2 and 7: sevenths when the first end is the greater, and otherwise fifths, 0 and 255.
    const Image sevenths = decompress_level({TextureFormat::bc4, 4, 4, {{210, 0, 0x3A, 0, 0, 0, 0, 0}}}, 0);
    const Image fifths = decompress_level({TextureFormat::bc4, 4, 4, {{0, 100, 0x3A, 0, 0, 0, 0, 0}}}, 0);
    EXPECT_EQ(sevenths.at(0, 0)[0], 180);
    EXPECT_EQ(sevenths.at(1, 0)[0], 30);
    EXPECT_EQ(fifths.at(0, 0)[0], 20);
    EXPECT_EQ(fifths.at(1, 0)[0], 255);
}

TEST(BlockCodec, EachFormatKeepsItsChannelsInPlace) {
    const Image ramps = painted(24, 12, [](int x, int y) {
        return Rgba8{static_cast<std::uint8_t>(3 * x + 10), static_cast<std::uint8_t>(200 - 2 * y), 90,
                     static_cast<std::uint8_t>(5 * x + y)};
    });
    for (const auto& [format, channels] : {std::pair{TextureFormat::bc1, 3},
                                           {TextureFormat::bc3, 4},
                                           {TextureFormat::bc4, 1},
                                           {TextureFormat::bc5, 2}}) {
        const Image back = decompress_level(compress_texture({ramps}, format), 0);
        ASSERT_EQ(back.pixels.size(), ramps.pixels.size());
        for (std::size_t i = 0; i < back.pixels.size(); ++i) {
            // One step of five bits, for the colour formats; a seventh of a block's range, for the others.
            for (int c = 0; c < channels; ++c) ASSERT_NEAR(back.pixels[i][c], ramps.pixels[i][c], channels > 2 ? 8 : 1);
        }
    }
}

TEST(Mips, AverageColourInLinearLightAndDataAsItIs) {
    const Image checks = painted(8, 8, [](int x, int y) { return grey((x + y) % 2 * 255); });
    EXPECT_NEAR(decompress_level(mipmapped_texture(checks, TextureFormat::bc3_srgb), 1).at(0, 0)[1], 188, 1);
    EXPECT_NEAR(decompress_level(mipmapped_texture(checks, TextureFormat::bc3), 1).at(0, 0)[1], 128, 1);
}

TEST(Mips, OddSidesLoseNoRowOrColumn) {
    // The last fifth is white, and it is all in the last column once the side is five.
    const Texture texture =
        mipmapped_texture(painted(20, 12, [](int x, int) { return grey(x >= 16 ? 255 : 0); }), TextureFormat::bc4);
    ASSERT_EQ(texture.levels.size(), 5);
    for (std::size_t level = 0; level < 5; ++level)
        EXPECT_EQ(texture.levels[level].size(), level_bytes(texture, level));
    EXPECT_NEAR(decompress_level(texture, 4).at(0, 0)[0], 51, 1);
}

TEST(Mips, SrgbBytesSurviveTheTables) {
    for (int byte = 0; byte < 256; ++byte) {
        EXPECT_EQ(srgb_byte(linear_of_byte(byte)), byte);
        EXPECT_NEAR(linear_of_byte(byte), srgb_to_linear(byte / 255.0F), 1e-6);
    }
}

TEST(SquareTile, TakesAnySizeAndRepeatsAnOblong) {
    for (const auto& [width, height, side] : {std::array{1, 1, 4}, {100, 90, 128}, {1, 300, 512}}) {
        const Image tile = square_tile(painted(width, height, [](int, int) { return grey(77); }), true);
        EXPECT_EQ(tile.width, side);
        EXPECT_EQ(tile.pixels, std::vector(static_cast<std::size_t>(side) * side, grey(77)));
    }
    const Image tile = square_tile(painted(32, 8, [](int x, int y) { return grey(x + 20 * y); }), true);
    ASSERT_EQ(tile.height, 32);
    EXPECT_EQ(tile.at(5, 3 + 16), grey(65));
}

TEST(Patterns, TileAndHaveTheStatedMean) {
    for (std::size_t number = 0; number < pattern_names().size(); ++number) {
        SCOPED_TRACE(pattern_names()[number]);
        const Pattern pattern = make_pattern(number);
        EXPECT_FALSE(has_seam(pattern.colour));
        EXPECT_FALSE(has_seam(pattern.normal));
        const Texture texture = mipmapped_texture(pattern.colour, TextureFormat::bc3_srgb);
        const Rgba8 mean = decompress_level(texture, texture.levels.size() - 1).at(0, 0);
        for (int c = 0; c < 3; ++c) EXPECT_NEAR(linear_of_byte(mean[c]), pattern_mean, 0.015);
        EXPECT_NEAR(mean[3], 128, 6);
    }
    const Image rock = make_pattern(2).colour;
    EXPECT_TRUE(has_seam(painted(200, 200, [&](int x, int y) { return rock.at(x, y); })));
}

TEST(Patterns, GlyphsDifferAndStayInTheirCells) {
    const Image sheet = make_glyph_sheet();
    const int side = sheet.width / 8;
    std::set<std::vector<Rgba8>> glyphs;
    for (int i = 0; i < 64; ++i) {
        const Image glyph =
            painted(side, side, [&](int x, int y) { return sheet.at(i % 8 * side + x, i / 8 * side + y); });
        glyphs.insert(glyph.pixels);
        for (int at = 0; at < side; ++at) {
            ASSERT_EQ(glyph.at(at, 0)[0] + glyph.at(0, at)[0] + glyph.at(at, side - 1)[0] + glyph.at(side - 1, at)[0],
                      0);
        }
    }
    EXPECT_EQ(glyphs.size(), 64);
}

}  // namespace
}  // namespace terrabake
