#include <gtest/gtest.h>

#include <cmath>

#include "material/border.h"
#include "material/terraces.h"
#include "support/dressed.h"
#include "support/surfaces.h"
#include "tbk/picture/block_codec.h"

namespace terrabake::test {
namespace {

TEST(Stripes, OfAGridResampledByItsNearestSamplesStayOutOfTheMaterials) {
    const auto dome = [](double x, double z) { return 0.2 - 0.4 * (x * x + z * z); };
    const auto nearest = [](double at) { return std::round(at * 160 * 1.6) / (160 * 1.6); };
    const Heightfield striped =
        sample_surface(161, 161, [&](double x, double z) { return dome(nearest(x), nearest(z)); });
    EXPECT_TRUE(has_stripes(striped));
    EXPECT_FALSE(has_stripes(sample_surface(161, 161, dome)));
    EXPECT_FALSE(has_stripes(hills(161, 161)));

    // The slope passes 14 degrees at 0.31 from the middle. Stripes would scatter that from 0.25 to 0.5.
    const MaterialSet set = set_from("[[layer]]\n[[layer]]\nslope = { above = 14 }\nnoise = 0\nsoftness = 0.02");
    Terrain terrain{.size = {1, 0.2, 1}};
    test::dress_terrain(terrain, &striped, set, {.map_size = 160});
    const Image weights = decompress_level(terrain.maps.exact_weights, 0);
    for (int x = 4; x < 156; ++x) {
        const double out = std::abs((x + 0.5) / 160 - 0.5);
        if (std::abs(out - 0.31) < 0.03) continue;
        EXPECT_EQ(weights.at(x, 80)[1], out > 0.31 ? 255 : 0) << x;
    }
}

TEST(Border, HasALayerOfItsOwnOnWhichNothingGrows) {
    const MaterialSet set = set_from("[[layer]]\ngrass = 1\n[[scatter]]\nmesh = \"bush\"\nspacing = \"1cm\"");
    const ModelFrame frame{.size = {1, 1}, .inner_size = {0.75, 0.75}};
    EXPECT_FALSE(with_border_layer(set, {}, max_layers));
    EXPECT_FALSE(with_border_layer(set, frame, 1));
    const MaterialSet framed = with_border_layer(set, frame, max_layers).value_or(set);
    ASSERT_EQ(framed.layers.size(), 2U);
    EXPECT_EQ(framed.species[0].on_layers[1], 0);

    const Heightfield field = hills(33, 33);
    const Terrain terrain = dressed(field, framed, {.map_size = 32});
    EXPECT_EQ(terrain.layers[1].tint, set.base_colour);
    const Image weights = decompress_level(terrain.maps.exact_weights, 0);
    for (int i = 0; i < 32 * 32; ++i) {
        const bool is_land = std::min(i % 32, i / 32) >= 4 && std::max(i % 32, i / 32) < 28;
        ASSERT_EQ(weights.pixels[i][1], is_land ? 0 : 255) << i;
    }
    const auto grass = grass_suitability(terrain, &field, framed, 0);
    EXPECT_EQ(grass({0.3F, 0, 0}, {}), 1);
    EXPECT_EQ(grass({0.4F, 0, 0}, {}), 0);
}

}  // namespace
}  // namespace terrabake::test
