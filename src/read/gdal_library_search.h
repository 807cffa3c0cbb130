// Where GDAL may be on Windows, which has no one place for libraries.
#pragma once

#include <string>
#include <vector>

namespace terrabake {

/// The whole paths of the GDALs that are there, best first. None depends on the current folder.
std::vector<std::string> installed_gdal_libraries();

}  // namespace terrabake
