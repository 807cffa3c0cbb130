#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "place/places.h"

namespace terrabake::test {
namespace {

using Region = PlaceTest;

TEST_F(Region, TilesGiveTheWholeBitForBit) {
    for (const SurveyGrid& grid :
         {SurveyGrid{.cell = 1.0 / 1200}, SurveyGrid{in_mercator, mercator_of({7, 60}), 76.4370283}}) {
        const auto whole = survey("whole.tif", grid);
        for (const int shared : {0, 1}) {
            survey("tiles/d.tif", grid.part(0, 0, 23 + shared, 17 + shared));
            survey("tiles/c.tif", grid.part(23, 0, 27, 17 + shared));
            survey("tiles/b.tif", grid.part(0, 17, 23 + shared, 23));
            survey("tiles/a.tif", grid.part(23, 17, 27, 23));
            folder.write("tiles/notes.txt", "not a survey");
            for (const RegionOptions& options : {RegionOptions{}, {.window = {{20, 10, 9, 12}}}, {.crs = "local"}}) {
                const ShapedField expected = shaped({whole}, options);
                const ShapedField joined = shaped({folder / "tiles"}, options);
                ASSERT_EQ(joined.field.heights, expected.field.heights);
                EXPECT_EQ(joined.field.width, expected.field.width);
                EXPECT_EQ(joined.field.depth, expected.field.depth);
                EXPECT_EQ(joined.place, expected.place);
            }
        }
    }
}

TEST_F(Region, TheLaterFileWinsButForItsVoids) {
    const auto low = survey("low.tif", {}, [](glm::dvec2) { return 1.0; });
    const auto high =
        survey("high.tif", SurveyGrid{}.part(40, 0, 20, 10), [](glm::dvec2 at) { return at.x < 7.45 ? NAN : 2.0; });
    const Heightfield field = read({low, high}).field;
    EXPECT_EQ(field.columns, 60);
    EXPECT_EQ(field.at(42, 5), 1);
    EXPECT_EQ(field.at(47, 5), 2);
    EXPECT_TRUE(std::isnan(field.at(55, 20)));
    EXPECT_EQ(read({high, low}).field.at(47, 5), 1);
}

TEST_F(Region, AMosaicTakesTheFinestGridAcrossSystems) {
    const auto coarse = survey("coarse.tif", {});
    const auto fine = survey("fine.tif", {in_mercator, mercator_of({7.2, 60.4}), 700, 80, 60});
    const ShapedField model = shaped({coarse, fine});
    EXPECT_EQ(model.place->crs, "EPSG:3857");
    EXPECT_NEAR(model.place->bounds[0], 7.005, 0.007);
    EXPECT_NEAR(model.place->bounds[2], 7.7, 0.007);
    // One cell of the coarse grid rises by up to 150 m.
    EXPECT_LT(worst_miss(shaped({coarse, fine}, {.crop = {{7.03, 60.15, 7.45, 60.45}}})), 5);
}

TEST_F(Region, TilesJoinAcrossTheAntimeridian) {
    const std::vector files{survey("w.tif", {.corner = {-180, -16}}), survey("e.tif", {.corner = {179.5, -16}})};
    const ShapedField model = shaped(files);
    EXPECT_EQ(model.field.columns, 100);
    EXPECT_EQ(model.place->bounds, (std::array{179.505, -16.395, 180.495, -16.005}));
    EXPECT_LT(worst_miss(model), 0.04);
    EXPECT_LT(worst_miss(shaped(files, {.around = {{-16.2, -179.99}}, .radius = 9000, .crs = "local"})), 5);

    const ShapedField part =
        shaped({survey("world.tif", {in_degrees, {-180, 90}, 5, 72, 36})}, {.crop = {{160, -20, -150, 20}}});
    EXPECT_EQ(part.place->bounds, (std::array{162.5, -17.5, 207.5, 17.5}));
    EXPECT_TRUE(part.voids.empty());
}

TEST_F(Region, AMapRoundAPoleKeepsItsDetail) {
    const auto slope = [](glm::dvec2 at) { return 100 * (90 + at.y) * std::sin(glm::radians(at.x)); };
    const auto world = survey("world.tif", {in_degrees, {-180, 90}, 2, 180, 90}, slope);
    const ShapedField model = shaped({world}, {.around = {{-90, 0}}, .radius = 3e6, .crs = "local"});
    EXPECT_EQ(warnings_of(remarks), "");
    for (const glm::dvec2& uv : {glm::dvec2(0.1, 0.2), {0.8, 0.4}, {0.49, 0.9}, {0.51, 0.9}}) {
        const double y = model.field.height_at(uv.x - 0.5, uv.y - 0.5);
        EXPECT_NEAR(elevation_at(*model.place, y), slope(coordinates_at(*model.place, uv)), 10);
    }
}

TEST_F(Region, ACropIsTheSamplesInsideItInAnyTurnOfLongitude) {
    const auto file = survey("a.tif", {.corner = {204, 20}});
    const ShapedField model = shaped({file}, {.crop = {{-155.9, 19.7, -155.7, 19.8}}});
    EXPECT_EQ(model.place->bounds, (std::array{-155.895, 19.705, -155.705, 19.795}));
    EXPECT_EQ(warnings_of(remarks), "");
    EXPECT_EQ(model.field.heights, shaped({file}, {.window = {{10, 20, 20, 10}}}).field.heights);
    read({file}, {.crop = {{-155.9, 19.7, -150, 19.8}}});
    EXPECT_TRUE(mentions(warnings_of(remarks), {"--crop", "beyond", "-155.505"}));
}

TEST_F(Region, AroundIsASquareOnTheGround) {
    const auto file = survey("a.tif", {.cell = 0.005, .columns = 100, .rows = 80});
    const Heightfield own = read({file}, {.around = {{60.3, 7.25}}, .radius = 8000}).field;
    EXPECT_NEAR(own.width, 16'000, own.cell_width());
    EXPECT_NEAR(own.depth, 16'000, own.cell_depth());
    for (const char* crs : {"local", "epsg:32631"}) {
        const ShapedField model =
            shaped({file}, {.around = {{60.3, 7.25}}, .radius = 8000, .crs = crs}, {.scale = 16'000});
        EXPECT_NEAR(model.field.width, 1, model.field.cell_width());
        EXPECT_NEAR(model.field.depth, 1, model.field.cell_width());
        EXPECT_NEAR(coordinates_at(*model.place, {0.5, 0.5}).y, 60.3, 0.002);
        EXPECT_TRUE(model.voids.empty());
        EXPECT_LT(worst_miss(model), 2);
    }
}

TEST_F(Region, ACropOfAFilePastTheLimitReadsOnlyItself) {
    constexpr std::int64_t side = 20'000;
    folder.write("huge.hdr",
                 fmt::format("NROWS {0}\nNCOLS {0}\nNBITS 8\nULXMAP 7\nULYMAP 50\nXDIM 0.001\nYDIM 0.001\n", side));
    const auto file = folder.write("huge.bil", "");
    std::filesystem::resize_file(file, side * side);
    std::fstream(file, std::ios::in | std::ios::out | std::ios::binary).seekp(5000 * side + 19'000).put(99);
    const Heightfield field = read({file}, {.crop = {{25.998, 44.997, 26.002, 45.001}}}).field;
    ASSERT_EQ(field.heights.size(), 25U);
    EXPECT_EQ(field.at(2, 1), 99);
}

TEST_F(Region, AWindowSuitsImagesAndMeshes) {
    const Source part = read({image(9, 7)}, {.window = {{2, 1, 3, 2}}});
    EXPECT_EQ(part.kind, Source::Kind::image);
    EXPECT_EQ(part.field.heights, (std::vector{11.0F, 12.0F, 13.0F, 20.0F, 21.0F, 22.0F}));
    const auto mesh =
        folder.write("a.obj", "v 0 1 0\nv 0 1 4\nv 4 2 4\nv 4 2 0\nv 8 5 4\nv 8 5 0\nf 1 2 3 4\nf 4 3 5 6\n");
    EXPECT_EQ(read({mesh}, {.window = {{1, 0, 2, 2}}}).field.heights, (std::vector{2.0F, 5.0F, 2.0F, 5.0F}));
}

TEST_F(Region, TheSourceIsCutToWhatAnOutlineKeeps) {
    const auto file = survey("a.tif", {}, [](glm::dvec2 at) { return at.x < 7.2 ? NAN : 5.0; });
    const Heightfield square = read({file}, {.aspect = 1}).field;
    EXPECT_NEAR(square.width, square.depth, square.cell_depth() / 2);
    EXPECT_EQ(read({file}, {.trims_voids = true}).field.columns, 31);
    const auto outline = folder.write(
        "o.geojson", R"({"type":"Polygon","coordinates":[[[7.3,60.2],[7.4,60.2],[7.35,60.4],[7.3,60.2]]]})");
    EXPECT_EQ(shaped({file}, {.outline = outline}).place->bounds, (std::array{7.295, 60.195, 7.405, 60.405}));
}

TEST_F(Region, ErrorsSayWhereTheDataLies) {
    const auto here = survey("here.tif", {});
    const auto refusal = [&](const std::vector<std::filesystem::path>& files, const RegionOptions& options = {}) {
        return error_from([&] { read(files, options); });
    };
    EXPECT_TRUE(mentions(refusal({here}, {.crop = {{60, 7, 61, 8}}}),
                         {"failure", "here.tif", "longitude 7.005 to 7.495", "60.105"}));
    EXPECT_TRUE(mentions(refusal({here}, {.around = {{7.2, 60.3}}, .radius = 100}), {"--around", "7.495"}));
    EXPECT_TRUE(mentions(refusal({here}, {.window = {{40, 0, 11, 5}}}), {"--window", "50 x 40"}));
    const auto far = survey("far.tif", {.corner = {-70, 60.5}});
    EXPECT_TRUE(mentions(refusal({here, far}), {"far.tif", "-70 to -69.5", "7 to 7.5"}));
    EXPECT_EQ(read({here, far}, {.crop = {{7.1, 60.2, 7.2, 60.3}}}).field.columns, 10);
    EXPECT_TRUE(
        mentions(refusal({here, survey("site.tif", {0, {500, 900}, 2})}), {"site.tif", "x 500 to 600", ".prj"}));
    EXPECT_TRUE(mentions(refusal({image(4, 4), folder / "none.tif"}), {"none.tif"}));
    EXPECT_TRUE(mentions(refusal({here, image(4, 4)}), {"image.png", "mosaic"}));
    EXPECT_TRUE(mentions(refusal({image(4, 4)}, {.crop = {{7, 60, 8, 61}}}), {"image.png", "--window"}));
    for (const RegionOptions& misuse : std::vector<RegionOptions>{{.crop = {{7, 61, 8, 60}}},
                                                                  {.around = {{60, 7}}},
                                                                  {.crop = {{7, 60, 8, 61}}, .window = {{0, 0, 2, 2}}},
                                                                  {.window = {{0, 0, 1, 2}}},
                                                                  {.crs = "EPSG:1"},
                                                                  {.crs = "here.prj"}}) {
        EXPECT_TRUE(mentions(refusal({here}, misuse), {"usage"}));
    }
}

}  // namespace
}  // namespace terrabake::test
