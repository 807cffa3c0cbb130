#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "core/image.h"
#include "core/remarks.h"
#include "core/source.h"
#include "place/picture_bands.h"
#include "read/archive.h"
#include "read/read.h"

namespace terrabake {

/// A picture of any format and size, in the file's own order of rows and columns.
class PictureFile {
public:
    PictureFile(const std::filesystem::path& given, Remarks& remarks);

    /// Chooses how counts become colours, by this part. Call it before reading.
    void expose_for(const Window& window, Remarks& remarks);

    /// A window, shrunk `block` times. With a `turn` of that many columns it may run on round the Earth.
    Image read(const Window& window, int block, double turn);

    /// The same, for the last time, which may save a copy.
    Image take(const Window& window, int block, double turn) &&;

    std::int64_t columns = 0;
    std::int64_t rows = 0;
    std::optional<MapGrid> georeference;

private:
    Image strip_of(const Window& window, double turn);

    std::optional<UnpackedArchive> archive_;
    std::optional<PictureBands> bands_;
    Image decoded_;  ///< Of a format that cannot be read in part.
};

}  // namespace terrabake
