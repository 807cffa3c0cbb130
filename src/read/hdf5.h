#pragma once

#include <filesystem>

namespace terrabake {

/// Throws Error for an HDF5 file that keeps any of its data in other files, or names one in a coordinate system.
void check_hdf5(const std::filesystem::path& path);

}  // namespace terrabake
