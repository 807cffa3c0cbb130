// The viewer in a headset, through OpenXR. It calls only what UWP allows.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace terrabake::xr {

/// Shows a terrain as a hologram until the user closes the app, and outlasts the loss of session, device or runtime.
///
/// `source` is a .tbk, shown again whenever it changes, or a folder, whose newest .tbk is shown. While a folder has
/// none, `sample` stands in, if it exists. Throws Error where there is no terrain, runtime or headset.
void run_headset(const std::filesystem::path& source, const std::filesystem::path& sample,
                 const std::function<void(std::string_view)>& warn);

}  // namespace terrabake::xr
