#include "bake/options.h"
#include "bake/pipeline.h"
#include "terrabake/bake.h"

namespace terrabake {
namespace {

Recipe recipe_from_names(const BakeOptions& options) {
    Settings settings;
    for (const auto& [name, text] : options) settings[name].text = text;
    return make_recipe(settings);
}

void hand_over_warnings(const Remarks& remarks, std::vector<std::string>* warnings) {
    if (warnings != nullptr) warnings->insert(warnings->end(), remarks.warnings.begin(), remarks.warnings.end());
}

}  // namespace

Terrain bake(const std::filesystem::path& input, const BakeOptions& options, std::vector<std::string>* warnings) {
    const Recipe recipe = recipe_from_names(options);
    const MaterialSet materials = load_material_set(recipe.materials);
    BakeReport report;
    Terrain terrain = bake_terrain(input, recipe, &materials, report);
    hand_over_warnings(report.remarks, warnings);
    return terrain;
}

void save(const Terrain& terrain, const std::filesystem::path& output, const BakeOptions& options,
          std::vector<std::string>* warnings) {
    const Format format = format_of(output);
    const bool glb_plain = recipe_from_names(options).glb_plain;
    Remarks remarks;
    OutputFiles files({output}, {});
    files.write(output, [&](std::ostream& out) { write_format(out, format, terrain, glb_plain, remarks); });
    files.publish();
    hand_over_warnings(remarks, warnings);
}

std::string_view version() {
    return TERRABAKE_VERSION;
}

}  // namespace terrabake
