// From a world, or any other .tbk, to the files that were asked for.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "bake/formats.h"
#include "bake/output_files.h"
#include "bake/progress.h"
#include "bake/report.h"
#include "terrabake/world.h"

namespace terrabake {

/// As `write_outputs`. A tileset has every level down to `level`, and with no `level` a picture has the tiles that it
/// needs. Any other output has one level. If the caller `wants_figures`, they are that level's, or else the world's.
void write_world_outputs(const World& world, const std::vector<Output>& outputs, std::optional<std::uint32_t> level,
                         const WriteOptions& options, OutputFiles& files, BakeReport& report,
                         const Progress& progress = {}, bool wants_figures = false);

}  // namespace terrabake
