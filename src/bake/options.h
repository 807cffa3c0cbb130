// The options of a bake, defined once for flags, --config files, manifests and the library.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "read/settings_file.h"

namespace terrabake {

struct ErrorBound;
struct Recipe;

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

/// Whether `--mesh keep` refuses the option.
bool option_needs_grid(std::string_view name);

/// The text "default" leaves an option as if it were not set. Throws Error for an unknown name, a bad value or
/// options that contradict each other.
Recipe make_recipe(const Settings& settings);

/// `0.2mm` or `0.1%`.
ErrorBound parse_error_bound(std::string_view text);

}  // namespace terrabake
