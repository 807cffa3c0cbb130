#include <algorithm>
#include <utility>

#include "core/limits.h"
#include "core/plant_kinds.h"
#include "material/set_keys.h"

namespace terrabake {
namespace {

std::pair<float, float> parse_scale_range(const std::string& text) {
    const auto [from, to] = split_pair(text, ':', "0.8:1.2");
    const auto first = static_cast<float>(parse_number(from, 0.001, 1000));
    const auto second = static_cast<float>(parse_number(to, 0.001, 1000));
    return {std::min(first, second), std::max(first, second)};
}

auto parse_colour_range(const std::string& text) {
    const auto [from, to] = split_pair(text, ':', "ffffff:c0c8a0");
    return std::array{parse_colour(from), parse_colour(to)};
}

}  // namespace

SpeciesRules read_species_keys(const SettingsTable& table, std::span<const MaterialLayer> layers) {
    SpeciesRules species;
    const auto mesh = table.settings.find("mesh");
    if (mesh == table.settings.end() || !table.settings.contains("spacing")) {
        throw set_error(table, "scatter",
                        R"(it needs a mesh and a spacing, such as mesh = "conifer" and spacing = "5m")");
    }
    if (mesh->second.path().has_extension()) {
        species.file = mesh->second.path();
    } else {
        const std::vector<std::string_view> plants(plant_kind_names.begin(), plant_kind_names.end());
        species.plant = plants[parse_setting("mesh", mesh->second,
                                             [&](const std::string& text) { return parse_choice(text, plants); })];
    }
    species.name = value_of(table, "name", parse_short_name).value_or(species.file.empty() ? species.plant : "scatter");
    species.size = value_of(table, "size", parse_positive_length);
    species.spacing = value_of(table, "spacing", parse_positive_length).value_or(species.spacing);
    species.scale = value_of(table, "scale", parse_scale_range).value_or(species.scale);
    species.colours = value_of(table, "colors", parse_colour_range).value_or(species.colours);
    species.is_life_only = value_of(table, "life-only", parse_switch).value_or(false);
    species.may_be_grown = value_of(table, "grow", parse_switch).value_or(false);
    species.limit = value_of(table, "limit", [](const std::string& text) {
                        return parse_count(text, 1, limits::grass_instances);
                    }).value_or(species.limit);
    read_number(table, "clumping", 0, 1, species.clumping);
    read_number(table, "lean", 0, 1, species.lean);

    if (const auto on = table.lists.find("on"); on != table.lists.end()) {
        std::vector<std::string_view> names;
        for (const MaterialLayer& material : layers) names.emplace_back(material.layer.name);
        species.on_layers.fill(0);
        for (const Setting& name : on->second) {
            species.on_layers[parse_setting("on", name, [&](const std::string& text) {
                const auto exact = std::ranges::find(names, text);
                return exact != names.end() ? static_cast<std::size_t>(exact - names.begin())
                                            : parse_choice(text, names);
            })] = 1;
        }
    }
    return species;
}

}  // namespace terrabake
