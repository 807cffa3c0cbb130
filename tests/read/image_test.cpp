#include <fmt/format.h>
#include <stb_image_write.h>

#include "core/random.h"
#include "field/shape.h"
#include "read/reading.h"
#include "read/sample_files.h"

namespace terrabake::test {
namespace {

using Png = Reading;
using Images = Reading;
using AnyFile = Reading;

const PngFile small_png{3, 2, {10, 20, 30, 40, 50, 60}};
const Heights small_heights{10, 20, 30, 40, 50, 60};

TEST_F(Png, KeepsAllSixteenBits) {
    EXPECT_EQ(heights("a.png", PngFile{2, 2, {256, 257, 0, 65535}, 16}.bytes()), (Heights{256, 257, 0, 65535}));
}

TEST_F(Png, ReadsEveryColourTypeDepthAndFilterInterlacedOrNot) {
    for (const auto type : {PngFile::grey, PngFile::grey_alpha, PngFile::rgb, PngFile::rgba, PngFile::palette}) {
        for (const int bits : {1, 2, 4, 8, 16}) {
            PngFile png{131, 37, {}, bits, type};
            if ((bits < 8 && png.channels() > 1) || (bits == 16 && type == PngFile::palette)) continue;
            std::string colours;
            for (int i = 0; i < 1 << bits && type == PngFile::palette; ++i) colours += big((255 - i) << 16 | i, 3);
            if (!colours.empty()) png.chunks = png_chunk("PLTE", colours);
            Heights expected;
            for (int i = 0; i < png.width * png.height * png.channels(); ++i) {
                // Half of the rows have few values, to meet the ties in Paeth's rule.
                const int value =
                    static_cast<int>(hash_of(i) % (i / 1000 % 2 == 0 ? 1 << bits : std::min(4, 1 << bits)));
                png.values.push_back(value);
                if (i % png.channels() == 0)
                    expected.push_back(static_cast<float>(colours.empty() ? value : 255 - value));
            }
            for (const bool interlaced : {false, true}) {
                png.interlaced = interlaced;
                const Source source = read("a.png", png.bytes());
                EXPECT_EQ(source.field.columns, 131);
                EXPECT_TRUE(source.field.heights == expected) << type << ", " << bits << ", " << interlaced;
            }
        }
    }
}

TEST_F(Png, IgnoresGammaProfilesAlphaAndTransparency) {
    for (const std::string& chunk :
         {png_chunk("gAMA", big(45455, 4)), png_chunk("sRGB", big(0, 1)), png_chunk("tRNS", big(20, 2)),
          png_chunk("iCCP", "p" + big(0, 2) + deflated("profile"))}) {
        for (const int bits : {8, 16}) {
            EXPECT_EQ(heights("a.png", PngFile{3, 2, small_png.values, bits, PngFile::grey, false, chunk}.bytes()),
                      small_heights);
        }
    }
    EXPECT_EQ(heights("a.png", PngFile{2, 2, {1, 0, 2, 9, 3, 128, 4, 255}, 8, PngFile::grey_alpha}.bytes()),
              (Heights{1, 2, 3, 4}));
    EXPECT_EQ(warnings_of(remarks), "");
}

TEST_F(Png, LiesAsTheImageLooksFromAbove) {
    const ShapedField shaped =
        shape_field(read("a.png", PngFile{3, 2, {0, 0, 90, 30, 0, 0}}.bytes()), {.height = 0.9}, remarks);
    EXPECT_EQ(shaped.field.width, 1);
    EXPECT_EQ(shaped.field.depth, 0.5);
    EXPECT_FLOAT_EQ(shaped.field.height_at(0.5, -0.25), 0.9F);
    EXPECT_FLOAT_EQ(shaped.field.height_at(-0.5, 0.25), 0.3F);
}

TEST_F(Png, ReadsRedWithAWarningWhereChannelsDiffer) {
    const std::string file =
        PngFile{2, 2, {100, 50, 10, 7, 1, 1, 1, 8, 2, 2, 2, 9, 3, 3, 3, 0}, 8, PngFile::rgba}.bytes();
    EXPECT_EQ(heights("a.png", file), (Heights{100, 1, 2, 3}));
    EXPECT_TRUE(mentions(warnings_of(remarks), {"--encoding", "--channel"}));
    EXPECT_EQ(heights("a.png", file, {.channel = Channel::r}), (Heights{100, 1, 2, 3}));
    EXPECT_EQ(warnings_of(remarks), "");
    EXPECT_EQ(heights("a.png", file, {.channel = Channel::g})[0], 50);
    EXPECT_EQ(heights("a.png", file, {.channel = Channel::b})[0], 10);
    EXPECT_EQ(heights("a.png", file, {.channel = Channel::a}), (Heights{7, 8, 9, 0}));
    EXPECT_EQ(heights("a.png", file, {.channel = Channel::luma}), (Heights{57.742F, 1, 2, 3}));
    EXPECT_TRUE(mentions(refusal("a.png", small_png.bytes(), {.channel = Channel::a}), {"no alpha"}));
}

TEST_F(Png, DecodesPackedHeightsBeforeResampling) {
    const std::string file = PngFile{2, 2, {1, 134, 255, 1, 135, 0, 1, 134, 160, 128, 0, 128}, 8, PngFile::rgb}.bytes();
    EXPECT_EQ(heights("a.png", file, {.encoding = Encoding::terrain_rgb}), (Heights{9.5F, 9.6F, 0, 828873.6F}));
    EXPECT_EQ(heights("a.png", file, {.encoding = Encoding::terrarium})[3], 0.5);
    EXPECT_EQ(heights("a.png", file, {.encoding = Encoding::rgb24}), (Heights{100095, 100096, 100000, 8388736}));
    EXPECT_EQ(warnings_of(remarks), "");

    // Across the carry from blue to green, where mixed colours would be far off.
    const std::string carry = PngFile{2, 2, {0, 0, 255, 0, 1, 0, 0, 0, 255, 0, 1, 0}, 8, PngFile::rgb}.bytes();
    const ShapedField shaped =
        shape_field(read("a.png", carry, {.encoding = Encoding::rgb24}), {.height = 1, .resolution = 0.02}, remarks);
    EXPECT_EQ(shaped.field.at(1, 1), 0.5);

    EXPECT_TRUE(
        mentions(refusal("a.png", small_png.bytes(), {.encoding = Encoding::rgb24}), {"--encoding", "8-bit grey"}));
    EXPECT_TRUE(mentions(error_from([&] {
                             read("a.png", file, {Channel::r, Encoding::rgb24});
                         }),
                         {"usage", "--channel"}));
}

TEST_F(Png, TakesNodataFromTheOption) {
    EXPECT_EQ(heights("a.png", small_png.bytes(), {.nodata = 20}), (Heights{10, hole, 30, 40, 50, 60}));
    EXPECT_TRUE(mentions(refusal("a.png", PngFile{2, 2, {0, 0, 0, 0}}.bytes(), {.nodata = 0}), {"every sample"}));
}

TEST_F(Png, RefusesEveryCutAndEveryFlippedBit) {
    const std::string file = small_png.bytes();
    expect_cuts_refused("a.png", file);
    for (std::size_t bit = 0; bit < 8 * file.size(); ++bit) {
        std::string damaged = file;
        damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ 1 << bit % 8);
        refusal("a.png", damaged);
    }
}

TEST_F(Png, RefusesDamageUnderGoodChunkChecksums) {
    const auto with_data = [](const std::string& data) {
        return small_png.header() + png_chunk("IDAT", data) + png_chunk("IEND", "");
    };
    std::string data = deflated(little(0, 8));
    EXPECT_EQ(heights("a.png", with_data(data)), Heights(6));
    data.back() ^= 1;
    EXPECT_TRUE(mentions(refusal("a.png", with_data(data)), {"checksum"}));
    refusal("a.png", with_data(deflated(little(0, 7))));
    EXPECT_TRUE(mentions(refusal("a.png", with_data(deflated(little(5, 8)))), {"filter"}));
    const PngFile short_palette{2, 2, {0, 1, 2, 1}, 4, PngFile::palette, false, png_chunk("PLTE", "aaabbb")};
    EXPECT_TRUE(mentions(refusal("a.png", short_palette.bytes()), {"palette"}));
}

TEST_F(Images, BmpTgaAndPgmComeOutTopRowFirstAndRefuseCuts) {
    const std::string top = "\x0A\x14\x1E";
    const std::string bottom = "\x28\x32\x3C";
    const std::vector<std::pair<std::string, std::string>> files{
        {"a.bmp", bmp_file(3, 2, bottom + '\0' + top + '\0')},
        {"a.bmp", bmp_file(3, -2, top + '\0' + bottom + '\0')},
        {"a.tga", tga_file(3, 2, bottom + top)},
        {"a.tga", tga_file(3, 2, top + bottom, false, 0x20)},
        {"a.tga", tga_file(3, 2, "\x02" + bottom + "\x02" + top, true)},
        {"a.pgm", "P5\n# made by hand\n3 2\n255\n" + top + bottom},
        {"a.pgm", "P2 3 2 99\r\n10 20 30\r\n40 50 60\n"},
    };
    for (const auto& [name, content] : files) {
        EXPECT_EQ(heights(name, content), small_heights) << name;
        expect_cuts_refused(name, content);
    }
    EXPECT_TRUE(mentions(refusal("a.tga", tga_file(3, 2, top + bottom, false, 0x10)), {"right to left"}));
}

TEST_F(Images, SixteenBitPgmIsBigEndian) {
    EXPECT_EQ(heights("a.pgm", "P5 2 2 65535\n" + big(0x0100'0101'0001'FFFE, 8)), (Heights{256, 257, 1, 65534}));
}

TEST_F(Images, JpegIsKnownByItsContentAndRefusesCuts) {
    std::vector<unsigned char> ramp(24 * 16);
    for (int i = 0; i < 24 * 16; ++i) ramp[i] = static_cast<unsigned char>(i % 24 * 8 + i / 24);
    std::string file;
    const auto append = [](void* out, void* data, int size) {
        static_cast<std::string*>(out)->append(static_cast<char*>(data), size);
    };
    stbi_write_jpg_to_func(append, &file, 24, 16, 1, ramp.data(), 100);
    const Source source = read("misnamed.png", file);
    EXPECT_EQ(source.format, "JPEG");
    for (std::size_t i = 0; i < ramp.size(); ++i) EXPECT_NEAR(source.field.heights.at(i), ramp[i], 2);
    expect_cuts_refused("a.jpg", file);
}

TEST_F(Images, PicturesAreWidenedToRgba) {
    const auto picture = [&](const PngFile& png) { return read_picture(folder.write("a.png", png.bytes())).pixels; };
    EXPECT_EQ(picture({1, 1, {1, 2, 3}, 8, PngFile::rgb}), (std::vector<Rgba8>{{1, 2, 3, 255}}));
    EXPECT_EQ(picture({1, 1, {65535, 257}, 16, PngFile::grey_alpha}), (std::vector<Rgba8>{{255, 255, 255, 1}}));
    EXPECT_EQ(picture({2, 1, {1, 3}, 2, PngFile::grey, false, png_chunk("tRNS", big(3, 2))}),
              (std::vector<Rgba8>{{85, 85, 85, 255}, {255, 255, 255, 0}}));
    EXPECT_EQ(picture({1, 1, {0}, 8, PngFile::palette, false, png_chunk("PLTE", "abc") + png_chunk("tRNS", "d")}),
              (std::vector<Rgba8>{{'a', 'b', 'c', 'd'}}));
    EXPECT_TRUE(mentions(error_from([&] {
                             read_picture(folder.write("a.png", PngFile{8193, 1}.header()));
                         }),
                         {"a.png", "8192"}));
}

TEST_F(AnyFile, NeedsTwoSamplesOnEachSide) {
    EXPECT_TRUE(mentions(refusal("a.png", PngFile{1, 3, {1, 2, 3}}.bytes()), {"1 x 3", "at least 2"}));
    EXPECT_TRUE(mentions(refusal("a.r16", "ab"), {"1 x 1"}));
}

TEST_F(AnyFile, ThatClaimsMoreThanItHoldsIsRefused) {
    for (const int side : {16000, 60000}) {
        const std::string cause = side == 16000 ? "short" : "limit";
        const std::string pixels = png_chunk("IDAT", deflated("tiny")) + png_chunk("IEND", "");
        const std::string frame =
            "\xFF\xD8\xFF\xC0" + big(11, 2) + big(8, 1) + big(side, 2) + big(side, 2) + big(0x01011100, 4);
        EXPECT_TRUE(mentions(refusal("a.png", PngFile{side, side}.header() + pixels), {cause}));
        EXPECT_TRUE(mentions(refusal("a.jpg", frame + "\xFF\xDA tiny \xFF\xD9"), {cause}));
        EXPECT_TRUE(mentions(refusal("a.bmp", bmp_file(side, side, "tiny")), {cause}));
        EXPECT_TRUE(mentions(refusal("a.bmp", bmp_file(side, side, "tiny", true)), {cause}));
        EXPECT_TRUE(mentions(refusal("a.tga", tga_file(side, side, "tiny", true)), {cause}));
        EXPECT_TRUE(mentions(refusal("a.pgm", fmt::format("P5 {0} {0} 255\ntiny", side)), {cause}));
        EXPECT_TRUE(mentions(refusal("a.asc", fmt::format("ncols {0}\nnrows {0}\n1 2", side)), {cause}));
        EXPECT_TRUE(mentions(refusal("a.exr", exr_file(side, side, {{"Y", {}}}) + "tiny"), {cause}));
    }
}

TEST_F(AnyFile, ThatIsMissingEmptyOrOfAnotherKindIsNamed) {
    EXPECT_TRUE(
        mentions(error_from([&] { read_source(folder / "gone.png", {}, remarks); }), {"gone.png", "No such file"}));
    EXPECT_TRUE(mentions(error_from([&] { read_source(folder.path(), {}, remarks); }), {"directory"}));
    EXPECT_TRUE(mentions(refusal("a.png", ""), {"empty"}));
    EXPECT_TRUE(mentions(refusal("a.png", "<html>Not found</html>"), {"no format"}));
    EXPECT_TRUE(mentions(refusal("a.obj", small_png.bytes()), {"binary"}));
    EXPECT_TRUE(mentions(refusal("a.tbk", "\x89TBK"), {"baked"}));
}

TEST_F(AnyFile, OfAKnownFormatThatIsNotReadGetsAdvice) {
    EXPECT_TRUE(mentions(refusal("a.LAZ", "LASF"), {"point cloud", "pdal"}));
    EXPECT_TRUE(mentions(refusal("a.shp", big(9994, 4)), {"shapefile", "--overlay"}));
    EXPECT_TRUE(mentions(refusal("a.zip", "7z\xBC\xAF\x27\x1C"), {"7z", "unpack"}));
    EXPECT_TRUE(mentions(refusal("a.stl", "solid"), {"STL", "OBJ"}));
    EXPECT_TRUE(mentions(refusal("a.png", "version https://git-lfs"), {"git lfs pull"}));
}

TEST_F(AnyFile, OfPackedHeightsHasVoidsWhereItIsTransparent) {
    const auto packed = [&](const PngFile& png) {
        return heights("a.png", png.bytes(), {.encoding = Encoding::rgb24});
    };
    const Heights expected{1, hole, 256, 3};
    EXPECT_EQ(packed({2, 2, {0, 0, 1, 255, 0, 0, 2, 0, 0, 1, 0, 255, 0, 0, 3, 9}, 8, PngFile::rgba}), expected);
    EXPECT_EQ(
        packed({2, 2, {0, 0, 1, 0, 0, 2, 0, 1, 0, 0, 0, 3}, 8, PngFile::rgb, false, png_chunk("tRNS", big(2, 6))}),
        expected);
    const std::string palette = png_chunk("PLTE", big(0x000001'000002, 6) + big(0x000100'000003, 6));
    EXPECT_EQ(packed({2, 2, {0, 1, 2, 3}, 2, PngFile::palette, false, palette + png_chunk("tRNS", big(0xFF00, 2))}),
              expected);
    EXPECT_EQ(packed({2, 2, {0, 0, 1, 0, 0, 0, 2, 0, 0, 1, 0, 0, 0, 0, 3, 0}, 8, PngFile::rgba}),
              (Heights{1, 2, 256, 3}));
}

TEST_F(AnyFile, MayHaveSpacesAccentsAndCapitalsInItsName) {
    EXPECT_EQ(heights("Mont Aigu\xC3\xAB 1.PNG", small_png.bytes()), small_heights);
    EXPECT_EQ(heights("A.R16", little(0x0004'0003'0002'0001, 8)), (Heights{1, 2, 3, 4}));
    EXPECT_EQ(read("A.Obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3").kind, Source::Kind::mesh);
}

TEST_F(AnyFile, TellsItsCompanionsAndItsSizeUnread) {
    folder.write("a.prj", "x");
    folder.write("b.prj", "x");
    EXPECT_EQ(companion_files(folder / "a.asc"), std::vector{folder / "a.prj"});
    EXPECT_TRUE(companion_files(folder / "a.png").empty());
    EXPECT_EQ(estimate_samples(folder.write("a.png", PngFile{300, 200}.header()), {}), 60000U);
    EXPECT_EQ(estimate_samples(folder / "gone.png", {}), 0U);
}

}  // namespace
}  // namespace terrabake::test
