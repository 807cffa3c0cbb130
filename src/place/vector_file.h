#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/features.h"

namespace terrabake {

/// Features in their file's own coordinates.
struct VectorLayer {
    std::string crs;  ///< Empty where the file does not say.
    Features features;
    bool is_surely_on_earth = false;  ///< As GPX and KML are, where GeoJSON only claims to be.
};

/// The layers that hold something. Errors leave the file's name to the caller.
std::vector<VectorLayer> read_vector_file(const std::filesystem::path& path);

}  // namespace terrabake
