#include "read/read.h"

#include <fmt/core.h>

#include "core/file_bytes.h"
#include "core/limits.h"
#include "read/images.h"

namespace terrabake {
namespace {

Pixels decode_image(const std::filesystem::path& path) {
    const std::vector<std::byte> file = read_file_bytes(path, limits::raster_file_bytes);
    try {
        if (!text_of(file).starts_with("\x89PNG")) throw Error("it is not a PNG; convert it to one");
        return decode_png(file, check_grid);
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", path_text(path), error.what()), error.kind());
    }
}

}  // namespace

Source read_source(const std::filesystem::path& path, const ReadOptions& options, Remarks& remarks) {
    Source source = heights_from_pixels(decode_image(path), options, remarks);
    source.name = path_text(path);
    return source;
}

Image read_picture(const std::filesystem::path& path) {
    return picture_from_pixels(decode_image(path));
}

Grass read_tuft(const std::filesystem::path& path) {
    throw Error(fmt::format("{}: this build reads no OBJ; use the built-in tuft", path_text(path)));
}

}  // namespace terrabake
