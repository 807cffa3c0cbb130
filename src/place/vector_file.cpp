#include "place/vector_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>

#include "core/file_bytes.h"
#include "core/units.h"
#include "place/feature_colours.h"
#include "place/map_box.h"
#include "read/coordinate_system.h"
#include "read/gdal_dataset.h"
#include "read/path_screen.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

constexpr std::size_t most_vector_points = 10'000'000;

using OgrHandle = GdalLibrary::Handle;

struct OgrFunctions {
    enum Type { point = 1, line = 2, polygon = 3 };

    int (*GDALDatasetGetLayerCount)(OgrHandle dataset);
    OgrHandle (*GDALDatasetGetLayer)(OgrHandle dataset, int number);
    const char* (*OGR_L_GetName)(OgrHandle layer);
    OgrHandle (*OGR_L_GetSpatialRef)(OgrHandle layer);
    OgrHandle (*OGR_L_GetNextFeature)(OgrHandle layer);
    void (*OGR_F_Destroy)(OgrHandle feature);
    OgrHandle (*OGR_F_GetGeometryRef)(OgrHandle feature);
    int (*OGR_F_GetFieldIndex)(OgrHandle feature, const char* name);
    const char* (*OGR_F_GetFieldAsString)(OgrHandle feature, int field);
    int (*OGR_G_HasCurveGeometry)(OgrHandle geometry, int only_if_curved);
    OgrHandle (*OGR_G_GetLinearGeometry)(OgrHandle geometry, double step, GdalLibrary::Strings options);
    void (*OGR_G_DestroyGeometry)(OgrHandle geometry);
    int (*OGR_G_GetGeometryType)(OgrHandle geometry);
    int (*OGR_GT_Flatten)(int type);
    int (*OGR_G_GetGeometryCount)(OgrHandle geometry);
    OgrHandle (*OGR_G_GetGeometryRef)(OgrHandle geometry, int number);
    int (*OGR_G_GetPointCount)(OgrHandle geometry);
    int (*OGR_G_GetPoints)(OgrHandle geometry, void* x, int x_stride, void* y, int y_stride, void* z, int z_stride);
    int (*CPLGetLastErrorType)();
    void (*CPLErrorReset)();

    OgrFunctions() {
        TERRABAKE_BIND_GDAL(*this, GDALDatasetGetLayerCount);
        TERRABAKE_BIND_GDAL(*this, GDALDatasetGetLayer);
        TERRABAKE_BIND_GDAL(*this, OGR_L_GetName);
        TERRABAKE_BIND_GDAL(*this, OGR_L_GetSpatialRef);
        TERRABAKE_BIND_GDAL(*this, OGR_L_GetNextFeature);
        TERRABAKE_BIND_GDAL(*this, OGR_F_Destroy);
        TERRABAKE_BIND_GDAL(*this, OGR_F_GetGeometryRef);
        TERRABAKE_BIND_GDAL(*this, OGR_F_GetFieldIndex);
        TERRABAKE_BIND_GDAL(*this, OGR_F_GetFieldAsString);
        TERRABAKE_BIND_GDAL(*this, OGR_G_HasCurveGeometry);
        TERRABAKE_BIND_GDAL(*this, OGR_G_GetLinearGeometry);
        TERRABAKE_BIND_GDAL(*this, OGR_G_DestroyGeometry);
        TERRABAKE_BIND_GDAL(*this, OGR_G_GetGeometryType);
        TERRABAKE_BIND_GDAL(*this, OGR_GT_Flatten);
        TERRABAKE_BIND_GDAL(*this, OGR_G_GetGeometryCount);
        TERRABAKE_BIND_GDAL(*this, OGR_G_GetGeometryRef);
        TERRABAKE_BIND_GDAL(*this, OGR_G_GetPointCount);
        TERRABAKE_BIND_GDAL(*this, OGR_G_GetPoints);
        TERRABAKE_BIND_GDAL(*this, CPLGetLastErrorType);
        TERRABAKE_BIND_GDAL(*this, CPLErrorReset);
    }
};

const OgrFunctions& ogr_functions() {
    static const OgrFunctions functions;
    return functions;
}

class VectorReader {
public:
    explicit VectorReader(const std::filesystem::path& path) : dataset_(path, GdalDataset::Kind::vector) {
        if (!dataset_.get()) {
            throw Error("it is in no vector format that is read; use GeoJSON, GPX, KML, GeoPackage or a shapefile");
        }
        if (dataset_.driver() == "KML") kml_colours_ = kml_colours(path);
    }

