// The Windows Device Portal's calls that deploying needs.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "deploy/app_package.h"
#include "deploy/connection.h"

namespace terrabake {

struct InstalledApp {
    std::string package;  ///< Its full name, with version, architecture and publisher.
    std::string app_id;
};

/// An app's package, its certificate, or a framework that it depends on.
struct PackageFile {
    UploadFile file;
    bool is_dependency = false;
    std::optional<PackageIdentity> identity;  ///< Of a dependency, if it could be read.
};

/// Call this first: it also fetches the token that the others need.
std::vector<InstalledApp> list_apps(PortalConnection& portal);

/// Its newest version.
std::optional<InstalledApp> find_viewer(std::span<const InstalledApp> installed);

/// Uploads an app package, which is the first file, with the dependencies that the device lacks, and waits until it is
/// installed.
void install_app(PortalConnection& portal, std::vector<PackageFile> files, std::span<const InstalledApp> installed,
                 const std::function<void(double)>& on_upload);

/// Into the app's LocalState folder.
void upload_to_app(PortalConnection& portal, const InstalledApp& app, const UploadFile& file,
                   const std::function<void(double)>& on_upload);

void launch_app(PortalConnection& portal, const InstalledApp& app);

}  // namespace terrabake
