#include "read/gdal_library.h"

#include <fmt/format.h>

#include <array>
#include <optional>
#include <string>

#include "platform/shared_library.h"
#include "read/gdal_library_search.h"
#include "read/path_screen.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

// Formats whose data lies in the file itself. Others, such as VRT, WMS and GML, can name any file or address.
// GeoPackage needs PNG and JPEG for its tiles. Those with no signature come last.
constexpr std::array local_raster_drivers{"GTiff", "SRTMHGT", "DTED",     "USGSDEM",  "HFA", "BT",  "GSAG",
                                          "GSBG",  "GS7BG",   "Terragen", "Leveller", "HF2", "BMP", "WEBP",
                                          "PNG",   "JPEG",    "SAGA",     "EHdr",     "ENVI"};

struct VectorDriver {
    const char* name;
    const char* registrar;
};

constexpr std::array<VectorDriver, 10> local_vector_drivers{{{"GPKG", "GeoPackage"},
                                                             {"ESRI Shapefile", "Shape"},
                                                             {"GeoJSON", "GeoJSON"},
                                                             {"GeoJSONSeq", "GeoJSONSeq"},
                                                             {"ESRIJSON", "ESRIJSON"},
                                                             {"TopoJSON", "TopoJSON"},
                                                             {"GPX", "GPX"},
                                                             {"KML", "KML"},
                                                             {"FlatGeobuf", "FlatGeobuf"},
                                                             {"CSV", "CSV"}}};

platform::SharedLibrary open_gdal_on_windows() {
    std::string failure;
    if (const auto library = platform::SharedLibrary::open(installed_gdal_libraries(), &failure)) return *library;
    throw Error(fmt::format(
        "reading it needs GDAL 3, {}; install QGIS, OSGeo4W or conda-forge's libgdal-core, set TERRABAKE_GDAL to the "
        "folder of its DLL, or convert the file to a 16-bit PNG",
        failure.empty() ? "which is not installed" : "and " + failure));
}

platform::SharedLibrary open_gdal_library() {
    if (!TERRABAKE_GDAL) {
        throw Error(
            "reading it needs GDAL, which this build leaves out; install GDAL 3 (on Debian 12, apt install "
            "libgdal32) and build with -DTERRABAKE_GDAL=ON, or convert the file to a 16-bit PNG");
    }
    if (platform::SharedLibrary::needs_whole_paths()) return open_gdal_on_windows();
    // From years ahead back to GDAL 3.0, since the development link libgdal.so need not be installed.
    std::vector<std::string> names;
    for (int version = 50; version >= 26; --version) names.push_back(fmt::format("libgdal.so.{}", version));
    names.emplace_back("libgdal.dylib");
    if (const std::optional<platform::SharedLibrary> library = platform::SharedLibrary::open(names)) return *library;
    throw Error(
        "reading it needs GDAL 3, which is not installed; install it (on Debian 12, apt install libgdal32) or "
        "convert the file to a 16-bit PNG");
}

const platform::SharedLibrary& gdal_shared_library() {
    static const platform::SharedLibrary library = open_gdal_library();
    return library;
}

// False where this GDAL was built without the driver.
bool register_driver(const std::string& registrar) {
    void (*enrol)() = nullptr;
    if (!bind_if_present(registrar.c_str(), enrol)) return false;
    enrol();
    return true;
}

void register_drivers(GdalLibrary& gdal) {
    for (const VectorDriver& driver : local_vector_drivers) {
        if (register_driver(fmt::format("RegisterOGR{}", driver.registrar))) gdal.vector_drivers.push_back(driver.name);
    }
    for (const char* driver : local_raster_drivers) {
        if (register_driver(fmt::format("GDALRegister_{}", driver))) gdal.raster_drivers.push_back(driver);
    }
    gdal.raster_drivers.push_back("GPKG");
    gdal.raster_drivers.push_back(nullptr);
    gdal.vector_drivers.push_back(nullptr);
    for (const char* registrar : {"GDALRegister_MEM", "RegisterOGRMEM", "GDALRegister_netCDF"}) {
        register_driver(registrar);
    }
}

