#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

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

/// Any format that docs/inputs.md lists. The result has at least one sample that is no void, or one triangle.
/// Several threads may read at once.
Source read_source(const std::filesystem::path& path, const ReadOptions& options, Remarks& remarks);

/// The files beside a source that reading it may draw on, such as its .prj, in a fixed order.
std::vector<std::filesystem::path> companion_files(const std::filesystem::path& path);

/// A rough count of a source's samples from its first bytes and its length, for budgeting memory. Zero if unreadable.
std::uint64_t estimate_samples(const std::filesystem::path& path, const ReadOptions& options);

/// A texture or a mask, in any image format that heights may have.
Image read_picture(const std::filesystem::path& path);

/// An OBJ with Y up, unmoved, with its texture coordinates (top left at 0, 0) and normals, for use as a tuft.
/// Only `vertices` and `indices` are filled.
Grass read_tuft(const std::filesystem::path& path);

}  // namespace terrabake
