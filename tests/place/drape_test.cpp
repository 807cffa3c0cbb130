#include "place/drape.h"

#include <glm/geometric.hpp>

#include "place/places.h"

namespace terrabake::test {
namespace {

class Drape : public PlaceTest {
protected:
    template <class Colour>
    std::filesystem::path picture(const SurveyGrid& grid, Colour colour, int bits = 8, const std::string& nodata = "") {
        TiffFile file = grid.tiff();
        file.bits = bits;
        file.format = TiffFile::whole;
        file.bands = 3;
        file.nodata = nodata;
        for (int row = 0; row < grid.rows; ++row) {
            for (int column = 0; column < grid.columns; ++column) {
                for (const int value : colour(column, row)) file.pixels += little(value, bits / 8);
            }
        }
        return folder.write("picture.tif", file.bytes());
    }

    Image drape(const std::filesystem::path& path) {
        remarks = {};
        return drape_picture(path, model.frame, remarks);
    }

    const Rgba8& at(const Image& image, const glm::dvec2& degrees) const {
        const glm::dvec2 uv = *uv_of_coordinates(*model.place, degrees);
        return image.at(static_cast<int>(uv.x * image.width), static_cast<int>(uv.y * image.height));
    }

    ShapedField model = shaped({survey("a.tif", {})});
};

TEST_F(Drape, RegistersWithinAQuarterOfAPixelFromAnotherSystem) {
    // Red and green rise by four with each pixel, so that they tell where a texel came from.
    const SurveyGrid grid{in_mercator, mercator_of({6.98, 60.52}), 1600, 64, 64};
    model = shaped({folder / "a.tif"}, {}, {.border = 0.05});
    const Image image = drape(picture(grid, [](int x, int y) { return std::array{4 * x, 4 * y, 9}; }));
    EXPECT_EQ(image.width % 4 + image.height % 4, 0);
    EXPECT_NEAR(image.width * model.frame.inner_size.x / model.frame.size.x, 0.49 * 111'319 / 1600, 4);
    EXPECT_EQ(image.at(0, image.height / 2)[3], 0);
    for (int y = 6; y < image.height - 6; ++y) {
        for (int x = 6; x < image.width - 6; ++x) {
            const glm::dvec2 uv((x + 0.5) / image.width, (y + 0.5) / image.height);
            const glm::dvec2 expected =
                glm::abs(mercator_of(coordinates_at(*model.place, uv)) - grid.corner) / grid.cell - 0.5;
            const Rgba8& texel = image.at(x, y);
            ASSERT_LT(glm::distance(glm::dvec2(texel[0], texel[1]) / 4.0, expected), 0.25) << x << " " << y;
            ASSERT_EQ(texel[3], 255);
        }
    }
}

TEST_F(Drape, WhereThereIsNoDataItIsClearAndNotDark) {
    const auto colour = [](int x, int) { return x < 10 ? std::array{0, 0, 0} : std::array{200, 0, 100}; };
    const auto file = picture(SurveyGrid{}.part(0, 0, 30, 40), colour, 8, "0");
    const Image image = drape(file);
    EXPECT_EQ(at(image, {7.05, 60.3})[3], 0);
    EXPECT_EQ(at(image, {7.2, 60.3})[3], 255);
    EXPECT_EQ(at(image, {7.4, 60.3})[3], 0);
    for (const Rgba8& texel : image.pixels) ASSERT_EQ(texel[0], 200);
    EXPECT_EQ(read_drape(file, model.frame, remarks).format, TextureFormat::bc3_srgb);
}

TEST_F(Drape, SatelliteCountsAreStretchedAndPhotographsAreNot) {
    const auto scene = [](int x, int y) {
        const int count = x == 20 && y == 20 ? 65535 : y < 5 ? 0 : 7000 + 100 * x;
        return std::array{count, count, count};
    };
    const Image image = drape(picture({}, scene, 16));
    EXPECT_LT(at(image, {7.02, 60.2})[0], 40);
    EXPECT_NEAR(at(image, {7.25, 60.2})[0], 128, 20);
    EXPECT_GT(at(image, {7.48, 60.2})[0], 220);
    EXPECT_EQ(at(image, {7.25, 60.48})[3], 0);
    const Image photograph = drape(picture(
        {},
        [](int x, int) {
            return std::array{x * 1300, 257 * 40, 257 * 90};
        },
        16));
    EXPECT_EQ(at(photograph, {7.25, 60.2})[2], 90);
}

TEST_F(Drape, APlainPictureLiesAsTheHeightmapDoesAndIsCroppedWithIt) {
    PngFile file{16, 16};
    for (int i = 0; i < 256; ++i) file.values.push_back(i);
    const auto path = folder.write("picture.png", file.bytes());
    model = shaped({image(9, 9)});
    const Image whole = drape(path);
    ASSERT_EQ(whole.pixels.size(), 256U);
    for (int i = 0; i < 256; ++i) ASSERT_EQ(whole.pixels[i][1], i);
    EXPECT_EQ(read_drape(path, model.frame, remarks).format, TextureFormat::bc1_srgb);

    model = shaped({image(9, 9)}, {.window = {{4, 2, 5, 3}}});
    const Image part = drape(path);
    EXPECT_EQ(std::pair(part.width, part.height), std::pair(8, 4));
    EXPECT_EQ(part.at(0, 0)[0], 4 * 16 + 8);
}

TEST_F(Drape, AWorldFilePlacesAPalettePictureEvenUpsideDown) {
    PngFile file{8, 8, std::vector<int>(64), 8, PngFile::palette, false, png_chunk("PLTE", "\x10\x20\x30\xC0\xB0\xA0")};
    std::fill_n(file.values.begin(), 32, 1);
    folder.write("picture.pgw", "0.0625\n0\n0\n0.0625\n7.03125\n60.03125\n");
    const Image image = drape(folder.write("picture.png", file.bytes()));
    EXPECT_EQ(at(image, {7.2, 60.11}), (Rgba8{0xC0, 0xB0, 0xA0, 255}));
    EXPECT_EQ(at(image, {7.2, 60.45}), (Rgba8{0x10, 0x20, 0x30, 255}));
}

TEST_F(Drape, APictureOfTheWorldRunsOnAcrossTheAntimeridian) {
    model = shaped({survey("b.tif", {in_degrees, {155, 20}, 1})});
    const Image image = drape(picture({in_degrees, {-180, 90}, 5, 72, 36}, [](int x, int) {
        return std::array{x < 36 ? 50 : 150, 0, 0};
    }));
    EXPECT_EQ(at(image, {165, 0}), (Rgba8{150, 0, 0, 255}));
    EXPECT_EQ(at(image, {-165, 0}), (Rgba8{50, 0, 0, 255}));

    model = shaped({survey("c.tif", {3031, {-2e6, 2e6}, 1e5, 40, 40})});
    const Image polar = drape(folder / "picture.tif");
    EXPECT_LT(polar.width, 100);
    EXPECT_EQ(at(polar, {120, -78}), (Rgba8{150, 0, 0, 255}));
    EXPECT_EQ(at(polar, {-120, -78}), (Rgba8{50, 0, 0, 255}));
}

TEST_F(Drape, AFinePictureIsAveragedDownToTheLimit) {
    PngFile file{2 * max_drape_side, 8};
    for (int i = 0; i < file.width * file.height; ++i) file.values.push_back(i % 2 * 200);
    const Image image = drape(folder.write("picture.png", file.bytes()));
    EXPECT_EQ(image.width, max_drape_side);
    EXPECT_EQ(image.at(1000, 1)[0], 100);
    EXPECT_TRUE(mentions(warnings_of(remarks), {"picture.png", "8192"}));
}

TEST_F(Drape, APictureOfElsewhereIsAnErrorThatSaysWhere) {
    const auto file = picture({.corner = {20, 10}}, [](int, int) { return std::array{1, 2, 3}; });
    EXPECT_TRUE(mentions(error_from([&] { drape(file); }), {"picture.tif", "longitude 20 to 20.5", "longitude 7.005"}));
    EXPECT_TRUE(mentions(error_from([&] { drape(folder.write("a.txt", "words")); }), {"a.txt", "no picture"}));
}

}  // namespace
}  // namespace terrabake::test
