#include "material/material_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

#include "core/colour.h"
#include "core/file_bytes.h"
#include "core/units.h"
#include "material/mips.h"
#include "material/patterns.h"
#include "material/set_table.h"
#include "read/read.h"

namespace terrabake {
namespace {

using Names = std::vector<std::string_view>;

constexpr std::uint64_t max_set_bytes = 1'000'000;
constexpr std::size_t max_rules_of_layer = 16;
constexpr std::size_t max_name_bytes = 64;

const std::map<std::string_view, std::string_view>& builtin_sets() {
    static const std::map<std::string_view, std::string_view> sets{
#include "builtin_sets.inc"
    };
    return sets;
}

/// The measures come first, in the order of `Measure`.
Names rule_keys() {
    return {"height",       "slope",    "curvature", "patches", "strata", "mask",
            "mask-channel", "strength", "softness",  "noise",   "gullies"};
}

Names layer_keys() {
    Names keys{"name", "pattern", "texture",   "normal", "flip-green", "bump",
               "tint", "tile",    "sharpness", "grass",  "also"};
    std::ranges::copy(rule_keys(), std::back_inserter(keys));
    return keys;
}

std::array<float, 3> parse_tint(const std::string& text) {
    const auto [red, green, blue] = parse_colour(text);
    return {linear_of_byte(red), linear_of_byte(green), linear_of_byte(blue)};
}

Level parse_level(const std::string& text, Measure measure) {
    if (measure != Measure::height && measure != Measure::slope) return {.value = parse_number(text, -1, 1)};
    if (text.starts_with('p') || text.starts_with('P')) {
        return {Level::Unit::percentile, parse_number(text.substr(1), 0, 100) / 100};
    }
    if (measure == Measure::slope) return {.value = parse_number(text, 0, 180)};
    if (text.ends_with('%'))
        return {Level::Unit::share, parse_number(text.substr(0, text.size() - 1), -1e3, 1e3) / 100};
    return {.value = std::clamp(parse_length(text), -1e12, 1e12)};
}

Level parse_tile(const std::string& text) {
    if (text.ends_with('%'))
        return {Level::Unit::share, parse_number(text.substr(0, text.size() - 1), 0.001, 1e3) / 100};
    const double metres = parse_positive_length(text);
    if (metres < 1e-6 || metres > 1e9) throw Error("a tile is from 0.001mm to 1000000km across");
    return {.value = metres};
}

std::string parse_layer_name(const std::string& text) {
    if (text.empty() || text.size() > max_name_bytes) throw Error(fmt::format("give 1 to {} bytes", max_name_bytes));
    return text;
}

bool parse_switch(const std::string& text) {
    return parse_choice(text, {"false", "true"}) == 1;
}

/// Scales the lean of a normal texture, and turns its green to point up.
void adjust_normals(Image& normals, float bump, bool flip_green) {
    const auto scaled = [](std::uint8_t byte, float scale) { return signed_byte((byte - 128) / 127.0F * scale); };
    for (Rgba8& pixel : normals.pixels) pixel = {scaled(pixel[0], bump), scaled(pixel[1], flip_green ? -bump : bump)};
}

enum class Images { load, only_list };

class SetReader {
public:
    SetReader(std::string name, std::filesystem::path folder, Images images)
        : name_(std::move(name)), folder_(std::move(folder)), images_(images) {}

    MaterialSet read(std::string_view text) && {
        const toml::table document = parse_document(text);
        const SetTable top(name_, document, {"layer", "base-tint"});
        set_.base_colour = top.value("base-tint", parse_tint).value_or(set_.base_colour);
        const std::vector<SetTable> layers = top.tables("layer", layer_keys(), "[[layer]]");
        if (layers.empty()) top.fail("layer", "a set needs a layer; start one with a line [[layer]]");
        if (layers.size() > max_layers) {
            layers[max_layers].fail("layer", fmt::format("a set has at most {} layers; remove one", max_layers));
        }
        for (const SetTable& layer : layers) set_.layers.push_back(read_layer(layer));
        return std::move(set_);
    }

private:
    toml::table parse_document(std::string_view text) const {
        try {
            return toml::parse(text);
        } catch (const toml::parse_error& error) {
            throw Error(fmt::format("{}:{}: {}; a material set is TOML in UTF-8, with any text in quotes", name_,
                                    error.source().begin.line, error.description()));
        }
    }

