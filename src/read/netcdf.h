// What the netCDF library would let pass, checked before GDAL hands it a file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "read/bytes.h"

namespace terrabake {

/// By a file's first bytes. Version 4 is HDF5.
bool is_netcdf(std::string_view head);

/// Throws Error for a file that is cut short, or that keeps any of its data in other files.
void check_netcdf(const std::filesystem::path& path);

/// The length that the header of a file of version 1, 2 or 5 calls for. Throws Error where `head` ends within it.
double classic_netcdf_bytes(Bytes head);

}  // namespace terrabake
