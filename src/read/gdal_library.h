// GDAL's C interface, bound at run time. Linking it would add about 70 ms to every start of the program, and
// declaring the little that is used spares the build GDAL's development packages. The interface is stable by promise.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace terrabake {

struct GdalLibrary {
    using Handle = void*;
    using Strings = const char* const*;
    using ErrorHandler = void (*)(int severity, int number, const char* message);

    enum DataType { byte = 1, uint16 = 2, float32 = 6 };
    static constexpr unsigned open_raster = 0x02;
    static constexpr unsigned open_vector = 0x04;
    static constexpr int mask_of_dataset = 0x02;
    static constexpr int mask_of_nodata = 0x08;
    static constexpr int alpha_band = 6;
    static constexpr int easting_first = 0;
    static constexpr int warning = 2;

    struct Colour {
        std::int16_t red, green, blue, alpha;
    };

    struct XmlNode {
        int type;
        const char* value;
        const XmlNode* next;
        const XmlNode* child;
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
    Strings (*GDALGetMetadata)(Handle object, const char* domain);
    int (*GDALSetMetadataItem)(Handle object, const char* name, const char* value, const char* domain);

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
    int (*GDALGetRasterColorInterpretation)(Handle band);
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
    int (*OSRImportFromWkt)(Handle system, const char** text);
    int (*OSRImportFromEPSG)(Handle system, int code);
    int (*OSRImportFromProj4)(Handle system, const char* text);
    int (*OSRExportToWktEx)(Handle system, char** text, Strings options);
    Handle (*OSRClone)(Handle system);
    Handle (*OSRCloneGeogCS)(Handle system);
    void (*OSRSetAxisMappingStrategy)(Handle system, int strategy);
    const char* (*OSRGetAuthorityName)(Handle system, const char* node);
    const char* (*OSRGetAuthorityCode)(Handle system, const char* node);
    int (*OSRIsSame)(Handle system, Handle other);
    int (*OSRIsCompound)(Handle system);
    int (*OSRIsGeographic)(Handle system);
    int (*OSRIsProjected)(Handle system);
    const char* (*OSRGetName)(Handle system);
    double (*OSRGetLinearUnits)(Handle system, char** name);
    double (*OSRGetTargetLinearUnits)(Handle system, const char* node, char** name);
    double (*OSRGetAngularUnits)(Handle system, char** name);
    double (*OSRGetSemiMajor)(Handle system, int* failure);
    double (*OSRGetSemiMinor)(Handle system, int* failure);
    Handle (*OCTNewCoordinateTransformation)(Handle from, Handle to);
    void (*OCTDestroyCoordinateTransformation)(Handle transformation);
    int (*OCTTransform)(Handle transformation, int count, double* x, double* y, double* z);

    void (*CPLPushErrorHandlerEx)(ErrorHandler handler, void* context);
    void* (*CPLGetErrorHandlerUserData)();
    void (*CPLPopErrorHandler)();
    void (*CPLSetThreadLocalConfigOption)(const char* key, const char* value);
    XmlNode* (*CPLParseXMLString)(const char* text);
    void (*CPLDestroyXMLNode)(XmlNode* node);
    const XmlNode* (*CPLGetXMLNode)(const XmlNode* node, const char* path);
    const char* (*CPLGetXMLValue)(const XmlNode* node, const char* path, const char* otherwise);
    void* (*VSICalloc)(std::size_t count, std::size_t size);
    void (*VSIFree)(void* memory);

    // Null before GDAL 3.2.
    int (*OSRDemoteTo2D)(Handle system, const char* name);
    int (*CPLHTTPPushFetchCallback)(void* (*fetch)(const char* url, Strings options, void* progress,
                                                   void* progress_context, void* write, void* write_context,
                                                   void* context),
                                    void* context);
    int (*CPLHTTPPopFetchCallback)();

    /// The drivers that may open a file, each list ending in a null.
    std::vector<const char*> raster_drivers;
    std::vector<const char*> vector_drivers;
};

/// Loads GDAL on the first call. Throws an Error that says what to install where it is missing. Only the drivers in
/// the two lists are registered, with those that work in memory.
const GdalLibrary& load_gdal();

/// A function of GDAL or of a library that it links. Null where there is none.
void* find_in_gdal(const char* name);

template <class Function>
bool bind_if_present(const char* name, Function*& function) {
    function = reinterpret_cast<Function*>(find_in_gdal(name));
    return function != nullptr;
}

/// As `find_in_gdal`, but an Error where there is none.
void* require_of_gdal(const char* name);

/// Fills the member `name` of a table like GdalLibrary, for the functions that one module alone needs.
#define TERRABAKE_BIND_GDAL(table, name) \
    ((table).name = reinterpret_cast<decltype((table).name)>(::terrabake::require_of_gdal(#name)))

}  // namespace terrabake
