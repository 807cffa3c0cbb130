// A source that is read by window is the flat bake's, to the last bit.
#include "place/shaped_source.h"

#include "place/places.h"

namespace terrabake::test {
namespace {

using Paths = std::vector<std::filesystem::path>;

std::string text_of_remarks(const Remarks& remarks) {
    std::string text = warnings_of(remarks);
    for (const Inference& inference : remarks.inferences) text += inference.text + '\n';
    return text;
}

class ShapedSourceTest : public PlaceTest {
protected:
    // So little memory that all goes through a scratch file.
    StreamOptions stream() const { return {.memory = 1 << 16, .scratch = folder.path(), .overview_cells = 100}; }

    void expect_flat(const Paths& files, const RegionOptions& region = {}, const ShapeOptions& shape = {},
                     const ReadOptions& reading = {}) {
        remarks = {};
        const ShapedField flat = shape_on_earth(read_region(files, reading, region, remarks), shape, remarks);
        Remarks said;
        const ShapedSource source(files, reading, region, shape, stream(), said);
        EXPECT_EQ(text_of_remarks(said), text_of_remarks(remarks));
        ASSERT_EQ(source.columns(), flat.field.columns);
        ASSERT_EQ(source.rows(), flat.field.rows);
        const ShapedField& overview = source.overview();
        EXPECT_EQ(overview.field.width, flat.field.width);
        EXPECT_EQ(overview.field.depth, flat.field.depth);
        EXPECT_EQ(overview.height, flat.height);
        EXPECT_EQ(overview.place, flat.place);
        EXPECT_EQ(overview.frame.source.grid, flat.frame.source.grid);
        EXPECT_EQ(overview.frame.inner_size, flat.frame.inner_size);
        EXPECT_EQ(source.has_voids(), !flat.voids.empty());
        for (const Window& window : pieces_of(window_of(flat.field), 701, 59)) {
            const auto [left, top, columns, rows] =
                std::array{int(window.left), int(window.top), int(window.columns), int(window.rows)};
            ShapedWindow part = source.read(left, top, columns, rows);
            ASSERT_TRUE(part.field.heights == copy_window(flat.field, window).heights) << left << ", " << top;
            part.voids.resize(part.field.heights.size());
            for (int row = 0; row < rows && !flat.voids.empty(); ++row) {
                ASSERT_TRUE(std::equal(&part.voids[part.field.index(0, row)],
                                       &part.voids[part.field.index(0, row)] + columns,
                                       &flat.voids[flat.field.index(left, top + row)]));
            }
        }
    }

    template <class Height>
    std::filesystem::path raw(int columns, int rows, Height height) {
        std::vector<float> heights;
        for (int i = 0; i < columns * rows; ++i)
            heights.push_back(static_cast<float>(height(i % columns, i / columns)));
        reading_raw = {.raw = RawLayout{columns, rows, RawLayout::Type::f32}};
        return folder.write("a.raw", {reinterpret_cast<const char*>(heights.data()), heights.size() * sizeof(float)});
    }

