#include "deploy/deploy.h"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>

#include "core/file_bytes.h"
#include "core/geometry.h"
#include "core/units.h"
#include "deploy/portal.h"
#include "terrabake/error.h"
#include "terrabake/tbk.h"

namespace terrabake {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t largest_upload = std::uint64_t{2} << 30;

std::string windows_file_name(const fs::path& path) {
    std::string name = path_text(path.filename());
    const auto forbidden = [](char letter) {
        return static_cast<unsigned char>(letter) < ' ' ||
               std::string_view(R"(<>:"/\|?*)").find(letter) != std::string_view::npos;
    };
    std::replace_if(name.begin(), name.end(), forbidden, '_');
    return name;
}

bool has_package_extension(const fs::path& path) {
    const std::string extension = lower_case(path_text(path.extension()));
    return extension == ".msix" || extension == ".appx" || extension == ".msixbundle" || extension == ".appxbundle";
}

/// In order of name. Windows tools vary the letter case of these folders, and a missing one holds nothing.
std::vector<fs::path> folder_entries(const fs::path& folder) {
    std::error_code missing;
    std::vector<fs::path> entries(fs::directory_iterator(folder, missing), fs::directory_iterator{});
    std::sort(entries.begin(), entries.end());
    return entries;
}

fs::path entry_named(const fs::path& folder, const std::string& name) {
    for (const fs::path& entry : folder_entries(folder)) {
        if (lower_case(path_text(entry.filename())) == lower_case(name)) return entry;
    }
    return {};
}

std::vector<PackageFile> read_package(const fs::path& package) {
    std::vector<PackageFile> files;
    const auto add = [&](const fs::path& path, bool is_dependency) {
        files.push_back({{windows_file_name(path), read_file_bytes(path, largest_upload)},
                         is_dependency,
                         is_dependency ? read_package_identity(path) : std::nullopt});
    };
    if (!has_package_extension(package)) {
        throw Error(
            fmt::format("{}: not an app package; give the .msix or .appx that scripts/package-hololens.ps1 builds",
                        path_text(package)));
    }
    add(package, false);
    const fs::path folder = fs::absolute(package).parent_path();
    for (const fs::path& entry : folder_entries(entry_named(entry_named(folder, "Dependencies"), "ARM64"))) {
        if (has_package_extension(entry)) add(entry, true);
    }
    if (const fs::path certificate = entry_named(folder, path_text(package.stem()) + ".cer"); !certificate.empty()) {
        add(certificate, false);
    }
    return files;
}

}  // namespace

std::string name_on_device(const fs::path& terrain) {
    const std::string name = windows_file_name(terrain);
    return lower_case(path_text(terrain.extension())) == ".tbk" ? name : name + ".tbk";
}

Delivery prepare_delivery(const fs::path& terrain, const fs::path& package) {
    Delivery delivery{{name_on_device(terrain), read_file_bytes(terrain, largest_upload)}};
    try {
        const Terrain decoded = decode_tbk(delivery.terrain.bytes);
        delivery.triangles = triangle_count(decoded.geometry) +
                             decoded.grass.instances.size() * (decoded.grass.indices.size() / 3) +
                             (decoded.water.indices.size() + decoded.markings.indices.size()) / 3;
    } catch (const Error& damage) {
        throw Error(fmt::format("{}: {}", path_text(terrain), damage.what()));
    }
    if (!package.empty()) delivery.package = read_package(package);
    return delivery;
}

std::string deploy(const Delivery& delivery, const Device& device, const DeployProgress& progress) {
    PortalConnection portal(device);
    const std::vector<InstalledApp> installed = list_apps(portal);
    std::optional<InstalledApp> viewer = find_viewer(installed);
    if (!delivery.package.empty()) {
        install_app(portal, delivery.package, installed, [&](double fraction) { progress("install", fraction); });
        viewer = find_viewer(list_apps(portal));
        if (!viewer) {
            throw Error(
                fmt::format("{}: it was installed, but is not the terrabake viewer; give the package that "
                            "scripts/package-hololens.ps1 builds",
                            delivery.package.front().file.name));
        }
    }
    if (!viewer) {
        throw Error(
            fmt::format("{}: the terrabake viewer is not installed; add --install PACKAGE.msix, which "
                        "scripts/package-hololens.ps1 builds",
                        device.origin));
    }
    upload_to_app(portal, *viewer, delivery.terrain, [&](double fraction) { progress("upload", fraction); });
    launch_app(portal, *viewer);
    return viewer->package;
}

}  // namespace terrabake
