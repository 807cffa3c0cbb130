// Takes a baked terrain to the viewer on a HoloLens.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "deploy/device.h"
#include "deploy/portal.h"

namespace terrabake {

/// What is to be sent. The bytes that were verified are the ones that go, even if the file is baked again meanwhile.
struct Delivery {
    UploadFile terrain;
    std::size_t triangles = 0;         ///< All that the viewer may draw.
    std::vector<PackageFile> package;  ///< The app and then what it needs, or nothing where it is installed already.
};

/// Reads and verifies the files. `package` may be empty. Its certificate and `Dependencies/ARM64` go with it where
/// they lie beside it, as Visual Studio leaves them.
Delivery prepare_delivery(const std::filesystem::path& terrain, const std::filesystem::path& package);

/// The name under which the viewer will find a terrain: one that Windows allows, ending in ".tbk".
std::string name_on_device(const std::filesystem::path& terrain);

using DeployProgress = std::function<void(std::string_view step, double fraction)>;

/// Installs the package if there is one, uploads the terrain and launches the viewer, whose full name it returns.
/// The viewer opens only a file whose checksums hold, so an upload that is cut never shows.
std::string deploy(const Delivery& delivery, const Device& device, const DeployProgress& progress);

}  // namespace terrabake
