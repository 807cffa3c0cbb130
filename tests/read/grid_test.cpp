#include <cfloat>

#include "field/shape.h"
#include "read/coordinate_system.h"
#include "read/surveys.h"

namespace terrabake::test {
namespace {

using Raw = Reading;
using Asc = Reading;
using RawType = RawLayout::Type;

// A smooth slope of 16 x 16, with `encode` giving each sample's bytes.
template <class Encode>
std::string raw_slope(Encode encode) {
    std::string file;
    for (int i = 0; i < 256; ++i) file += encode(i % 16 * 3 + i / 16);
    return file;
}

TEST_F(Raw, TakesEachTypeAndByteOrderFromTheOption) {
    const auto as = [&](RawType type, bool big_endian, const std::string& bytes) {
        return heights("a.bin", bytes, {.raw = RawLayout{2, 2, type, big_endian}});
    };
    EXPECT_EQ(as(RawType::u8, false, "\x01\x02\x03\xFF"), (Heights{1, 2, 3, 255}));
    EXPECT_EQ(as(RawType::u16, true, big(0x0100'0101'0002'FFFF, 8)), (Heights{256, 257, 2, 65535}));
    EXPECT_EQ(as(RawType::i16, false, little(0xFFFF'0101'8000'FFF6, 8)), (Heights{-10, hole, 257, -1}));
    EXPECT_EQ(as(RawType::i16, false, little(0x7FFF'0000'8001'8000, 8)), (Heights{-32768, -32767, 0, 32767}));
    EXPECT_EQ(as(RawType::f32, false, float_bytes({-1.5, NAN, -FLT_MAX, INFINITY})), (Heights{-1.5, hole, hole, hole}));
    EXPECT_EQ(as(RawType::f32, true, big(0x3F800000'C0000000, 8) + big(0, 8)), (Heights{1, -2, 0, 0}));
    EXPECT_EQ(read("a.raw", "abcdef", {.raw = RawLayout{3, 2, RawType::u8}}).field.columns, 3);
}

TEST_F(Raw, InfersASquareAndSaysSo) {
    const std::string bytes = raw_slope([](int height) { return little(height, 1); });
    const std::string words = raw_slope([](int height) { return little(height * 37, 2); });
    const std::string floats =
        raw_slope([](int height) { return float_bytes({0.0123F * static_cast<float>(height)}); });
    for (const auto& [name, content, layout] : {std::tuple("a.raw", bytes, "u8"),
                                                {"a.raw", words, "u16le"},
                                                {"a.r16", words, "u16le"},
                                                {"a.raw", floats, "f32le"},
                                                {"a.r32", floats, "f32le"}}) {
        read(name, content);
        EXPECT_EQ(inferred(remarks, "raw_layout"), std::string("16x16:") + layout + " (--raw)");
        EXPECT_EQ(warnings_of(remarks), "");
    }
    // As long as a square of bytes.
    EXPECT_TRUE(mentions(refusal("a.raw", words.substr(0, 256)), {"--raw", "16-bit"}));
}

TEST_F(Raw, WarnsOfTheOtherByteOrderOrSign) {
    read("a.r16", raw_slope([](int height) { return big(height * 7, 2); }));
    EXPECT_TRUE(mentions(warnings_of(remarks), {"--raw 16x16:u16be"}));
    read("a.r16", raw_slope([](int height) { return little(height * 7 - 200, 2); }));
    EXPECT_TRUE(mentions(warnings_of(remarks), {"--raw 16x16:i16le"}));
}

TEST_F(Raw, OfAnotherLengthNamesTheOption) {
    EXPECT_TRUE(mentions(refusal("a.r16", std::string(12, 'x')), {"--raw"}));
    EXPECT_TRUE(
        mentions(refusal("a.r16", std::string(14, 'x'), {.raw = RawLayout{3, 2}}), {"--raw 3x2:u16le", "14", "12"}));
}

TEST_F(Asc, IsReadAsPeopleSaveIt) {
    const Source source = read("a.asc", asc_header + "NODATA_value -9999\n-1 2 3\n4 -9999 6.5\n");
    EXPECT_EQ(heights_of(source), (Heights{-1, 2, 3, 4, hole, 6.5}));
    EXPECT_EQ(source.kind, Source::Kind::survey);
    EXPECT_EQ(source.field.width, 20);
    EXPECT_EQ(source.field.depth, 10);
    EXPECT_EQ(
        heights(
            "a.txt",
            "\xEF\xBB\xBFNCOLS\t3\r\nNROWS 2\r\n\r\nXLLCENTER 0\r\nYLLCENTER 0\r\nCELLSIZE 1\r\n 1 +2\r\n3 4 5 65e-1"),
        six_heights);
    EXPECT_EQ(read("a.asc", "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ndx 2\ndy 7\n1 2 3 4 5 6").field.depth, 7);
}

TEST_F(Asc, NamesTheLineOfAMistake) {
    EXPECT_TRUE(mentions(refusal("a.asc", asc_header + "1 2.5 3\n4 5 6,5\n"), {"line 7", "6,5", "point"}));
    EXPECT_TRUE(mentions(refusal("a.asc", asc_header + "1 2 3\n4 S 6\n"), {"line 7"}));
    EXPECT_TRUE(mentions(refusal("a.asc", asc_header + "1 2 3\n4 5\n"), {"5 of its 6"}));
    EXPECT_TRUE(mentions(refusal("a.asc", asc_header + "1 2 3\n4 5 6\n7\n"), {"line 8", "more values"}));
    EXPECT_TRUE(mentions(refusal("a.asc", "ncols 2\nnrows 2\n1 2 3 4"), {"cellsize"}));
}

TEST_F(Asc, MayHaveDecimalCommas) {
    const Source source =
        read("a.asc", "ncols 3\nnrows 2\nxllcorner 1,5\nyllcorner 0\ncellsize 2,5\n1 2 3 4 5,0 6,500");
    EXPECT_EQ(heights_of(source), six_heights);
    EXPECT_EQ(source.field.width, 5);
    EXPECT_EQ(warnings_of(remarks), "");
    read("a.asc", asc_header + "997 998 999 1,000 1,001 1,002");
    EXPECT_TRUE(mentions(warnings_of(remarks), {"1,000", "thousands"}));
    EXPECT_TRUE(mentions(refusal("a.asc", asc_header + "1,2,3\n4,5,6"), {"line 6", "spaces"}));
}

TEST_F(Asc, WarnsOfAHeightThatDwarfsItsWidth) {
    read("a.asc", asc_header + "0 0 0 0 0 190");
    EXPECT_EQ(warnings_of(remarks), "");
    read("a.asc", asc_header + "0 0 0 0 nan 400");
    EXPECT_TRUE(mentions(warnings_of(remarks), {"20 times its width"}));
}

TEST_F(Asc, WarnsOfAnUntaggedMarker) {
    read("a.asc", asc_header + "1 2 3 4 -9999 6");
    EXPECT_TRUE(mentions(warnings_of(remarks), {"--nodata -9999"}));
    read("a.asc", asc_header + "-9990 -9995 -9997 -9998 -9999 -10001");
    EXPECT_EQ(warnings_of(remarks), "");
}

TEST_F(Asc, WithFineCellsAndNoCoordinateSystemIsInDegrees) {
    const auto grid = [](const std::string& place) { return "ncols 3\nnrows 2\n" + place + "\n1 2 3 4 5 6"; };
    // At 60 degrees, a degree of WGS 84 is 55,800 m eastward and 111,412 m northward.
    const Source source = read("a.asc", grid("xllcorner 10\nyllcorner 59.99\ncellsize 0.01"));
    EXPECT_EQ(inferred(remarks, "ground_unit"), "degrees (--size WxD)");
    EXPECT_NEAR(source.field.width, 2 * 558.00, 0.02);
    EXPECT_NEAR(source.field.depth, 1114.12, 0.02);
    EXPECT_EQ(read("a.asc", grid("xllcorner 359.97\nyllcorner 59.99\ncellsize 0.01")).field.width, source.field.width);
    EXPECT_NEAR(read("a.asc", grid("xllcorner 1000\nyllcorner 0\ncellsize 0.01")).field.width, 0.02, 1e-12);
    EXPECT_EQ(read("a.asc", grid("xllcorner 0\nyllcorner 0\ncellsize 0.5")).field.width, 1);
    EXPECT_TRUE(inferred(remarks, "ground_unit").starts_with("metres"));
}

using Survey = Reading;

#if TERRABAKE_GDAL

TEST_F(Survey, KeepsUnequalCellsAndSignedHeights) {
    TiffFile tiff = utm_tiff();
    tiff.pixels = little(0xFFF6'0002'0001, 6) + little(0x0006'FE70'0004, 6);
    tiff.bits = 16;
    tiff.format = TiffFile::with_sign;
    const Source source = read("a.TIF", tiff.bytes());
    EXPECT_EQ(heights_of(source), (Heights{1, 2, -10, 4, -400, 6}));
    EXPECT_EQ(source.format, "GeoTIFF");
    EXPECT_EQ(source.field.width, 60);
    EXPECT_EQ(source.field.depth, 20);
    EXPECT_EQ(warnings_of(remarks), "");

    tiff.pixels = "\x01\x02\xFF\x80\x7F\x03";
    tiff.bits = 8;
    EXPECT_EQ(heights("a.tif", tiff.bytes()), (Heights{1, 2, -1, -128, 127, 3}));
}

TEST_F(Survey, FindsEveryKindOfVoidBeforeTheRangeIsTaken) {
    for (const auto& [marker, tag] :
         {std::pair(-9999.0F, "-9999"), {0.1F, "0.1"}, {NAN, ""}, {-FLT_MAX, ""}, {-32768, ""}}) {
        TiffFile tiff = utm_tiff({100, marker, 120, 100, 110, 120});
        tiff.nodata = tag;
        Source source = read("a.tif", tiff.bytes());
        EXPECT_EQ(heights_of(source), (Heights{100, hole, 120, 100, 110, 120})) << marker;
        const ShapedField shaped = shape_field(std::move(source), {.size = {SizeOption::Kind::source}}, remarks);
        EXPECT_DOUBLE_EQ(shaped.height, 20);
        EXPECT_NEAR(shaped.field.at(1, 0), 10, 1e-4);
        EXPECT_EQ(inferred(remarks, "voids"), "1 (--voids)");
    }
    EXPECT_EQ(inferred(remarks, "nodata"), "-32768 (--nodata)");
}

TEST_F(Survey, LetsTheOptionReplaceATagThatCouldBeAHeight) {
    TiffFile tiff = utm_tiff({0, 1, 2, 3, 4, 5});
    tiff.nodata = "0";
    EXPECT_EQ(heights("a.tif", tiff.bytes(), {.nodata = 5}), (Heights{0, 1, 2, 3, 4, hole}));
    tiff = utm_tiff({0, 1, 2, 3, 4, -32768});
    tiff.nodata = "-32768";
    EXPECT_EQ(heights("a.tif", tiff.bytes(), {.nodata = 0}), (Heights{hole, 1, 2, 3, 4, hole}));
}

TEST_F(Survey, HasVoidsWhereItsAlphaIsZeroAsAnImageDoesNot) {
    TiffFile tiff{2, 2, big(0x01FF'0200'03FF'04FF, 8), 8, TiffFile::whole, 2};
    EXPECT_EQ(heights("a.tif", tiff.bytes()), (Heights{1, 2, 3, 4}));
    tiff.transform = utm_tiff().transform;
    EXPECT_EQ(heights("a.tif", tiff.bytes()), (Heights{1, hole, 3, 4}));
    tiff = {2, 2, float_bytes({1, 255, 2, 0, 3, 1, 4, 0.5}), 32, TiffFile::floating, 2};
    EXPECT_EQ(heights("a.tif", tiff.bytes()), (Heights{1, hole, 3, 4}));
    EXPECT_EQ(warnings_of(remarks), "");
}

TEST_F(Survey, AppliesScaleAndOffsetAfterNodata) {
    TiffFile tiff = utm_tiff();
    tiff.nodata = "2";
    tiff.metadata =
        R"(<Item name="OFFSET" sample="0" role="offset">-100</Item><Item name="SCALE" sample="0" role="scale">0.5</Item>)";
    EXPECT_EQ(heights("a.tif", tiff.bytes()), (Heights{-99.5, hole, -98.5, -98, -97.5, -96.75}));
}

TEST_F(Survey, IsTurnedNorthUp) {
    TiffFile tiff = utm_tiff();
    tiff.transform = {500000, 30, 4000000, 20};
    EXPECT_EQ(heights("a.tif", tiff.bytes()), (Heights{4, 5, 6.5, 1, 2, 3}));
    tiff.transform = {500000, -30, 4000000, -20};
    EXPECT_EQ(heights("a.tif", tiff.bytes()), (Heights{3, 2, 1, 6.5, 5, 4}));
}

TEST_F(Survey, InDegreesFeetOrWebMercatorHasItsTrueSize) {
    TiffFile tiff = utm_tiff();
    tiff.epsg = 4326;
    tiff.transform = {10, 1, 61, -1};
    const Source degrees = read("a.tif", tiff.bytes());
    EXPECT_NEAR(degrees.field.width, 2 * 55800, 2);
    EXPECT_NEAR(degrees.field.depth, 111412, 1);
    EXPECT_TRUE(inferred(remarks, "latitude").starts_with("60 "));

    tiff.epsg = 3857;
    tiff.transform = {0, 100, 8399737.89 + 100, -100};
    EXPECT_NEAR(read("a.tif", tiff.bytes()).field.depth, 50, 1e-3);

    tiff.epsg = 2263;
    tiff.transform = {1000000, 10, 200000, -10};
    const Source feet = read("a.tif", tiff.bytes());
    EXPECT_NEAR(feet.field.depth, 3.048006, 1e-6);
    EXPECT_NEAR(feet.metres_per_value, 0.3048006, 1e-7);
    EXPECT_TRUE(inferred(remarks, "height_unit").starts_with("feet"));
    tiff.metadata = R"(<Item name="UNITTYPE" sample="0" role="unittype">metre</Item>)";
    EXPECT_EQ(read("a.tif", tiff.bytes()).metres_per_value, 1);
}

TEST_F(Survey, HasItsTrueSizeInAnyProjection) {
    const auto scale = [&](const std::string& crs, double x, double y) {
        return ground_size({{x - 1, 1, 0, y + 1, 0, -1}, crs}, 2, 2, remarks);
    };
    // On a sphere each has a closed form.
    const std::string sphere = " +R=1000000";
    const double sixty = 1e6 * std::acos(0.5);
    for (const auto& [found, x, y] : {std::tuple(scale("+proj=merc" + sphere, 0, 1e6 * std::acosh(2)), 0.5, 0.5),
                                      {scale("+proj=eqc +units=km" + sphere, 3141.59, sixty / 1000), 500, 1000},
                                      {scale("+proj=stere +lat_0=90" + sphere, 0, -2e6), 0.5, 0.5},
                                      {scale("+proj=stere +lat_0=-90 +k=0.8" + sphere, 0, 0), 1.25, 1.25}}) {
        EXPECT_NEAR(found.x / x, 1, 1e-5);
        EXPECT_NEAR(found.y / y, 1, 1e-5);
    }
    EXPECT_EQ(warnings_of(remarks), "");
    scale("+proj=sinu" + sphere, 1e6, sixty);
    EXPECT_TRUE(mentions(warnings_of(remarks), {"shears", "--crs local"}));

    TiffFile tiff = utm_tiff();
    tiff.epsg = 3395;
    tiff.transform = {0, 100, 8362698.55 + 100, -100};
    EXPECT_NEAR(read("a.tif", tiff.bytes()).field.depth, 100 * 55800 / 111319.5, 0.01);
}

TEST_F(Survey, GivesAnyWindowAsItWouldTheWhole) {
    for (const auto& [dx, dy] : {std::pair(30.0, -20.0), {30, 20}, {-30, 20}}) {
        TiffFile tiff = utm_tiff({1, 2, 3, 4, 5, NAN});
        tiff.transform = {500000, dx, 4000000, dy};
        const Source whole = read("a.tif", tiff.bytes());
        EXPECT_EQ(read_header(folder / "a.tif").georeference, whole.georeference);
        for (int i = 0; i < 6; ++i) {
            const Window window{i % 3, i / 3, 1, 1};
            const Source part = read_source(folder / "a.tif", {.window = window}, remarks);
            EXPECT_EQ(heights_of(part), Heights{heights_of(whole)[i]});
            MapGrid moved = whole.georeference.value_or(MapGrid());
            moved.transform[0] += 30.0 * static_cast<double>(window.left);
            moved.transform[3] -= 20.0 * static_cast<double>(window.top);
            EXPECT_EQ(part.georeference, moved);
        }
    }
    EXPECT_TRUE(mentions(refusal("a.tif", utm_tiff().bytes(), {.window = Window{2, 0, 2, 2}}), {"3 x 2"}));
}

TEST_F(Survey, TellsItsSizeFromItsHeader) {
    const std::filesystem::path path = folder.write("a.tif", TiffFile{5000, 4000, "tiny"}.bytes());
    EXPECT_EQ(estimate_samples(path, {}), 20'000'000U);
    EXPECT_EQ(estimate_samples(path, {.window = Window{0, 0, 30, 20}}), 600U);
    EXPECT_EQ(read_header(folder.write("b.tif", TiffFile{90000, 4000, "tiny"}.bytes())).columns, 90000);
}

TEST_F(Survey, TakesAnAsciiGridsUnitsFromItsPrj) {
    folder.write("a.prj", R"(GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],)"
                          R"(PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]])");
    EXPECT_NEAR(read("a.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner -1\ncellsize 1\n1 2 3 4").field.width, 111319.5,
                0.1);
}

TEST_F(Survey, ReadsAnHgtTileByItsName) {
    std::string tile(2 * 1201 * 1201, '\0');
    tile.replace(0, 6, big(0x0102'8000'FFFB, 6));
    const Source source = read("n59e010.HGT", tile);
    const Heights first = heights_of(source);
    EXPECT_EQ(Heights(first.begin(), first.begin() + 3), (Heights{258, hole, -5}));
    EXPECT_NEAR(source.field.width / source.field.depth, 0.5085, 1e-3);
    EXPECT_TRUE(mentions(refusal("renamed.hgt", tile), {"N46E007.hgt", "--raw"}));
}

TEST_F(Survey, LeavesOtherImagesWithNoGroundScale) {
    const Source plain = read("a.tiff", TiffFile{.pixels = float_bytes(six_heights)}.bytes());
    EXPECT_EQ(plain.kind, Source::Kind::image);
    EXPECT_EQ(heights_of(plain), six_heights);

    const TiffFile packed{2, 2, big(0x800000'800100, 6) + big(0x7FFF80'810000, 6), 8, TiffFile::whole, 3};
    EXPECT_EQ(heights("a.tif", packed.bytes(), {.encoding = Encoding::terrarium}), (Heights{0, 1, -0.5, 256}));

    const std::string runs = bmp_file(3, 2, big(0x0309'0000, 4) + big(0x0205'0107'0001, 6), true);
    EXPECT_EQ(heights("a.bmp", runs), (Heights{5, 5, 7, 9, 9, 9}));
    expect_cuts_refused("a.bmp", runs);
}

TEST_F(Survey, RefusesCutsAndFalseClaims) {
    expect_cuts_refused("a.tif", utm_tiff().bytes());
    EXPECT_TRUE(mentions(refusal("a.tif", TiffFile{60000, 60000, "tiny"}.bytes()), {"limit"}));
    EXPECT_TRUE(mentions(refusal("a.tif", TiffFile{16000, 16000, "tiny"}.bytes()), {"short"}));
}

TEST_F(Survey, FollowsNoFileThatNamesAnother) {
    const std::string other = folder.write("other.tif", utm_tiff().bytes()).string();
    const std::string vrt = R"(<VRTDataset rasterXSize="3" rasterYSize="2"><VRTRasterBand dataType="Float32" band="1">)"
                            "<SimpleSource><SourceFilename>" +
                            other + "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>";
    EXPECT_TRUE(mentions(refusal("a.vrt", vrt), {"no format"}));
    EXPECT_TRUE(mentions(refusal("a.tif", vrt), {"no format"}));

    folder.write("b.tif.aux.xml",
                 R"(<PAMDataset><PAMRasterBand band="1"><NoDataValue>2</NoDataValue></PAMRasterBand></PAMDataset>)");
    EXPECT_EQ(heights("b.tif", utm_tiff().bytes()), (Heights{1, hole, 3, 4, 5, 6.5}));
    EXPECT_TRUE(mentions(error_from([&] { read_source("/vsisubfile/0," + other, {}, remarks); }), {"No such file"}));
}

#else

TEST_F(Survey, SaysWhatToInstall) {
    EXPECT_TRUE(mentions(refusal("a.tif", utm_tiff().bytes()), {"GDAL", "libgdal"}));
}

#endif

}  // namespace
}  // namespace terrabake::test
