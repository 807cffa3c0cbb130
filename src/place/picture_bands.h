#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/image.h"
#include "core/remarks.h"
#include "place/stretch.h"
#include "read/gdal_dataset.h"
#include "read/read.h"

namespace terrabake {

/// A raster of any bands and type as a picture, read by window in the file's own order. Errors leave its name to the
/// caller. Any one thread may use it at a time.
class PictureBands {
public:
    PictureBands(const std::filesystem::path& path, Remarks& remarks);

    /// Chooses the stretch by this part, unless the bands are bytes. Call it before `read`.
    void expose_for(const Window& window, Remarks& remarks);

    Image read(const Window& window);

private:
    using Values = std::array<std::vector<float>, 3>;

    void choose_bands(Remarks& remarks);
    void doubt_alpha(const Window& window, Remarks& remarks);
    void read_into(GdalLibrary::Handle band, const Window& window, int type, void* buffer, int pixel_bytes);
    Values values_in(const Window& window);
    bool is_no_data(float red, float green, float blue) const;
    void read_palette(const Window& window, Image& image);
    void read_bytes(const Window& window, Image& image);
    void read_stretched(const Window& window, Image& image);
    void apply_masks(const Window& window, Image& image);

    const GdalLibrary& gdal_ = load_gdal();
    GdalDataset dataset_;
    std::optional<GdalDataset> mask_file_;
    std::string name_;
    std::array<GdalLibrary::Handle, 3> colours_{};  ///< All the same for grey.
    GdalLibrary::Handle alpha_ = nullptr;
    GdalLibrary::Handle palette_ = nullptr;
    std::optional<float> no_data_;
    std::optional<Stretch> stretch_;
};

}  // namespace terrabake
