// Flags that more than one subcommand takes.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "bake/formats.h"
#include "bake/options.h"
#include "command.h"

namespace terrabake::cli {

/// The options of a bake as flags: one group of them, or all.
std::vector<Flag> recipe_flags(std::optional<std::string_view> group = std::nullopt);

/// The flags that were given, of those that `schema` names.
SettingsTable settings_from_flags(const Arguments& arguments, const SettingsSchema& schema);

Recipe recipe_from_flags(const Arguments& arguments);

/// -o, --bundle and those of the baked maps.
std::vector<Flag> output_flags();

/// The output that one use of such a flag asks for.
Output output_from(const std::string& flag, const Setting& setting);

Flag threads_flag();
Flag json_flag();
Flag quiet_flag();

}  // namespace terrabake::cli
