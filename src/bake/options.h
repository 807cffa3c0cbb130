// The options of a bake, defined once for flags, --config files, manifests and the library.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "terrabake/error.h"

namespace terrabake {

struct Recipe;

/// An option's value as it was typed.
struct Setting {
    std::string text;
    std::filesystem::path folder;  ///< What a relative path starts from.
    std::string origin;            ///< Such as "alps.toml:3". Empty for a flag.

    std::filesystem::path path() const;
};

/// By option name. To override a setting is to assign over it.
using Settings = std::map<std::string, Setting>;

struct Option {
    std::string_view name;
    std::string_view value;  ///< Such as "LEN". Empty for a switch, whose text is "true" or "false".
    std::string_view group;
    std::string_view help;
    void (*apply)(Recipe&, const Setting&);
};

inline constexpr std::string_view reading_group = "Reading";

std::span<const Option> recipe_options();
std::vector<std::string_view> recipe_option_names();

/// The text "default" leaves an option as if it were not set. Throws Error for an unknown name, a bad value or
/// options that contradict each other.
Recipe make_recipe(const Settings& settings);

/// Puts the setting's place before `reason`. A bad flag is a usage error, and a bad line of a file is a failure.
Error setting_error(std::string_view name, const Setting& setting, std::string_view reason);

/// `parse(setting.text)`, with any Error placed by `setting_error`.
template <class Parse>
auto parse_setting(std::string_view name, const Setting& setting, Parse parse) {
    try {
        return parse(setting.text);
    } catch (const Error& error) {
        throw setting_error(name, setting, error.what());
    }
}

bool parse_switch(std::string_view text);

}  // namespace terrabake
