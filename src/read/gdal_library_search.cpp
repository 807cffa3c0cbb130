#include "read/gdal_library_search.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <utility>

#include "core/file_bytes.h"
#include "core/units.h"
#include "platform/file.h"
#include "platform/names.h"

namespace terrabake {
namespace {

/// Folders below those that an environment variable lists. The patterns are in lower case.
struct GdalHome {
    const char* variable;
    const char* below;
};

// What the user chose or activated comes before what is merely installed.
constexpr std::array<GdalHome, 16> gdal_homes{{{"TERRABAKE_GDAL", ""},
                                               {"CONDA_PREFIX", "library/bin"},
                                               {"OSGEO4W_ROOT", "bin"},
                                               {"PATH", ""},
                                               {"ProgramFiles", "qgis*/bin"},
                                               {"SystemDrive", "osgeo4w*/bin"},
                                               {"LOCALAPPDATA", "programs/osgeo4w*/bin"},
                                               {"USERPROFILE", "*conda*/library/bin"},
                                               {"USERPROFILE", "*forge*/library/bin"},
                                               {"USERPROFILE", "*conda*/envs/*/library/bin"},
                                               {"USERPROFILE", "*forge*/envs/*/library/bin"},
                                               {"USERPROFILE", ".conda/envs/*/library/bin"},
                                               {"LOCALAPPDATA", "*conda*/library/bin"},
                                               {"LOCALAPPDATA", "*forge*/library/bin"},
                                               {"VCPKG_ROOT", "installed/x64-windows/bin"},
                                               {"VCPKG_INSTALLATION_ROOT", "installed/x64-windows/bin"}}};

// As conda and vcpkg, OSGeo4W and QGIS, and MSYS2 name it.
constexpr std::array gdal_file_names{"gdal.dll", "gdal[3-9][0-9][0-9].dll", "libgdal-*.dll"};

/// With each number as long as any, so that "QGIS 3.40" sorts after "QGIS 3.8".
std::string in_version_order(const std::filesystem::path& path) {
    std::string key;
    std::string number;
    for (const char letter : path_text(path) + ' ') {
        if (letter >= '0' && letter <= '9') {
            number += letter;
            continue;
        }
        if (!number.empty()) key += static_cast<char>(number.size());
        key += std::exchange(number, {});
        key += letter;
    }
    return key;
}

/// The latest version first.
std::vector<std::filesystem::path> entries_like(const std::vector<std::filesystem::path>& folders,
                                                const std::string& pattern) {
    std::vector<std::filesystem::path> found;
    for (const std::filesystem::path& folder : folders) {
        std::error_code failure;
        for (std::filesystem::directory_iterator at(folder, failure), end; !failure && at != end;
             at.increment(failure)) {
            if (platform::matches_wildcards(pattern, lower_case(path_text(at->path().filename()))))
                found.push_back(*at);
        }
    }
    std::ranges::sort(found, std::greater{}, in_version_order);
    return found;
}

/// A relative folder, such as the "." that some have in PATH, is left out.
std::vector<std::filesystem::path> folders_listed_in(const char* variable) {
    const char* const value = std::getenv(variable);
    std::istringstream list(value != nullptr ? value : "");
    std::vector<std::filesystem::path> folders;
    for (std::string entry; std::getline(list, entry, ';');) {
        std::erase(entry, '"');
        if (entry.ends_with(':')) entry += '\\';
        if (!entry.starts_with("\\\\") && !std::filesystem::path(entry).is_absolute()) continue;
        folders.push_back(platform::absolute_path(entry));
    }
    return folders;
}

}  // namespace

std::vector<std::string> installed_gdal_libraries() {
    std::vector<std::string> libraries;
    for (const GdalHome& home : gdal_homes) {
        for (const std::filesystem::path& root : folders_listed_in(home.variable)) {
            std::vector folders{root};
            for (const auto& step : std::filesystem::path(home.below)) folders = entries_like(folders, path_text(step));
            for (const std::filesystem::path& file : entries_like(folders, "*gdal*.dll")) {
                const auto is_its_name = [&](const char* pattern) {
                    return platform::matches_wildcards(pattern, lower_case(path_text(file.filename())));
                };
                if (std::ranges::any_of(gdal_file_names, is_its_name)) libraries.push_back(path_text(file));
            }
        }
    }
    return libraries;
}

}  // namespace terrabake
