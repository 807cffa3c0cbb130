// The one way to hand a file to GDAL. Errors leave the file's name to the caller.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "read/archive.h"
#include "read/gdal_library.h"
#include "read/gdal_view.h"

namespace terrabake {

/// Owns a handle, given the function that frees it.
using GdalOwner = std::unique_ptr<void, void (*)(GdalLibrary::Handle)>;

/// While it lives, GDAL on this thread prints nothing, fetches nothing, and neither reads nor writes an .aux.xml.
/// Every call of GDAL belongs inside one. They nest.
class GdalSession {
public:
    explicit GdalSession(const GdalLibrary& gdal = load_gdal());
    ~GdalSession();
    GdalSession(const GdalSession&) = delete;
    GdalSession& operator=(const GdalSession&) = delete;

    std::string complaint;  ///< The first warning or error, on one line.

private:
    const GdalLibrary& gdal_;
};

/// A local file, open to read, that can reach its `companion_files` and nothing else. The handle knows only what the
/// format itself holds: `read_header` adds what the sidecars say. One thread may use it at a time.
class GdalDataset {
public:
    enum class Kind { raster, vector };

    /// It may be in an archive. Throws Error for a damaged file.
    GdalDataset(const std::filesystem::path& given, Kind kind);
    ~GdalDataset();
    GdalDataset(const GdalDataset&) = delete;
    GdalDataset& operator=(const GdalDataset&) = delete;

    /// Null where no allowed driver knows the file.
    GdalLibrary::Handle get() const { return handle_.get(); }

    /// The driver's short name, such as "GTiff".
    std::string driver() const;

    /// The names of a raster file's grids or tables, where it has several. One of them is open.
    const std::vector<std::string>& parts() const { return parts_; }
    const std::string& part() const { return part_; }

    std::string complaint;  ///< What GDAL first warned of while opening it.

private:
    void open_raster(const std::filesystem::path& path);
    /// A driver passes over an option that it lacks, if the name begins with "@".
    void open(const std::string& name, unsigned kind, GdalLibrary::Strings drivers, std::vector<std::string> options);

    const GdalLibrary& gdal_ = load_gdal();
    std::optional<UnpackedArchive> archive_;
    bool has_log_ = false;
    std::vector<std::string> siblings_;
    std::optional<GdalView> view_;
    GdalOwner handle_{nullptr, gdal_.GDALClose};
    std::vector<std::string> parts_;
    std::string part_;
};

inline constexpr const char* advice_on_parts = "gdal_translate -sds IN OUT.tif writes each to a file of its own";

/// As GDAL takes a list of strings. It points into `strings`.
std::vector<const char*> null_ended(const std::vector<std::string>& strings);

[[noreturn]] void refuse_damaged(const std::string& complaint);

}  // namespace terrabake
