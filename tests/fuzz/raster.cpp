// Images, grids and what comes with them, on through the filters.
// The first byte picks the decoder and the second the options.
#include <tbb/global_control.h>

#include "field/shape.h"
#include "fuzz/fuzzing.h"
#include "read/archive_reader.h"
#include "read/grids.h"
#include "read/images.h"
#include "read/netcdf.h"
#include "read/packed_files.h"
#include "read/sample_files.h"
#include "read/sidecars.h"
#include "support/scratch_folder.h"

using namespace terrabake;

namespace {

enum Decoder : char { png, png_rows, pnm, bmp, tga, raw, asc, xyz, exr, world, netcdf, tar, decoder_count };

void check_small(std::int64_t width, std::int64_t height) {
    check_grid(width, height);
    if (width * height > 1 << 10) throw Error("too slow to fuzz");
}

// Sound checksums around any header and rows, which the fuzzer could never find for itself.
std::string png_around(Bytes parts) {
    const std::string header(text_of(part_of(parts, 0, 13)));
    return "\x89PNG\r\n\x1A\n" + test::png_chunk("IHDR", header) + test::png_chunk("PLTE", "aaabbbccc") +
           test::png_chunk("IDAT", test::deflated(std::string(text_of(parts.subspan(13))))) +
           test::png_chunk("IEND", "");
}

// Its checksums are mended, as the PNG's are.
void walk_tar(std::string file) {
    for (std::size_t at = 0; at + 512 <= file.size(); at += 512) {
        if (file.compare(at + 257, 5, "ustar") == 0)
            file.replace(at, 512, test::with_tar_checksum(file.substr(at, 512)));
    }
    static const test::ScratchFolder folder;
    std::filesystem::remove(folder / "a.tar");
    const std::unique_ptr<ArchiveReader> reader = open_tar(folder.write("a.tar", file));
    for (std::string bytes(100, '\0'); reader->next();) reader->read(bytes);
}

// These give no heights.
void parse_container(int decoder, Bytes file) {
    if (decoder == netcdf) classic_netcdf_bytes(file);
    if (decoder == tar) walk_tar(std::string(text_of(file)));
}

Raster decode(int decoder, Bytes file, const ReadOptions& options, Remarks& remarks) {
    if (decoder == world) return {.source = {.field = blank_field(3, 2)}, .transform = parse_world_file(text_of(file))};
    if (decoder == raw) return decode_raw(file, ".raw", std::nullopt, check_small, remarks);
    if (decoder == asc) return decode_asc(file, check_small, remarks);
    if (decoder == xyz) return decode_xyz(file, check_small, remarks);
    if (decoder == exr) return decode_exr(file, options.channel, check_small, remarks);
    const std::string wrapped = decoder == png_rows ? png_around(file) : "";
    if (decoder == png_rows) file = std::as_bytes(std::span(wrapped));
    std::optional<Pixels> pixels;
    if (decoder == png || decoder == png_rows) pixels = decode_png({file.begin(), file.end()}, check_small);
    if (decoder == pnm) pixels = decode_pnm(file, check_small);
    if (decoder == bmp && text_of(file).starts_with("BM")) pixels = decode_bmp(file, check_small);
    if (decoder == tga) pixels = decode_tga(file, check_small);
    if (!pixels) throw Error("left to GDAL");
    picture_from_pixels(*pixels);
    return {heights_from_pixels(*pixels, options, remarks)};
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int*, char***) {
    // So that a seeded run repeats.
    static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    const auto seed = [](Decoder decoder, const std::string& file) { return std::string{decoder, '\0'} + file; };
    const auto rows = [&](int bits_and_type, const std::string& filtered) {
        return seed(png_rows,
                    test::big(0x00000002'00000002, 8) + test::big(bits_and_type, 2) + test::big(0, 3) + filtered);
    };
    const std::vector<float> floats{1, 2, -32768, 4.5};
    fuzz::write_seeds(
        {seed(png, test::PngFile{2, 2, {1, 2, 3, 4}, 16, test::PngFile::grey, true}.bytes()),
         rows(0x1000, "\4abcd\3efgh"), rows(0x0802, "\1abcdef\2ghijkl"), rows(0x0203, "\1\x10\2\x10"),
         seed(pnm, "P5 2 2 65535\nabcdefgh"), seed(pnm, "P3 # a\n2 2 9 1 2 3 4 5 6 7 8 9 1 2 3\n"),
         seed(bmp, test::bmp_file(3, 2, "abcdefgh")), seed(tga, test::tga_file(3, 2, "\2abc\202d", true)),
         seed(raw, test::float_bytes(std::vector<float>(16, 1.5))), seed(raw, "abcdefghijklmnopqr"),
         seed(asc, "ncols 3\nnrows 2\nxllcorner 1\nyllcenter 2\ncellsize 0.05\nnodata_value 2\n1 2 3\n4 5 6.5\n"),
         seed(asc, "ncols 2\nnrows 2\nxllcorner 204\nyllcorner 2\ncellsize 0,05\n1,5 2\n4 1,234\n"),
         seed(xyz, "y;x;z\n0;0;1,5\n2;0;2\n0;1;3\n2;1;\n2;3;4\n"), seed(xyz, "0 0 1\n0.3 0 2\n0.7 0 3\n0 1 4\n"),
         seed(world, "10\n0\n0\n-10,5\n1005\n2e3\n"),
         seed(netcdf, test::NetcdfFile{{{"y", 2}, {"x", 2}}, {{"z", {0, 1}, floats, {{"units", "m"}}}}}.bytes()),
         seed(tar, test::tar_entry("x", "14 path=a.asc\n", 'x') + test::tar_entry("a", "heights")),
         seed(exr, test::exr_file(2, 2, {{"B", floats}, {"G", floats}, {"R", floats}})),
         seed(exr, test::exr_file(2, 2, {{"Y", floats}}, true, 1))});
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size < 3) return 0;
    const auto is_on = [&](int bit) { return (data[1] >> bit & 1) != 0; };
    ReadOptions reading;
    if (is_on(0)) reading.channel = is_on(1) ? Channel::a : Channel::luma;
    if (is_on(1) && !is_on(0)) reading.encoding = Encoding::terrarium;
    ShapeOptions shaping{
        .invert = is_on(2), .blur = is_on(3) ? 1.5 : 0, .gamma = is_on(4) ? 0.5 : 1, .deterrace = is_on(5)};
    if (is_on(6)) shaping.resolution = 0.07;
    if (is_on(7)) shaping.range = {0, 100};
    fuzz::allowing_errors([&] {
        Remarks remarks;
        const int decoder = data[0] % decoder_count;
        const Bytes file = std::as_bytes(std::span(data + 2, size - 2));
        if (decoder >= netcdf) return parse_container(decoder, file);
        Raster raster = decode(decoder, file, reading, remarks);
        Source source = interpret_raster(std::move(raster), std::nullopt, remarks);
        // Larger grids take the filters down no other path, and slowly.
        if (source.field.heights.size() > 64) return;
        fuzz::insist_on_heights(shape_field(std::move(source), shaping, remarks).field);
    });
    return 0;
}
