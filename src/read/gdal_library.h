// GDAL's C interface, bound at run time. Linking it would add about 70 ms to every start of the program, and
// declaring the little that is used spares the build GDAL's development packages. The interface is stable by promise.
#pragma once

#include <cstdint>
#include <vector>

namespace terrabake {

struct GdalLibrary {
    using Handle = void*;
    using Strings = const char* const*;
    using ErrorHandler = void (*)(int severity, int number, const char* message);

    enum DataType { byte = 1, uint16 = 2, float32 = 6 };
    static constexpr unsigned open_raster = 0x02;
    static constexpr int mask_of_dataset = 0x02;
    static constexpr int mask_of_alpha = 0x06;
    static constexpr int warning = 2;

    struct Colour {
        std::int16_t red, green, blue, alpha;
    };

    Handle (*GDALOpenEx)(const char* path, unsigned flags, Strings drivers, Strings options, Strings siblings);
    void (*GDALClose)(Handle dataset);
    Handle (*GDALGetDatasetDriver)(Handle dataset);
    const char* (*GDALGetDriverShortName)(Handle driver);
    int (*GDALGetRasterXSize)(Handle dataset);
    int (*GDALGetRasterYSize)(Handle dataset);
    int (*GDALGetRasterCount)(Handle dataset);
    int (*GDALGetGeoTransform)(Handle dataset, double* transform);
    Handle (*GDALGetSpatialRef)(Handle dataset);
    Handle (*GDALGetRasterBand)(Handle dataset, int number);

    int (*GDALGetRasterDataType)(Handle band);
    int (*GDALGetDataTypeSizeBits)(int type);
    int (*GDALDataTypeIsFloating)(int type);
    int (*GDALDataTypeIsSigned)(int type);
    const char* (*GDALGetMetadataItem)(Handle band, const char* name, const char* domain);
    void (*GDALGetBlockSize)(Handle band, int* columns, int* rows);
    double (*GDALGetRasterNoDataValue)(Handle band, int* present);
    double (*GDALGetRasterScale)(Handle band, int* present);
    double (*GDALGetRasterOffset)(Handle band, int* present);
    const char* (*GDALGetRasterUnitType)(Handle band);
    Handle (*GDALGetRasterColorTable)(Handle band);
    const Colour* (*GDALGetColorEntry)(Handle table, int index);
    int (*GDALGetMaskFlags)(Handle band);
    Handle (*GDALGetMaskBand)(Handle band);
    int (*GDALRasterIO)(Handle band, int writes, int left, int top, int columns, int rows, void* buffer,
                        int buffer_columns, int buffer_rows, int type, int pixel_bytes, int row_bytes);
    int (*GDALFlushRasterCache)(Handle band);

    Handle (*OSRNewSpatialReference)(const char* text);
    void (*OSRDestroySpatialReference)(Handle system);
    int (*OSRImportFromESRI)(Handle system, Strings lines);
    int (*OSRIsGeographic)(Handle system);
    int (*OSRIsProjected)(Handle system);
    const char* (*OSRGetName)(Handle system);
    double (*OSRGetLinearUnits)(Handle system, char** name);
    double (*OSRGetAngularUnits)(Handle system, char** name);
    double (*OSRGetSemiMajor)(Handle system, int* failure);
    double (*OSRGetSemiMinor)(Handle system, int* failure);

    void (*CPLPushErrorHandlerEx)(ErrorHandler handler, void* context);
    void* (*CPLGetErrorHandlerUserData)();
    void (*CPLPopErrorHandler)();
    void (*CPLSetThreadLocalConfigOption)(const char* key, const char* value);

    /// The drivers that may open a file, ending in a null.
    std::vector<const char*> drivers;
};

/// Loads GDAL on the first call. Throws an Error that says what to install where it is missing.
const GdalLibrary& load_gdal();

}  // namespace terrabake