    std::optional<Image> read_image(const SetTable& table, std::string_view key) {
        return table.value(key, [&](std::string text) {
            if (std::ranges::any_of(text, [](unsigned char c) { return c < ' '; })) {
                throw Error("between double quotes a backslash is an escape; part the folders with /");
            }
            std::ranges::replace(text, '\\', '/');
            set_.files.push_back(folder_ / std::u8string(text.begin(), text.end()));
            return images_ == Images::load ? read_picture(set_.files.back()) : Image{1, 1, {Rgba8{}}};
        });
    }

    std::optional<Heightfield> read_mask(const SetTable& table) {
        const auto channel = table.value("mask-channel", [](const std::string& text) {
            return parse_choice(text, {"r", "g", "b", "a"});
        });
        const std::optional<Image> picture = read_image(table, "mask");
        if (!picture && channel)
            table.fail("mask-channel", "there is no mask to take it from; add mask = \"FILE.png\"");
        if (!picture) return std::nullopt;
        Heightfield mask{std::max(picture->width, 2), std::max(picture->height, 2)};
        mask.heights.reserve(mask.index(0, mask.rows));
        for (int y = 0; y < mask.rows; ++y) {
            for (int x = 0; x < mask.columns; ++x) {
                const Rgba8& pixel = picture->at(x % picture->width, y % picture->height);
                // With no channel named, a clear pixel is unpainted, whatever colour an editor left in it.
                mask.heights.push_back(channel ? pixel[*channel] / 255.0F : pixel[0] * pixel[3] / (255.0F * 255));
            }
        }
        return mask;
    }

    Rule read_rule(const SetTable& table) {
        Rule rule;
        for (std::size_t number = 0; number < measure_count; ++number) {
            const std::string_view key = rule_keys()[number];
            const auto band =
                table.table(key, {"above", "below"}, fmt::format("{} = {{ above = LOW, below = HIGH }}", key));
            for (const std::string_view side : {"above", "below"}) {
                if (!band || !band->has(side)) continue;
                Bound& bound = rule.bounds.emplace_back(Bound{static_cast<Measure>(number), side == "above"});
                const auto parse = [&](const std::string& text) { return parse_level(text, bound.measure); };
                for (const std::string& text : band->texts(side))
                    bound.levels.push_back(band->parsed(side, text, parse));
                if (bound.levels.size() != 1 && bound.levels.size() != 3) {
                    band->fail(side, "give one level, or three of which the middle one counts");
                }
            }
        }
        rule.mask = read_mask(table);
        rule.strength = table.number("strength", 0, 1, rule.strength);
        rule.softness = table.number("softness", 0, 10, rule.softness);
        rule.noise = table.number("noise", 0, 10, rule.noise);
        rule.gullies = table.number("gullies", -10, 10, rule.gullies);
        return rule;
    }

    std::vector<Rule> read_rules(const SetTable& table) {
        const std::vector<SetTable> others = table.tables("also", rule_keys(), "[[layer.also]]");
        const Names keys = rule_keys();
        const auto own_key = std::ranges::find_if(keys, [&](std::string_view key) { return table.has(key); });
        const bool has_own = own_key != keys.end();
        if (set_.layers.empty() != (!has_own && others.empty())) {
            if (!set_.layers.empty()) {
                table.fail("layer", "with no rule it would hide the layers before it; give it a height, slope or mask");
            }
            table.fail(has_own ? *own_key : "also",
                       "the first layer lies under the whole terrain and takes no rule; give rules to the later ones");
        }
        if (others.size() >= max_rules_of_layer) {
            table.fail("also", fmt::format("a layer has at most {} rules; paint a mask instead", max_rules_of_layer));
        }
        std::vector<Rule> rules;
        if (has_own) rules.push_back(read_rule(table));
        for (const SetTable& other : others) rules.push_back(read_rule(other));
        return rules;
    }