GdalLibrary bind_gdal_library() {
    GdalLibrary gdal{};
    TERRABAKE_BIND_GDAL(gdal, GDALOpenEx);
    TERRABAKE_BIND_GDAL(gdal, GDALClose);
    TERRABAKE_BIND_GDAL(gdal, GDALGetDatasetDriver);
    TERRABAKE_BIND_GDAL(gdal, GDALGetDriverShortName);
    TERRABAKE_BIND_GDAL(gdal, GDALGetRasterXSize);
    TERRABAKE_BIND_GDAL(gdal, GDALGetRasterYSize);
    TERRABAKE_BIND_GDAL(gdal, GDALGetRasterCount);
    TERRABAKE_BIND_GDAL(gdal, GDALGetGeoTransform);
    TERRABAKE_BIND_GDAL(gdal, GDALGetSpatialRef);
    TERRABAKE_BIND_GDAL(gdal, GDALGetRasterBand);
    TERRABAKE_BIND_GDAL(gdal, GDALGetMetadata);
    TERRABAKE_BIND_GDAL(gdal, GDALSetMetadataItem);
    TERRABAKE_BIND_GDAL(gdal, GDALGetRasterDataType);
    TERRABAKE_BIND_GDAL(gdal, GDALGetDataTypeSizeBits);
    TERRABAKE_BIND_GDAL(gdal, GDALDataTypeIsFloating);
    TERRABAKE_BIND_GDAL(gdal, GDALDataTypeIsSigned);
    TERRABAKE_BIND_GDAL(gdal, GDALGetMetadataItem);
    TERRABAKE_BIND_GDAL(gdal, GDALGetBlockSize);
    TERRABAKE_BIND_GDAL(gdal, GDALGetRasterNoDataValue);
    TERRABAKE_BIND_GDAL(gdal, GDALGetRasterScale);
    TERRABAKE_BIND_GDAL(gdal, GDALGetRasterOffset);
    TERRABAKE_BIND_GDAL(gdal, GDALGetRasterUnitType);
    TERRABAKE_BIND_GDAL(gdal, GDALGetRasterColorInterpretation);
    TERRABAKE_BIND_GDAL(gdal, GDALGetRasterColorTable);
    TERRABAKE_BIND_GDAL(gdal, GDALGetColorEntry);
    TERRABAKE_BIND_GDAL(gdal, GDALGetMaskFlags);
    TERRABAKE_BIND_GDAL(gdal, GDALGetMaskBand);
    TERRABAKE_BIND_GDAL(gdal, GDALRasterIO);
    TERRABAKE_BIND_GDAL(gdal, GDALFlushRasterCache);
    TERRABAKE_BIND_GDAL(gdal, OSRNewSpatialReference);
    TERRABAKE_BIND_GDAL(gdal, OSRDestroySpatialReference);
    TERRABAKE_BIND_GDAL(gdal, OSRImportFromESRI);
    TERRABAKE_BIND_GDAL(gdal, OSRImportFromWkt);
    TERRABAKE_BIND_GDAL(gdal, OSRImportFromEPSG);
    TERRABAKE_BIND_GDAL(gdal, OSRImportFromProj4);
    TERRABAKE_BIND_GDAL(gdal, OSRExportToWktEx);
    TERRABAKE_BIND_GDAL(gdal, OSRClone);
    TERRABAKE_BIND_GDAL(gdal, OSRCloneGeogCS);
    TERRABAKE_BIND_GDAL(gdal, OSRSetAxisMappingStrategy);
    TERRABAKE_BIND_GDAL(gdal, OSRGetAuthorityName);
    TERRABAKE_BIND_GDAL(gdal, OSRGetAuthorityCode);
    TERRABAKE_BIND_GDAL(gdal, OSRIsSame);
    TERRABAKE_BIND_GDAL(gdal, OSRIsCompound);
    TERRABAKE_BIND_GDAL(gdal, OSRIsGeographic);
    TERRABAKE_BIND_GDAL(gdal, OSRIsProjected);
    TERRABAKE_BIND_GDAL(gdal, OSRGetName);
    TERRABAKE_BIND_GDAL(gdal, OSRGetLinearUnits);
    TERRABAKE_BIND_GDAL(gdal, OSRGetTargetLinearUnits);
    TERRABAKE_BIND_GDAL(gdal, OSRGetAngularUnits);
    TERRABAKE_BIND_GDAL(gdal, OSRGetSemiMajor);
    TERRABAKE_BIND_GDAL(gdal, OSRGetSemiMinor);
    TERRABAKE_BIND_GDAL(gdal, OCTNewCoordinateTransformation);
    TERRABAKE_BIND_GDAL(gdal, OCTDestroyCoordinateTransformation);
    TERRABAKE_BIND_GDAL(gdal, OCTTransform);
    TERRABAKE_BIND_GDAL(gdal, CPLPushErrorHandlerEx);
    TERRABAKE_BIND_GDAL(gdal, CPLGetErrorHandlerUserData);
    TERRABAKE_BIND_GDAL(gdal, CPLPopErrorHandler);
    TERRABAKE_BIND_GDAL(gdal, CPLSetThreadLocalConfigOption);
    TERRABAKE_BIND_GDAL(gdal, CPLParseXMLString);
    TERRABAKE_BIND_GDAL(gdal, CPLDestroyXMLNode);
    TERRABAKE_BIND_GDAL(gdal, CPLGetXMLNode);
    TERRABAKE_BIND_GDAL(gdal, CPLGetXMLValue);
    TERRABAKE_BIND_GDAL(gdal, VSICalloc);
    TERRABAKE_BIND_GDAL(gdal, VSIFree);
    bind_if_present("OSRDemoteTo2D", gdal.OSRDemoteTo2D);
    bind_if_present("CPLHTTPPushFetchCallback", gdal.CPLHTTPPushFetchCallback);
    bind_if_present("CPLHTTPPopFetchCallback", gdal.CPLHTTPPopFetchCallback);
    keep_proj_to_its_folders();
    // PROJ would fetch datum grids if its settings or the environment said so.
    if (void (*enable_network)(int) = nullptr; bind_if_present("OSRSetPROJEnableNetwork", enable_network)) {
        enable_network(0);
    }
    // It prints from the contexts that it makes for itself, each a copy of the null one.
    using Log = void (*)(void* data, int level, const char* message);
    if (void (*set_log)(void* context, void* data, Log log) = nullptr; bind_if_present("proj_log_func", set_log)) {
        set_log(nullptr, nullptr, [](void*, int, const char*) {});
    }
    register_drivers(gdal);
    return gdal;
}

}  // namespace

const GdalLibrary& load_gdal() {
    static const GdalLibrary gdal = bind_gdal_library();
    return gdal;
}

void* find_in_gdal(const char* name) {
    return gdal_shared_library().symbol(name);
}

void* require_of_gdal(const char* name) {
    if (void* function = find_in_gdal(name)) return function;
    throw Error(
        fmt::format("the installed GDAL, {}, has no {}; install a later GDAL 3", gdal_shared_library().name(), name));
}

}  // namespace terrabake
