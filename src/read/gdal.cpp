#include "read/gdal.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <mutex>
#include <utility>

#include "core/file_bytes.h"
#include "core/units.h"
#include "read/gdal_bands.h"
#include "read/netcdf.h"
#include "read/text.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

void warn_of_complaint(const std::string& complaint, Remarks& remarks) {
    if (complaint.empty()) return;
    remarks.warnings.push_back(fmt::format("GDAL read it with a complaint ({}); check the result", complaint));
}

// Decides which of a file's values are heights, and reads windows of them.
class GdalHeights {
public:
    GdalHeights(const std::filesystem::path& path, const ReadOptions& options)
        : path_(path), bands_(path), options_(options) {}

    bool is_open() const { return bands_.dataset.get() != nullptr; }

    Raster describe(bool is_placed, Remarks& remarks) {
        const GdalSession session;
        Raster raster;
        read_georeference(raster);
        is_survey_ = is_placed || raster.transform;
        // On a survey a palette only tints the heights. In an image its colours are the heights.
        const bool is_painted = bands_.count > 1 || (!is_survey_ && gdal_.GDALGetRasterColorTable(bands_.band(0)));
        is_image_ = bands_.has_whole_pixels() && is_painted;
        raster.band = band_ = is_image_ ? 0 : band_number(remarks);
        raster.source = is_image_
                            ? heights_from_pixels(bands_.pixels({}), options_, remarks, blank_window({0, 0, 1, 1}))
                            : describe_values();
        raster.source.format = format();
        raster.source.field = {static_cast<int>(bands_.whole.columns), static_cast<int>(bands_.whole.rows)};
        const GdalHandle heights = bands_.band(band_);
        raster.is_packed = options_.encoding != Encoding::grey;
        if (!raster.is_packed) {
            int tagged = 0;
            const double tag = gdal_.GDALGetRasterNoDataValue(heights, &tagged);
            if (tagged) raster.nodata_tag = tag;
            raster.scale = gdal_.GDALGetRasterScale(heights, nullptr);
            raster.offset = gdal_.GDALGetRasterOffset(heights, nullptr);
        } else if (!is_image_) {
            refuse_encoding(raster.source.sample_type);
        }
        if (const char* unit = gdal_.GDALGetRasterUnitType(heights)) raster.metres_per_value = metres_in_unit(unit);
        gdal_.GDALGetBlockSize(heights, &raster.block_columns, &raster.block_rows);
        if (raster.source.format == "netCDF") read_conventions(raster, remarks);
        if (const std::vector<std::string>& parts = bands_.dataset.parts(); parts.size() > 1) {
            remarks.warnings.push_back(fmt::format("it holds {} grids, and {} is read; for another, {}", parts.size(),
                                                   quoted_word(bands_.dataset.part()), advice_on_parts));
        }
        const std::string& complaint = bands_.dataset.complaint.empty() ? session.complaint : bands_.dataset.complaint;
        // ERDAS keeps the georeference at the end, and GDAL goes on without it.
        if (complaint.find("failed in HFAEntry") != std::string::npos) refuse_cut_file();
        warn_of_complaint(complaint, remarks);
        return raster;
    }

    Heightfield read(const Window& window, Remarks& remarks) const {
        if (!is_transposed_) return read_stored(window, remarks);
        const Heightfield stored = read_stored({window.top, window.left, window.rows, window.columns}, remarks);
        Heightfield field = blank_window(window);
        for (int y = 0; y < field.rows; ++y) {
            for (int x = 0; x < field.columns; ++x) field.at(x, y) = stored.at(y, x);
        }
        return field;
    }

private:
    Heightfield read_stored(const Window& window, Remarks& remarks) const {
        const GdalSession session;
        check_window_size(window);
        bands_.check_last_sample(window);
        Heightfield field = blank_window(window);
        if (is_image_) {
            field = heights_from_pixels(bands_.pixels(window), options_, remarks, std::move(field)).field;
        } else {
            bands_.read(bands_.band(band_), window, GdalLibrary::float32, field.heights.data(), sizeof(float));
        }
        if (!is_image_ && has_signed_bytes()) {
            for (float& height : field.heights) height -= height > 127 ? 256 : 0;
        }
        // Alpha marks what a survey does not cover. In a grey image it has no effect on heights.
        const std::optional<int> alpha = bands_.alpha();
        if (alpha && alpha != band_ && (is_survey_ || !is_image_) && options_.channel != Channel::a) {
            bands_.void_where_zero(bands_.band(*alpha), window, field);
        }
        const int mask = gdal_.GDALGetMaskFlags(bands_.band(band_));
        const bool is_of_colour = mask == GdalLibrary::mask_of_nodata && options_.encoding != Encoding::grey;
        if (is_of_colour) void_nodata_colour(window, field);
        if (mask == 0 || (mask & ~GdalLibrary::mask_of_nodata) == GdalLibrary::mask_of_dataset) {
            bands_.void_where_zero(gdal_.GDALGetMaskBand(bands_.band(band_)), window, field);
        }
        warn_of_complaint(bands_.complaint, remarks);
        return field;
    }

