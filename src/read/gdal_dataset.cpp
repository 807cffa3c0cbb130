#include "read/gdal_dataset.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/file_bytes.h"
#include "core/units.h"
#include "read/companions.h"
#include "read/formats.h"
#include "read/netcdf.h"
#include "read/text.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 5> session_options{{
    // An .aux.xml can name other files, so sidecars.cpp takes from it only the values that are needed.
    {"GDAL_PAM_ENABLED", "NO"},
    // The only address that /vsicurl and the cloud file systems may open is none.
    {"CPL_VSIL_CURL_ALLOWED_FILENAME", "none"},
    // A GeoPackage's views are SQL, and these would lend it functions that open files.
    {"SPATIALITE_LOAD", "NO"},
    {"OGR_SQLITE_STATIC_VIRTUAL_OGR", "NO"},
    // Otherwise a GeoTIFF's vertical system, and with it the unit of height, is dropped.
    {"GTIFF_REPORT_COMPD_CS", "YES"},
}};

thread_local int session_depth = 0;

void keep_complaint(int severity, int, const char* message) {
    std::string& first = static_cast<GdalSession*>(load_gdal().CPLGetErrorHandlerUserData())->complaint;
    if (severity < GdalLibrary::warning || !first.empty()) return;
    first = one_line(without_view_folders(message));
}

// The result is a CPLHTTPResult, which begins with curl's status and is otherwise empty.
void* refuse_fetch(const char*, GdalLibrary::Strings, void*, void*, void*, void*, void*) {
    constexpr int unsupported_protocol = 1;
    auto* result = static_cast<int*>(load_gdal().VSICalloc(64, sizeof(void*)));
    if (result) *result = unsupported_protocol;
    return result;
}

// Of a file's variables or tables, the one whose name says so best. Those that only describe others are dropped.
std::string part_with_heights(std::vector<std::string>& parts) {
    const auto words_of = [](const std::string& part) {
        std::string words = lower_case(part.substr(part.rfind('/') + 1));
        std::replace_if(
            words.begin(), words.end(), [](char c) { return c == '_' || c == '-'; }, ' ');
        return words;
    };
    const auto describes = [&](const std::string& part) {
        const std::string words = words_of(part);
        return is_one_of(words.substr(words.rfind(' ') + 1), {"bnds", "bounds", "lat", "lon", "latitude", "longitude"});
    };
    if (!std::ranges::all_of(parts, describes)) std::erase_if(parts, describes);
    if (parts.size() == 1) return parts[0];
    for (const bool whole_name : {true, false}) {
        for (const std::string name :
             {"elevation", "elev", "z", "height", "heights", "altitude", "topo", "topography", "dem", "dtm", "dsm",
              "surface", "terrain", "orog", "hgt", "bathymetry", "bed", "depth", "band1"}) {
            const auto found = std::ranges::find_if(parts, [&](const std::string& part) {
                const std::string words = words_of(part);
                return whole_name ? words == name : (' ' + words + ' ').find(' ' + name + ' ') != std::string::npos;
            });
            if (found != parts.end()) return *found;
        }
    }
    throw Error(fmt::format("it holds {} grids ({}), and none is named as heights; {}", parts.size(),
                            one_line(fmt::format("{}", fmt::join(parts, ", "))), advice_on_parts));
}

}  // namespace

GdalSession::GdalSession() {
    gdal_.CPLPushErrorHandlerEx(keep_complaint, this);
    if (session_depth++ > 0) return;
    for (const auto& [key, value] : session_options) gdal_.CPLSetThreadLocalConfigOption(key, value);
    if (gdal_.CPLHTTPPushFetchCallback) gdal_.CPLHTTPPushFetchCallback(refuse_fetch, nullptr);
}

GdalSession::~GdalSession() {
    gdal_.CPLPopErrorHandler();
    if (--session_depth > 0) return;
    for (const auto& option : session_options) gdal_.CPLSetThreadLocalConfigOption(option.first, nullptr);
    if (gdal_.CPLHTTPPopFetchCallback) gdal_.CPLHTTPPopFetchCallback();
}

