// libdeflate inflates only whole streams, so this is zlib's work.
#include "read/png_rows.h"

#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <memory>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "read/images.h"
#include "read/png_filters.h"
#include "read/png_layout.h"

namespace terrabake {
namespace {

Bytes bytes_in(const std::string& text) {
    return std::as_bytes(std::span(text));
}

// Gives the pixels' compressed data in runs, and keeps the small chunks that it passes.
class PngChunks {
public:
    explicit PngChunks(const std::filesystem::path& path) : stream_(path, std::ios::binary) {
        take(png_signature_bytes);
        next_run();
    }

    /// Empty after the last.
    std::string& next_data() {
        while (type_ != "IEND") {
            next_run();
            if (type_ == "IDAT" && !run_.empty()) return run_;
        }
        run_.clear();
        return run_;
    }

    std::string header;
    std::string colours;
    std::optional<std::string> transparency;

private:
    std::string take(std::size_t count) {
        std::string bytes(count, '\0');
        if (!stream_.read(bytes.data(), static_cast<std::streamsize>(count))) refuse_cut_file();
        offset_ += count;
        return bytes;
    }

    void next_run() {
        if (left_ == 0) {
            start_ = offset_;
            left_ = big_endian_at(bytes_in(take(4)), 0, 4);
            type_ = take(4);
            checksum_ = libdeflate_crc32(0, type_.data(), type_.size());
        }
        run_ = take(std::min<std::uint32_t>(left_, 1 << 16));
        left_ -= static_cast<std::uint32_t>(run_.size());
        checksum_ = libdeflate_crc32(checksum_, run_.data(), run_.size());
        if (left_ == 0 && checksum_ != big_endian_at(bytes_in(take(4)), 0, 4)) refuse_png_chunk(start_);
        if ((type_ == "IHDR") != (start_ == png_signature_bytes)) refuse_png("its header is out of place");
        if (type_ == "IHDR") header = run_;
        if (type_ == "PLTE") colours = run_;
        if (type_ == "tRNS") transparency = run_;
    }

    std::ifstream stream_;
    std::string type_;
    std::string run_;
    std::uint64_t offset_ = 0;
    std::uint64_t start_ = 0;
    std::uint32_t left_ = 0;
    std::uint32_t checksum_ = 0;
};

class PngInflater {
public:
    explicit PngInflater(const std::filesystem::path& path) : chunks_(path) {
        if (inflateInit(&stream_) != Z_OK) throw std::bad_alloc();
    }
    ~PngInflater() { inflateEnd(&stream_); }
    PngInflater(const PngInflater&) = delete;
    PngInflater& operator=(const PngInflater&) = delete;

