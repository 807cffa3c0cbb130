#include "scatter/grass/tuft.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "core/random.h"
#include "material/cutout.h"
#include "tbk/picture/block_codec.h"

namespace terrabake {
namespace {

double coverage_of(const Image& image) {
    const auto solid = std::ranges::count_if(image.pixels, [](const Rgba8& pixel) { return pixel[3] >= 128; });
    return static_cast<double>(solid) / static_cast<double>(image.pixels.size());
}

std::pair<float, float> span_of(const Grass& tuft, int axis) {
    const auto [low, high] =
        std::ranges::minmax(tuft.vertices, {}, [&](const GrassVertex& vertex) { return vertex.position[axis]; });
    return {low.position[axis], high.position[axis]};
}

Grass one_blade(float x, float y) {
    return {.vertices{{{x - 1, y, 0}}, {{x + 3, y, 0}}, {{x, y + 8, 0}}}, .indices{0, 1, 2}};
}

TEST(Tuft, TheBuiltInOneHasFiveTrianglesAndTheAskedHeight) {
    Remarks remarks;
    const Grass tuft = make_tuft({}, 0.03, remarks);
    EXPECT_EQ(tuft.indices.size(), 15);
    EXPECT_EQ(tuft_triangle_count({}), 5);
    EXPECT_FLOAT_EQ(span_of(tuft, 1).second, 0.03F);
}

TEST(Tuft, StoredMipsKeepTheirCoverage) {
    Remarks remarks;
    const Texture texture = make_tuft({}, 1, remarks).texture;
    const double full = coverage_of(decompress_level(texture, 0));
    EXPECT_GT(full, 0.1);
    for (std::size_t level = 1; level < texture.levels.size(); ++level) {
        const Image image = decompress_level(texture, level);
        EXPECT_NEAR(coverage_of(image), full, 0.02 + 1.0 / static_cast<double>(image.pixels.size())) << level;
    }
}

TEST(Cutout, ThinStrandsOfAnySizeKeepTheirCoverageAndColour) {
    Image picture{150, 70, std::vector<Rgba8>(150 * 70, {255, 0, 255, 0})};
    for (int x = 0; x < 150; x += 3) {
        for (int y = static_cast<int>(70 * random_unit(x)); y < 70; ++y) picture.at(x, y) = {20, 200, 40, 255};
    }
    const std::vector<Image> levels = cutout_levels(picture);
    ASSERT_EQ(levels.size(), 9);
    EXPECT_EQ(levels[0].width, 256);
    EXPECT_EQ(levels[0].height, 128);
    for (const Image& level : levels) {
        EXPECT_NEAR(coverage_of(level), coverage_of(picture), 1.0 / static_cast<double>(level.pixels.size()));
        for (const Rgba8& pixel : level.pixels) ASSERT_NEAR(pixel[0], 20, 2) << "the clear pixels' colour shows";
    }
}

TEST(Cutout, AnEvenPatternDoesNotVanish) {
    Image picture{16, 16, std::vector<Rgba8>(256)};
    for (std::size_t i = 0; i < 256; i += 4) picture.pixels[i] = {0, 255, 0, 255};
    for (const Image& level : cutout_levels(picture)) EXPECT_GE(coverage_of(level), 0.25);
}

TEST(Tuft, ATextureAloneGetsCardsOfItsOwnShape) {
    Remarks remarks;
    const Grass tuft = make_tuft({.texture = Image{3, 1, std::vector<Rgba8>(3, {9, 9, 9, 255})}}, 2, remarks);
    EXPECT_EQ(tuft.indices.size(), 12);
    EXPECT_EQ(span_of(tuft, 0), std::pair(-3.0F, 3.0F));
    EXPECT_EQ(span_of(tuft, 1), std::pair(0.0F, 2.0F));
    EXPECT_EQ(coverage_of(decompress_level(tuft.texture, 0)), 1);
}

TEST(Tuft, AMeshAloneIsSolidWhiteAndKeepsItsRoot) {
    Remarks remarks;
    const Grass tuft = make_tuft({.tuft = one_blade(0, 0)}, 2, remarks);
    EXPECT_EQ(span_of(tuft, 0), std::pair(-0.25F, 0.75F));
    EXPECT_EQ(decompress_level(tuft.texture, 0).at(0, 0), (Rgba8{255, 255, 255, 255}));
    EXPECT_TRUE(remarks.warnings.empty());
}

TEST(Tuft, AMeshModelledElsewhereIsStoodOnTheGround) {
    for (const auto& [x, y] : {std::pair(100.0F, 0.0F), std::pair(0.0F, 50.0F), std::pair(0.0F, -4.0F)}) {
        Remarks remarks;
        const Grass tuft = make_tuft({.tuft = one_blade(x, y)}, 2, remarks);
        EXPECT_EQ(span_of(tuft, 0), std::pair(-0.5F, 0.5F));
        EXPECT_EQ(span_of(tuft, 1), std::pair(0.0F, 2.0F));
    }
}

TEST(Tuft, WarnsOfAnUnmappedMeshAndOfAClearTexture) {
    Remarks remarks;
    const Grass tuft = make_tuft({.tuft = one_blade(0, 0), .texture = Image{1, 1, {{9, 9, 9, 0}}}}, 1, remarks);
    EXPECT_EQ(remarks.warnings.size(), 2);
    EXPECT_EQ(tuft.vertices[2].uv, (std::array{0.25F, 0.0F}));
}

}  // namespace
}  // namespace terrabake
