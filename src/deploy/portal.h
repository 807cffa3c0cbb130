// The Windows Device Portal's calls that deploying needs.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "deploy/connection.h"

namespace terrabake {

struct InstalledApp {
    std::string package;  ///< Its full name, with version, architecture and publisher.
    std::string app_id;
};

/// The newest installed version of the viewer. Call this first: it also fetches the token that the others need.
std::optional<InstalledApp> find_viewer(PortalConnection& portal);

/// Uploads an app package, which is the first file, with its dependencies, and waits until it is installed.
void install_app(PortalConnection& portal, std::span<const UploadFile> files,
                 const std::function<void(double)>& on_upload);

/// Into the app's LocalState folder.
void upload_to_app(PortalConnection& portal, const InstalledApp& app, const UploadFile& file,
                   const std::function<void(double)>& on_upload);

void launch_app(PortalConnection& portal, const InstalledApp& app);

}  // namespace terrabake
