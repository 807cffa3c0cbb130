#include "place/drape.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <utility>

#include "core/file_bytes.h"
#include "core/naming_file.h"
#include "material/mips.h"
#include "place/drape_source.h"

namespace terrabake {
namespace {

Image draped(const std::filesystem::path& path, const ModelFrame& frame, Remarks& remarks) {
    DrapeSource source(path, frame, remarks);
    const glm::dvec2 own = source.pixels_across();
    const double shrinking = std::max(std::max(own.x, own.y) / max_drape_side, 1.0);
    const glm::ivec2 size(glm::clamp(4.0 * glm::ceil(own / shrinking / 4.0 - 1e-3), 4.0, 1.0 * max_drape_side));
    if (shrinking > 1.01) {
        remarks.warnings.push_back(
            fmt::format("{} has {:.0f} x {:.0f} pixels over the model, and is shrunk to the limit of {} a side; a "
                        "smaller part keeps its detail",
                        path_text(path), own.x, own.y, max_drape_side));
    }
    const glm::dvec2 middle = glm::dvec2(size) / 2.0;
    const glm::ivec2 border(glm::round(middle * (1.0 - frame.inner_size / frame.size)));
    const Warp warp = source.warp_onto(grid_over(frame, size.x, size.y), size);
    const DrapeSource::Part part =
        source.take_all(warp, static_cast<int>(std::min(std::round(shrinking), 4096.0)), max_drape_side, remarks);
    Image drape = part.warped(warp, size, border, size - border);
    source.check_has_data(drape);
    return drape;
}

}  // namespace

Image drape_picture(const std::filesystem::path& path, const ModelFrame& frame, Remarks& remarks) {
    return naming_file(path_text(path), [&] { return draped(path, frame, remarks); });
}

Texture drape_texture(Image picture) {
    const bool is_opaque = std::ranges::all_of(picture.pixels, [](const Rgba8& pixel) { return pixel[3] == 255; });
    return mipmapped_texture(std::move(picture), is_opaque ? TextureFormat::bc1_srgb : TextureFormat::bc3_srgb);
}

Texture read_drape(const std::filesystem::path& path, const ModelFrame& frame, Remarks& remarks) {
    return drape_texture(drape_picture(path, frame, remarks));
}

}  // namespace terrabake
