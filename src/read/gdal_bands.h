#pragma once

#include <algorithm>
#include <bit>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/limits.h"
#include "read/gdal_dataset.h"
#include "read/pixels.h"
#include "terrabake/error.h"

namespace terrabake {

using GdalHandle = GdalLibrary::Handle;

/// The bands of an open raster. Every call but the constructor's needs a session.
class GdalBands {
public:
    explicit GdalBands(const std::filesystem::path& path) : dataset(path, GdalDataset::Kind::raster) {
        if (!dataset.get()) return;
        const GdalSession session;
        count = gdal_.GDALGetRasterCount(dataset.get());
        if (count == 0) refuse_damaged("it has no band");
        whole = {0, 0, gdal_.GDALGetRasterXSize(dataset.get()), gdal_.GDALGetRasterYSize(dataset.get())};
    }

    GdalHandle band(int number) const { return gdal_.GDALGetRasterBand(dataset.get(), number + 1); }
    int type(int number = 0) const { return gdal_.GDALGetRasterDataType(band(number)); }
    bool has_whole_pixels() const {
        return count <= 4 && (type() == GdalLibrary::byte || type() == GdalLibrary::uint16);
    }

    std::optional<int> alpha() const {
        for (int i = count - 1; i > 0; --i) {
            if (gdal_.GDALGetRasterColorInterpretation(band(i)) == GdalLibrary::alpha_band) return i;
        }
        return std::nullopt;
    }

    // A file that claims more than it holds fails here, before memory is taken for all of it.
    void check_last_sample(const Window& window) const {
        float last = 0;
        read(band(0), {window.left + window.columns - 1, window.top + window.rows - 1, 1, 1}, GdalLibrary::float32,
             &last, sizeof last);
    }

    // A few rows of blocks at a time, since GDAL would otherwise keep a second copy of the whole window.
    void read(GdalHandle from, const Window& window, int as_type, void* buffer, int pixel_bytes) const {
        const GdalSession session;
        const std::int64_t block = block_rows(from);
        const std::int64_t step = block * ((256 + block - 1) / block);
        const auto columns = static_cast<int>(window.columns);
        for (std::int64_t top = window.top, bottom = 0; top < window.top + window.rows; top = bottom) {
            bottom = std::min((top / step + 1) * step, window.top + window.rows);
            const auto rows = static_cast<int>(bottom - top);
            void* out = static_cast<std::byte*>(buffer) + (top - window.top) * columns * pixel_bytes;
            if (gdal_.GDALRasterIO(from, 0, static_cast<int>(window.left), static_cast<int>(top), columns, rows, out,
                                   columns, rows, as_type, pixel_bytes, columns * pixel_bytes) != 0) {
                refuse_damaged(session.complaint);
            }
            gdal_.GDALFlushRasterCache(from);
            for (int i = 0; i < count; ++i) gdal_.GDALFlushRasterCache(band(i));
        }
        if (complaint.empty()) complaint = session.complaint;
    }

    // As floats, since an alpha band has the heights' own type.
    void void_where_zero(GdalHandle mask, const Window& window, Heightfield& field) const {
        const std::int64_t step = std::max(block_rows(mask), 1024);
        std::vector<float> known;
        for (std::int64_t top = 0; top < window.rows; top += step) {
            const Window part{window.left, window.top + top, window.columns, std::min(step, window.rows - top)};
            known.resize(static_cast<std::size_t>(part.columns * part.rows));
            read(mask, part, GdalLibrary::float32, known.data(), sizeof(float));
            float* heights = &field.at(0, static_cast<int>(top));
            for (std::size_t i = 0; i < known.size(); ++i) {
                if (!(known[i] > 0)) heights[i] = std::numeric_limits<float>::quiet_NaN();
            }
        }
    }

    // Zeros where there is no window, to learn what the pixels would be like.
    Pixels pixels(const std::optional<Window>& window) const {
        const int value_bytes = type() == GdalLibrary::byte ? 1 : 2;
        const GdalHandle palette = count == 1 && value_bytes == 1 ? gdal_.GDALGetRasterColorTable(band(0)) : nullptr;
        Pixels pixels{.width = window ? static_cast<int>(window->columns) : 1,
                      .height = window ? static_cast<int>(window->rows) : 1,
                      .channels = palette ? 3 : count,
                      .bits = 8 * value_bytes,
                      .big_endian = std::endian::native == std::endian::big};
        const int pixel_bytes = pixels.channels * value_bytes;
        pixels.row_bytes = static_cast<std::size_t>(pixels.width) * pixel_bytes;
        const std::shared_ptr<std::uint8_t> data = pixel_buffer(pixels.row_bytes * pixels.height);
        pixels.data = data;
        if (!window) {
            std::fill_n(data.get(), pixel_bytes, 0);
            return pixels;
        }
        for (int i = 0; i < count; ++i) {
            read(band(i), *window, type(), data.get() + static_cast<std::ptrdiff_t>(i) * value_bytes, pixel_bytes);
        }
        for (std::size_t i = 0; palette && i < pixels.row_bytes * pixels.height; i += 3) {
            std::uint8_t* pixel = data.get() + i;
            const GdalLibrary::Colour* colour = gdal_.GDALGetColorEntry(palette, pixel[0]);
            if (!colour) throw Error("a pixel is outside its palette; save or copy it again");
            pixel[0] = static_cast<std::uint8_t>(colour->red);
            pixel[1] = static_cast<std::uint8_t>(colour->green);
            pixel[2] = static_cast<std::uint8_t>(colour->blue);
        }
        return pixels;
    }

    GdalDataset dataset;
    Window whole;
    int count = 0;
    mutable std::string complaint;  ///< The first from reading samples.

private:
    // GDAL allocates a whole block of every band to read any of it.
    int block_rows(GdalHandle of) const {
        int columns = 0;
        int rows = 0;
        gdal_.GDALGetBlockSize(of, &columns, &rows);
        const auto samples = std::clamp<std::int64_t>(whole.columns * whole.rows, 1 << 24, limits::grid_samples);
        if (rows < 1 || 1.0 * columns * rows * count > 4.0 * static_cast<double>(samples)) {
            throw Error("its blocks are too large to read; save it again with one band and ordinary tiles");
        }
        return rows;
    }

    const GdalLibrary& gdal_ = load_gdal();
};

}  // namespace terrabake
