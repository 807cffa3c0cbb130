// From a recipe to a journal of a world's tiles.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <vector>

#include "bake/batch/batch.h"
#include "bake/material_cache.h"
#include "bake/progress.h"
#include "bake/recipe.h"
#include "bake/report.h"
#include "bake/work_folder.h"
#include "world/bake/journal.h"

namespace terrabake {

/// Adds the shard's finished journal, which lies in `folder`, to `journals`. `progress` must not be empty.
void bake_tiles(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe, const Shard& shard,
                MaterialCache& materials, WorkFolder& folder, std::deque<world::Journal>& journals, BakeReport& report,
                const Progress& progress);

}  // namespace terrabake
