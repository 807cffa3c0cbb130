#include "core/units.h"

#include <gtest/gtest.h>

#include "terrabake/error.h"

namespace terrabake {
namespace {

TEST(Units, OneLengthIsOneDoubleInAnyUnit) {
    for (const char* text : {"0.007m", "0.7cm", "7mm", " 7 MM ", "+7e3um", "0.000007km"}) {
        EXPECT_EQ(parse_length(text), 0.007) << text;
    }
    EXPECT_EQ(parse_length("12in"), 0.3048);
    EXPECT_EQ(parse_length("-1ft"), -0.3048);
    for (const char* text : {"", "7", "mm", "7 yards", "1,5m", "infm", "1e308km", "+-1m"}) {
        EXPECT_THROW(parse_length(text), Error) << text;
    }
}

TEST(Units, CountsAreWholeAndExact) {
    EXPECT_EQ(parse_count("80k"), 80'000U);
    EXPECT_EQ(parse_count("1.001K"), 1001U);
    EXPECT_EQ(parse_count("2M"), 2'000'000U);
    EXPECT_EQ(parse_count("18446744073709551615"), 18446744073709551615U);
    for (const char* text : {"", "1.5", "-1", "0.0001k", "18446744073709551616", "80,000"}) {
        EXPECT_THROW(parse_count(text), Error) << text;
    }
}

TEST(Units, BytesPercentagesAndColours) {
    EXPECT_EQ(parse_bytes("1.5MB"), 1'500'000U);
    EXPECT_EQ(parse_bytes("2 GiB"), 2'147'483'648U);
    EXPECT_EQ(parse_percentage("0.1%"), 0.001);
    EXPECT_EQ(parse_colour("#98Fb01"), (std::array<std::uint8_t, 3>{0x98, 0xfb, 0x01}));
    for (const char* text : {"fff", "98fb9g", "-98fb9", "98fb9800"}) EXPECT_THROW(parse_colour(text), Error) << text;
}

TEST(Units, TheNearestNameForgivesSlipsAndOmissions) {
    const std::vector<std::string_view> names{"size", "seed", "max-error", "max-triangles", "range", "grass-colors"};
    EXPECT_EQ(nearest_name("szie", names), "size");
    EXPECT_EQ(nearest_name("MaxError", names), "max-error");
    EXPECT_EQ(nearest_name("triangles", names), "max-triangles");
    EXPECT_EQ(nearest_name("grass-colours", names), "grass-colors");
}

TEST(Units, FiguresAreWrittenInTheNearestUnit) {
    EXPECT_EQ(format_length(0.6), "60 cm");
    EXPECT_EQ(format_length(0.000125), "0.125 mm");
    EXPECT_EQ(format_length(1.49e-8), "14.9 nm");
    EXPECT_EQ(format_length(2.5e9), "2500000 km");
    EXPECT_EQ(format_length(1e-14), "0.00001 nm");
    EXPECT_EQ(length_argument(9523.1, Rounding::up), "9.524km");
    EXPECT_EQ(length_argument(9523.9, Rounding::down), "9.523km");
    EXPECT_EQ(length_argument(0.07, Rounding::up), "7cm");
    EXPECT_EQ(format_count(1'002'003), "1,002,003");
    EXPECT_EQ(format_bytes(999'900), "1 MB");
}

}  // namespace
}  // namespace terrabake
