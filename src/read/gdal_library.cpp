#include "read/gdal_library.h"

#include <fmt/format.h>

#include <array>
#include <string>

#include "terrabake/error.h"

#if TERRABAKE_GDAL
#include <dlfcn.h>
#endif

namespace terrabake {

#if TERRABAKE_GDAL
namespace {

// Formats whose data lies in the file itself. Others, such as VRT, WMS and netCDF, can name any file or address.
constexpr std::array local_drivers{"GTiff", "SRTMHGT", "DTED",     "USGSDEM",  "EHdr", "ENVI", "BT",  "GSAG",
                                   "GSBG",  "GS7BG",   "Terragen", "Leveller", "HF2",  "XYZ",  "BMP", "WEBP"};

void* open_gdal_library() {
    // From years ahead back to GDAL 3.0, since the development link libgdal.so need not be installed.
    for (int version = 50; version >= 26; --version) {
        if (void* library = dlopen(fmt::format("libgdal.so.{}", version).c_str(), RTLD_LAZY)) return library;
    }
    if (void* library = dlopen("libgdal.dylib", RTLD_LAZY)) return library;
    throw Error(
        "reading it needs GDAL 3, which is not installed; install it (on Debian 12, apt install libgdal32) or "
        "convert the file to a 16-bit PNG");
}

template <class Function>
void bind_gdal(void* library, const char* name, Function*& function) {
    function = reinterpret_cast<Function*>(dlsym(library, name));
    if (!function) throw Error(fmt::format("the installed GDAL has no {}; install GDAL 3", name));
}

// The library is never closed: it keeps state for each thread, which must outlive every caller.
GdalLibrary bind_gdal_library() {
    void* library = open_gdal_library();
    GdalLibrary gdal{};
#define TERRABAKE_BIND(name) bind_gdal(library, #name, gdal.name)
    TERRABAKE_BIND(GDALOpenEx);
    TERRABAKE_BIND(GDALClose);
    TERRABAKE_BIND(GDALGetDatasetDriver);
    TERRABAKE_BIND(GDALGetDriverShortName);
    TERRABAKE_BIND(GDALGetRasterXSize);
    TERRABAKE_BIND(GDALGetRasterYSize);
    TERRABAKE_BIND(GDALGetRasterCount);
    TERRABAKE_BIND(GDALGetGeoTransform);
    TERRABAKE_BIND(GDALGetSpatialRef);
    TERRABAKE_BIND(GDALGetRasterBand);
    TERRABAKE_BIND(GDALGetRasterDataType);
    TERRABAKE_BIND(GDALGetDataTypeSizeBits);
    TERRABAKE_BIND(GDALDataTypeIsFloating);
    TERRABAKE_BIND(GDALDataTypeIsSigned);
    TERRABAKE_BIND(GDALGetMetadataItem);
    TERRABAKE_BIND(GDALGetBlockSize);
    TERRABAKE_BIND(GDALGetRasterNoDataValue);
    TERRABAKE_BIND(GDALGetRasterScale);
    TERRABAKE_BIND(GDALGetRasterOffset);
    TERRABAKE_BIND(GDALGetRasterUnitType);
    TERRABAKE_BIND(GDALGetRasterColorTable);
    TERRABAKE_BIND(GDALGetColorEntry);
    TERRABAKE_BIND(GDALGetMaskFlags);
    TERRABAKE_BIND(GDALGetMaskBand);
    TERRABAKE_BIND(GDALRasterIO);
    TERRABAKE_BIND(GDALFlushRasterCache);
    TERRABAKE_BIND(OSRNewSpatialReference);
    TERRABAKE_BIND(OSRDestroySpatialReference);
    TERRABAKE_BIND(OSRImportFromESRI);
    TERRABAKE_BIND(OSRIsGeographic);
    TERRABAKE_BIND(OSRIsProjected);
    TERRABAKE_BIND(OSRGetName);
    TERRABAKE_BIND(OSRGetLinearUnits);
    TERRABAKE_BIND(OSRGetAngularUnits);
    TERRABAKE_BIND(OSRGetSemiMajor);
    TERRABAKE_BIND(OSRGetSemiMinor);
    TERRABAKE_BIND(CPLPushErrorHandlerEx);
    TERRABAKE_BIND(CPLGetErrorHandlerUserData);
    TERRABAKE_BIND(CPLPopErrorHandler);
    TERRABAKE_BIND(CPLSetThreadLocalConfigOption);
#undef TERRABAKE_BIND
    for (const char* driver : local_drivers) {
        void* enrol = dlsym(library, fmt::format("GDALRegister_{}", driver).c_str());
        if (!enrol) continue;
        reinterpret_cast<void (*)()>(enrol)();
        gdal.drivers.push_back(driver);
    }
    gdal.drivers.push_back(nullptr);
    return gdal;
}

}  // namespace

const GdalLibrary& load_gdal() {
    static const GdalLibrary gdal = bind_gdal_library();
    return gdal;
}
#else
const GdalLibrary& load_gdal() {
    throw Error(
        "reading it needs GDAL, which this build leaves out; install GDAL 3 (on Debian 12, apt install "
        "libgdal32) and build with -DTERRABAKE_GDAL=ON, or convert the file to a 16-bit PNG");
}
#endif

}  // namespace terrabake
