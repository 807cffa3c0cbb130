// read -> shape -> mesh -> pack -> dress. outputs.h goes on from there.
#pragma once

#include <filesystem>
#include <vector>

#include "bake/material_cache.h"
#include "bake/progress.h"
#include "bake/recipe.h"
#include "bake/report.h"

namespace terrabake {

/// How far a bake goes, so that no work is done for what no output shows. The mesh is the same in each.
enum class Stages { mesh, water, all };

/// Throws a usage Error if there is none.
void name_inputs(const std::vector<std::filesystem::path>& inputs, BakeReport& report);

/// Several inputs, or a folder, make a mosaic. Adds its remarks and times to `report`. After all stages, `samples` gets
/// the grid, if there is one.
Terrain bake_terrain(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe, Stages stages,
                     MaterialCache& materials, BakeReport& report, const Progress& progress = {},
                     Heightfield* samples = nullptr);

}  // namespace terrabake