GdalDataset::GdalDataset(const std::filesystem::path& path, Kind kind) {
    const GdalSession session;
    std::vector<std::filesystem::path> files = companions_for_gdal(path);
    files.insert(files.begin(), path);
    for (const std::filesystem::path& file : files) siblings_.push_back(path_text(file.filename()));
    view_.emplace(std::move(files));
    if (kind == Kind::vector) {
        constexpr std::array<const char*, 3> table_columns{"X_POSSIBLE_NAMES=lon*,lng,x,east*",
                                                           "Y_POSSIBLE_NAMES=lat*,y,north*", nullptr};
        open(view_->name_of(path), GdalLibrary::open_vector, gdal_.vector_drivers.data(),
             is_one_of(extension_of(path), {".csv", ".tsv"}) ? table_columns.data() : nullptr);
    } else {
        open_raster(path);
    }
    complaint = session.complaint;
    if (!handle_ && !complaint.empty()) refuse_damaged(complaint);
}

GdalDataset::~GdalDataset() {
    const GdalSession session;
    handle_.reset();
}

std::string GdalDataset::driver() const {
    return gdal_.GDALGetDriverShortName(gdal_.GDALGetDatasetDriver(get()));
}

void GdalDataset::open_raster(const std::filesystem::path& path) {
    // Its library reads only real files, so that it cannot be kept to the view.
    const bool is_in_view = !is_netcdf(head_of(path));
    if (!is_in_view) check_netcdf(path);
    constexpr std::array<const char*, 2> netcdf_driver{"netCDF", nullptr};
    const std::string name = is_in_view ? view_->name_of(path) : name_for_gdal(path);
    const GdalLibrary::Strings drivers = is_in_view ? gdal_.raster_drivers.data() : netcdf_driver.data();
    open(name, GdalLibrary::open_raster, drivers);
    if (!handle_ || gdal_.GDALGetRasterCount(get()) > 0) return;

    // Only the last part of a listed name is taken, which cannot lead to another file.
    const auto listed = [&] {
        return gdal_.GDALGetMetadataItem(get(), fmt::format("SUBDATASET_{}_NAME", parts_.size() + 1).c_str(),
                                         "SUBDATASETS");
    };
    for (const char* part = nullptr; (part = listed()) != nullptr;) {
        parts_.emplace_back(std::string_view(part).substr(std::string_view(part).rfind(':') + 1));
    }
    if (parts_.empty()) return handle_.reset();
    part_ = part_with_heights(parts_);
    const std::vector<std::string> table{"TABLE=" + part_};
    if (is_in_view) return open(name, GdalLibrary::open_raster, drivers, null_ended(table).data());
    open(fmt::format("NETCDF:\"{}\":{}", name, part_), GdalLibrary::open_raster, drivers);
}

void GdalDataset::open(const std::string& name, unsigned kind, GdalLibrary::Strings drivers,
                       GdalLibrary::Strings options) {
    handle_.reset(gdal_.GDALOpenEx(name.c_str(), kind, drivers, options, null_ended(siblings_).data()));
    // A file's own metadata can name any other as its overviews, which GDAL opens as soon as it looks for a mask.
    const auto names_overviews = [&] { return gdal_.GDALGetMetadataItem(get(), "OVERVIEW_FILE", "OVERVIEWS"); };
    if (!handle_ || !names_overviews()) return;
    {
        const GdalSession unheard;
        gdal_.GDALSetMetadataItem(get(), "OVERVIEW_FILE", nullptr, "OVERVIEWS");
    }
    if (names_overviews()) throw Error("it names another file as its overviews; convert it with gdal_translate");
}

std::vector<const char*> null_ended(const std::vector<std::string>& strings) {
    std::vector<const char*> list(strings.size() + 1);
    std::transform(strings.begin(), strings.end(), list.begin(), [](const std::string& s) { return s.c_str(); });
    return list;
}

void refuse_damaged(const std::string& complaint) {
    throw Error(fmt::format("it is cut short or damaged ({}); save or copy it again",
                            complaint.empty() ? "no reason given" : complaint));
}

}  // namespace terrabake
