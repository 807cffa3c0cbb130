#include "bake/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "bake/recipe.h"
#include "core/units.h"

namespace terrabake {
namespace {

/// Pairs of which a bake can have only one.
constexpr std::pair<std::string_view, std::string_view> alternative_options[] = {
    {"scale", "size"},    {"around", "crop"},   {"radius", "crop"},
    {"around", "window"}, {"radius", "window"}, {"window", "crop"},
};

const Option* find_option(std::string_view name) {
    const std::span<const Option> options = recipe_options();
    const auto found = std::ranges::find(options, name, &Option::name);
    return found == options.end() ? nullptr : &*found;
}

/// Null if the option is absent or "default".
const Setting* given_setting(const SettingsTable& table, std::string_view name) {
    const Setting* setting = nullptr;
    if (const auto one = table.settings.find(std::string(name)); one != table.settings.end()) setting = &one->second;
    if (const auto list = table.lists.find(std::string(name)); list != table.lists.end())
        setting = &list->second.back();
    return setting != nullptr && setting->text != "default" ? setting : nullptr;
}

void apply_setting(Recipe& recipe, const std::string& name, const Setting& setting) {
    const Option* option = find_option(name);
    if (option == nullptr) {
        std::vector<std::string_view> names;
        for (const Option& each : recipe_options()) names.push_back(each.name);
        throw setting_error(name, setting,
                            fmt::format("there is no such option; did you mean {}?", nearest_name(name, names)));
    }
    if (setting.text == "default") return;
    parse_setting(name, setting, [&](std::string_view) { option->apply(recipe, setting); });
}

void refuse_contradictions(const Recipe& recipe, const SettingsTable& table) {
    const auto refuse_if = [&](bool is_wrong, std::string_view name, std::string_view reason) {
        const Setting* setting = given_setting(table, name);
        if (is_wrong && setting != nullptr) throw setting_error(name, *setting, reason);
    };
    for (const auto& [one, other] : alternative_options) {
        refuse_if(given_setting(table, other) != nullptr, one,
                  fmt::format("it stands in place of --{}; give one of the two", other));
    }
    const RegionOptions& region = recipe.region;
    refuse_if(!region.radius, "around", "it needs --radius too, as in --radius 5km");
    refuse_if(!region.around, "radius", "it needs --around too, as in --around 37.3,-113.05");
    refuse_if(recipe.emboss && !recipe.has_markings() && !recipe.contours, "emboss",
              "there is nothing to raise; add --overlay, --contours or --legend");
    refuse_if(recipe.write.glb_plain && recipe.write.glb_small, "glb-small",
              "it needs two extensions, and --glb-plain allows none; leave one of them out");
    if (recipe.write.tbk_version == 1) {
        constexpr std::string_view reason = "a .tbk of format 1 cannot hold it; leave it out, or use --format 2";
        refuse_if(recipe.water.kind != WaterOptions::Kind::off, "water", reason);
        refuse_if(recipe.look == Look::life, "look", reason);
        refuse_if(true, "drape", reason);
        refuse_if(recipe.contours, "contours", reason);
        refuse_if(true, "overlay", reason);
        refuse_if(recipe.legend.has_value(), "legend", reason);
    }
    refuse_if(!recipe.lod, "memory", "it bounds the bake of a world; add --lod, or leave it out");
    if (recipe.lod) {
        refuse_if(recipe.write.tbk_version == 1, "format",
                  "a .tbk of format 1 cannot hold a world; leave out one or --lod");
        refuse_if(recipe.mesh != MeshKind::adaptive, "mesh",
                  "the levels of --lod are adaptive meshes; leave it out, and give --max-error 0mm for every detail");
        refuse_if(true, "max-triangles",
                  "a viewer chooses the triangles of a world as it draws; with --lod, give --max-error instead");
        constexpr std::string_view not_printed = "it is for printing, and --lod for viewing; leave one of them out";
        refuse_if(recipe.emboss.has_value(), "emboss", not_printed);
        refuse_if(recipe.write.bed.has_value(), "split", not_printed);
    }
    if (recipe.mesh == MeshKind::keep) {
        constexpr std::string_view no_grid = "--mesh keep has no grid for it; leave it out, or use --mesh adaptive";
        refuse_if(recipe.outline != OutlineKind::none, "outline", no_grid);
        refuse_if(region.trims_voids, "voids", no_grid);
        refuse_if(recipe.emboss.has_value(), "emboss", no_grid);
        refuse_if(recipe.write.bed.has_value(), "split", no_grid);
        refuse_if(recipe.max_error.has_value(), "max-error",
                  "--mesh keep has no grid to measure an error on; use --max-triangles, or --mesh adaptive");
        refuse_if(recipe.base.has_value(), "base",
                  "--mesh keep has no rim to put walls on; leave it out, or use --mesh adaptive");
    }
}

/// A file stands as a mere mark, since its path may differ between machines and its content is compared anyway.
std::string settings_text(const SettingsTable& table) {
    std::string text;
    for (const Option& option : recipe_options()) {
        const Setting* setting = given_setting(table, option.name);
        if (setting == nullptr || option.group == output_group || option.name == "memory") continue;
        std::error_code unreadable;
        const bool takes_file = option.value.find("FILE") != std::string_view::npos || option.value == "IMAGE";
        const bool is_file = takes_file && !setting->text.empty() && exists(setting->path(), unreadable);
        text += fmt::format("{}={}\n", option.name, is_file ? "FILE" : setting->text);
    }
    return text;
}

}  // namespace

SettingsSchema recipe_schema() {
    SettingsSchema schema;
    for (const Option& option : recipe_options())
        (option.repeats ? schema.lists : schema.settings).push_back(option.name);
    return schema;
}

bool option_needs_grid(std::string_view name) {
    const Option* option = find_option(name);
    const bool is_in_group = option != nullptr && (option->group == filter_group || option->group == place_group);
    constexpr std::string_view others[] = {"resolution", "max-error", "base", "emboss", "split", "lod", "memory"};
    return is_in_group || std::ranges::count(others, name) != 0;
}

void inherit_settings(SettingsTable& table, const SettingsTable& defaults) {
    Settings inherited = defaults.settings;
    for (const auto& [one, other] : alternative_options) {
        if (given_setting(table, one) != nullptr) inherited.erase(std::string(other));
        if (given_setting(table, other) != nullptr) inherited.erase(std::string(one));
    }
    table.settings.merge(inherited);
    table.lists.insert(defaults.lists.begin(), defaults.lists.end());
}

Recipe make_recipe(const SettingsTable& table) {
    Recipe recipe;
    for (const auto& [name, setting] : table.settings) apply_setting(recipe, name, setting);
    for (const auto& [name, settings] : table.lists) {
        if (find_option(name) == nullptr) continue;
        for (const Setting& setting : settings) apply_setting(recipe, name, setting);
    }
    refuse_contradictions(recipe, table);
    if (recipe.lod) recipe.settings = settings_text(table);
    return recipe;
}

}  // namespace terrabake
