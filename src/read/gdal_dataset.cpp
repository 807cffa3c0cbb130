#include "read/gdal_dataset.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/file_bytes.h"
#include "read/companions.h"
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
    constexpr std::size_t longest = 300;
    first = without_view_folders(message).substr(0, longest);
    std::replace_if(
        first.begin(), first.end(), [](unsigned char c) { return c < ' '; }, ' ');
}

// The result is a CPLHTTPResult, which begins with curl's status and is otherwise empty.
void* refuse_fetch(const char*, GdalLibrary::Strings, void*, void*, void*, void*, void*) {
    constexpr int unsupported_protocol = 1;
    auto* result = static_cast<int*>(load_gdal().VSICalloc(64, sizeof(void*)));
    if (result) *result = unsupported_protocol;
    return result;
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
        open(view_->name_of(path), GdalLibrary::open_vector, gdal_.vector_drivers.data());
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
    open(view_->name_of(path), GdalLibrary::open_raster, gdal_.raster_drivers.data());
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
