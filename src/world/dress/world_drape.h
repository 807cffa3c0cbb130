#pragma once

#include <filesystem>
#include <mutex>
#include <string>
#include <vector>

#include "core/model_frame.h"
#include "core/remarks.h"
#include "place/drape_source.h"
#include "world/dress/site.h"

namespace terrabake {

/// A picture over a world. The coarse levels take it from small copies, and the fine ones read the file by window.
class WorldDrape {
public:
    WorldDrape(const std::filesystem::path& path, const WorldGrid& grid, const ModelFrame& frame, Remarks& remarks);

    /// None where the picture has no data. Safe to call from many threads.
    Texture texture(const TileSite& site) const;

private:
    Image picture(const TileSite& site) const;

    std::string name_;
    ModelFrame frame_;
    mutable std::mutex mutex_;
    mutable DrapeSource source_;
    int pixels_in_texel_ = 1;                ///< Along each side, on the last level.
    std::vector<DrapeSource::Part> copies_;  ///< Of all of it, each half as fine as the last.
};

}  // namespace terrabake
