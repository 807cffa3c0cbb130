#include <gtest/gtest.h>

#include "core/colour.h"
#include "support/dressed.h"
#include "support/remarks.h"
#include "tbk/picture/block_codec.h"

namespace terrabake {
namespace {

using test::mentions;
using test::set_from;

std::string fault_in(const std::string& toml) {
    return test::error_from([&] { set_from(toml); });
}

TEST(MaterialSet, BuiltInSetsHaveTexturesAndNeedNoFile) {
    EXPECT_EQ(builtin_material_names(),
              (std::vector<std::string>{"alpine", "desert", "island", "natural", "plain", "rain", "relief"}));
    for (const std::string& name : builtin_material_names()) {
        const MaterialSet set = load_material_set(name);
        EXPECT_TRUE(set.files.empty());
        if (name == "relief") continue;  // It has tints alone.
        for (const MaterialLayer& material : set.layers) {
            EXPECT_EQ(material.layer.kind == LayerKind::rain, name == "rain");
            EXPECT_EQ(material.layer.colour.width, 1U << (material.layer.colour.levels.size() - 1));
        }
    }
}

TEST(MaterialSet, AnUnknownNameGetsTheNearest) {
    EXPECT_TRUE(mentions(test::error_from([] { load_material_set("dessert"); }), {"usage", "did you mean desert"}));
    EXPECT_TRUE(mentions(test::error_from([] { load_material_set("gone.toml"); }), {"failure", "gone.toml"}));
}

TEST(MaterialSet, ImagesAreFoundBesideAFileThatWindowsSaved) {
    const test::ScratchFolder folder;
    test::save_png(folder / "art/clay.png", test::painted(5, 5, [](int, int) { return Rgba8{200, 100, 50, 0}; }));
    test::save_png(folder / "art/lean.png", test::painted(4, 4, [](int, int) { return Rgba8{148, 168, 240, 255}; }));
    const MaterialSet set = set_from(
        "\xEF\xBB\xBF[[layer]]\r\nname = \"Grass\"\r\ntexture = 'art\\clay.png'\r\nnormal = \"art/lean.png\"\r\n"
        "flip_green = true\r\nbump = 2\r\ntint = \"#FF8000\"\r\ntile = \"25cm\"\r\nsharpness = 8",
        folder);
    const Layer& layer = set.layers.at(0).layer;
    const Level& tile = set.layers[0].tile;
    const float grass = set.layers[0].grass;
    EXPECT_EQ(set.files, (std::vector{folder / "set.toml", folder / "art/clay.png", folder / "art/lean.png"}));
    EXPECT_EQ(layer.tint, (std::array{1.0F, linear_of_byte(128), 0.0F}));
    EXPECT_EQ(layer.sharpness, 8);
    EXPECT_DOUBLE_EQ(tile.value, 0.25);
    EXPECT_EQ(grass, 1);
    const Rgba8 colour = decompress_level(layer.colour, 0).at(7, 7);
    EXPECT_NEAR(colour[0], 200, 2);
    EXPECT_NEAR(colour[2], 50, 2);
    EXPECT_EQ(colour[3], 128);
    const Rgba8 lean = decompress_level(layer.normal, 0).at(0, 0);
    EXPECT_NEAR(lean[0], 168, 4);
    EXPECT_NEAR(lean[1], 48, 4);
}

TEST(MaterialSet, FilesAreListedWithoutBeingOpened) {
    const test::ScratchFolder folder;
    const auto path =
        folder.write("set.toml", "[[layer]]\ntexture = 'a.png'\n[[layer]]\n[[layer.also]]\nmask = 'b.png'");
    EXPECT_EQ(material_set_files(path.string()), (std::vector{path, folder / "a.png", folder / "b.png"}));
}

TEST(MaterialSet, AMistakeIsPlacedByFileLineAndKey) {
    const std::string two = "[[layer]]\n[[layer]]\n";
    EXPECT_TRUE(mentions(fault_in("[[layer]]\n\ntnit = 'ffffff'"), {"failure", "set.toml:3", "tnit", "\"tint\""}));
    EXPECT_TRUE(mentions(fault_in("[[layer]]\ntint = 'green'"), {"failure", "set.toml:2", "tint", "green"}));
    EXPECT_TRUE(mentions(fault_in("[[layer]]\ntile = 5"), {"set.toml:2", "tile", "unit"}));
    EXPECT_TRUE(mentions(fault_in("[[layer]]\ntile = 5cm"), {"set.toml:2", "quotes"}));
    EXPECT_TRUE(mentions(fault_in("[[layer]]\ntexture = \"art\\moss.png\""), {"set.toml:2", "single quotes"}));
    EXPECT_TRUE(mentions(fault_in("[[layer]]\nsharpness = nan"), {"set.toml:2", "sharpness"}));
    EXPECT_TRUE(mentions(fault_in("[[layer]]\npattern = 'rok'"), {"set.toml:2", "pattern", "rock"}));
    EXPECT_TRUE(mentions(fault_in("[[layer]]\ntexture = 'gone.png'"), {"set.toml:2", "texture", "gone.png"}));
    EXPECT_TRUE(mentions(fault_in("[[layer]]\npattern = 'rock'\nnormal = 'a.png'"), {"set.toml:2", "either"}));
    EXPECT_TRUE(mentions(fault_in(two + "slope = { abov = 3 }"), {"set.toml:3", "\"above\""}));
    EXPECT_TRUE(mentions(fault_in(two + "slope = { above = 200 }"), {"set.toml:3", "slope.above", "180"}));
    EXPECT_TRUE(mentions(fault_in(two + "height = { below = ['1m', '2m'] }"), {"set.toml:3", "height.below", "three"}));
    EXPECT_TRUE(mentions(fault_in(two + "height = '1m'"), {"set.toml:3", "height", "above"}));
    EXPECT_TRUE(mentions(fault_in(two + "height = {}"), {"set.toml:3", "height", "above"}));
    EXPECT_TRUE(mentions(fault_in(two + "mask-channel = 'g'"), {"set.toml:3", "no mask"}));
}

TEST(MaterialSet, LayersThatCannotShowAreRefused) {
    const std::string ruled = "[[layer]]\nstrength = 0.5\n";
    EXPECT_TRUE(mentions(fault_in("# nothing\n"), {"set.toml", "[[layer]]"}));
    EXPECT_TRUE(mentions(fault_in(ruled), {"set.toml:1", "first"}));
    EXPECT_TRUE(mentions(fault_in("[[layer]]\n[[layer]]"), {"set.toml:2", "hide"}));
    EXPECT_EQ(fault_in("[[layer]]\n" + ruled + ruled + ruled), "");
    EXPECT_TRUE(mentions(fault_in("[[layer]]\n" + ruled + ruled + ruled + ruled + ruled + ruled + ruled + ruled),
                         {"set.toml:16", "at most 8"}));
}

}  // namespace
}  // namespace terrabake