    std::string format() const {
        std::string driver = bands_.dataset.driver();
        if (driver == "GTiff") return is_survey_ ? "GeoTIFF" : "TIFF";
        if (driver == "HFA") return "ERDAS Imagine";
        if (driver == "GPKG") return "GeoPackage";
        return driver == "SRTMHGT" ? "HGT" : driver;
    }

    void read_georeference(Raster& raster) const {
        constexpr std::array<double, 6> identity{0, 1, 0, 0, 0, 1};
        std::array<double, 6> transform{};
        const bool has_transform = gdal_.GDALGetGeoTransform(bands_.dataset.get(), transform.data()) == 0;
        raster.system = coordinate_system_of(gdal_.GDALGetSpatialRef(bands_.dataset.get()));
        if (has_transform && (raster.system || transform != identity)) raster.transform = transform;
    }

    // What netCDF's conventions say of a grid and GDAL passes over.
    void read_conventions(Raster& raster, Remarks& remarks) {
        const auto attribute = [&](const char* name) {
            const char* value = gdal_.GDALGetMetadataItem(bands_.band(band_), name, nullptr);
            return std::string(value ? value : "");
        };
        if (lower_case(attribute("positive")) == "down") {
            raster.scale = -raster.scale;
            raster.offset = -raster.offset;
            remarks.inferences.push_back({"height_sign", "down", "its values are depths, as it says", "--invert"});
        }
        if (!raster.transform) return;
        const std::string& part = bands_.dataset.part();
        const NetcdfAxes axes = netcdf_axes(path_, part.empty() ? attribute("NETCDF_VARNAME") : part);
        std::array<double, 6>& t = *raster.transform;
        is_transposed_ = axes.is_transposed;
        if (is_transposed_) {
            t = {t[3], t[5], t[4], t[0], t[2], t[1]};
            std::swap(raster.source.field.columns, raster.source.field.rows);
            std::swap(raster.block_columns, raster.block_rows);
        }
        if (raster.system) return;
        if (axes.is_in_degrees) raster.system = {.crs = std::string(wgs84_degrees)};
        if (!axes.metres_per_unit) return;
        for (double& number : t) number *= *axes.metres_per_unit;
        raster.system = {.is_local = true};
    }

    int band_number(Remarks& remarks) const {
        const std::optional<Channel> channel = options_.channel;
        const int count = bands_.count;
        if (channel == Channel::a && count != 2 && count != 4) refuse_missing_alpha();
        if (channel == Channel::a) return count - 1;
        if (count == 1 || (count == 2 && bands_.alpha())) return 0;
        if (!channel) {
            remarks.warnings.push_back(
                fmt::format("it has {} bands, and the first is read as height; choose with --channel", count));
            return 0;
        }
        if (channel == Channel::luma || static_cast<int>(*channel) >= count) {
            throw Error(
                fmt::format("its {} bands hold no such --channel; choose r, g or b for the first three", count));
        }
        return static_cast<int>(*channel);
    }

    // Before version 3.7 GDAL hands signed bytes over as unsigned, with this note.
    bool has_signed_bytes() const {
        const char* note = gdal_.GDALGetMetadataItem(bands_.band(band_), "PIXELTYPE", "IMAGE_STRUCTURE");
        return bands_.type(band_) == GdalLibrary::byte && note && std::string_view(note) == "SIGNEDBYTE";
    }

