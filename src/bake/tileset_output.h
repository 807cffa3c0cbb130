// 3D Tiles as an output: a JSON file, and a folder beside it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "bake/formats.h"
#include "bake/output_files.h"
#include "bake/progress.h"
#include "bake/report.h"
#include "terrabake/world.h"

namespace terrabake {

/// Claims both, and makes the folder that they lie in if it is missing.
void add_tileset(const std::filesystem::path& path, OutputFiles& files);

void write_tileset_output(const World& world, const std::filesystem::path& path, std::optional<std::uint32_t> level,
                          const WriteOptions& options, OutputFiles& files, BakeReport& report,
                          const Progress& progress);

}  // namespace terrabake
