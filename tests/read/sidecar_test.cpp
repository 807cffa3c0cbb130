#include <fmt/format.h>

#include "read/packed_files.h"
#include "read/surveys.h"

namespace terrabake::test {
namespace {

using Sidecar = Reading;

const PngFile grey_png{3, 2, {1, 2, 3, 4, 5, 6}};

TEST_F(Sidecar, WorldFileInAnyLetterCaseMakesASurvey) {
    for (const auto& [picture, world] :
         Entries{{"a.png", "a.pgw"}, {"B.PNG", "B.PGW"}, {"c.png", "c.Pngw"}, {"d.png", "D.WLD"}}) {
        const std::filesystem::path sidecar = folder.write(world, "10,0\r\n0\r\n0\r\n-5\r\n1005\r\n2002,5\r\n");
        const Source source = read(picture, grey_png.bytes());
        EXPECT_EQ(source.georeference, (MapGrid{{1000, 10, 0, 2005, 0, -5}, ""})) << world;
        EXPECT_EQ(source.field.depth, 5);
        EXPECT_EQ(companion_files(folder / picture), std::vector{sidecar});
        EXPECT_EQ(read_header(folder / picture).georeference, source.georeference);
        EXPECT_TRUE(is_survey_name(folder / picture));
        EXPECT_FALSE(is_survey_name(sidecar));
    }
    folder.write("a.pgw", "10\n0\n0\n");
    EXPECT_EQ(read("a.png", grey_png.bytes()).kind, Source::Kind::image);
    EXPECT_TRUE(mentions(warnings_of(remarks), {"a.pgw", "six numbers"}));
}

TEST_F(Sidecar, LeavesAStretchedPictureAnImage) {
    folder.write("a.pgw", world_of_tens);
    EXPECT_EQ(read("a.png", PngFile{2, 2, {0, 2, 3, 65535}, 16}.bytes()).kind, Source::Kind::image);
    EXPECT_TRUE(inferred(remarks, "height_unit").starts_with("none"));
    EXPECT_EQ(read("a.png", PngFile{2, 2, {40000, 40000, 40000, 40001}, 16}.bytes()).kind, Source::Kind::survey);
    EXPECT_TRUE(mentions(warnings_of(remarks), {"40001", "--height"}));
}

TEST_F(Sidecar, MakesTransparencyAVoid) {
    const PngFile png{2, 2, {1, 255, 2, 0, 3, 255, 4, 1}, 8, PngFile::grey_alpha};
    EXPECT_EQ(heights("a.png", png.bytes()), (Heights{1, 2, 3, 4}));
    folder.write("a.pgw", world_of_tens);
    EXPECT_EQ(heights("a.png", png.bytes()), (Heights{1, hole, 3, 4}));
}

#if TERRABAKE_GDAL

std::string aux_xml(const std::string& of_band, const std::string& of_dataset = "") {
    return "<PAMDataset>" + of_dataset + "<PAMRasterBand band=\"1\">" + of_band + "</PAMRasterBand></PAMDataset>";
}

TEST_F(Sidecar, AuxXmlOverridesTheFile) {
    TiffFile tiff = utm_tiff({1, 2, 3, 4, 5, 6});
    tiff.nodata = "1";
    for (const auto& [name, content] :
         Entries{{"a.tif", tiff.bytes()}, {"a.png", grey_png.bytes()}, {"a.asc", asc_header + "1 2 3 4 5 6"}}) {
        const std::filesystem::path sidecar = folder.write(
            name + ".AUX.XML",
            aux_xml("<NoDataValue>2.00E+00</NoDataValue><Offset>-1</Offset><Scale>2</Scale><UnitType>ft</UnitType>",
                    "<SRS>EPSG:32633</SRS><GeoTransform> 5e5, 7, 0, 4e6, 0, -3</GeoTransform>"));
        const Source source = read(name, content);
        EXPECT_EQ(heights_of(source), (Heights{1, hole, 5, 7, 9, 11})) << name;
        EXPECT_EQ(source.metres_per_value, 0.3048);
        EXPECT_EQ(source.georeference, (MapGrid{{5e5, 7, 0, 4e6, 0, -3}, "EPSG:32633"}));
        EXPECT_EQ(companion_files(folder / name), std::vector{sidecar});
    }
    folder.write("b.tif.aux.xml", "<PAMDataset><PAMRasterBand band=\"1\"><NoDataValue>2");
    EXPECT_EQ(heights("b.tif", utm_tiff().bytes()), six_heights);
    EXPECT_TRUE(mentions(warnings_of(remarks), {"b.tif.aux.xml", "damaged"}));
}

TEST_F(Sidecar, MaskMarksVoids) {
    const TiffFile mask{3, 2, big(0xFF00FF'FFFF00, 6), 8, TiffFile::whole};
    folder.write("a.tif.msk", mask.bytes());
    folder.write("a.asc.msk", mask.bytes());
    EXPECT_EQ(heights("a.tif", utm_tiff().bytes()), (Heights{1, hole, 3, 4, 5, hole}));
    EXPECT_EQ(heights("a.asc", six_asc, {.window = Window{1, 1, 2, 1}}), (Heights{5, hole}));
    EXPECT_TRUE(mentions(refusal("a.tif", TiffFile{2, 3, float_bytes(six_heights)}.bytes()), {"a.tif.msk", "3 x 2"}));
}

TEST_F(Sidecar, PrjGivesTheUnitsOfGroundAndHeight) {
    const std::string zone =
        R"(PROJCS["Zone",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],)"
        R"(PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],)"
        R"(PARAMETER["False_Easting",1000000],PARAMETER["Scale_Factor",1],UNIT["Foot",0.3048]])";
    const std::string vertical = R"(,VERTCS["H",VDATUM["H"],PARAMETER["Direction",1],UNIT["Meter",1]])";
    const std::string older = "Projection UTM\nZone 10\nDatum NAD83\nZunits FEET\nUnits METERS\nParameters\n";
    folder.write("a.tfw", "10 0 0 -10 500000 200000");
    for (const auto& [prj, ground, height] :
         {std::tuple(zone, 0.3048, 0.3048), {zone + vertical, 0.3048, 1.0}, {older, 1.0, 0.3048}}) {
        folder.write("a.PRJ", prj);
        const Source source = read("a.tif", TiffFile{.pixels = float_bytes(six_heights)}.bytes());
        EXPECT_DOUBLE_EQ(source.field.width, 20 * ground) << prj;
        EXPECT_DOUBLE_EQ(source.metres_per_value, height) << prj;
    }
}

TEST_F(Sidecar, HeaderThatHidesFloatsGetsAWarning) {
    folder.write("a.hdr", "NROWS 2\nNCOLS 3\nNBITS 32\nBYTEORDER I\nXDIM 10\nYDIM 10\nULXMAP 0\nULYMAP 0\n");
    read("a.bil", float_bytes(six_heights));
    EXPECT_TRUE(mentions(warnings_of(remarks), {"times its width", "PIXELTYPE FLOAT"}));
    folder.write("a.hdr", folder.read("a.hdr") + "PIXELTYPE FLOAT\n");
    EXPECT_EQ(heights("a.bil", float_bytes(six_heights)), six_heights);
    EXPECT_EQ(warnings_of(remarks), "");
    EXPECT_EQ(heights("a.raw", float_bytes(six_heights)), six_heights);
    EXPECT_TRUE(mentions(refusal("b.bil", float_bytes(six_heights)), {".hdr"}));
}

#endif

}  // namespace
}  // namespace terrabake::test
