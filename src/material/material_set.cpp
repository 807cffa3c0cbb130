#include "material/material_set.h"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <span>
#include <string_view>
#include <utility>

#include "core/colour.h"
#include "core/placement.h"
#include "core/units.h"
#include "material/mips.h"
#include "material/patterns.h"
#include "material/set_keys.h"
#include "read/model.h"
#include "read/read.h"
#include "read/settings_file.h"

namespace terrabake {
namespace {

using Names = std::vector<std::string_view>;

constexpr std::size_t max_rules_of_layer = 8;

const std::map<std::string_view, std::string_view>& builtin_sets() {
    static const std::map<std::string_view, std::string_view> sets{
#include "builtin_sets.inc"
    };
    return sets;
}

/// The keys of each kind of table. A layer holds its first rule's keys too.
struct SetSchema {
    SettingsSchema band{.lists = {"above", "below"}};
    SettingsSchema rule{.settings = {"mask", "mask-channel", "strength", "softness", "noise", "gullies"}};
    SettingsSchema layer;
    SettingsSchema scatter;
    SettingsSchema top{
        .settings = {"base-tint"}, .lists = {"sea-level"}, .tables = {{"layer", &layer}, {"scatter", &scatter}}};

    SetSchema() {
        for (const MeasureTraits& measure : measure_traits) rule.tables[measure.key] = &band;
        layer = rule;
        layer.settings.insert(layer.settings.end(), {"name", "pattern", "texture", "normal", "flip-green", "bump",
                                                     "tint", "dry-tint", "tile", "true-tile", "sharpness", "grass",
                                                     "life-tint", "relief", "roughness", "roughness-texture"});
        layer.tables["also"] = &rule;
        scatter = rule;
        scatter.settings.insert(scatter.settings.end(), {"name", "mesh", "size", "spacing", "clumping", "scale",
                                                         "colors", "lean", "limit", "life-only", "grow"});
        scatter.lists = {"on"};
        scatter.tables["also"] = &rule;
    }
};

std::array<float, 3> parse_tint(const std::string& text) {
    const auto [red, green, blue] = parse_colour(text);
    return {linear_of_byte(red), linear_of_byte(green), linear_of_byte(blue)};
}

Level parse_share(const std::string& text, double low, double high) {
    return {Level::Unit::share, parse_number(text.substr(0, text.size() - 1), low, high) / 100};
}

Level parse_level(const std::string& text, Measure measure) {
    const MeasureTraits& traits = traits_of(measure);
    const bool has_percentiles = traits.spread == 0;
    if (has_percentiles && lower_case(text).starts_with('p')) {
        return {Level::Unit::percentile, parse_number(text.substr(1), 0, 100) / 100};
    }
    if (!traits.is_length) return {.value = parse_number(text, traits.least, traits.most)};
    if (has_percentiles && text.ends_with('%')) return parse_share(text, -1000, 1000);
    return {.value = std::clamp(parse_length(text), -1e12, 1e12)};
}

std::vector<Level> read_levels(const std::string& key, const std::vector<Setting>& settings, Measure measure) {
    if (settings.size() != 1 && settings.size() != 3) {
        throw setting_error(key, settings.front(), "give one level, or three of which the middle one counts");
    }
    std::vector<Level> levels;
    levels.reserve(settings.size());
    for (const Setting& setting : settings) {
        levels.push_back(
            parse_setting(key, setting, [&](const std::string& text) { return parse_level(text, measure); }));
    }
    return levels;
}

Level parse_tile(const std::string& text) {
    if (text.ends_with('%')) return parse_share(text, 0.001, 1000);
    const double metres = parse_positive_length(text);
    if (metres < 1e-6 || metres > 1e9) throw Error("a tile is from 0.001mm to 1000000km across");
    return {.value = metres};
}

float parse_density(const std::string& text) {
    if (text == "true" || text == "false") return parse_switch(text) ? 1 : 0;
    return static_cast<float>(parse_number(text, 0, 1));
}

void read_band(const SettingsTable& band, Measure measure, std::vector<Bound>& bounds) {
    const std::string name(traits_of(measure).key);
    if (band.lists.empty()) throw set_error(band, name, "it is empty; give above, below or both");
    for (const auto& [side, settings] : band.lists) {
        bounds.push_back({measure, side == "above", read_levels(fmt::format("{}.{}", name, side), settings, measure)});
    }
}

/// Puts a picture of heights into the alpha of a colour texture, or of a white one, with a mean of one half.
void add_relief(Image& colour, const Image& heights) {
    if (colour.pixels.empty())
        colour = {heights.width, heights.height, std::vector(heights.pixels.size(), Rgba8{255, 255, 255, 255})};
    std::int64_t sum = 0;
    for (const Rgba8& pixel : heights.pixels) sum += pixel[0];
    const auto mean = static_cast<int>(sum / std::ssize(heights.pixels));
    for (int y = 0; y < colour.height; ++y) {
        for (int x = 0; x < colour.width; ++x) {
            const int height = heights.at(x * heights.width / colour.width, y * heights.height / colour.height)[0];
            colour.at(x, y)[3] = static_cast<std::uint8_t>(std::clamp(128 + height - mean, 0, 255));
        }
    }
}

enum class Images { load, only_list };

class SetReader {
public:
    explicit SetReader(Images images, ReadyPatterns ready = nullptr) : images_(images), ready_(ready) {}

