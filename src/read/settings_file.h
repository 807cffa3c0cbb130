// Named values that people type, as flags or in TOML: --config files, batch manifests and material sets.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "terrabake/error.h"

namespace terrabake {

/// A value as it was typed.
struct Setting {
    std::string text;
    std::filesystem::path folder;  ///< What a relative path starts from.
    std::string origin;            ///< Such as "alps.toml:3". Empty for a flag.

    std::filesystem::path path() const;
};

/// By name. To override a setting is to assign over it.
using Settings = std::map<std::string, Setting>;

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

/// Removes a setting and parses it. Gives nothing if it is absent or "default".
template <class Parse>
std::optional<std::invoke_result_t<Parse, std::string>> take_setting(Settings& settings, const std::string& name,
                                                                     Parse parse) {
    const auto entry = settings.extract(name);
    if (!entry || entry.mapped().text == "default") return std::nullopt;
    return parse_setting(name, entry.mapped(), parse);
}

/// `true` or `on`; `false` or `off`.
bool parse_switch(std::string_view text);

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

/// The same from text in memory. `path` is for messages and relative paths.
SettingsTable parse_settings(const std::filesystem::path& path, std::string_view text, const SettingsSchema& schema);

}  // namespace terrabake
