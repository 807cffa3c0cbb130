// TOML files whose keys are options: --config files and batch manifests.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "bake/options.h"

namespace terrabake {

/// One table of a file, with each value as the text that its flag would take.
struct SettingsTable {
    std::string origin;  ///< Such as "alps.toml:3".
    Settings settings;
    std::map<std::string, std::vector<Setting>> lists;
    std::map<std::string, std::vector<SettingsTable>> tables;  ///< Each [name] or [[name]], in order.
};

/// The keys that a table may have.
struct SettingsSchema {
    std::vector<std::string_view> settings;
    std::vector<std::string_view> lists;  ///< These take one value or an array.
    std::map<std::string_view, const SettingsSchema*> tables;
};

/// A key may have _ in place of -. An unknown one is an Error with its line and the nearest right name.
SettingsTable read_settings_file(const std::filesystem::path& path, const SettingsSchema& schema);

}  // namespace terrabake
