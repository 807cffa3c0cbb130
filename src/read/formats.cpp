#include "read/formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "core/file_bytes.h"
#include "core/units.h"
#include "read/archive.h"
#include "read/companions.h"
#include "read/grids.h"
#include "read/netcdf.h"
#include "read/text.h"

namespace terrabake {
namespace {

namespace fs = std::filesystem;

struct UnreadFormat {
    const char* name;
    std::string_view extensions;
    std::string_view signature;
    const char* advice;
};

constexpr const char* to_geotiff = "convert it with gdal_translate IN OUT.tif";
constexpr const char* to_png = "save it as a 16-bit PNG";
constexpr const char* to_obj = "export it as OBJ, from Blender or MeshLab";
constexpr const char* to_files = "unpack it, and give the file that is in it";
constexpr const char* from_points = "make a grid of it, as with pdal translate IN OUT.tif --writers.gdal.resolution=1";
constexpr const char* from_vectors =
    "give it to --overlay or --outline beside a survey, or make a grid of its points or contours with gdal_grid";

constexpr auto unread_formats = std::to_array<UnreadFormat>({
    {"a Git LFS pointer", "", "version https://git-lfs", "fetch the file itself with git lfs pull"},
    {"a web page", ".html .htm", "<!doctype html", "download the file itself, perhaps after signing in"},
    {"a web page", "", "<html", "download the file itself, perhaps after signing in"},
    {"a LAS or LAZ point cloud", ".las .laz", "lasf", from_points},
    {"an E57 point cloud", ".e57", "astm-e57", from_points},
    {"a shapefile of vectors", ".shp .shx .dbf", {"\0\0\x27\x0A", 4}, from_vectors},
    {"GeoJSON, of vectors", ".geojson", "", from_vectors},
    {"a GPX track", ".gpx", "", from_vectors},
    {"KML, of vectors", ".kml .kmz", "", from_vectors},
    {"FlatGeobuf, of vectors", ".fgb", "", from_vectors},
    {"a DXF or DWG drawing", ".dxf .dwg", "", "export its surface as OBJ, or as a GeoTIFF"},
    {"a 7z archive", ".7z", "7z\xBC\xAF", to_files},
    {"a RAR archive", ".rar", "rar!\x1A", to_files},
    {"a bzip2 archive", ".bz2", "bzh", to_files},
    {"an xz archive", ".xz", "\xFD\x37zxz", to_files},
    {"a Zstandard archive", ".zst", "\x28\xB5\x2F\xFD", to_files},
    {"a VRT, which can name any file or address", ".vrt", "<vrtdataset",
     "give its tiles themselves, or convert it with gdal_translate IN OUT.tif"},
    {"part of an Arc/Info binary grid", ".adf", "grid1.2", to_geotiff},
    {"JPEG 2000", ".jp2 .j2k", {"\0\0\0\x0Cjp  ", 8}, to_geotiff},
    {"ECW or MrSID", ".ecw .sid", "", "export it as a GeoTIFF from a GIS that reads it"},
    {"GRIB", ".grb .grib .grb2 .grib2", "grib", to_geotiff},
    {"HDF4", "", "\x0E\x03\x13\x01", to_geotiff},
    {"a BAG survey", ".bag", "", to_geotiff},
    {"an ER Mapper or Idrisi grid", ".ers .rst", "", to_geotiff},
    {"a planetary PDS or ISIS image", ".lbl .cub", "pds_version_id", to_geotiff},
    {"a GRASS ASCII grid", "", "north:", to_geotiff},
    {"MBTiles", ".mbtiles", "", "convert it with gdal_translate IN OUT.tif, and give its --encoding"},
    {"a PDF", ".pdf", "%pdf-", "ask its publisher for the elevation data, as a GeoTIFF"},
    {"a GIF", ".gif", "gif8", to_png},
    {"a Photoshop or GIMP document", ".psd .psb .xcf", "8bps", to_png},
    {"a HEIF, AVIF or JPEG XL picture", ".heic .heif .avif .jxl", "", to_png},
    {"a DDS or KTX texture", ".dds .ktx .ktx2", "dds ", to_png},
    {"a Radiance HDR picture", "", "#?radiance", "save it as EXR"},
    {"an STL mesh", ".stl", "", to_obj},
    {"a PLY mesh or point cloud", ".ply", "", to_obj},
    {"a glTF scene", ".glb .gltf", "gltf", to_obj},
    {"an FBX scene", ".fbx", "kaydara fbx", to_obj},
    {"a 3D scene", ".dae .3ds .3mf .blend .usd .usdz", "", to_obj},
    {"a sidecar", ".prj .tfw .pgw .jgw .wld .hdr .sgrd", "<pamdataset", "give the raster that lies beside it"},
    {"a file of settings", ".toml", "", "give it to --config or --materials, or to batch"},
});

bool has_word(std::string_view words, std::string_view wanted) {
    for (std::string_view word = take_word(words); !word.empty(); word = take_word(words)) {
        if (word == wanted) return true;
    }
    return false;
}

const UnreadFormat* unread_by_extension(std::string_view extension) {
    const auto found = std::ranges::find_if(
        unread_formats, [&](const UnreadFormat& format) { return has_word(format.extensions, extension); });
    return found == unread_formats.end() ? nullptr : &*found;
}

const UnreadFormat* unread_by_signature(std::string_view head) {
    head.remove_prefix(std::min(head.find_first_not_of(" \r\n"), head.size()));
    const std::string start = lower_case(head.substr(0, 32));
    const auto found = std::ranges::find_if(unread_formats, [&](const UnreadFormat& format) {
        return !format.signature.empty() && start.starts_with(format.signature);
    });
    return found == unread_formats.end() ? nullptr : &*found;
}

// Whether an ENVI or Esri header beside a file says what its bare samples are.
bool has_header_file(const fs::path& path) {
    return std::ranges::any_of(find_companions(path).parts, [](const fs::path& part) {
        const std::string head = lower_case(head_of(part));
        return extension_of(part) == ".hdr" && (head.starts_with("envi") || head.find("nrows") != std::string::npos);
    });
}

Format identify_text(std::string_view head, std::string_view extension) {
    const bool is_text = head.find('\0') == std::string_view::npos;
    if (lower_case(head.substr(0, is_text ? 256 : 32)).find("ncols") != std::string::npos) return Format::asc;
    if (extension == ".xyz" || extension == ".csv" || extension == ".tsv") return Format::xyz;
    if (extension != ".asc" || unread_by_signature(head)) return Format::unknown;
    const bool has_header = lower_case(head).find("nrows") != std::string::npos;
    return !has_header && looks_like_points(head) ? Format::xyz : Format::asc;
}

}  // namespace

std::string head_of(const fs::path& path, std::size_t most) {
    std::error_code failure;
    const std::uintmax_t bytes = fs::file_size(path, failure);
    if (failure) return {};
    std::string head(std::min<std::uintmax_t>(bytes, most), '\0');
    std::ifstream stream(path, std::ios::binary);
    head.resize(stream.read(head.data(), static_cast<std::streamsize>(head.size())).gcount());
    return head;
}

// Formats with a signature go by it, since a JPEG saved as .png is common. Those with none go by extension.
Format identify(const fs::path& path, const ReadOptions& options) {
    const std::string head = head_of(path);
    // For its error, which says whether the file is missing, unreadable, a folder or empty.
    if (head.empty()) read_file_bytes(path, 0);
    const std::string extension = extension_of(path);
    const bool is_raw = has_word(".raw .r8 .r16 .r32", extension);
    if (archive_kind(head) && extension != ".kmz" && extension != ".3mf" && extension != ".usdz") {
        // Bare samples can begin with any bytes.
        const bool is_named_so = has_word(".zip .gz .tgz .tar", extension);
        if (is_named_so || !(options.raw || is_raw || has_header_file(path))) return Format::archive;
    }
    if (options.raw) return Format::raw;
    if (extension == ".obj") return Format::obj;
    if (head.starts_with("\x89PNG\r\n\x1A\n")) return Format::png;
    if (is_raw) return has_header_file(path) ? Format::gdal : Format::raw;
    if (has_word(".hgt .bil .flt .sdat", extension)) return Format::gdal;
    if (head.starts_with("\xFF\xD8\xFF")) return Format::jpeg;
    if (head.starts_with("v/1\x01")) return Format::exr;
    if (head.starts_with("BM")) return Format::bmp;
    if (std::string_view text = head; has_word("P2 P3 P5 P6", take_word(text))) return Format::pnm;
    if (const Format text = identify_text(head, extension); text != Format::unknown) return text;
    if (extension == ".tga") return Format::tga;
    if (head.starts_with("II") || head.starts_with("MM") || head.starts_with("RIFF")) return Format::gdal;
    const bool is_not_gdals = has_word(".png .jpg .jpeg .bmp .pgm .ppm .exr .tbk .zip .gz .tgz .tar", extension);
    return is_not_gdals || unread_by_extension(extension) ? Format::unknown : Format::gdal;
}

void refuse_format(const fs::path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".tbk") throw Error("it is baked already; give its source, or use export, preview or info");
    const std::string head = head_of(path);
    const UnreadFormat* known = unread_by_signature(head);
    if (!known) known = unread_by_extension(extension);
    if (known) {
        throw Error(fmt::format("it is {}, and no format of that kind is read; {}", known->name, known->advice));
    }
    if (extension == ".hgt") {
        throw Error(
            "an HGT tile needs its whole length and its own name, such as N46E007.hgt; restore those, or give "
            "--raw 1201x1201:i16be");
    }
    if (has_word(".bil .bip .bsq .flt .sdat", extension)) {
        throw Error(fmt::format("no {} of the same name beside it says what it holds; put that there, or give --raw",
                                extension == ".sdat" ? ".sgrd" : ".hdr"));
    }
    if (has_word(".zip .gz .tgz .tar", extension)) {
        throw Error("it is named as an archive, but is none or is damaged; download or copy it again");
    }
    if (head.starts_with("SQLite format 3")) {
        throw Error(
            fmt::format("it is a GeoPackage or database with no raster; if it holds vectors, {}", from_vectors));
    }
    if (head.starts_with("CDF\x05"))
        throw Error("this GDAL reads no netCDF 5; convert it with nccopy -k nc4 IN OUT.nc");
    if (head.starts_with("CDF")) {
        throw Error("it is netCDF with no variable of two dimensions; if GMT wrote it, use gmt grdconvert IN OUT.nc");
    }
    if (is_netcdf(head)) throw Error(fmt::format("it is HDF5 with no grid that netCDF knows; {}", to_geotiff));
    throw Error(
        "its content is in no format that is read; use PNG, JPEG, BMP, TGA, PGM, EXR, GeoTIFF, HGT, ASC, XYZ, netCDF "
        "or OBJ, or give --raw for a file with no header");
}

