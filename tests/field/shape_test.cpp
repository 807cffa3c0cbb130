#include "field/shape.h"

#include <gtest/gtest.h>

#include "field/summary.h"
#include "support/remarks.h"
#include "support/surfaces.h"

namespace terrabake::test {
namespace {

using SizeKind = SizeOption::Kind;

class Shape : public ::testing::Test {
protected:
    ShapedField shape(const Source& source, const ShapeOptions& options = {}) {
        remarks = {};
        return shape_field(source, options, remarks);
    }

    // 3 x 2 samples from 100 to 140, on 2000 x 500 of ground.
    static Source ramp(Source::Kind kind = Source::Kind::image) {
        return {.kind = kind, .field = {3, 2, 2000, 500, {100, 110, 120, 120, 130, 140}}};
    }

    static Source tent() {
        const SourceMesh mesh{{{10, 5, 20}, {10, 5, 22}, {14, 6, 22}, {14, 5.5, 20}}, {{0, 1, 2}, {0, 2, 3}}};
        return {.kind = Source::Kind::mesh, .mesh = mesh};
    }

    Remarks remarks;
};

TEST_F(Shape, AnImageIsAMetreLongAndFifteenCentimetresHigh) {
    const ShapedField shaped = shape(ramp());
    EXPECT_EQ(shaped.field.width, 1);
    EXPECT_EQ(shaped.field.depth, 0.25);
    EXPECT_EQ(shaped.height, 0.15);
    EXPECT_EQ(shaped.field.heights, (std::vector{0.0F, 0.0375F, 0.075F, 0.075F, 0.1125F, 0.15F}));
    EXPECT_EQ(inferred(remarks, "height"), "0.15 (--height)");
    EXPECT_DOUBLE_EQ(shape(ramp(), {.size = {SizeKind::width_by_depth, 1, 2}, .exaggeration = 2}).height, 0.6);
}

TEST_F(Shape, ASurveyIsTrueToScaleUnlessTooFlatToSee) {
    Source survey = ramp(Source::Kind::survey);
    EXPECT_DOUBLE_EQ(shape(survey).height, 0.05);
    EXPECT_EQ(inferred(remarks, "height_raised"), "2.5 (--height true)");
    EXPECT_DOUBLE_EQ(shape(survey, {.true_height = true, .exaggeration = 3}).height, 0.06);
    EXPECT_DOUBLE_EQ(shape(survey, {.size = {SizeKind::source}, .true_height = true}).height, 40);
    survey.metres_per_value = 10;
    EXPECT_DOUBLE_EQ(shape(survey).height, 0.2);
    EXPECT_TRUE(remarks.inferences.empty());
}

TEST_F(Shape, AMeshKeepsItsProportionsResampledOrKept) {
    const ShapedField shaped = shape(tent());
    EXPECT_EQ(shaped.field.depth, 0.5);
    EXPECT_EQ(shaped.field.heights, (std::vector{0.0F, 0.125F, 0.0F, 0.25F}));
    EXPECT_EQ(shape(tent(), {.height = 1, .range = {{4, 6}}}).field.heights, (std::vector{0.5F, 0.75F, 0.5F, 1.0F}));

    const SourceMesh kept = shape_mesh(tent(), {}, remarks);
    EXPECT_EQ(kept.positions[0], glm::dvec3(-0.5, 0, -0.25));
    EXPECT_EQ(kept.positions[2], glm::dvec3(0.5, 0.25, 0.25));
    EXPECT_EQ(shape_mesh(tent(), {.size = {SizeKind::source}, .exaggeration = 2}, remarks).positions[2],
              glm::dvec3(2, 2, 1));
}

TEST_F(Shape, AFlatSourceIsFlatWithEveryFilter) {
    const Source flat{.field = {2, 2, 1, 1, {7, 7, 7, 7}}, .level = 1};
    const ShapedField shaped =
        shape(flat, {.height = 1, .resolution = 0.1, .invert = true, .blur = 2, .gamma = 0.5, .deterrace = true});
    EXPECT_EQ(shaped.height, 0);
    EXPECT_EQ(shaped.field.heights, std::vector<float>(11 * 11));
    EXPECT_EQ(shape(flat, {.height = 1, .range = {{0, 14}}}).field.heights, std::vector(4, 0.5F));
}

TEST_F(Shape, RangeInvertAndGammaShareOneScaleAndClampNothing) {
    ShapeOptions options{.height = 1, .range = {{110, 130}}};
    EXPECT_EQ(shape(ramp(), options).field.heights, (std::vector{-0.5F, 0.0F, 0.5F, 0.5F, 1.0F, 1.5F}));
    options.invert = true;
    options.gamma = 2;
    EXPECT_EQ(shape(ramp(), options).field.heights, (std::vector{2.25F, 1.0F, 0.25F, 0.25F, 0.0F, -0.25F}));
}

TEST_F(Shape, VoidsOnTheFloorAreAtZeroEvenWhenInverted) {
    Source source = ramp();
    source.field.at(1, 0) = NAN;
    EXPECT_EQ(shape(source, {.voids = Voids::floor, .invert = true}).field.at(1, 0), 0);
    EXPECT_EQ(shape(source, {.range = {{0, 200}}, .voids = Voids::floor}).field.at(1, 0), 0);
}

TEST_F(Shape, ResolutionCountsVerticesPerCentimetre) {
    const Heightfield field = shape(ramp(), {.size = {SizeKind::width_by_depth, 1, 0.6}, .resolution = 4}).field;
    EXPECT_EQ(field.columns, 401);
    EXPECT_EQ(field.rows, 241);
    EXPECT_EQ(field.depth, 0.6);
}

TEST_F(Shape, ABorderLiesAtZeroInsideTheSize) {
    const Heightfield field = shape(ramp(), {.height = 1, .resolution = 1, .invert = true, .border = 0.1}).field;
    EXPECT_EQ(field.width, 1);
    EXPECT_NEAR(field.depth, 0.4, 1e-12);
    ASSERT_EQ(field.columns, 101);
    ASSERT_EQ(field.rows, 41);
    EXPECT_EQ(field.at(10, 10), 1);
    EXPECT_EQ(field.at(10, 30), 0.5);
    EXPECT_EQ(field.at(9, 10) + field.at(10, 9) + field.at(10, 31) + field.at(91, 10), 0);

    const Heightfield own = shape({.field = hills(81, 41)}, {.border = 0.1}).field;
    EXPECT_EQ(own.columns, 101);
    EXPECT_NEAR(own.cell_depth(), own.cell_width(), 1e-12);
}

TEST_F(Shape, NeighbouringTilesShareTheirEdgeBitForBit) {
    Heightfield whole = hills(121, 121);
    for (float& height : whole.heights) height = std::round(height * 400);
    for (int i = 0; i < 81; ++i) whole.at(56 + i % 9, 20 + i / 9) = whole.at(20 + i % 9, 56 + i / 9) = NAN;
    const auto tile = [&](int left, int top, const ShapeOptions& options) {
        Source source{.field = {61, 61, 1, 1, {}}, .level = 1};
        for (int i = 0; i < 61 * 61; ++i) source.field.heights.push_back(whole.at(left + i % 61, top + i / 61));
        return shape(source, options).field;
    };
    for (const auto& [width, depth] : {std::pair(0.6, 0.6), {0.23, 0.17}, {1.37, 2.01}, {0.23, 1.37}}) {
        for (const bool filtered : {false, true}) {
            const ShapeOptions options{.size = {SizeKind::width_by_depth, width, depth},
                                       .height = 0.1,
                                       .range = {{5, 50}},
                                       .resolution = 1,
                                       .invert = filtered,
                                       .gamma = filtered ? 1.7 : 1,
                                       .deterrace = filtered};
            const Heightfield first = tile(0, 0, options);
            const Heightfield east = tile(60, 0, options);
            const Heightfield south = tile(0, 60, options);
            for (int i = 0; i < first.rows; ++i) ASSERT_EQ(first.at(first.columns - 1, i), east.at(0, i));
            for (int i = 0; i < first.columns; ++i) ASSERT_EQ(first.at(i, first.rows - 1), south.at(i, 0));
        }
    }
}

TEST_F(Shape, ShrinkingDoesNotStretchWhatIsLeftBackToTheHeight) {
    Source spike{.field = {101, 101, 1, 1, std::vector<float>(101 * 101)}};
    spike.field.at(50, 50) = 1;
    const ShapedField shaped = shape(spike, {.height = 1, .resolution = 0.1});
    EXPECT_EQ(shaped.height, 1);
    EXPECT_LT(summarise_heights(shaped.field).highest, 0.02);
}

TEST_F(Shape, RefusesOptionsThatCannotBeMet) {
    const std::vector<std::pair<ShapeOptions, std::string>> misuses{{{.size = {SizeKind::source}}, "--size source"},
                                                                    {{.true_height = true}, "--height true"},
                                                                    {{.size = {SizeKind::longest_side, 0}}, "--size"},
                                                                    {{.height = -1}, "--height"},
                                                                    {{.exaggeration = NAN}, "--exaggeration"},
                                                                    {{.range = {{5, 5}}}, "--range"},
                                                                    {{.resolution = 0.01}, "--resolution"},
                                                                    {{.blur = -1}, "--blur"},
                                                                    {{.gamma = 0}, "--gamma"},
                                                                    {{.border = 0.5}, "--border"}};
    for (const auto& misuse : misuses) {
        EXPECT_TRUE(mentions(error_from([&] { shape(ramp(), misuse.first); }), {"usage", misuse.second}));
    }
    EXPECT_TRUE(mentions(error_from([&] { shape(ramp(), {.resolution = 1e9}); }), {"limit", "--resolution"}));
    EXPECT_TRUE(mentions(error_from([&] { shape(ramp(), {.range = {{0, 1e-3}}}); }), {"failure", "--range"}));
    EXPECT_TRUE(mentions(error_from([&] { shape_mesh(ramp(), {}, remarks); }), {"usage", "OBJ"}));
    EXPECT_TRUE(
        mentions(error_from([&] { shape_mesh(tent(), {.blur = 1}, remarks); }), {"usage", "--blur", "--mesh keep"}));
}

}  // namespace
}  // namespace terrabake::test
