// All that a game engine needs of a terrain, as ordinary files that terrain.json describes: see docs/engines.md.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "core/heightfield.h"
#include "core/remarks.h"
#include "terrabake/terrain.h"

namespace terrabake {

inline constexpr std::string_view bundle_manifest = "terrain.json";

struct BundleOptions {
    const Heightfield* samples = nullptr;  ///< What the terrain was meshed from. With none, the mesh gives the heights.
    std::optional<double> collision_error;  ///< Metres.
};

/// Takes a file by its name within the bundle. It is called from many threads.
using BundleSink = std::function<void(const std::string& name, std::string_view content)>;

/// Throws Error if the collision mesh cannot be held to its bound.
void write_bundle(const Terrain& terrain, const BundleOptions& options, const BundleSink& sink, Remarks& remarks);

/// The files that a folder's terrain.json lists, and itself. None if the folder is no bundle.
std::set<std::string> bundle_files(const std::filesystem::path& folder);

}  // namespace terrabake
