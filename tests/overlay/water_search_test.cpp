#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/placement.h"
#include "core/random.h"
#include "water_surveys.h"

namespace terrabake {
namespace {

using test::bumps;
using Survey = std::function<double(double, double)>;

constexpr double dry = NAN;

/// Checks that the water's elevation is `level(u, v)` at all but a share of the samples. Returns what was reported.
std::string expect_water(const Survey& elevation, const Survey& level, glm::dvec2 middle = {15, 48},
                         double slack = 0.005) {
    ShapedField shaped = test::shaped_survey(elevation, {}, middle);
    const Heightfield before = shaped.field;
    Remarks remarks;
    const WaterBodies bodies = find_water(shaped, {}, {}, remarks);
    int wrong = 0;
    for (int row = 0; row < before.rows; ++row) {
        for (int column = 0; column < before.columns; ++column) {
            const double u = column / 64.0 - 1;
            const double v = row / 64.0 - 1;
            const double found =
                bodies.levels.heights.empty() ? dry : elevation_at(*shaped.elevations, bodies.levels.at(column, row));
            // A sea of voids stands at the lowest sample.
            wrong += (std::isnan(level(u, v)) ? std::isnan(found) : std::abs(found - level(u, v)) < 2.5) ? 0 : 1;
            if (!std::isnan(elevation(u, v))) {
                EXPECT_EQ(shaped.field.at(column, row), before.at(column, row));
            }
        }
    }
    std::string report = remarks.inferences.empty() ? "" : remarks.inferences[0].text;
    EXPECT_LE(wrong, slack * static_cast<double>(before.heights.size())) << report;
    return report;
}

std::string expect_dry(const Survey& elevation, glm::dvec2 middle = {15, 48}) {
    return expect_water(
        elevation, [](double, double) { return dry; }, middle, 0);
}

double island(double u, double v) {
    return std::round(600 * (0.62 - std::hypot(u, v)) + 45 * bumps(u, v));
}

double coast(double u, double v) {
    return std::round(300 * (u + 0.1) + 30 * bumps(u, v));
}

double valley(double u, double v) {
    return std::round(900 + 700 * std::hypot(u, 0.7 * v) + 25 * bumps(u, v));
}

/// Where a square that is turned a little has no data.
bool is_in_collar(double u, double v) {
    return std::max(std::abs(0.97 * u + 0.24 * v), std::abs(0.97 * v - 0.24 * u)) > 0.83;
}

Survey sea_of(const Survey& land) {
    return [land](double u, double v) { return land(u, v) <= 0 ? 0 : dry; };
}

double white_noise(double u, double v) {
    return 2.0 * random_unit(std::lround(64 * u + 64), std::lround(64 * v + 64)) - 1;
}

TEST(WaterSearch, FindsASeaHoweverItIsStored) {
    for (const Survey& land : {Survey(island), Survey(coast)}) {
        EXPECT_TRUE(expect_water(land, sea_of(land), {15, 48}, 0.01).ends_with("with its depths"));
        EXPECT_TRUE(expect_water([&](double u, double v) { return std::max(land(u, v), 0.0); }, sea_of(land))
                        .ends_with("a level 0 m"));
        EXPECT_TRUE(expect_water([&](double u, double v) { return land(u, v) > 0 ? land(u, v) : NAN; }, sea_of(land))
                        .ends_with("levelled"));
        const auto radar = [&](double u, double v) {
            return land(u, v) > 0 ? land(u, v) + 12 : std::round(1 + 5 * white_noise(u, v));
        };
        EXPECT_TRUE(expect_water(radar, sea_of(land)).ends_with("noise about 0 m"));
    }
}

TEST(WaterSearch, FindsAShallowSeaAndOneWhoseFloorWasCutOff) {
    const auto shallows = [](double u, double v) { return 7 * u + 0.2 * bumps(u, v); };
    expect_water(shallows, sea_of(shallows));
    EXPECT_EQ(
        expect_water([](double u, double v) { return std::max(island(u, v), -120.0); }, sea_of(island), {15, 48}, 0.01)
            .find("lake"),
        std::string::npos);
}

TEST(WaterSearch, FindsASeaOfVoidsRoundLowCliffs) {
    expect_water([](double u, double v) { return island(u, v) > 0 ? island(u, v) / 4 + 40 : NAN; },
                 [](double u, double v) { return island(u, v) > 0 ? dry : 40; });
}

TEST(WaterSearch, LevelsASeaOfVoids) {
    ShapedField shaped = test::shaped_survey([](double u, double v) { return island(u, v) > 0 ? island(u, v) : NAN; });
    Remarks remarks;
    ShapedField kept = shaped;
    find_water(kept, {}, {.kind = WaterOptions::Kind::off}, remarks);
    EXPECT_GT(kept.field.at(0, 0), 0);
    find_water(shaped, {}, {}, remarks);
    for (int i = 0; i < shaped.field.columns; ++i) ASSERT_EQ(shaped.field.at(i, 0), 0);
}

TEST(WaterSearch, FindsLakesAtTheirOwnLevels) {
    const auto basins = [](double u, double v) { return valley(2 * std::abs(u) - 1, v) + (u > 0 ? 100 : 0); };
    const auto level = [](double u) { return u > 0 ? 1250.0 : 1100.0; };
    const auto lakes = [&](double u, double v) { return basins(u, v) <= level(u) ? level(u) : dry; };
    EXPECT_EQ(expect_water([&](double u, double v) { return std::max(basins(u, v), level(u)); }, lakes),
              "it has 2 lakes at 1100 to 1250 m");
    expect_water([](double u, double v) { return valley(u, v) > 1100 ? valley(u, v) : NAN; },
                 [](double u, double v) { return valley(u, v) > 1100 ? dry : 1101; });
}

TEST(WaterSearch, LeavesDryBasinsDry) {
    const auto basin = [](double u, double v) { return valley(u, v) - 990; };
    EXPECT_TRUE(expect_dry(basin).ends_with("left dry"));
    // A crop through Death Valley, whose floor reaches the rim, with and without a level salt pan.
    const auto trough = [](double u, double v) { return std::round(500 * u * u - 75 + 3 * bumps(u, v)); };
    expect_dry(trough, {-116.8, 36.25});
    expect_dry([&](double u, double v) { return std::max(trough(u, v), -60.0); }, {-116.8, 36.25});
    // The Dead Sea has its own level, wherever such a survey claims to lie.
    const auto rift = [](double u, double v) { return std::round(1500 * std::abs(u) - 600 + 15 * bumps(u, v)); };
    for (const glm::dvec2& middle : {glm::dvec2(35.5, 31.5), glm::dvec2(15, 48)}) {
        expect_water([&](double u, double v) { return std::max(rift(u, v), -415.0); },
                     [&](double u, double v) { return rift(u, v) <= -415 ? -415 : dry; }, middle);
    }
}

TEST(WaterSearch, LeavesPoldersDry) {
    const auto behind_dike = [](double u, double v) { return u < 0.05 ? 6 : -4 + 0.4 * bumps(u, v); };
    const auto sea = [](double u, double) { return u < 0 ? 0 : dry; };
    expect_dry([&](double u, double v) { return behind_dike(std::abs(u), v); });
    expect_water([&](double u, double v) { return u < 0 ? 0 : behind_dike(u, v); }, sea);
    expect_water([&](double u, double v) { return u < 0 ? 40 * u + 0.1 * bumps(u, v) - 1 : behind_dike(u, v); }, sea);
    // A dike that is narrower than a cell.
    expect_water([&](double u, double v) { return u < 0 ? 0 : std::round(-3 + white_noise(u, v)); }, sea);
}

TEST(WaterSearch, LeavesTerracesAndPlainsDry) {
    expect_dry([](double u, double v) { return std::round(200 + 4 * u + bumps(u, v)); });
    expect_dry([](double u, double v) { return std::round(200 + 20 * (u * u + v * v)); });
    expect_dry([](double u, double v) { return 20 * std::round(valley(u, v) / 60); });
    expect_dry([](double u, double v) { return valley(std::round(8 * u) / 8, std::round(8 * v) / 8); });
    expect_dry([](double u, double v) { return 400 + std::max(island(u, v), 0.0); });
    expect_dry([](double u, double v) { return 400 + std::max(coast(u, v), 0.0); }, {10, 25});
    expect_dry([](double u, double v) { return std::min(island(u, v) + 700, 900.0); });
    expect_dry([](double, double) { return 100; });
}

TEST(WaterSearch, LeavesCollarsAndHolesDry) {
    const auto lowland = [](double u, double v) { return 6 + 1.5 * bumps(u, v); };
    const auto tilted = [](double u, double v) { return 12 + 12 * u + 0.3 * bumps(u, v); };
    for (const Survey& land : {Survey(valley), Survey(lowland), Survey(tilted)}) {
        expect_dry([&](double u, double v) { return is_in_collar(u, v) ? NAN : land(u, v); });
        expect_dry([&](double u, double v) { return std::hypot(u, v) > 0.9 + 0.02 * bumps(v, u) ? NAN : land(u, v); });
        expect_dry([&](double u, double v) { return std::hypot(u - 0.5, v) < 0.2 ? NAN : land(u, v); });
    }
    expect_dry([](double u, double v) { return is_in_collar(u, v) ? 0 : valley(u, v); });
}

TEST(WaterSearch, CarriesASeaOnThroughACollarButNotPastHighLand) {
    for (const double sea : {0.0, double{NAN}}) {
        expect_water(
            [&](double u, double v) { return is_in_collar(u, v) ? NAN : (coast(u, v) > 0 ? coast(u, v) : sea); },
            sea_of(coast), {15, 48}, 0.08);
    }
}

TEST(WaterSearch, ASeaOutlivesDeterracing) {
    const ShapeOptions options{.deterrace = true};
    ShapedField shaped = test::shaped_survey([](double u, double v) { return std::max(island(u, v), 0.0); }, options);
    Remarks remarks;
    EXPECT_NEAR(find_water(shaped, options, {}, remarks).levels.heights.at(0), 0, 1e-7);
}

TEST(WaterSearch, ABorderIsNoWater) {
    const ShapeOptions options{.border = 0.05};
    ShapedField shaped = test::shaped_survey(valley, options);
    Remarks remarks;
    EXPECT_TRUE(find_water(shaped, options, {}, remarks).levels.heights.empty());
}

}  // namespace
}  // namespace terrabake
