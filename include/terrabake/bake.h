// The baker. Link terrabake::terrabake.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "terrabake/error.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// The options of `terrabake bake` by name, such as {{"size", "60cm"}, {"grass", "off"}, {"invert", "true"}}.
/// One that may be repeated takes a value on each line, as in {"overlay", "route.gpx\npeaks.geojson"}.
using BakeOptions = std::map<std::string, std::string>;

/// Bakes a heightmap or an OBJ exactly as the program does, on the caller's oneTBB arena.
/// Adds to `warnings` if it is given. Safe to call from many threads. Throws Error.
Terrain bake(const std::filesystem::path& input, const BakeOptions& options = {},
             std::vector<std::string>* warnings = nullptr);

/// The same for a mosaic of surveys, or of folders of them. Where they overlap, the later one wins.
Terrain bake_mosaic(const std::vector<std::filesystem::path>& inputs, const BakeOptions& options = {},
                    std::vector<std::string>* warnings = nullptr);

/// Bakes a world, as `terrabake bake --lod` does, into a .tbk or any other output of a world. A call that was stopped
/// resumes. With {"lod", "true"}, the two functions above give only the world's root.
void bake_world(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
                const BakeOptions& options = {}, std::vector<std::string>* warnings = nullptr);

/// Writes a .tbk, .glb, .obj, .stl, .csv or .png, whole or not at all. Of the options it heeds "glb-plain", "format",
/// "water" and "split". Throws Error for a terrain that breaks the rules of terrain.h.
void save(const Terrain& terrain, const std::filesystem::path& output, const BakeOptions& options = {},
          std::vector<std::string>* warnings = nullptr);

/// Such as "2.0.0".
std::string_view version();

}  // namespace terrabake