    ReadOptions reading_raw;
};

double holed_land(const glm::dvec2& degrees) {
    const double height = land_at(degrees);
    return height > 1350 || degrees.x < 7.01 ? NAN : std::round(height / 8) * 8;
}

TEST_F(ShapedSourceTest, HasTheFlatBakesHeightsAfterEveryFilter) {
    const Paths file{survey("a.tif", {.cell = 0.001, .columns = 1100, .rows = 70}, holed_land)};
    const std::pair range(400.0, 1600.0);
    for (const ShapeOptions& shape : std::vector<ShapeOptions>{
             {},
             {.voids = Voids::floor, .invert = true, .gamma = 1.5, .border = 0.03},
             {.resolution = 14, .blur = 1.5},
             {.resolution = 3, .blur = 12, .border = 0.01},
             {.range = range, .deterrace = true},
             {.natural_height = true},
         }) {
        expect_flat(file, {}, shape);
    }
}

TEST_F(ShapedSourceTest, HasTheFlatBakesMosaicsCropsAndReprojections) {
    const SurveyGrid grid{.cell = 0.001, .columns = 1200, .rows = 90};
    const auto raised = [](const glm::dvec2& degrees) { return holed_land(degrees) + 50; };
    const Paths tiles{survey("west.tif", grid.part(0, 0, 650, 90), holed_land),
                      survey("east.tif", grid.part(600, 10, 600, 80), raised)};
    expect_flat(tiles);
    expect_flat(tiles, {.window = {{37, 5, 1100, 60}}});
    expect_flat(tiles, {.aspect = 2, .trims_voids = true}, {.voids = Voids::cut});
    expect_flat(tiles, {.crs = "EPSG:3857"});
    const SurveyGrid other{in_mercator, mercator_of({7.5, 60.49}), 400, 60, 20};
    expect_flat({tiles[0], tiles[1], survey("coarse.tif", other)}, {.crop = {{7.05, 60.42, 8.15, 60.495}}});
}

TEST_F(ShapedSourceTest, StreamsEveryKindOfPng) {
    std::string colours;
    for (int i = 0; i < 48; ++i) colours += static_cast<char>(i * 5);
    for (PngFile png : std::vector<PngFile>{
             {.bits = 16},
             {.bits = 2},
             {.bits = 16, .chunks = png_chunk("tRNS", big(7, 2))},
             {.type = PngFile::rgb},
             {.type = PngFile::grey_alpha},
             {.bits = 4, .type = PngFile::palette, .chunks = png_chunk("PLTE", colours) + png_chunk("tRNS", big(0, 1))},
             {.interlaced = true},
         }) {
        png.width = 29;
        png.height = 1100;
        for (int i = 0; i < png.width * png.height * png.channels(); ++i)
            png.values.push_back((i * 7 + i / 100) % std::min(1 << png.bits, 200));
        const Paths file{folder.write("a.png", png.bytes())};
        folder.write("a.pgw", png.chunks.empty() ? "" : "10 0 0 10 5000 5000");
        expect_flat(file);
        const Window window{11, 70, 13, 900};
        const Heightfield part = read_source(file[0], {.window = window}, remarks).field;
        EXPECT_EQ(float_bytes(part.heights),
                  float_bytes(copy_window(read_source(file[0], {}, remarks).field, window).heights));
    }
}

TEST_F(ShapedSourceTest, RefusesAPngThatIsDamagedBelowTheWindow) {
    PngFile png{40, 300};
    for (int i = 0; i < 40 * 300; ++i) png.values.push_back(i * i % 251);
    std::string flipped = png.bytes();
    flipped[flipped.size() - 30] ^= 1;
    for (const std::string& bytes : {flipped, png.bytes().substr(0, flipped.size() - 20)}) {
        const std::filesystem::path file = folder.write("a.png", bytes);
        EXPECT_TRUE(mentions(error_from([&] { read({file}, {.window = {{0, 0, 4, 4}}}); }), {"a.png", "again"}));
    }
}

TEST_F(ShapedSourceTest, JudgesAnUntaggedMarkerOverTheWholeFile) {
    // The marker fills the first piece, and only the second tells whether it is ground.
    for (const double beside : {-32700.0, 100.0}) {
        const Paths file{raw(2300, 4, [&](int x, int) { return x < 2100 ? -32768 : beside + x; })};
        expect_flat(file, {}, {}, reading_raw);
    }
    const Paths file{raw(2300, 4, [&](int x, int) { return x < 2100 ? -32768 : x - 34800; })};
    expect_flat(file, {}, {}, reading_raw);
    EXPECT_EQ(inferred(remarks, "nodata"), "");
}

TEST_F(ShapedSourceTest, ReadsASourceLongerThanAGridMayBe) {
    const Paths file{raw(70001, 3, [](int x, int y) { return x + y; })};
    EXPECT_TRUE(mentions(error_from([&] { read_region(file, reading_raw, {}, remarks); }), {"limit", "--lod"}));
    EXPECT_EQ(read_region(file, reading_raw, {.window = {{69000, 1, 2, 2}}}, remarks).field.at(1, 1), 69003);
    const ShapedSource source(file, reading_raw, {}, {.height = 70002}, stream(), remarks);
    EXPECT_EQ(source.read(69999, 2, 2, 1).field.heights, (std::vector<float>{70001, 70002}));
    EXPECT_EQ(source.overview_step(), 1024);
    const Heightfield& overview = source.overview().field;
    ASSERT_EQ(overview.columns, 70);
    for (int column = 0; column < overview.columns; ++column) {
        EXPECT_NEAR(overview.at(column, 0), column * 70000.0 / 69, 0.5);
        EXPECT_EQ(source.picked_heights()[column], std::round(column * 70000.0 / 69));
    }
}

TEST_F(ShapedSourceTest, SpansWideVoidsOfALargeSourceWithNoSeam) {
    // A membrane round a hole in a plane is that plane. The hole crosses several pieces.
    const auto plane = [](int x, int y) { return 0.5 * x + 0.25 * y; };
    const auto in_hole = [](int x, int y) { return std::abs(x - 2000) + 3 * std::abs(y - 500) < 1300; };
    const Paths file{raw(4100, 1030, [&](int x, int y) { return in_hole(x, y) ? NAN : plane(x, y); })};
    const ShapedSource source(file, reading_raw, {}, {.height = plane(4099, 1029)}, stream(), remarks);
    const Heightfield field = source.read(600, 0, 2800, 1030).field;
    double worst_miss = 0;
    double worst_step = 0;
    for (int y = 1; y < field.rows; ++y) {
        for (int x = 1; x < field.columns; ++x) {
            worst_miss = std::max(worst_miss, std::abs(field.at(x, y) - plane(600 + x, y)));
            worst_step = std::max({worst_step, std::abs(field.at(x, y) - field.at(x - 1, y) - 0.5),
                                   std::abs(field.at(x, y) - field.at(x, y - 1) - 0.25)});
        }
    }
    // The coarse field's blocks are eight samples wide.
    EXPECT_LT(worst_miss, 4 * 0.75);
    EXPECT_LT(worst_step, 0.2);
    EXPECT_TRUE(source.read(2001, 400, 130, 77).field.heights == copy_window(field, {1401, 400, 130, 77}).heights);
}

TEST_F(ShapedSourceTest, NamesAScratchFolderThatCannotBeWritten) {
    const Paths file{survey("a.tif", {})};
    const std::string error =
        error_from([&] { ShapedSource(file, {}, {}, {}, {.memory = 0, .scratch = folder / "absent"}, remarks); });
    EXPECT_TRUE(mentions(error, {"a.tif", "scratch", "absent"}));
}

}  // namespace
}  // namespace terrabake::test