    Source describe_values() const {
        const int type = bands_.type(band_);
        const bool floating = gdal_.GDALDataTypeIsFloating(type) != 0;
        const char* sign = has_signed_bytes() || gdal_.GDALDataTypeIsSigned(type) ? " signed" : "";
        const int bits = gdal_.GDALGetDataTypeSizeBits(type);
        return {.sample_type = fmt::format("{}-bit{}", bits, floating ? " float" : sign),
                .bits = bits,
                .level = floating ? 0.0 : 1.0};
    }

    // A packed height is a void where all three colours are nodata. Any one of them often is, by chance.
    void void_nodata_colour(const Window& window, Heightfield& field) const {
        std::vector<std::uint8_t> known(field.heights.size());
        std::vector<std::uint8_t> of_band(known.size());
        for (int i = 0; i < 3; ++i) {
            bands_.read(gdal_.GDALGetMaskBand(bands_.band(i)), window, GdalLibrary::byte, of_band.data(), 1);
            for (std::size_t j = 0; j < known.size(); ++j) known[j] |= of_band[j];
        }
        for (std::size_t i = 0; i < known.size(); ++i) {
            if (known[i] == 0) field.heights[i] = std::numeric_limits<float>::quiet_NaN();
        }
    }

    const GdalLibrary& gdal_ = load_gdal();
    std::filesystem::path path_;
    GdalBands bands_;
    ReadOptions options_;
    int band_ = 0;
    bool is_survey_ = false;
    bool is_image_ = false;
    bool is_transposed_ = false;
};

// A handle serves one thread at a time, so threads that read at once each open the file.
class GdalHandles {
public:
    GdalHandles(std::function<std::unique_ptr<GdalHeights>()> open, std::unique_ptr<GdalHeights> first)
        : open_(std::move(open)) {
        idle_.push_back(std::move(first));
    }

    Heightfield read(const Window& window, Remarks& remarks) {
        std::unique_ptr<GdalHeights> file;
        if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
            file = std::move(idle_.back());
            idle_.pop_back();
        }
        if (!file) file = open_();
        Heightfield heights = file->read(window, remarks);
        const std::scoped_lock lock(mutex_);
        idle_.push_back(std::move(file));
        return heights;
    }

private:
    std::function<std::unique_ptr<GdalHeights>()> open_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<GdalHeights>> idle_;
};

}  // namespace

std::optional<Raster> open_gdal_raster(const std::filesystem::path& path, const ReadOptions& options, bool is_placed,
                                       Remarks& remarks) {
    auto file = std::make_unique<GdalHeights>(path, options);
    if (!file->is_open()) return std::nullopt;
    Raster raster = file->describe(is_placed, remarks);
    const auto open_again = [=] {
        auto again = std::make_unique<GdalHeights>(path, options);
        if (!again->is_open()) refuse_cut_file();
        Remarks unheard;
        again->describe(is_placed, unheard);
        return again;
    };
    const auto handles = std::make_shared<GdalHandles>(open_again, std::move(file));
    raster.read_part = [handles](const Window& window, Remarks& later) { return handles->read(window, later); };
    return raster;
}

std::optional<Pixels> read_gdal_pixels(const std::filesystem::path& path, const SizeCheck& check_size) {
    const GdalSession session;
    const GdalBands bands(path);
    if (!bands.dataset.get() || !bands.has_whole_pixels()) return std::nullopt;
    check_size(bands.whole.columns, bands.whole.rows);
    bands.check_last_sample(bands.whole);
    return bands.pixels(bands.whole);
}

void apply_mask_file(const std::filesystem::path& mask, int band, const Window& whole, const Window& window,
                     Heightfield& field) {
    const GdalSession session;
    try {
        const GdalBands bands(mask);
        if (!bands.dataset.get()) throw Error("it is no TIFF; make it again or remove it");
        if (bands.whole.columns != whole.columns || bands.whole.rows != whole.rows) {
            throw Error(fmt::format("it is {} x {} samples, and not {} x {}; make it again or remove it",
                                    bands.whole.columns, bands.whole.rows, whole.columns, whole.rows));
        }
        bands.void_where_zero(bands.band(band < bands.count ? band : 0), window, field);
    } catch (const Error& error) {
        throw Error(fmt::format("its mask {}: {}", path_text(mask.filename()), error.what()));
    }
}

}  // namespace terrabake