    void read_textures(const SetTable& table, Layer& layer) {
        Names patterns = pattern_names();
        patterns.emplace_back("rain");
        const auto pattern =
            table.value("pattern", [&](const std::string& text) { return parse_choice(text, patterns); });
        const float bump = table.number("bump", 0, 10, 1);
        const bool flip_green = table.value("flip-green", parse_switch).value_or(false);
        for (const std::string_view key : {"texture", "normal"}) {
            if (pattern && table.has(key))
                table.fail(key, "a layer has either a pattern or its own images; remove one");
        }

        if (pattern && images_ == Images::only_list) return;

        Pattern images;
        if (pattern == patterns.size() - 1) {
            layer.kind = LayerKind::rain;
            layer.colour = mipmapped_texture(make_glyph_sheet(), TextureFormat::bc4);
        } else if (pattern) {
            images = make_pattern(*pattern);
            for (float& channel : layer.tint) channel /= pattern_mean;
        }
        if (const auto picture = read_image(table, "texture")) {
            images.colour = square_tile(*picture, true);
            for (Rgba8& pixel : images.colour.pixels) pixel[3] = 128;
        }
        if (const auto picture = read_image(table, "normal")) images.normal = square_tile(*picture, false);

        if (!images.colour.pixels.empty())
            layer.colour = mipmapped_texture(std::move(images.colour), TextureFormat::bc3_srgb);
        if (!images.normal.pixels.empty() && bump > 0) {
            adjust_normals(images.normal, bump, flip_green);
            layer.normal = mipmapped_texture(std::move(images.normal), TextureFormat::bc5);
        }
    }

    MaterialLayer read_layer(const SetTable& table) {
        MaterialLayer result;
        Layer& layer = result.layer;
        layer.name = table.value("name", parse_layer_name).value_or(fmt::format("layer {}", set_.layers.size() + 1));
        layer.tint = table.value("tint", parse_tint).value_or(layer.tint);
        layer.sharpness = table.number("sharpness", 1, 64, layer.sharpness);
        result.tile = table.value("tile", parse_tile).value_or(result.tile);
        const auto parse_density = [](const std::string& text) {
            return static_cast<float>(text == "true" || text == "false" ? parse_switch(text)
                                                                        : parse_number(text, 0, 1));
        };
        result.grass = table.value("grass", parse_density).value_or(lower_case(layer.name) == "grass" ? 1 : 0);
        result.rules = read_rules(table);
        read_textures(table, layer);
        return result;
    }

    std::string name_;
    std::filesystem::path folder_;
    Images images_;
    MaterialSet set_;
};

MaterialSet read_set(const std::string& name_or_path, Images images) {
    if (const auto builtin = builtin_sets().find(lower_case(name_or_path)); builtin != builtin_sets().end()) {
        return SetReader(name_or_path, {}, images).read(builtin->second);
    }
    const std::filesystem::path path(std::u8string(name_or_path.begin(), name_or_path.end()));
    std::error_code unreadable;
    if (!path.has_extension() && !path.has_parent_path() && !std::filesystem::is_regular_file(path, unreadable)) {
        const std::vector<std::string> known = builtin_material_names();
        const Names names(known.begin(), known.end());
        throw Error(fmt::format("--materials: there is no set '{}'; did you mean {}? Give {}, or a FILE.toml",
                                name_or_path, nearest_name(name_or_path, names), list_alternatives(names)),
                    Error::Kind::usage);
    }
    const std::vector<std::byte> bytes = read_file_bytes(path, max_set_bytes);
    MaterialSet set = SetReader(name_or_path, path.parent_path(), images)
                          .read({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    set.files.insert(set.files.begin(), path);
    return set;
}

}  // namespace

std::vector<std::string> builtin_material_names() {
    std::vector<std::string> names;
    for (const auto& [name, text] : builtin_sets()) names.emplace_back(name);
    return names;
}

MaterialSet load_material_set(const std::string& name_or_path) {
    return read_set(name_or_path, Images::load);
}

std::vector<std::filesystem::path> material_set_files(const std::string& name_or_path) {
    return read_set(name_or_path, Images::only_list).files;
}

}  // namespace terrabake