    /// False where the stream ends first.
    bool fill(std::span<std::uint8_t> bytes) {
        stream_.next_out = bytes.data();
        stream_.avail_out = static_cast<uInt>(bytes.size());
        for (int status = Z_OK; stream_.avail_out > 0; status = inflate(&stream_, Z_NO_FLUSH)) {
            if (status == Z_STREAM_END) return false;
            if (status != Z_OK) refuse_png_pixels();
            if (stream_.avail_in > 0) continue;
            std::string& run = chunks_.next_data();
            stream_.next_in = reinterpret_cast<Bytef*>(run.data());
            stream_.avail_in = static_cast<uInt>(run.size());
        }
        return true;
    }

private:
    PngChunks chunks_;
    z_stream stream_{};
};

std::string png_number(std::uint64_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

void append_png_chunk(std::vector<std::byte>& file, const std::string& type, const std::string& data) {
    const std::uint32_t checksum = libdeflate_crc32(libdeflate_crc32(0, type.data(), 4), data.data(), data.size());
    const auto append = [&](Bytes bytes) { file.insert(file.end(), bytes.begin(), bytes.end()); };
    append(bytes_in(png_number(data.size()) + type));
    append(bytes_in(data));
    append(bytes_in(png_number(checksum)));
}

class PngRows {
public:
    PngRows(const std::filesystem::path& path, const SizeCheck& check_size)
        : path_(path), small_(path), png_(read_png_header(bytes_in(small_.header))) {
        if (png_.interlaced) return;
        check_size(png_.width, png_.height);
        check_png_claim(png_, png_.row_bytes(png_.width) * png_.height, std::filesystem::file_size(path));
        small_.next_data();
    }

    const PngHeader& header() const { return png_; }

    Pixels first_pixel() const {
        return expanded(std::make_shared<std::vector<std::uint8_t>>(png_.row_bytes(1)), 1, 1);
    }

    Pixels read(const Window& window) {
        check_window_size(window);
        if (!inflater_) {
            for (PngChunks all(path_); !all.next_data().empty();) continue;
        }
        if (!inflater_ || window.top < first_row_) restart();
        // Pixels of under a byte are cut at a whole one.
        const std::int64_t left = window.left / 8 * 8;
        const std::int64_t width = window.left + window.columns - left;
        const std::size_t row_bytes = png_.row_bytes(width);
        const auto rows = std::make_shared<std::vector<std::uint8_t>>(row_bytes * window.rows);
        for (std::int64_t y = 0; y < window.rows; ++y)
            std::memcpy(&(*rows)[y * row_bytes + 1], row(window.top + y) + png_.row_bytes(left), row_bytes - 1);
        Pixels pixels = expanded(rows, width, window.rows);
        const std::int64_t skipped = (window.left - left) * pixels.channels * (pixels.bits == 16 ? 2 : 1);
        pixels.data = {pixels.data, pixels.data.get() + skipped};
        pixels.width = static_cast<int>(window.columns);
        return pixels;
    }

private:
    static constexpr std::int64_t band_rows = 63;

    void restart() {
        inflater_ = std::make_unique<PngInflater>(path_);
        band_.assign(png_.row_bytes(png_.width) * (std::min<std::int64_t>(band_rows, png_.height) + 1), 0);
        first_row_ = row_count_ = 0;
    }

    // Its filter's byte, and then its unfiltered pixels. The band begins with the last row of the one before.
    const std::uint8_t* row(std::int64_t y) {
        const std::size_t row_bytes = png_.row_bytes(png_.width);
        while (y >= first_row_ + row_count_) {
            std::memmove(band_.data() + 1, &band_[row_count_ * row_bytes + 1], row_bytes - 1);
            first_row_ += row_count_;
            row_count_ = std::min(band_rows, png_.height - first_row_);
            if (!inflater_->fill({&band_[row_bytes], row_count_ * row_bytes})) refuse_png_pixels();
            if (std::uint8_t more = 0; first_row_ + row_count_ == png_.height && inflater_->fill({&more, 1}))
                refuse_png_pixels();
            unfilter_png(band_.data(), row_bytes, row_count_ + 1, std::max(png_.channels * png_.bits / 8, 1));
        }
        return &band_[(y - first_row_ + 1) * row_bytes];
    }

    // Rows with a palette, a colour key or packed bits become a PNG of their own, for the decoder of whole files.
    Pixels expanded(const std::shared_ptr<std::vector<std::uint8_t>>& rows, std::int64_t width,
                    std::int64_t height) const {
        if (!png_.palette && png_.bits >= 8 && !small_.transparency) {
            return {"PNG", static_cast<int>(width), static_cast<int>(height), png_.channels, png_.bits,
                    true,  png_.row_bytes(width),   {rows, rows->data() + 1}};
        }
        uLongf length = compressBound(static_cast<uLong>(rows->size()));
        std::string data(length, '\0');
        if (compress2(reinterpret_cast<Bytef*>(data.data()), &length, rows->data(), static_cast<uLong>(rows->size()),
                      Z_NO_COMPRESSION) != Z_OK) {
            throw std::bad_alloc();
        }
        data.resize(length);
        const Bytes signature = std::as_bytes(std::span("\x89PNG\r\n\x1A\n", png_signature_bytes));
        std::vector<std::byte> file(signature.begin(), signature.end());
        append_png_chunk(file, "IHDR", png_number(width) + png_number(height) + small_.header.substr(8));
        if (png_.palette) append_png_chunk(file, "PLTE", small_.colours);
        if (small_.transparency) append_png_chunk(file, "tRNS", *small_.transparency);
        append_png_chunk(file, "IDAT", std::exchange(data, {}));
        append_png_chunk(file, "IEND", "");
        return decode_png(std::move(file), [](std::int64_t, std::int64_t) {});
    }

    std::filesystem::path path_;
    PngChunks small_;  ///< Read up to the pixels.
    PngHeader png_;
    std::unique_ptr<PngInflater> inflater_;
    std::vector<std::uint8_t> band_;
    std::int64_t first_row_ = 0;
    std::int64_t row_count_ = 0;
};

// As `heights_from_pixels` would judge the whole. Nearly always the first rows settle it.
bool leaves_alpha_unused(PngRows& file) {
    std::optional<std::uint32_t> first;
    bool varies = false;
    for (const Window& band : pieces_of({0, 0, file.header().width, file.header().height}, file.header().width, 16)) {
        const Pixels pixels = file.read(band);
        for (std::int64_t i = 0; i < band.samples(); ++i) {
            const std::uint8_t* pixel = pixels.data.get() + i / band.columns * pixels.row_bytes + i % band.columns * 4;
            if (pixel[3] != 0) return false;
            const std::uint32_t colour = pixel[0] << 16 | pixel[1] << 8 | pixel[2];
            if (!first) first = colour;
            varies |= colour != *first;
        }
    }
    return varies;
}

}  // namespace

std::optional<Raster> open_png_rows(const std::filesystem::path& path, const ReadOptions& options, bool is_placed,
                                    const SizeCheck& check_size) {
    const auto file = std::make_shared<PngRows>(path, check_size);
    if (file->header().interlaced) return std::nullopt;
    Remarks unheard;
    const Pixels first = file->first_pixel();
    Raster raster = raster_from_pixels(first, options, is_placed, unheard, field_for({0, 0, 1, 1}));
    raster.source.field = {static_cast<int>(file->header().width), static_cast<int>(file->header().height)};
    raster.block_columns = raster.source.field.columns;
    raster.reads_in_order = true;
    const bool is_alpha_unused = raster.is_packed && first.channels == 4 && leaves_alpha_unused(*file);
    raster.read_part = [=](const Window& window, Remarks& remarks) {
        Pixels pixels = file->read(window);
        pixels.is_alpha_unused = is_alpha_unused;
        return raster_from_pixels(pixels, options, is_placed, remarks, field_for(window)).source.field;
    };
    return raster;
}

}  // namespace terrabake
