// From a baked terrain to the files that were asked for.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bake/formats.h"
#include "bake/output_files.h"
#include "bake/pipeline.h"
#include "bake/progress.h"
#include "bake/recipe.h"
#include "bake/report.h"
#include "core/heightfield.h"

namespace terrabake {

/// What outputs are called where nobody says: a file's name without its extension, or a folder's name.
std::filesystem::path default_name(const std::filesystem::path& input);

/// The least that these outputs need.
Stages stages_for(const std::vector<Output>& outputs, const WriteOptions& options);

/// Whether any needs the maps' texels. See `DressOptions::draws_maps`.
bool draws_maps(const std::vector<Output>& outputs, const WriteOptions& options);

/// The kind of folder that a format is, or null for one that is a file.
const FolderKind* folder_kind(Format format);

/// Their paths, with those of the `pieces` in place of an STL that was split, and terrain.json for a bundle.
std::vector<std::filesystem::path> files_written(const std::vector<Output>& outputs,
                                                 const std::vector<std::string>& pieces);

/// Throws a usage Error if there is a bed and nothing to split.
void check_split(const std::vector<Output>& outputs, const WriteOptions& options);

/// Throws a usage Error for an output that the recipe cannot give.
void check_outputs(const std::vector<Output>& outputs, const Recipe& recipe);

/// Warns of overlays that none of the outputs can show.
void warn_of_unseen_overlays(const std::vector<Output>& outputs, const Recipe& recipe, Remarks& remarks);

/// Claims their paths, before the long work.
void add_outputs(const std::vector<Output>& outputs, OutputFiles& files);

/// Writes each output into `files`, unpublished, and lists them in `report`. A bundle takes its heights from `samples`,
/// the grid that the terrain was meshed from, and from the mesh if there is none or it is empty.
void write_outputs(const Terrain& terrain, const std::vector<Output>& outputs, const WriteOptions& options,
                   OutputFiles& files, BakeReport& report, const Progress& progress = {},
                   const Heightfield* samples = nullptr);

/// Counting a large mesh's points takes a while, so it is left to those who print them.
void add_figures(const Terrain& terrain, BakeReport& report);

/// JSON has the figures of a .tbk even where none is written. This finds them, unless `report` has them already.
void add_tbk_sizes(const Terrain& terrain, const WriteOptions& options, BakeReport& report);

}  // namespace terrabake
