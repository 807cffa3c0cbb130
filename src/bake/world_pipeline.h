// open the source -> plan -> bake the tiles into a journal -> assemble. A shard stops at its journal.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "bake/batch/batch.h"
#include "bake/formats.h"
#include "bake/material_cache.h"
#include "bake/output_files.h"
#include "bake/progress.h"
#include "bake/recipe.h"
#include "bake/report.h"
#include "bake/work_folder.h"

namespace terrabake {

/// Where a world goes. `files` has the outputs' paths, and gets their content, unpublished.
struct WorldTarget {
    const std::vector<Output>& outputs;
    OutputFiles& files;
    WorkFolder& folder;
};

/// Gives the root, and fills all of `report`.
Terrain bake_world_files(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe,
                         MaterialCache& materials, const WorldTarget& target, BakeReport& report,
                         const Progress& progress = {});

/// Writes the shard's part to the one output. `report` gets no figures.
void bake_world_part(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe, const Shard& shard,
                     MaterialCache& materials, const WorldTarget& target, BakeReport& report,
                     const Progress& progress = {});

/// The same bytes as one bake would have written. The parts may come in any order.
void merge_world(const std::vector<std::filesystem::path>& parts, const WriteOptions& options,
                 const WorldTarget& target, BakeReport& report, const Progress& progress = {});

}  // namespace terrabake
