#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <half.h>

#include "read/surveys.h"

namespace terrabake::test {
namespace {

using Exr = Reading;

TEST_F(Exr, OfEveryCompressionIsRead) {
    // Taller than the tallest block.
    constexpr int columns = 8;
    constexpr int rows = 300;
    std::vector<Imath::half> values(std::size_t{columns} * rows);
    for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < columns; ++x) values[y * columns + x] = static_cast<float>(1000 + x + y);
    }
    for (int compression = 0; compression < Imf::NUM_COMPRESSION_METHODS; ++compression) {
        const std::filesystem::path path = folder / (std::to_string(compression) + ".exr");
        {
            const Imath::Box2i window({-3, 5}, {columns - 4, rows + 4});
            Imf::Header header(window, window);
            header.compression() = static_cast<Imf::Compression>(compression);
            header.channels().insert("Y", Imf::Channel(Imf::HALF));
            Imf::FrameBuffer buffer;
            buffer.insert("Y", Imf::Slice::Make(Imf::HALF, values.data(), window));
            Imf::OutputFile file(path.string().c_str(), header);
            file.setFrameBuffer(buffer);
            file.writePixels(rows);
        }
        const Heights read = heights_of(read_source(path, {}, remarks));
        ASSERT_EQ(read.size(), values.size());
        const float loss = compression <= Imf::PXR24_COMPRESSION ? 0 : 0.03F;
        for (std::size_t i = 0; i < read.size(); ++i) ASSERT_NEAR(read[i], values[i], loss * values[i]) << compression;
        EXPECT_EQ(estimate_samples(path, {}), values.size());
    }
}

TEST_F(Exr, KeepsFloatsHoweverItsBlocksAreStored) {
    const Heights values{-1.25, 1e-3F, 8848.86F, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    for (const int tile : {0, 2}) {
        for (const bool bottom_first : {false, true}) {
            const std::string file = exr_file(5, 3, {{"Y", values}}, bottom_first, tile);
            EXPECT_EQ(heights("a.exr", file), values) << tile << ", " << bottom_first;
            expect_cuts_refused("a.exr", file);
        }
    }
}

TEST_F(Exr, WithAnyByteDamagedIsReadOrRefusedButNeverCrashes) {
    int refused = 0;
    for (const int tile : {0, 2}) {
        const std::string file = exr_file(3, 2, {{"Y", six_heights}}, false, tile);
        for (std::size_t i = 0; i < file.size(); ++i) {
            for (const int flip : {1, 3}) {
                std::string damaged = file;
                damaged[i] = static_cast<char>(damaged[i] ^ flip);
                refused += error_from([&] { read("a.exr", damaged); }).empty() ? 0 : 1;
            }
        }
    }
    // Pixels have no checksum, but most of so small a file is structure.
    EXPECT_GT(refused, 600);
}

TEST_F(Exr, FindsChannelsByName) {
    const std::string file =
        exr_file(2, 2, {{"A", Heights(4, 4)}, {"B", Heights(4, 3)}, {"G", Heights(4, 2)}, {"R", {1, NAN, 1, 1}}});
    EXPECT_EQ(heights("a.exr", file), (Heights{1, hole, 1, 1}));
    EXPECT_TRUE(mentions(warnings_of(remarks), {"--channel"}));
    EXPECT_EQ(heights("a.exr", file, {.channel = Channel::b}), Heights(4, 3));
    EXPECT_EQ(heights("a.exr", file, {.channel = Channel::a}), Heights(4, 4));
    EXPECT_EQ(heights("a.exr", exr_file(2, 2, {{"A", Heights(4, 1)}, {"Terrain.Z", Heights(4, 9)}})), Heights(4, 9));
}

}  // namespace
}  // namespace terrabake::test