    MaterialSet read(const std::string& name_or_path) && {
        const SettingsTable top = read_table(name_or_path);
        set_.base_colour = value_of(top, "base-tint", parse_tint).value_or(set_.base_colour);
        if (const auto sea = top.lists.find("sea-level"); sea != top.lists.end()) {
            set_.sea_level = read_levels(sea->first, sea->second, Measure::height);
        }
        const std::span<const SettingsTable> layers = tables_of(top, "layer");
        if (layers.empty()) throw Error(name_or_path + ": the set has no layer; start one with a line [[layer]]");
        if (layers.size() > max_set_layers) {
            throw set_error(layers[max_set_layers], "layer",
                            fmt::format("a set has at most {}; remove one", max_set_layers));
        }
        for (const SettingsTable& layer : layers) set_.layers.push_back(read_layer(layer));
        for (const SettingsTable& table : tables_of(top, "scatter")) {
            SpeciesRules& species = set_.species.emplace_back(read_species_keys(table, set_.layers));
            species.rules = read_rules(table);
            if (species.file.empty()) continue;
            set_.files.push_back(species.file);
            std::ranges::copy(model_files(species.file), std::back_inserter(set_.files));
        }
        // Coding the pictures takes longer than all the rest.
        tbb::parallel_for_each(uncoded_, [&](UncodedLayer& uncoded) {
            MaterialLayer& material = set_.layers[uncoded.number];
            if (material.pattern && ready_ != nullptr && !uncoded.flip_green && ready_(material)) return;
            if (material.pattern) uncoded.pictures = make_pattern(*material.pattern, Look::model);
            apply_pattern(material.layer, std::move(uncoded.pictures), material.bump, uncoded.flip_green);
        });
        return std::move(set_);
    }

private:
    SettingsTable read_table(const std::string& name_or_path) {
        const std::filesystem::path path = name_or_path;
        if (const auto builtin = builtin_sets().find(lower_case(name_or_path)); builtin != builtin_sets().end()) {
            return parse_settings(path, builtin->second, schema_.top);
        }
        std::error_code unreadable;
        if (!path.has_extension() && !path.has_parent_path() && !is_regular_file(path, unreadable)) {
            const std::vector<std::string> known = builtin_material_names();
            const Names names(known.begin(), known.end());
            throw Error(fmt::format("--materials: there is no set \"{}\"; did you mean {}? Give a FILE.toml, or {}",
                                    name_or_path, nearest_name(name_or_path, names), list_alternatives(names)),
                        Error::Kind::usage);
        }
        set_.files.push_back(path);
        return read_settings_file(path, schema_.top);
    }

    std::optional<Image> read_image(const SettingsTable& table, const std::string& key) {
        return value_of(table, key, [&](const std::string&) {
            set_.files.push_back(table.settings.at(key).path());
            return images_ == Images::load ? read_picture(set_.files.back()) : Image{1, 1, {Rgba8{}}};
        });
    }

    Rule read_rule(const SettingsTable& table) {
        Rule rule;
        for (std::size_t measure = 0; measure < measure_count; ++measure) {
            for (const SettingsTable& band : tables_of(table, measure_traits[measure].key)) {
                read_band(band, static_cast<Measure>(measure), rule.bounds);
            }
        }
        const auto channel = value_of(table, "mask-channel", [](const std::string& text) {
            return parse_choice(text, {"r", "g", "b", "a"});
        });
        if (const std::optional<Image> picture = read_image(table, "mask")) {
            rule.mask.emplace(*picture, channel);
        } else if (channel) {
            throw set_error(table, "mask-channel", "there is no mask to take it from; add mask = \"FILE.png\"");
        }
        read_number(table, "strength", 0, 1, rule.strength);
        read_number(table, "softness", 0, 10, rule.softness);
        read_number(table, "noise", 0, 10, rule.noise);
        read_number(table, "gullies", -10, 10, rule.gullies);
        return rule;
    }

    std::vector<Rule> read_rules(const SettingsTable& table) {
        std::vector<Rule> rules;
        Rule own = read_rule(table);
        if (!own.bounds.empty() || own.mask || own.strength < 1) rules.push_back(std::move(own));
        for (const SettingsTable& other : tables_of(table, "also")) {
            if (rules.size() == max_rules_of_layer) {
                throw set_error(other, "also", fmt::format("a layer has at most {} rules; paint a mask", rules.size()));
            }
            rules.push_back(read_rule(other));
        }
        return rules;
    }

