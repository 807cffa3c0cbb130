// read -> shape -> mesh -> pack -> dress. outputs.h goes on from there.
#pragma once

#include <filesystem>
#include <vector>

#include "bake/material_cache.h"
#include "bake/progress.h"
#include "bake/recipe.h"
#include "bake/report.h"

namespace terrabake {

/// Those of the recipe's own set, if it has one.
std::vector<std::filesystem::path> material_files_of(const Recipe& recipe);

/// Every file that a bake reads, the first input first.
std::vector<std::filesystem::path> files_read_by(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe,
                                                 const std::vector<std::filesystem::path>& material_files);

/// Several inputs, or a folder, make a mosaic. With null `materials` the terrain is its mesh alone, with nothing on it.
/// Adds its remarks and times to `report`.
Terrain bake_terrain(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe, MaterialCache* materials,
                     BakeReport& report, const Progress& progress = {});

}  // namespace terrabake
