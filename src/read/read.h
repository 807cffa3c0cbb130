#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "core/image.h"
#include "core/limits.h"
#include "core/remarks.h"
#include "core/source.h"
#include "core/window.h"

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

    /// Only this part is read, and gets a georeference and a ground size of its own. It must lie within the raster,
    /// and may be one sample wide or all void. For PNG, raw and GDAL's formats, the limit on samples is the window's.
    std::optional<Window> window;
};

/// Any format that docs/inputs.md lists. Without a window, the result has at least one sample that is no void, or one
/// triangle. Several threads may read at once.
Source read_source(const std::filesystem::path& path, const ReadOptions& options, Remarks& remarks);

struct RasterHeader {
    std::int64_t columns = 0;
    std::int64_t rows = 0;
    std::optional<MapGrid> georeference;  ///< As `read_source` would give it, sidecars included.
    bool flips_columns = false;           ///< Whether the file's own order is the reverse of that.
    bool flips_rows = false;
};

/// Of heights or of a picture, of any size. It reads no samples where the format allows that.
RasterHeader read_header(const std::filesystem::path& path, const ReadOptions& options = {});

/// Sets a survey's width and depth from its georeference, as every reader does.
void measure_ground(Source& source, Remarks& remarks);

/// Warns of a survey or a mesh that is many times as high as it is wide, which is nearly always misread.
/// `read_source` does so itself unless it is given a window. `span` is that of heights which the source does not hold.
void warn_of_towering_heights(const Source& source, Remarks& remarks, std::optional<double> span = {});

/// The files beside a source that reading it may draw on, such as its .prj, in a fixed order.
std::vector<std::filesystem::path> companion_files(const std::filesystem::path& path);

/// Whether a file in a folder of tiles is one of them: by its name, or for an image by having a world file.
bool is_survey_name(const std::filesystem::path& path);

/// For a program that is being interrupted: removes the temporary files of the archives that are being read.
void remove_unpacked_archives();

/// The samples that reading a source will hold, from its header, for budgeting memory. For an OBJ it is a guess from
/// the file's length. Zero if unreadable.
std::uint64_t estimate_samples(const std::filesystem::path& path, const ReadOptions& options);

/// A texture or a mask, in any image format that heights may have.
Image read_picture(const std::filesystem::path& path, std::int64_t longest_side = limits::picture_side);

/// An OBJ with Y up, unmoved, with its texture coordinates (top left at 0, 0) and normals, for use as a tuft.
/// Only `vertices` and `indices` are filled.
Grass read_tuft(const std::filesystem::path& path);

}  // namespace terrabake
