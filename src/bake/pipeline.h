// read -> resample -> mesh -> pack -> dress -> write
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "bake/formats.h"
#include "bake/output_files.h"
#include "bake/recipe.h"
#include "bake/report.h"

namespace terrabake {

/// Told of each stage as it starts, and of the fraction done where that is known. Called by one thread at a time.
using Progress = std::function<void(std::string_view activity, double fraction)>;

/// Every file that a bake reads, the input first.
std::vector<std::filesystem::path> files_read_by(const std::filesystem::path& input, const Recipe& recipe,
                                                 const std::vector<std::filesystem::path>& material_files);

/// Whether any of them shows more than the mesh.
bool needs_dressing(const std::vector<Output>& outputs);

/// Throws a usage Error for an output that the recipe cannot give.
void check_outputs(const std::vector<Output>& outputs, const Recipe& recipe);

/// With null `materials` the terrain is its mesh alone, with no layers, maps or grass.
/// Adds its remarks and times to `report`.
Terrain bake_terrain(const std::filesystem::path& input, const Recipe& recipe, const MaterialSet* materials,
                     BakeReport& report, const Progress& progress = {});

/// Writes each output into `files`, unpublished, and completes `report`.
void write_outputs(const Terrain& terrain, const std::vector<Output>& outputs, bool glb_plain, OutputFiles& files,
                   BakeReport& report, const Progress& progress = {});

}  // namespace terrabake
