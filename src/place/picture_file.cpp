#include "place/picture_file.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

#include "place/map_box.h"
#include "place/picture_filters.h"
#include "read/companions.h"
#include "read/formats.h"

namespace terrabake {
namespace {

constexpr std::int64_t longest_decoded_side = 21600;

// Empty for anything but a regular file, so that a pipe is never waited on.
std::string head_of_picture(const std::filesystem::path& path) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) return {};
    std::string head(512, '\0');
    std::ifstream(path, std::ios::binary).read(head.data(), static_cast<std::streamsize>(head.size()));
    return head;
}

// Plain pictures go through the program's own decoders, so that they need no GDAL. Sixteen bits need a stretch, which
// those do not give, but GDAL misreads an interlaced PNG of that depth.
bool is_plain_picture(const std::filesystem::path& path) {
    const std::string head = head_of_picture(path);
    if (head.empty()) return true;
    if (head.starts_with("\x89PNG")) return head[24] != 16 || head[28] != 0;
    return head.starts_with("\xFF\xD8\xFF") || head.starts_with("BM") ||
           is_one_of(extension_of(path), {".tga", ".pgm", ".ppm", ".pnm"});
}

// North up is what heights need. A picture is warped anyway, so it can stay as it is stored.
MapGrid in_stored_order(const RasterHeader& header) {
    MapGrid grid =
        part_of(*header.georeference, {header.flips_columns ? header.columns : 0, header.flips_rows ? header.rows : 0})
            .grid;
    for (const int i : {1, 4}) grid.transform[i] *= header.flips_columns ? -1 : 1;
    for (const int i : {2, 5}) grid.transform[i] *= header.flips_rows ? -1 : 1;
    return grid;
}

void copy_pixels(const Image& from, const Window& window, Image& to, std::int64_t left, std::int64_t top) {
    for (std::int64_t row = 0; row < window.rows; ++row) {
        std::copy_n(&from.at(static_cast<int>(window.left), static_cast<int>(window.top + row)), window.columns,
                    &to.at(static_cast<int>(left), static_cast<int>(top + row)));
    }
}

Image blank_picture(std::int64_t columns, std::int64_t rows) {
    return {static_cast<int>(columns), static_cast<int>(rows),
            std::vector<Rgba8>(static_cast<std::size_t>(columns * rows))};
}

}  // namespace

PictureFile::PictureFile(const std::filesystem::path& given, Remarks& remarks) {
    if (archive_kind(head_of_picture(given))) archive_.emplace(given, promise_of, remarks);
    const std::filesystem::path& path = archive_ ? archive_->file() : given;
    if (is_plain_picture(path)) {
        decoded_ = read_picture(path, longest_decoded_side);

    } else {
        bands_.emplace(path, remarks);
    }
    const RasterHeader header = read_header(path);
    columns = header.columns;
    rows = header.rows;
    if (header.georeference) georeference = in_stored_order(header);
}

Image PictureFile::strip_of(const Window& window, double turn) {
    Image strip = blank_picture(window.columns, window.rows);
    for (const int turns : {-1, 1, 0}) {
        if (turns != 0 && turn == 0) continue;
        const std::int64_t left = std::llround(turns * turn);
        const Window part = overlap_of(Window{left, 0, columns, rows}, window);
        if (part.columns == 0) continue;
        const Window stored{part.left - left, part.top, part.columns, part.rows};
        if (bands_) {
            copy_pixels(bands_->read(stored), {0, 0, part.columns, part.rows}, strip, part.left - window.left, 0);
        } else {
            copy_pixels(decoded_, stored, strip, part.left - window.left, 0);
        }
    }
    return strip;
}

void PictureFile::expose_for(const Window& window, Remarks& remarks) {
    if (bands_) bands_->expose_for(overlap_of(window, Window{0, 0, columns, rows}), remarks);
}

Image PictureFile::take(const Window& window, int block, double turn) && {
    const bool is_all = window.left == 0 && window.columns == columns && window.rows == rows;
    return !bands_ && is_all && block == 1 ? std::move(decoded_) : read(window, block, turn);
}

Image PictureFile::read(const Window& window, int block, double turn) {
    constexpr std::int64_t strip_pixels = 1 << 19;
    const std::int64_t strip_rows = block * (1 + strip_pixels / (window.columns * block));
    Image picture = blank_picture((window.columns + block - 1) / block, (window.rows + block - 1) / block);
    for (std::int64_t top = 0; top < window.rows; top += strip_rows) {
        Image strip =
            strip_of({window.left, window.top + top, window.columns, std::min(strip_rows, window.rows - top)}, turn);
        if (block > 1) strip = shrink_picture(strip, block);
        copy_pixels(strip, {0, 0, strip.width, strip.height}, picture, 0, top / block);
    }
    return picture;
}

}  // namespace terrabake
