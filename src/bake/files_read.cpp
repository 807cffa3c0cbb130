#include "bake/files_read.h"

#include <set>

namespace terrabake {

std::vector<std::filesystem::path> material_files_of(const Recipe& recipe) {
    return recipe.materials ? material_set_files(*recipe.materials) : std::vector<std::filesystem::path>{};
}

std::vector<std::filesystem::path> files_read_by(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe,
                                                 const std::vector<std::filesystem::path>& material_files) {
    std::vector<std::filesystem::path> files;
    std::set<std::filesystem::path> listed;
    const auto add = [&](const std::filesystem::path& file) {
        if (listed.insert(file).second) files.push_back(file);
    };
    const auto add_with_companions = [&](const std::filesystem::path& file) {
        add(file);
        for (const std::filesystem::path& companion : companion_files(file)) add(companion);
    };
    for (const std::filesystem::path& file : list_inputs(inputs)) add_with_companions(file);
    for (const std::filesystem::path& file : material_files) add(file);
    for (const auto& file : {recipe.grass_mask, recipe.grass_mesh, recipe.grass_texture}) {
        if (file) add(*file);
    }
    for (const auto& file : {recipe.region.outline, recipe.drape}) {
        if (file) add_with_companions(*file);
    }
    for (const std::filesystem::path& file : recipe.overlays) add_with_companions(file);
    for (const std::filesystem::path& file : recipe.fonts) add(file);
    return files;
}

}  // namespace terrabake
