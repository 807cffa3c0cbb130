// The viewer in a headset, through OpenXR. It calls only what UWP allows.
#pragma once

#include <filesystem>
#include <optional>

#include "viewer/xr/player.h"
#include "viewer/xr/terrains.h"

namespace terrabake::xr {

/// Shows a terrain as a hologram until the user closes the app, and outlasts the loss of session, device, runtime or
/// connection.
///
/// `source` is a .tbk, shown again whenever it changes, or a folder, whose newest .tbk is shown. After a folder's own
/// comes `sample`, if it exists. With a `player`, the runtime must be Microsoft's for Remoting.
/// Throws Error where there is no terrain, runtime or headset.
void run_headset(const std::filesystem::path& source, const std::filesystem::path& sample, const Log& log,
                 const std::optional<PlayerAddress>& player = std::nullopt);

}  // namespace terrabake::xr