    std::vector<Rule> read_layer_rules(const SettingsTable& table) {
        std::vector<Rule> rules = read_rules(table);
        if (set_.layers.empty() && !rules.empty()) {
            throw set_error(table, "layer", "the first one lies under the whole terrain; give rules to the later ones");
        }
        if (!set_.layers.empty() && rules.empty()) {
            throw set_error(table, "layer", "it would hide those before it; give it a height, a slope or a mask");
        }
        return rules;
    }

    /// The pictures of a pattern, or the user's own.
    Pattern read_pictures(const SettingsTable& table, MaterialLayer& material) {
        Names names = pattern_names();
        names.emplace_back("rain");
        const auto pattern =
            value_of(table, "pattern", [&](const std::string& text) { return parse_choice(text, names); });
        if (pattern && (table.settings.contains("texture") || table.settings.contains("normal") ||
                        table.settings.contains("relief"))) {
            throw set_error(table, "pattern", "a layer has either a pattern or its own texture and normal; remove one");
        }
        if (pattern && images_ == Images::only_list) return {};
        if (pattern && names[*pattern] == "rain") {
            material.layer.kind = LayerKind::rain;
            return {make_glyph_sheet()};
        }
        material.pattern = pattern;
        if (pattern) return {};
        Pattern own;
        if (const auto picture = read_image(table, "texture")) own.colour = square_tile(*picture, true);
        if (const auto picture = read_image(table, "normal")) own.normal = square_tile(*picture, false);
        for (Rgba8& pixel : own.colour.pixels) pixel[3] = 128;  // No relief.
        if (const auto picture = read_image(table, "relief")) add_relief(own.colour, square_tile(*picture, false));
        return own;
    }

    void read_textures(const SettingsTable& table, MaterialLayer& material) {
        read_number(table, "bump", 0, 10, material.bump);
        const bool flip_green = value_of(table, "flip-green", parse_switch).value_or(false);
        Pattern pictures = read_pictures(table, material);
        Layer& layer = material.layer;
        if (layer.kind == LayerKind::rain) {
            layer.colour = mipmapped_texture(std::move(pictures.colour), TextureFormat::bc4);
            return;
        }
        uncoded_.push_back({set_.layers.size(), std::move(pictures), flip_green});
        read_number(table, "roughness", 0, 1, layer.roughness);
        if (const auto picture = read_image(table, "roughness-texture"))
            layer.roughness_texture = coarse_texture(square_tile(*picture, false));
    }

    MaterialLayer read_layer(const SettingsTable& table) {
        MaterialLayer result;
        Layer& layer = result.layer;
        layer.name =
            value_of(table, "name", parse_short_name).value_or(fmt::format("layer {}", set_.layers.size() + 1));
        layer.tint = value_of(table, "tint", parse_tint).value_or(layer.tint);
        read_number(table, "sharpness", 1, 64, layer.sharpness);
        result.tile = value_of(table, "tile", parse_tile).value_or(result.tile);
        result.grass = value_of(table, "grass", parse_density).value_or(lower_case(layer.name) == "grass" ? 1 : 0);
        result.rules = read_layer_rules(table);
        read_textures(table, result);
        result.dry_tint = value_of(table, "dry-tint", parse_tint);
        result.true_tile = value_of(table, "true-tile", parse_positive_length);
        result.life_tint = value_of(table, "life-tint", parse_tint);
        for (std::size_t c = 0; c < 3 && result.pattern; ++c) {
            layer.tint[c] /= pattern_mean;
            if (result.dry_tint) (*result.dry_tint)[c] /= pattern_mean;
            if (result.life_tint) (*result.life_tint)[c] /= pattern_mean;
        }
        return result;
    }

    struct UncodedLayer {
        std::size_t number;
        Pattern pictures;
        bool flip_green;
    };

    std::vector<UncodedLayer> uncoded_;
    Images images_;
    ReadyPatterns ready_;
    SetSchema schema_;
    MaterialSet set_;
};

}  // namespace

std::vector<std::string> builtin_material_names() {
    std::vector<std::string> names;
    for (const auto& [name, text] : builtin_sets()) names.emplace_back(name);
    return names;
}

bool has_default_grass(const MaterialSet& set) {
    return !set.files.empty() || std::ranges::max_element(set.layers, {}, &MaterialLayer::grass)->grass > 0;
}

std::string default_material_set(const std::optional<Placement>& place) {
    return place && is_on_earth(*place) ? "natural" : "alpine";
}

MaterialSet load_material_set(const std::string& name_or_path, ReadyPatterns ready) {
    return SetReader(Images::load, ready).read(name_or_path);
}

std::vector<std::filesystem::path> material_set_files(const std::string& name_or_path) {
    return SetReader(Images::only_list).read(name_or_path).files;
}

}  // namespace terrabake
