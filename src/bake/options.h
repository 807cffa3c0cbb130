// The options of a bake, defined once for flags, --config files, manifests and the library.
#pragma once

#include <span>
#include <string_view>

#include "read/settings_file.h"

namespace terrabake {

struct Recipe;

struct Option {
    std::string_view name;
    std::string_view value;  ///< Such as "LEN". Empty for a switch, whose text is "true" or "false".
    std::string_view group;
    std::string_view help;
    void (*apply)(Recipe&, const Setting&);
    bool repeats = false;  ///< It stands among a table's lists, and `apply` is called for each value.
};

inline constexpr std::string_view place_group = "Place";
inline constexpr std::string_view output_group = "Output";
inline constexpr std::string_view reading_group = "Reading";
inline constexpr std::string_view filter_group = "Height filters";

std::span<const Option> recipe_options();

/// Their names, as keys of a file.
SettingsSchema recipe_schema();

/// Whether `--mesh keep` refuses the option.
bool option_needs_grid(std::string_view name);

/// Adds what `table` does not set itself. An option also hides its alternatives, as `scale` does `size`.
void inherit_settings(SettingsTable& table, const SettingsTable& defaults);

/// The text "default" leaves an option as if it were not set. Throws Error for an unknown name, a bad value or
/// options that contradict each other. Lists that are no options are passed over.
Recipe make_recipe(const SettingsTable& table);

}  // namespace terrabake
