#include "shared_flags.h"

#include <algorithm>

#include "bake/recipe.h"
#include "core/units.h"

namespace terrabake::cli {
namespace {

Flag flag_of(const Option& option) {
    return {.name = std::string(option.name),
            .value = std::string(option.value),
            .help = std::string(option.help),
            .group = std::string(option.group),
            .repeats = option.repeats};
}

}  // namespace

std::vector<Flag> recipe_flags(std::optional<std::string_view> group) {
    std::vector<Flag> flags;
    for (const Option& option : recipe_options()) {
        if (group && option.group != *group) continue;
        flags.push_back(flag_of(option));
    }
    return flags;
}

SettingsTable settings_from_flags(const Arguments& arguments, const SettingsSchema& schema) {
    SettingsTable table;
    for (const auto& [name, values] : arguments.flags) {
        if (std::ranges::count(schema.settings, name) != 0) table.settings[name] = {values.back()};
        if (std::ranges::count(schema.lists, name) == 0) continue;
        for (const std::string& value : values) table.lists[name].push_back({value});
    }
    return table;
}

Recipe recipe_from_flags(const Arguments& arguments) {
    return make_recipe(settings_from_flags(arguments, recipe_schema()));
}

std::vector<Flag> output_flags() {
    std::vector<Flag> flags{
        {"output", "FILE",
         "Its extension picks the format: .tbk, .glb (everything), .obj or .stl (the mesh), .csv (the grass), .png "
         "(a picture) or .json (3D Tiles). May be repeated.",
         "Output", 'o'},
        {"bundle", "DIR",
         "A folder of all that a game engine needs: meshes, heightmaps, maps, textures, plants, a collider and "
         "shaders.",
         "Output"},
        {"normal-map", "FILE.png", "The baked normal map, as a picture.", "Output"},
        {"weight-map", "FILE.png", "The baked weights of the first four layers, as a picture.", "Output"},
        {"upper-weight-map", "FILE.png", "The same for layers five to eight.", "Output"},
    };
    for (Flag& flag : flags) flag.repeats = true;
    return flags;
}

Output output_from(const std::string& flag, const Setting& setting) {
    return parse_setting(flag, setting, [&](const std::string& text) -> Output {
        if (flag == "output") return {setting.path(), format_of(setting.path())};
        if (flag == "bundle") {
            if (text.empty()) throw Error("it names no folder; give one, such as terrain");
            // A shell's completion adds a slash, and what is named after the folder must lie beside it.
            std::filesystem::path folder = setting.path();
            if (!folder.has_filename()) folder = folder.parent_path();
            return {folder, Format::bundle};
        }
        if (!lower_case(text).ends_with(".png")) throw Error("\"" + text + "\" is not a PNG's name; end it in .png");
        if (flag == "normal-map") return {setting.path(), Format::normal_map};
        return {setting.path(), flag == "weight-map" ? Format::weight_map : Format::upper_weight_map};
    });
}

Flag threads_flag() {
    return {"threads", "N", "The most threads to use; the bytes do not depend on it. Default: one for each core."};
}

Flag json_flag() {
    return {"json", "", "Prints the report as JSON, with lengths in metres."};
}

Flag quiet_flag() {
    return {"quiet", "", "Prints no progress or summary. Warnings and errors still appear.", "Options", 'q'};
}

}  // namespace terrabake::cli
