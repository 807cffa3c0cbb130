#include "read/packed_files.h"
#include "read/surveys.h"

namespace terrabake::test {
namespace {

using Archive = Reading;

TEST_F(Archive, GivesWhatItsFileWould) {
    const std::string tar = tar_entry("notes.txt", "About") + tar_entry("a.asc", six_asc) + std::string(1024, '\0');
    const std::string long_name = std::string(120, 'd') + "/a.asc";
    for (const auto& [name, content] :
         Entries{{"a.asc.zip", zip_file({{"a.asc", six_asc}})},
                 {"download", zip_file({{"grid", six_asc}})},
                 {"A.ASC.GZ", gzip_file(six_asc)},
                 {"two_parts.gz", gzip_file(six_asc.substr(0, 9)) + gzip_file(six_asc.substr(9))},
                 {"a.tar", tar},
                 {"a.tgz", gzip_file(tar)},
                 {"gnu.tar", tar_entry("x", long_name, 'L') + tar_entry("cut", six_asc) + tar_entry("b.txt", "b")},
                 {"pax.tar", tar_entry("x", "136 path=" + long_name + '\n', 'x') + tar_entry("cut", six_asc) +
                                 tar_entry("b.txt", "b")}}) {
        const Source source = read(name, content);
        EXPECT_EQ(heights_of(source), six_heights) << name;
        EXPECT_EQ(source.field.width, 20) << name;
        EXPECT_EQ(estimate_samples(folder / name, {}), 6U) << name;
    }
    EXPECT_EQ(heights("a.raw.gz", gzip_file("abcdef"), {.raw = RawLayout{3, 2, RawLayout::Type::u8}}).back(), 'f');
    EXPECT_EQ(read("a.zip", zip_file({{"a.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3"}})).kind, Source::Kind::mesh);
}

TEST_F(Archive, BringsSidecarsAndPassesOverClutter) {
    const std::string png = PngFile{2, 2, {1, 2, 3, 4}}.bytes();
    const std::string zip = zip_file({{"tile/", ""},
                                      {"__MACOSX/tile/._dem.png", "junk"},
                                      {"other/dem.pgw", "1 0 0 -1 0 0"},
                                      {"tile/dem.png", png},
                                      {"tile/DEM.PGW", world_of_tens},
                                      {"tile/readme.txt", "About"}});
    EXPECT_EQ(read("a.zip", zip).field.width, 10);

    const std::filesystem::path beside = folder.write("b.pgw", world_of_tens);
    EXPECT_EQ(read("b.png.gz", gzip_file(png)).field.width, 10);
    EXPECT_EQ(companion_files(folder / "b.png.gz"), std::vector{beside});
}

TEST_F(Archive, OfSeveralRastersIsReadOnlyWhereTheOthersAreAuxiliary) {
    const std::string other = asc_header + "0 0 0 0 0 0";
    EXPECT_EQ(heights("a.zip", zip_file({{"N46_num.asc", other}, {"N46_dem.asc", six_asc}})), six_heights);
    EXPECT_TRUE(inferred(remarks, "archive_member").starts_with("N46_dem.asc"));
    EXPECT_TRUE(
        mentions(refusal("a.zip", zip_file({{"w.asc", other}, {"e.asc", six_asc}})), {"w.asc", "e.asc", "unpack"}));
    EXPECT_TRUE(mentions(refusal("a.zip", zip_file({{"a.laz", "LASF"}})), {"a.laz", "point cloud"}));
    EXPECT_TRUE(mentions(refusal("a.zip", zip_file({{"b.gz", gzip_file(six_asc)}})), {"within an archive"}));
}

TEST_F(Archive, ThatIsCutOrDamagedIsRefused) {
    const std::string zip = zip_file({{"a.asc", six_asc}});
    expect_cuts_refused("a.zip", zip.substr(0, zip.size() - 8));
    expect_cuts_refused("a.asc.gz", gzip_file(six_asc));
    expect_cuts_refused("a.tar", tar_entry("a.asc", six_asc));
    expect_cuts_refused("a.tgz", gzip_file(tar_entry("a.asc", six_asc) + std::string(1024, '\0')));
    for (std::string file : {zip, gzip_file(six_asc)}) {
        for (std::size_t at = 0; (at = file.find(crc_of(six_asc))) != std::string::npos;) file[at] ^= 1;
        EXPECT_TRUE(mentions(refusal("a", file), {"damaged"}));
    }
    EXPECT_TRUE(mentions(refusal("a.zip", zip_file({{"a.asc", six_asc + "7"}}, six_asc.size())), {"damaged"}));
    EXPECT_TRUE(mentions(refusal("a.zip", zip_file({{"a.asc", asc_header + "1 2 3\n4 x 6"}})), {"a.asc: line 7"}));
}

TEST_F(Archive, ThatUnpacksPastTheLimitIsRefused) {
    EXPECT_TRUE(mentions(refusal("a.zip", zip_file({{"a.asc", six_asc}}, 300 << 20)), {"limit", "256 MiB"}));
    std::string header = tar_entry("a.asc", "");
    header = with_tar_checksum(header.replace(124, 11, "77777777777"));
    EXPECT_TRUE(mentions(refusal("a.tgz", gzip_file(header)), {"limit"}));
    // Only unpacking can show it for a gzip.
    const std::string zeros = gzip_file(std::string(1 << 20, '\0'));
    std::string bomb = gzip_file(tar_entry("a.asc", six_asc));
    for (int i = 0; i < 1000; ++i) bomb += zeros;
    EXPECT_TRUE(mentions(refusal("a.tgz", bomb), {"limit"}));
}

TEST_F(Archive, PutsNoFileWhereItsNamesSayAndFollowsNoLink) {
    const std::string outside = (folder / "outside.asc").string();
    for (const std::string& name : {outside, "../../../../../.." + outside}) {
        EXPECT_EQ(heights("a.zip", zip_file({{name, six_asc}})), six_heights);
        EXPECT_FALSE(std::filesystem::exists(outside));
    }
    folder.write("outside.asc", six_asc);
    std::string link = tar_entry("a.asc", "", '2');
    link = with_tar_checksum(link.replace(157, outside.size(), outside));
    EXPECT_TRUE(mentions(refusal("a.tar", link), {"holds no file"}));
}

}  // namespace
}  // namespace terrabake::test
