// read -> shape -> mesh -> pack -> dress. outputs.h goes on from there.
#pragma once

#include <filesystem>
#include <vector>

#include "bake/material_cache.h"
#include "bake/progress.h"
#include "bake/recipe.h"
#include "bake/report.h"

namespace terrabake {

/// Several inputs, or a folder, make a mosaic. With null `materials` the terrain is its mesh alone, with nothing on it.
/// Adds its remarks and times to `report`.
Terrain bake_terrain(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe, MaterialCache* materials,
                     BakeReport& report, const Progress& progress = {});

}  // namespace terrabake