    std::vector<VectorLayer> layers() {
        std::vector<VectorLayer> layers;
        for (int i = 0; i < ogr_.GDALDatasetGetLayerCount(dataset_.get()); ++i) {
            const OgrHandle layer = ogr_.GDALDatasetGetLayer(dataset_.get(), i);
            // These repeat the corners of the routes and tracks.
            if (dataset_.driver() == "GPX" && std::string_view(ogr_.OGR_L_GetName(layer)).ends_with("_points"))
                continue;
            const std::size_t before = points_;
            while (add_next_feature(layer)) {
            }
            if (points_ == before) continue;
            const std::optional<CoordinateSystem> system = coordinate_system_of(ogr_.OGR_L_GetSpatialRef(layer));
            layers.push_back({system && !system->is_local ? system->crs : "", std::exchange(features_, {}),
                              dataset_.driver() == "GPX" || dataset_.driver() == "KML"});
        }
        return layers;
    }

private:
    bool add_next_feature(OgrHandle layer) {
        ogr_.CPLErrorReset();
        const GdalSession session;
        const GdalOwner feature(ogr_.OGR_L_GetNextFeature(layer), ogr_.OGR_F_Destroy);
        screen_.check();
        if (ogr_.CPLGetLastErrorType() > GdalLibrary::warning) refuse_damaged(session.complaint);
        if (!feature) return false;
        const OgrHandle geometry = ogr_.OGR_F_GetGeometryRef(feature.get());
        if (!geometry) return true;
        name_ = first_field(feature.get(), {"name", "title", "label"});
        colour_ =
            colour_named(first_field(feature.get(), {"stroke", "marker-color", "color", "colour", "gpx_style_line",
                                                     "gpxx_TrackExtension", "gpxx_RouteExtension", "fill"}));
        if (const auto styled = kml_colours_.find(name_); styled != kml_colours_.end()) colour_ = styled->second;
        if (ogr_.OGR_G_HasCurveGeometry(geometry, 0)) {
            const GdalOwner straight(ogr_.OGR_G_GetLinearGeometry(geometry, 1, nullptr), ogr_.OGR_G_DestroyGeometry);
            if (straight) add(straight.get());
        } else {
            add(geometry);
        }
        return true;
    }

    std::string first_field(OgrHandle feature, std::initializer_list<const char*> names) const {
        for (const char* name : names) {
            const int field = ogr_.OGR_F_GetFieldIndex(feature, name);
            const char* text = field < 0 ? "" : ogr_.OGR_F_GetFieldAsString(feature, field);
            if (*text != '\0') return text;
        }
        return "";
    }

    Features::Path path_of(OgrHandle geometry) {
        const auto count = static_cast<std::size_t>(ogr_.OGR_G_GetPointCount(geometry));
        points_ += count;
        if (points_ > most_vector_points) {
            throw Error(fmt::format("it has more than the limit of {} points; clip or simplify it, as with ogr2ogr",
                                    format_count(most_vector_points)));
        }
        Features::Path path(count);
        constexpr int stride = sizeof(glm::dvec2);
        if (count > 0) ogr_.OGR_G_GetPoints(geometry, &path[0].x, stride, &path[0].y, stride, nullptr, 0);
        std::erase_if(path, [](const glm::dvec2& point) { return !is_finite(point); });
        return path;
    }

    void add(OgrHandle geometry) {
        const int type = ogr_.OGR_GT_Flatten(ogr_.OGR_G_GetGeometryType(geometry));
        if (type == OgrFunctions::point) {
            for (const glm::dvec2& point : path_of(geometry)) features_.points.push_back({point, name_, colour_});
        } else if (type == OgrFunctions::line) {
            Features::Path path = path_of(geometry);
            if (path.size() >= 2) features_.lines.push_back({std::move(path), name_, colour_});
        } else if (type == OgrFunctions::polygon) {
            add_polygon(geometry);
        } else {
            for (int i = 0; i < ogr_.OGR_G_GetGeometryCount(geometry); ++i) add(ogr_.OGR_G_GetGeometryRef(geometry, i));
        }
    }

    void add_polygon(OgrHandle geometry) {
        Features::Polygon polygon{{}, name_, colour_};
        for (int i = 0; i < ogr_.OGR_G_GetGeometryCount(geometry); ++i) {
            Features::Path ring = path_of(ogr_.OGR_G_GetGeometryRef(geometry, i));
            if (!ring.empty() && ring.front() == ring.back()) ring.pop_back();
            if (ring.size() >= 3) polygon.rings.push_back(std::move(ring));
            if (polygon.rings.empty()) return;
        }
        if (!polygon.rings.empty()) features_.polygons.push_back(std::move(polygon));
    }

    const OgrFunctions& ogr_ = ogr_functions();
    GdalSession session_;
    ReadScreen screen_;  ///< A feature may have a coordinate system of its own.
    GdalDataset dataset_;
    NamedColours kml_colours_;
    Features features_;
    std::string name_;
    Features::Colour colour_;
    std::size_t points_ = 0;
};

}  // namespace

std::vector<VectorLayer> read_vector_file(const std::filesystem::path& path) {
    // For its error, which says whether the file is missing, unreadable, a folder or empty.
    std::error_code failure;
    if (std::filesystem::file_size(path, failure) == 0 || failure) read_file_bytes(path, 0);
    return VectorReader(path).layers();
}

}  // namespace terrabake
