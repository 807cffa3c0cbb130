// One file, a mosaic, a crop and a reprojection are all the same thing: this rectangle of these files, on this grid.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/remarks.h"
#include "core/source.h"
#include "read/read.h"

namespace terrabake {

/// At most one of `crop`, `around` and `window` may be given.
struct RegionOptions {
    std::optional<std::array<double, 4>> crop;    ///< West, south, east and north. East may be less, across 180.
    std::optional<std::array<double, 2>> around;  ///< Latitude and longitude.
    std::optional<double> radius;                 ///< Metres on the ground from `around` to each side of the square.
    std::optional<std::array<std::int64_t, 4>> window;  ///< Left, top, columns and rows, in samples with north up.
    std::string crs;                                    ///< "EPSG:N" or "local". Empty keeps the source's.

    // These cut the source to the box round an outline, so that size and scale apply to what is kept.
    std::optional<std::filesystem::path> outline;  ///< The box round this file's polygons.
    std::optional<double> aspect;                  ///< The largest central box of this width for its depth.
    bool trims_voids = false;                      ///< The box round the samples that are no voids.

    bool keeps_mesh = false;  ///< Otherwise an OBJ of which a part is wanted is first turned into a grid.
};

/// The inputs, with each folder replaced by the surveys in it, in the order of their names.
std::vector<std::filesystem::path> list_inputs(const std::vector<std::filesystem::path>& inputs);

/// With one file and no options this is `read_source`. Errors name their file.
Source read_region(const std::vector<std::filesystem::path>& inputs, const ReadOptions& read_options,
                   const RegionOptions& unchecked, Remarks& remarks);

struct LazySource;
struct Workspace;

/// The same for a source of any size. Each file is read once, and kept packed in the workspace.
LazySource store_region(const std::vector<std::filesystem::path>& inputs, const ReadOptions& read_options,
                        const RegionOptions& unchecked, const Workspace& workspace, Remarks& remarks);

/// Whether the inputs are one OBJ, which only `read_region` reads.
bool is_one_mesh(const std::vector<std::filesystem::path>& inputs, const ReadOptions& read_options);

}  // namespace terrabake
