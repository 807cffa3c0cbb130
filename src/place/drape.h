#pragma once

#include <filesystem>

#include "core/image.h"
#include "core/model_frame.h"
#include "core/remarks.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// The longest side of a drape. A finer picture is shrunk to it.
inline constexpr int max_drape_side = 8192;

/// A picture as it lies on the model from rim to rim, at its own resolution, with sides that are multiples of 4. Alpha
/// is 0 where it has no data. With no georeference it lies as the whole source does. Errors name the file.
Image drape_picture(const std::filesystem::path& path, const ModelFrame& frame, Remarks& remarks);

/// Such a picture as `Terrain::drape`.
Texture drape_texture(Image picture);

/// The two in one.
Texture read_drape(const std::filesystem::path& path, const ModelFrame& frame, Remarks& remarks);

}  // namespace terrabake
