#include "read/gdal_dataset.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/file_bytes.h"
#include "core/limits.h"
#include "core/units.h"
#include "read/companions.h"
#include "read/coordinate_system.h"
#include "read/formats.h"
#include "read/geopackage.h"
#include "read/netcdf.h"
#include "read/path_screen.h"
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

// A driver hands the coordinate system in a .prj or a header straight to PROJ.
bool is_safe_to_show(const std::filesystem::path& companion) {
    if (!is_one_of(extension_of(companion), {".prj", ".hdr"})) return true;
    const std::string text = head_of(companion, limits::prj_file_bytes);
    if (text.size() < limits::prj_file_bytes && !names_a_path(text)) return true;
    if (extension_of(companion) == ".prj") return false;
    throw Error("its .hdr is too long, or has a coordinate system that names another file; write it again");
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

GdalSession::GdalSession(const GdalLibrary& gdal) : gdal_(gdal) {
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

GdalDataset::GdalDataset(const std::filesystem::path& given, Kind kind) {
    const GdalSession session;
    if (kind == Kind::vector ? archive_kind(head_of(given)).has_value() : identify(given, {}) == Format::archive) {
        Remarks unheard;
        archive_.emplace(given, kind == Kind::vector ? promise_of_vectors : promise_of, unheard);
    }
    const std::filesystem::path& path = archive_ ? archive_->file() : given;
    std::vector<std::filesystem::path> files = companions_for_gdal(path);
    std::erase_if(files, [](const std::filesystem::path& file) { return !is_safe_to_show(file); });
    files.insert(files.begin(), path);
    for (const std::filesystem::path& file : files) siblings_.push_back(path_text(file.filename()));
    view_.emplace(std::move(files));
    // Only its log could hold more of a database, and without one SQLite need not look for locks.
    std::error_code ignored;
    has_log_ = std::filesystem::exists(std::filesystem::path(path) += "-wal", ignored);
    check_geopackage(path);
    ReadScreen screen;
    if (kind == Kind::vector) {
        open(view_->name_of(path), GdalLibrary::open_vector, gdal_.vector_drivers.data(),
             {"@X_POSSIBLE_NAMES=lon*,lng,x,east*", "@Y_POSSIBLE_NAMES=lat*,y,north*"});
    } else {
        open_raster(path);
        // Some drivers leave it unread until it is asked for.
        if (handle_) gdal_.GDALGetSpatialRef(get());
    }
    screen.check();
    complaint = session.complaint;
    if (!handle_ && !complaint.empty()) refuse_damaged(complaint);
}

GdalDataset::~GdalDataset() {
    const GdalSession session(gdal_);
    handle_.reset();
}

std::string GdalDataset::driver() const {
    return gdal_.GDALGetDriverShortName(gdal_.GDALGetDatasetDriver(get()));
}

void GdalDataset::open_raster(const std::filesystem::path& path) {
    // Its library reads only real files, so that it cannot be kept to the view.
    const bool is_in_view = !is_netcdf(head_of(path));
    if (!is_in_view) check_netcdf(path);
    const std::string name = is_in_view ? view_->name_of(path) : name_for_gdal(path);
    const GdalLibrary::Strings drivers = is_in_view ? gdal_.raster_drivers.data() : netcdf_driver.data();
    std::vector<std::string> options{"@IGNORE_XY_AXIS_NAME_CHECKS=YES"};
    open(name, GdalLibrary::open_raster, drivers, options);
    if (!handle_ || gdal_.GDALGetRasterCount(get()) > 0) return;

    // Only the last part of a listed name is taken, which cannot lead to another file.
    for (GdalLibrary::Strings item = gdal_.GDALGetMetadata(get(), "SUBDATASETS"); item && *item; ++item) {
        const std::string_view text = *item;
        if (text.substr(0, text.find('=')).ends_with("_NAME")) parts_.emplace_back(text.substr(text.rfind(':') + 1));
    }
    handle_.reset();
    if (parts_.empty()) return;
    part_ = part_with_heights(parts_);
    options.push_back("@TABLE=" + part_);
    open(is_in_view ? name : fmt::format("NETCDF:\"{}\":{}", name, part_), GdalLibrary::open_raster, drivers, options);
}

void GdalDataset::open(const std::string& name, unsigned kind, GdalLibrary::Strings drivers,
                       std::vector<std::string> options) {
    if (!has_log_) options.emplace_back("@IMMUTABLE=YES");
    handle_.reset(
        gdal_.GDALOpenEx(name.c_str(), kind, drivers, null_ended(options).data(), null_ended(siblings_).data()));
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
