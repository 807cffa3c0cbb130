#include <glm/geometric.hpp>
#include <regex>

#include "core/units.h"
#include "place/places.h"

namespace terrabake::test {
namespace {

using Earth = PlaceTest;
constexpr auto width_by_depth = SizeOption::Kind::width_by_depth;

TEST_F(Earth, ASurveyKnowsItsPlaceAndItsElevations) {
    const ShapedField model = shaped({survey("a.tif", {})});
    EXPECT_EQ(model.place->crs, "EPSG:4326");
    EXPECT_EQ(model.place->bounds, (std::array{7.005, 60.105, 7.495, 60.495}));
    EXPECT_EQ(place_of(extent_of(read({folder / "a.tif"})))->bounds, model.place->bounds);
    EXPECT_NEAR(model.place->scale, 0.39 * 111'420, 10);
    EXPECT_LT(worst_miss(model), 0.04);
    EXPECT_LT(worst_miss(shaped({folder / "a.tif"}, {},
                                {.size = {width_by_depth, 2, 1}, .exaggeration = 3, .range = {{-50, 4000}}})),
              0.04);
}

TEST_F(Earth, CoordinatesAreGoodToATenthOfACellWithABorder) {
    const SurveyGrid grid{in_mercator, mercator_of({170, 72}), 20'000, 120, 150};
    const auto file = survey("a.tif", grid);
    const ShapedField model = shaped({file}, {}, {.resolution = 4, .border = 0.05});
    for (int i = 0; i < 120; ++i) {
        const glm::dvec2 sample(i, i * 37 % 150);
        const glm::dvec2 expected = (sample / glm::dvec2(119, 149) - 0.5) * model.frame.inner_size;
        const glm::dvec2 found =
            (*uv_of_coordinates(*model.place, grid.degrees_at(sample.x, sample.y)) - 0.5) * model.frame.size;
        ASSERT_LT(glm::distance(found, expected), 0.1 * model.field.cell_depth()) << i;
    }
    EXPECT_GT(model.place->bounds[2], 190);
}

TEST_F(Earth, CoordinatesHoldAcrossTheEquatorAndRoundAPole) {
    const SurveyGrid tropics{in_mercator, {0, 5e6}, 1e5, 20, 100};
    const Placement tall = *shaped({survey("a.tif", tropics)}).place;
    EXPECT_NEAR(coordinates_at(tall, {0, 20 / 99.0}).y, tropics.degrees_at(0, 20).y, 0.08);

    // In the Antarctic's stereographic grid, longitude is the bearing from the pole, and latitude -71 is 2,082,760 m
    // out.
    const Placement polar = *shaped({survey("b.tif", {3031, {-2.525e6, 2.725e6}, 5e4, 101, 101})}).place;
    EXPECT_EQ(warnings_of(remarks), "");
    EXPECT_EQ(polar.bounds[1], -90);
    for (const double longitude : {-179.9, -100.0, 0.0, 33.0, 180.0}) {
        const glm::dvec2 uv =
            glm::dvec2(0.5, 0.54) +
            2'082'760 / 5e6 * glm::dvec2(std::sin(glm::radians(longitude)), -std::cos(glm::radians(longitude)));
        EXPECT_LT(glm::distance(*uv_of_coordinates(polar, {longitude, -71}), uv), 0.001);
        EXPECT_NEAR(wrap_longitude(coordinates_at(polar, uv).x - longitude), 0, 0.1);
    }
    EXPECT_LT(glm::distance(*uv_of_coordinates(polar, {0, -90}), glm::dvec2(0.5, 0.54)), 0.001);
}

TEST_F(Earth, OnlySurveysHaveAPlacementAndOnlyKnownSystemsAPlace) {
    EXPECT_FALSE(shaped({image(4, 4)}).place);
    const ShapedField site = shaped({survey("a.tif", {0, {500, 900}, 2})});
    EXPECT_DOUBLE_EQ(site.place->scale, 98);
    EXPECT_FALSE(is_on_earth(*site.place));

    const auto tile =
        folder.write("t.png", PngFile{2, 2, {128, 0, 0, 128, 50, 0, 128, 0, 0, 128, 200, 0}, 8, PngFile::rgb}.bytes());
    const ShapedField packed =
        shape_on_earth(read_region({tile}, {.encoding = Encoding::terrarium}, {}, remarks), {}, remarks);
    EXPECT_FALSE(packed.place);
    EXPECT_NEAR(elevation_at(*packed.elevations, packed.field.at(1, 0)), 50, 1e-4);
}

TEST_F(Earth, APrjWithNoCodeIsNamedByItsCode) {
    folder.write("a.prj", R"(GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],)"
                          R"(PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]])");
    EXPECT_EQ(shaped({survey("a.tif", {0})}).place->crs, "EPSG:4326");
}

TEST_F(Earth, AScaleIsExactAndRaisesNothing) {
    const auto file = survey("a.tif", {32632, {500'000, 5'000'000}, 1000, 51, 41});
    const ShapedField model =
        shaped({file}, {}, {.exaggeration = 1.5, .resolution = 0.77, .border = 0.03, .scale = 50'000});
    EXPECT_DOUBLE_EQ(model.frame.inner_size.x, 1);
    EXPECT_DOUBLE_EQ(model.frame.inner_size.y, 0.8);
    EXPECT_EQ(model.place->scale, 50'000);
    EXPECT_EQ(model.place->exaggeration, 1.5);
    EXPECT_EQ(warnings_of(remarks), "");
    EXPECT_TRUE(mentions(error_from([&] { shaped({image(4, 4)}, {}, {.scale = 100}); }), {"usage", "--scale"}));
}

TEST_F(Earth, TheWholeRaisingIsReportedAndNaturalGoesBySlopes) {
    // Ridges 100 m high with slopes of one in ten, on 100 km.
    const auto file = survey("a.tif", {32632, {400'000, 5'000'000}, 500, 201, 9},
                             [](const glm::dvec2& at) { return std::abs(std::fmod(at.x - 250, 2000) - 1000) / 10; });
    EXPECT_NEAR(shaped({file}, {}, {.exaggeration = 5}).place->exaggeration, 250, 1e-6);
    EXPECT_EQ(inferred(remarks, "height_raised"), "250 (--height true)");
    EXPECT_TRUE(mentions(remarks.inferences.back().text, {"250 times", "--height natural"}));
    EXPECT_TRUE(mentions(warnings_of(remarks), {"--exaggeration 5", "50 times", "250 times", "--height true"}));
    EXPECT_NEAR(shaped({file}, {}, {.natural_height = true}).place->exaggeration, 5, 1e-6);
    EXPECT_EQ(warnings_of(remarks), "");
}

TEST_F(Earth, InvertingSaysThatElevationsAreLost) {
    EXPECT_FALSE(shaped({survey("a.tif", {})}, {}, {.invert = true}).has_true_elevations);
    EXPECT_TRUE(mentions(warnings_of(remarks), {"--invert", "elevations"}));
}

TEST_F(Earth, TheAdviceForTilesInDegreesMakesThemMeet) {
    const SurveyGrid north{.rows = 50};
    const std::vector files{survey("n.tif", north), survey("s.tif", north.part(0, 49, 50, 50))};
    ShapeOptions options{.size = {.width = 0.2}, .range = {{0, 9000}}};
    EXPECT_NE(shaped({files[0]}, {}, options).field.width, shaped({files[1]}, {}, options).field.width);
    std::smatch advice;
    const std::string warning = warnings_of(remarks);
    ASSERT_TRUE(std::regex_search(warning, advice, std::regex("--size ([0-9.]+)x([0-9.]+mm) --height ([0-9.]+mm)")))
        << warning;

    options.size = {width_by_depth, parse_length(advice.str(1) + "mm"), parse_length(advice.str(2))};
    options.height = parse_length(advice.str(3));
    const Heightfield upper = shaped({files[0]}, {}, options).field;
    const Heightfield lower = shaped({files[1]}, {}, options).field;
    EXPECT_EQ(warnings_of(remarks), "");
    EXPECT_EQ(upper.width, lower.width);
    for (int column = 0; column < 50; ++column) ASSERT_EQ(upper.at(column, 49), lower.at(column, 0));

    shaped({survey("utm.tif", {32632, {500'000, 5'000'000}, 30})}, {}, {.range = {{0, 2000}}});
    EXPECT_EQ(warnings_of(remarks), "");
}

}  // namespace
}  // namespace terrabake::test
