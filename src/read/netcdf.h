// What GDAL and the netCDF library would let pass in a netCDF file.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "read/bytes.h"

namespace terrabake {

/// As GDAL takes a list of drivers.
inline constexpr std::array<const char*, 2> netcdf_driver{"netCDF", nullptr};

/// By a file's first bytes. Version 4 is HDF5.
bool is_netcdf(std::string_view head);

/// Throws Error for a file that is cut short, keeps any of its data in other files, or names one in a
/// coordinate system.
void check_netcdf(const std::filesystem::path& path);

/// What a grid's own dimensions say, of which GDAL takes the last for x whatever it is.
struct NetcdfAxes {
    bool is_transposed = false;  ///< Its rows run northward or southward.
    bool is_in_degrees = false;
    std::optional<double> metres_per_unit;
};

/// For a file that has passed `check_netcdf`. `variable` may lie in a group.
NetcdfAxes netcdf_axes(const std::filesystem::path& path, const std::string& variable);

/// The length that the header of a file of version 1, 2 or 5 calls for. Throws Error where `head` ends within it.
double classic_netcdf_bytes(Bytes head);

}  // namespace terrabake