Promise promise_of(const fs::path& name) {
    if (path_text(name.filename()).starts_with('.')) return Promise::none;
    const std::string extension = extension_of(name);
    constexpr std::string_view surveys =
        ".tif .tiff .gtif .hgt .asc .xyz .bil .bip .bsq .flt .img .nc .nc4 .grd .gpkg .dem .dt0 .dt1 .dt2 .bt .ter "
        ".hf2 "
        ".sdat";
    if (has_word(surveys, extension)) return Promise::survey;
    if (has_word(".png .exr .raw .r8 .r16 .r32 .pgm .ppm .bmp .tga .webp .jpg .jpeg", extension)) return Promise::image;
    if (extension == ".obj") return Promise::mesh;
    return has_word(".txt .csv .tsv .dat .bin", extension) ? Promise::table : Promise::none;
}

Promise promise_of_vectors(const fs::path& name) {
    const std::string extension = extension_of(name);
    // Where a KMZ has a layer in a file of its own, its main document only links to that.
    if (name == "doc.kml") return Promise::mesh;
    if (has_word(".shp .kml .gpx .geojson .gpkg .fgb", extension)) return Promise::survey;
    return has_word(".json .csv", extension) ? Promise::table : Promise::none;
}

bool is_survey_name(const fs::path& path) {
    const std::string extension = extension_of(path);
    if (path_text(path.filename()).starts_with('.')) return false;
    if (has_word(".zip .tgz .tar .hfz", extension)) return true;
    if (extension == ".gz") return is_survey_name(path.stem());
    if (promise_of(path) == Promise::survey) return true;
    if (promise_of(path) == Promise::none) return false;
    return has_header_file(path) || find_companions(path).world_file;
}

}  // namespace terrabake
