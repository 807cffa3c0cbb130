#include <fmt/format.h>

#include <span>
#include <sstream>

#include "bake/files_read.h"
#include "bake/options.h"
#include "bake/outputs.h"
#include "bake/pipeline.h"
#include "bake/world_pipeline.h"
#include "core/file_bytes.h"
#include "tbk/rules.h"
#include "terrabake/bake.h"

namespace terrabake {
namespace {

Recipe recipe_from_names(const BakeOptions& options) {
    SettingsTable table;
    for (const auto& [name, text] : options) table.settings[name].text = text;
    for (const std::string_view name : recipe_schema().lists) {
        const auto entry = table.settings.extract(std::string(name));
        if (!entry) continue;
        std::istringstream lines(entry.mapped().text);
        for (std::string line; std::getline(lines, line);) table.lists[entry.key()].push_back({line});
    }
    return make_recipe(table);
}

void hand_over_warnings(const Remarks& remarks, std::vector<std::string>* warnings) {
    if (warnings != nullptr) warnings->insert(warnings->end(), remarks.warnings.begin(), remarks.warnings.end());
}

/// The writers trust every index, and a caller may have changed anything.
void check_terrain(const Terrain& terrain, const std::filesystem::path& output) {
    if (terrain.tile.level > 0) {
        throw Error(path_text(output) +
                    ": the terrain is a tile of a world, and lacks what its root has; save the "
                    "root, or export a level with terrabake export --level");
    }
    const Geometry& geometry = terrain.geometry;
    const char* fault = tbk::terrain_fault(terrain);
    for (const Chunk& chunk : geometry.chunks) {
        if (fault != nullptr) break;
        fault = tbk::strips_fault(chunk, std::span(geometry.strips).subspan(chunk.first_index, chunk.index_count));
    }
    if (fault == nullptr) return;
    throw Error(fmt::format("{}: the terrain cannot be stored: {}; see terrabake/terrain.h for what it must hold",
                            path_text(output), fault));
}

Terrain bake_and_publish_world(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe,
                               const std::vector<Output>& outputs, WorkFolder& folder, OutputFiles& files,
                               std::vector<std::string>* warnings) {
    MaterialCache materials;
    BakeReport report;
    Terrain root = bake_world_files(inputs, recipe, materials, {outputs, files, folder}, report);
    files.publish();
    folder.discard();
    hand_over_warnings(report.remarks, warnings);
    return root;
}

Terrain bake_root(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe,
                  std::vector<std::string>* warnings) {
    WorkFolder folder;
    OutputFiles none({}, {});
    Terrain root = bake_and_publish_world(inputs, recipe, {}, folder, none, warnings);
    hand_over_warnings({{"a Terrain holds only the root of a world; use bake_world to keep the other levels"}},
                       warnings);
    return root;
}

}  // namespace

Terrain bake(const std::filesystem::path& input, const BakeOptions& options, std::vector<std::string>* warnings) {
    return bake_mosaic({input}, options, warnings);
}

Terrain bake_mosaic(const std::vector<std::filesystem::path>& inputs, const BakeOptions& options,
                    std::vector<std::string>* warnings) {
    const Recipe recipe = recipe_from_names(options);
    if (recipe.lod) return bake_root(inputs, recipe, warnings);
    MaterialCache materials;
    BakeReport report;
    Terrain terrain = bake_terrain(inputs, recipe, Stages::all, materials, report);
    hand_over_warnings(report.remarks, warnings);
    return terrain;
}

void bake_world(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
                const BakeOptions& options, std::vector<std::string>* warnings) {
    BakeOptions with_lod = options;
    with_lod["lod"] = "true";
    const Recipe recipe = recipe_from_names(with_lod);
    const std::vector<Output> outputs{{output, format_of(output)}};
    OutputFiles files({}, files_read_by(inputs, recipe, material_files_of(recipe)));
    add_outputs(outputs, files);
    WorkFolder folder(outputs);
    bake_and_publish_world(inputs, recipe, outputs, folder, files, warnings);
}

void save(const Terrain& terrain, const std::filesystem::path& output, const BakeOptions& options,
          std::vector<std::string>* warnings) {
    const std::vector<Output> outputs{{output, format_of(output)}};
    const WriteOptions write = recipe_from_names(options).write;
    check_terrain(terrain, output);
    BakeReport report{.input = path_text(output)};
    OutputFiles files(paths_of(outputs), {});
    write_outputs(terrain, outputs, write, files, report);
    files.publish();
    hand_over_warnings(report.remarks, warnings);
}

std::string_view version() {
    return TERRABAKE_VERSION;
}

}  // namespace terrabake
