#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "read/surveys.h"

namespace terrabake::test {
namespace {

using Xyz = Reading;

TEST_F(Xyz, IsReadAsPeopleSaveIt) {
    const auto points = [](const std::string& line) {
        std::string text;
        for (const int i : {4, 0, 5, 2, 3}) {
            text += fmt::format(fmt::runtime(line), 500000 + i % 3 * 10, 4000000 - i / 3 * 5, i + 1);
        }
        return text;
    };
    for (const std::string& text :
         {points("{} {} {}.5\n"), "\xEF\xBB\xBFX,Y,Z\r\n" + points("{},{},{}.5\r\n") + ",,\r\n",
          "Survey of May\n\n" + points("  {}.00,  {}.00,  {}.50\n"), "Ost;Nord;Hoehe\n" + points("{},0;{},0;{},5\n"),
          points("{}\t{}\t{},5\t255\n"), "\"x\",\"y\",\"z\"\n" + points("\"{}\",\"{}\",\"{},5\"\n"),
          "# id northing easting elevation (m)\n" + points("P1 {1} {0} {2}.5\n"),
          "lat,lon,srtm\n" + points("{1},{0},{2}.5\n") + "4000000,500010,\n",
          points("{0} {1} {2}.5\n{0} {1} {2}.5\n")}) {
        const Source source = read("a.xyz", text);
        EXPECT_EQ(heights_of(source), (Heights{1.5, hole, 3.5, 4.5, 5.5, 6.5})) << text;
        EXPECT_EQ(source.georeference, (MapGrid{{499995, 10, 0, 4000002.5, 0, -5}, ""})) << text;
        EXPECT_EQ(warnings_of(remarks), "") << text;
    }
    EXPECT_EQ(read("a.asc", points("{} {} {}\n")).format, "XYZ");
}

TEST_F(Xyz, RecoversAnyGridFromRoundedPointsInAnyOrder) {
    std::mt19937 random(1);
    for (const double step : {1.0 / 3600, 1.0 / 120, 0.25, 1.0 / 3, 30.87}) {
        constexpr int columns = 60;
        constexpr int rows = 9;
        const int decimals = step < 0.1 ? 5 : 2;
        Heights expected(std::size_t{columns} * rows, hole);
        std::vector<std::string> lines;
        for (int i = 0; i < columns * rows; ++i) {
            const int column = i % columns;
            const int row = i / columns;
            if ((column > 20 && column < 40) || row == 4 || random() % 5 == 0) continue;
            expected[i] = static_cast<float>(i);
            lines.push_back(
                fmt::format("{0:.{3}f} {1:.{3}f} {2}\n", 7.1 + column * step, 46 - row * step, i, decimals));
        }
        std::ranges::shuffle(lines, random);
        std::string text;
        for (const std::string& line : lines) text += line;
        const Source source = read("a.xyz", text);
        EXPECT_EQ(heights_of(source), expected) << step;
        EXPECT_NEAR(source.georeference.value_or(MapGrid()).transform[1] / step, 1, 1e-3);
    }
}

TEST_F(Xyz, ThatIsNoGridSaysWhy) {
    std::mt19937 random(1);
    for (const unsigned side : {100U, 10000U}) {
        std::string scattered;
        for (int i = 0; i < 300; ++i) scattered += fmt::format("{} {} 1\n", random() % side, random() % side);
        EXPECT_TRUE(mentions(refusal("a.xyz", scattered), {"regular grid", "gdal_grid"}));
    }
    const std::string square = "0 0 1\n1 0 2\n0 1 3\n1 1 4\n";
    EXPECT_TRUE(mentions(refusal("a.xyz", square + "1 0 9\n"), {"two heights at 1, 0"}));
    EXPECT_TRUE(mentions(refusal("a.xyz", square + "2 0"), {"line 5"}));
    EXPECT_TRUE(mentions(refusal("a.xyz", square + "2 0 l"), {"line 5", "\"l\""}));
    EXPECT_TRUE(mentions(refusal("a.xyz", square + "60000 60000 1"), {"regular grid"}));
    EXPECT_TRUE(mentions(refusal("a.xyz", "0 0 1\n1 0 2\n2 0 3"), {"one line"}));
}

}  // namespace
}  // namespace terrabake::test
