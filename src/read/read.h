#pragma once

#include <filesystem>
#include <optional>

#include "core/image.h"
#include "core/remarks.h"
#include "core/source.h"

namespace terrabake {

enum class Channel { r, g, b, a, luma };
enum class Encoding { grey, terrain_rgb, terrarium, rgb24 };

struct RawLayout {
    enum class Type { u8, u16, i16, f32 };

    int columns = 0;
    int rows = 0;
    Type type = Type::u16;
    bool big_endian = false;
};

struct ReadOptions {
    std::optional<Channel> channel;  ///< Red when unset, with a warning if the channels differ.
    Encoding encoding = Encoding::grey;
    std::optional<RawLayout> raw;
    std::optional<UpAxis> up;
    std::optional<double> nodata;
};

Source read_source(const std::filesystem::path& path, const ReadOptions& options, Remarks& remarks);

/// A texture or a mask, in any image format that heights may have.
Image read_picture(const std::filesystem::path& path);

/// An OBJ with Y up, unmoved, with its texture coordinates (top left at 0, 0) and normals, for use as a tuft.
/// Only `vertices` and `indices` are filled.
Grass read_tuft(const std::filesystem::path& path);

}  // namespace terrabake
