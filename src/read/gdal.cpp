#include "read/gdal.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <map>
#include <memory>

#include "core/file_bytes.h"
#include "core/units.h"
#include "read/gdal_library.h"
#include "read/text.h"

namespace terrabake {
namespace {

using GdalHandle = GdalLibrary::Handle;
using GdalOwner = std::unique_ptr<void, void (*)(GdalHandle)>;

// While it lives, GDAL on this thread prints nothing and reads no .aux.xml, which can name other files.
class GdalSession {
public:
    GdalSession() {
        gdal_.CPLPushErrorHandlerEx(keep, this);
        gdal_.CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", "NO");
    }
    ~GdalSession() {
        gdal_.CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", nullptr);
        gdal_.CPLPopErrorHandler();
    }
    GdalSession(const GdalSession&) = delete;
    GdalSession& operator=(const GdalSession&) = delete;

    std::string complaint;  ///< The first.

private:
    static void keep(int severity, int, const char* message) {
        std::string& first = static_cast<GdalSession*>(load_gdal().CPLGetErrorHandlerUserData())->complaint;
        if (severity < GdalLibrary::warning || !first.empty()) return;
        first = message;
        std::replace_if(
            first.begin(), first.end(), [](unsigned char c) { return c < ' '; }, ' ');
    }

    const GdalLibrary& gdal_ = load_gdal();
};

std::vector<const char*> null_ended(const std::vector<std::string>& strings) {
    std::vector<const char*> list(strings.size() + 1);
    std::transform(strings.begin(), strings.end(), list.begin(), [](const std::string& s) { return s.c_str(); });
    return list;
}

std::optional<CoordinateSystem> coordinate_system_of(GdalHandle reference) {
    const GdalLibrary& gdal = load_gdal();
    if (!reference) return std::nullopt;
    if (gdal.OSRIsGeographic(reference)) {
        const double radius = gdal.OSRGetSemiMajor(reference, nullptr);
        return CoordinateSystem{CoordinateSystem::Kind::geographic, gdal.OSRGetAngularUnits(reference, nullptr), radius,
                                1 - gdal.OSRGetSemiMinor(reference, nullptr) / radius};
    }
    const char* given_name = gdal.OSRGetName(reference);
    std::string name = lower_case(given_name ? given_name : "");
    std::erase_if(name, [](char c) { return c < 'a' || c > 'z'; });
    const bool is_web = gdal.OSRIsProjected(reference) && (name.find("pseudomercator") != std::string::npos ||
                                                           name.find("webmercator") != std::string::npos);
    return CoordinateSystem{is_web ? CoordinateSystem::Kind::web_mercator : CoordinateSystem::Kind::projected,
                            gdal.OSRGetLinearUnits(reference, nullptr)};
}

std::optional<double> metres_in_unit(const char* unit) {
    constexpr double us_foot = 1200.0 / 3937;
    const std::map<std::string, double> units{{"m", 1},
                                              {"metre", 1},
                                              {"metres", 1},
                                              {"meter", 1},
                                              {"meters", 1},
                                              {"cm", 0.01},
                                              {"centimetre", 0.01},
                                              {"mm", 0.001},
                                              {"millimetre", 0.001},
                                              {"km", 1000},
                                              {"kilometre", 1000},
                                              {"ft", 0.3048},
                                              {"foot", 0.3048},
                                              {"feet", 0.3048},
                                              {"us survey foot", us_foot},
                                              {"us-ft", us_foot},
                                              {"ftus", us_foot},
                                              {"foot_us", us_foot}};
    const auto entry = units.find(lower_case(unit ? unit : ""));
    return entry == units.end() ? std::nullopt : std::optional(entry->second);
}

class GdalFile {
public:
    GdalFile(const std::filesystem::path& path, SizeCheck check_size) {
        // An absolute path cannot be taken for a connection string. GDAL sees no neighbour but the companions, so no
        // .ovr or .msk can lead it elsewhere.
        const std::string name = path_text(std::filesystem::absolute(path));
        if (name.starts_with("/vsi")) throw Error("GDAL would take its path for a virtual file system; move the file");
        std::vector<std::string> siblings{path_text(path.filename())};
        for (const std::filesystem::path& companion : companion_files(path))
            siblings.push_back(path_text(companion.filename()));
        dataset_.reset(gdal_.GDALOpenEx(name.c_str(), GdalLibrary::open_raster, gdal_.drivers.data(), nullptr,
                                        null_ended(siblings).data()));
        if (!dataset_ && session_.complaint.empty()) return;
        if (!dataset_ || (bands_ = gdal_.GDALGetRasterCount(dataset_.get())) == 0) refuse_damage();
        columns_ = gdal_.GDALGetRasterXSize(dataset_.get());
        rows_ = gdal_.GDALGetRasterYSize(dataset_.get());
        check_size(columns_, rows_);

        // GDAL allocates a whole block of every band to read any of it.
        int block_columns = 0;
        gdal_.GDALGetBlockSize(band(0), &block_columns, &block_rows_);
        const double block_samples = 1.0 * block_columns * block_rows_ * bands_;
        if (block_rows_ < 1 || block_samples > 4 * std::max(1.0 * columns_ * rows_, 4096.0 * 4096)) {
            throw Error("its blocks are too large to read; save it again with one band and ordinary tiles");
        }
        // A file that claims more than it holds fails here, before memory is taken for all of it.
        float last = 0;
        if (gdal_.GDALRasterIO(band(0), 0, columns_ - 1, rows_ - 1, 1, 1, &last, 1, 1, GdalLibrary::float32, 0, 0) !=
            0) {
            refuse_damage();
        }
    }

