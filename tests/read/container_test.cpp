// The formats that hold more than a grid: netCDF, GeoPackage and ERDAS, and vectors in archives.
#include "read/gdal_dataset.h"
#include "read/packed_files.h"
#include "read/surveys.h"

namespace terrabake::test {
namespace {

#if TERRABAKE_GDAL

class Container : public Reading {
protected:
    // As GDAL writes the usual small survey with one void.
    std::string converted(const char* driver, const std::string& name, const std::vector<std::string>& options = {}) {
        using Handle = GdalLibrary::Handle;
        struct {
            Handle (*GDALGetDriverByName)(const char*);
            Handle (*GDALCreateCopy)(Handle, const char*, Handle, int, GdalLibrary::Strings, void*, void*);
        } gdal{};
        TERRABAKE_BIND_GDAL(gdal, GDALGetDriverByName);
        TERRABAKE_BIND_GDAL(gdal, GDALCreateCopy);
        TiffFile tiff = utm_tiff({1, 2, -9999, 4, 5, 6.5});
        tiff.nodata = "-9999";
        const GdalSession session;
        const GdalDataset from(folder.write("from.tif", tiff.bytes()), GdalDataset::Kind::raster);
        load_gdal().GDALClose(gdal.GDALCreateCopy(gdal.GDALGetDriverByName(driver), (folder / name).string().c_str(),
                                                  from.get(), 0, null_ended(options).data(), nullptr, nullptr));
        return folder.read(name);
    }
};

TEST_F(Container, OfEachKindKeepsItsHeightsAndItsPlace) {
    for (const auto& [name, content] : Entries{{"a.nc", converted("netCDF", "a.nc")},
                                               {"b.nc", converted("netCDF", "b.nc", {"FORMAT=NC4"})},
                                               {"a.gpkg", converted("GPKG", "a.gpkg")},
                                               {"a.img", converted("HFA", "a.img")},
                                               {"b.img", converted("HFA", "b.img", {"USE_SPILL=YES"})}}) {
        const Source source = read(name, content);
        EXPECT_EQ(heights_of(source), (Heights{1, 2, hole, 4, 5, 6.5})) << name;
        EXPECT_EQ(source.field.width, 60) << name;
        EXPECT_EQ(source.field.depth, 20) << name;
        EXPECT_EQ(warnings_of(remarks), "") << name;
        EXPECT_TRUE(mentions(refusal(name, content.substr(0, content.size() / 2)), {"short"})) << name;
    }
}

TEST_F(Container, ReachesNoFileButItsCompanions) {
    std::string erdas = converted("HFA", "other_____.img", {"USE_SPILL=YES"});
    std::filesystem::rename(folder / "other_____.ige", folder / "other__.ige");
    erdas.replace(erdas.find("other_____.ige"), 14, "../other__.ige");
    EXPECT_TRUE(mentions(refusal("inner/a.img", erdas), {"external data file"}));

    for (const char* name : {"external_link.nc", "external_storage.nc", "virtual_dataset.nc"}) {
        const std::filesystem::path path = std::filesystem::path(TERRABAKE_READ_FILES) / name;
        EXPECT_TRUE(mentions(error_from([&] { read_source(path, {}, remarks); }), {"other files"}));
    }
}

// Rows run northward, and a whole degree is too coarse to be guessed for one.
NetcdfFile netcdf_of(const std::vector<NetcdfFile::Variable>& grids) {
    NetcdfFile file{{{"lat", 2}, {"lon", 3}}, {{"lat", {0}, {59.5, 60.5}}, {"lon", {1}, {204, 205, 206}}}};
    file.variables.insert(file.variables.end(), grids.begin(), grids.end());
    return file;
}

TEST_F(Container, NetcdfIsNorthUpWhicheverWayItIsStored) {
    for (const NetcdfFile::Variable& grid :
         std::vector<NetcdfFile::Variable>{{"z", {0, 1}, {4, 5, 6.5, 1, 2, 3}},
                                           {"z", {1, 0}, {4, 1, 5, 2, 6.5, 3}},
                                           {"z", {0, 1}, {-4, -5, -6.5, -1, -2, -3}, {{"positive", "down"}}}}) {
        const Source source = read("a.nc", netcdf_of({grid}).bytes());
        EXPECT_EQ(heights_of(source), six_heights);
        EXPECT_NEAR(source.field.width, 2 * 55800, 2);
        EXPECT_NEAR(source.field.depth, 111412, 1);
        EXPECT_EQ(heights_of(read_source(folder / "a.nc", {.window = Window{1, 1, 2, 1}}, remarks)), (Heights{5, 6.5}));
    }
    expect_cuts_refused("a.nc", netcdf_of({{"z", {0, 1}, six_heights}}).bytes());
}

TEST_F(Container, NetcdfOfSeveralGridsGivesTheOneNamedAsHeights) {
    const NetcdfFile::Variable other{"sources", {0, 1}, Heights(6, 9)};
    const NetcdfFile::Variable named{"surface_elevation", {0, 1}, {4, 5, 6.5, 1, 2, 3}, {{"units", "feet"}}};
    const Source source = read("a.nc", netcdf_of({other, named}).bytes());
    EXPECT_EQ(heights_of(source), six_heights);
    EXPECT_EQ(source.metres_per_value, 0.3048);
    EXPECT_TRUE(mentions(warnings_of(remarks), {"2 grids", "surface_elevation"}));
    EXPECT_TRUE(mentions(refusal("a.nc", netcdf_of({other, {"rain", {0, 1}, six_heights}}).bytes()),
                         {"sources, rain", "gdal_translate"}));
}

TEST_F(Container, OfVectorsMayBeZipped) {
    const std::string kml =
        "<?xml version=\"1.0\"?><kml xmlns=\"http://www.opengis.net/kml/2.2\"><Document><Placemark><Point>"
        "<coordinates>7,46</coordinates></Point></Placemark></Document></kml>";
    const GdalDataset dataset(
        folder.write("a.kmz", zip_file({{"files/pin.png", "x"}, {"doc.kml", "link"}, {"layers/a.kml", kml}})),
        GdalDataset::Kind::vector);
    ASSERT_NE(dataset.get(), nullptr);
    EXPECT_EQ(dataset.driver(), "KML");
}

#endif

}  // namespace
}  // namespace terrabake::test