    bool is_open() const { return dataset_ != nullptr; }
    bool has_whole_pixels() const {
        return bands_ <= 4 && (type() == GdalLibrary::byte || type() == GdalLibrary::uint16);
    }

    Pixels pixels() {
        const int value_bytes = type() == GdalLibrary::byte ? 1 : 2;
        const GdalHandle palette = bands_ == 1 && value_bytes == 1 ? gdal_.GDALGetRasterColorTable(band(0)) : nullptr;
        Pixels pixels{.format = format(),
                      .width = columns_,
                      .height = rows_,
                      .channels = palette ? 3 : bands_,
                      .bits = 8 * value_bytes,
                      .big_endian = std::endian::native == std::endian::big};
        const int pixel_bytes = pixels.channels * value_bytes;
        pixels.row_bytes = static_cast<std::size_t>(columns_) * pixel_bytes;
        const std::shared_ptr<std::uint8_t> data = pixel_buffer(pixels.row_bytes * rows_);
        for (int i = 0; i < bands_; ++i) read(band(i), type(), data.get() + i * value_bytes, pixel_bytes);
        for (std::size_t i = 0; palette && i < pixels.row_bytes * rows_; i += 3) {
            std::uint8_t* pixel = data.get() + i;
            const GdalLibrary::Colour* colour = gdal_.GDALGetColorEntry(palette, pixel[0]);
            if (!colour) throw Error("a pixel is outside its palette; save or copy it again");
            pixel[0] = static_cast<std::uint8_t>(colour->red);
            pixel[1] = static_cast<std::uint8_t>(colour->green);
            pixel[2] = static_cast<std::uint8_t>(colour->blue);
        }
        pixels.data = data;
        return pixels;
    }

    Raster raster(const ReadOptions& options, Remarks& remarks) {
        Raster raster;
        raster.georeference = georeference();
        // On a survey a palette only tints the heights. In an image its colours are the heights.
        const bool is_painted = bands_ > 1 || (!raster.georeference && gdal_.GDALGetRasterColorTable(band(0)));
        const bool is_image = has_whole_pixels() && is_painted;
        const GdalHandle heights = band(is_image ? 0 : band_number(options.channel, remarks));
        raster.source = is_image ? heights_from_pixels(pixels(), options, remarks) : values(heights);
        if (options.encoding == Encoding::grey) {
            int tagged = 0;
            const double tag = gdal_.GDALGetRasterNoDataValue(heights, &tagged);
            if (tagged) raster.nodata_tag = tag;
            raster.scale = gdal_.GDALGetRasterScale(heights, nullptr);
            raster.offset = gdal_.GDALGetRasterOffset(heights, nullptr);
        } else if (!is_image) {
            refuse_encoding(raster.source.sample_type);
        }
        // Alpha marks what a survey does not cover. In an image it has no effect on heights.
        const int mask = gdal_.GDALGetMaskFlags(heights);
        const bool alpha_masks = raster.georeference && options.channel != Channel::a;
        if (mask == GdalLibrary::mask_of_dataset || (mask == GdalLibrary::mask_of_alpha && alpha_masks)) {
            apply_mask(heights, raster.source.field);
        }
        if (!session_.complaint.empty()) {
            remarks.warnings.push_back(
                fmt::format("GDAL read it with a complaint ({}); check the result", session_.complaint));
        }
        return raster;
    }

private:
    GdalHandle band(int number) const { return gdal_.GDALGetRasterBand(dataset_.get(), number + 1); }
    int type() const { return gdal_.GDALGetRasterDataType(band(0)); }

    [[noreturn]] void refuse_damage() const {
        throw Error(fmt::format("it is cut short or damaged ({}); save or copy it again",
                                session_.complaint.empty() ? "it has no band" : session_.complaint));
    }

    std::string format() const {
        std::string driver = gdal_.GDALGetDriverShortName(gdal_.GDALGetDatasetDriver(dataset_.get()));
        if (driver == "GTiff") return georeference() ? "GeoTIFF" : "TIFF";
        return driver == "SRTMHGT" ? "HGT" : driver;
    }

    std::optional<Georeference> georeference() const {
        constexpr std::array<double, 6> identity{0, 1, 0, 0, 0, 1};
        Georeference result;
        if (gdal_.GDALGetGeoTransform(dataset_.get(), result.transform.data()) != 0) return std::nullopt;
        result.system = coordinate_system_of(gdal_.GDALGetSpatialRef(dataset_.get()));
        if (!result.system && result.transform == identity) return std::nullopt;
        result.metres_per_value = metres_in_unit(gdal_.GDALGetRasterUnitType(band(0)));
        return result;
    }

    int band_number(std::optional<Channel> channel, Remarks& remarks) const {
        if (channel == Channel::a && bands_ != 2 && bands_ != 4) refuse_missing_alpha();
        if (channel == Channel::a) return bands_ - 1;
        if (bands_ == 1) return 0;
        if (!channel) {
            remarks.warnings.push_back(
                fmt::format("it has {} bands, and the first is read as height; choose with --channel", bands_));
            return 0;
        }
        if (channel == Channel::luma || static_cast<int>(*channel) >= bands_) {
            throw Error(
                fmt::format("its {} bands hold no such --channel; choose r, g or b for the first three", bands_));
        }
        return static_cast<int>(*channel);
    }

    // A few rows of blocks at a time, since GDAL would otherwise keep a second copy of the whole raster.
    void read(GdalHandle from, int as_type, void* buffer, int pixel_bytes) {
        const int step = std::min(block_rows_ * ((256 + block_rows_ - 1) / block_rows_), rows_);
        for (int top = 0; top < rows_; top += step) {
            const int rows = std::min(step, rows_ - top);
            void* out = static_cast<std::byte*>(buffer) + static_cast<std::size_t>(top) * columns_ * pixel_bytes;
            if (gdal_.GDALRasterIO(from, 0, 0, top, columns_, rows, out, columns_, rows, as_type, pixel_bytes,
                                   columns_ * pixel_bytes) != 0) {
                refuse_damage();
            }
            for (int i = 0; i < bands_; ++i) gdal_.GDALFlushRasterCache(band(i));
        }
    }

    Source values(GdalHandle heights) {
        // Before version 3.7 GDAL hands signed bytes over as unsigned, with this note.
        const char* note = gdal_.GDALGetMetadataItem(heights, "PIXELTYPE", "IMAGE_STRUCTURE");
        const bool signed_bytes = type() == GdalLibrary::byte && note && std::string_view(note) == "SIGNEDBYTE";
        const bool floating = gdal_.GDALDataTypeIsFloating(type()) != 0;
        const char* sign = signed_bytes || gdal_.GDALDataTypeIsSigned(type()) ? " signed" : "";
        const int bits = gdal_.GDALGetDataTypeSizeBits(type());
        Source source{.format = format(),
                      .field = blank_field(columns_, rows_),
                      .sample_type = fmt::format("{}-bit{}", bits, floating ? " float" : sign),
                      .bits = bits,
                      .level = floating ? 0.0 : 1.0};
        read(heights, GdalLibrary::float32, source.field.heights.data(), sizeof(float));
        if (signed_bytes) {
            for (float& height : source.field.heights) height -= height > 127 ? 256 : 0;
        }
        return source;
    }

    void apply_mask(GdalHandle heights, Heightfield& field) {
        std::vector<std::uint8_t> known(field.heights.size());
        read(gdal_.GDALGetMaskBand(heights), GdalLibrary::byte, known.data(), 1);
        for (std::size_t i = 0; i < known.size(); ++i) {
            if (known[i] == 0) field.heights[i] = std::numeric_limits<float>::quiet_NaN();
        }
    }

    const GdalLibrary& gdal_ = load_gdal();
    GdalSession session_;
    GdalOwner dataset_{nullptr, gdal_.GDALClose};
    int columns_ = 0;
    int rows_ = 0;
    int bands_ = 0;
    int block_rows_ = 0;
};

}  // namespace

std::optional<Raster> read_gdal_raster(const std::filesystem::path& path, const ReadOptions& options,
                                       Remarks& remarks) {
    GdalFile file(path, check_grid);
    if (!file.is_open()) return std::nullopt;
    return file.raster(options, remarks);
}

std::optional<Pixels> read_gdal_pixels(const std::filesystem::path& path, SizeCheck check_size) {
    GdalFile file(path, check_size);
    if (!file.is_open() || !file.has_whole_pixels()) return std::nullopt;
    return file.pixels();
}

std::optional<CoordinateSystem> decode_prj(Bytes file) {
    std::vector<std::string> text;
    TextLines lines(file);
    while (const std::optional<std::string_view> line = lines.next()) text.emplace_back(*line);
    const GdalLibrary& gdal = load_gdal();
    const GdalSession session;
    const GdalOwner reference(gdal.OSRNewSpatialReference(nullptr), gdal.OSRDestroySpatialReference);
    if (gdal.OSRImportFromESRI(reference.get(), null_ended(text).data()) != 0) return std::nullopt;
    return coordinate_system_of(reference.get());
}

}  // namespace terrabake
