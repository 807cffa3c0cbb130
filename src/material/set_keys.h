// Reading the values of a material set's tables.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/units.h"
#include "material/material_set.h"
#include "read/settings_file.h"

namespace terrabake {

/// At the key's own line if it is a value, and otherwise at the table's.
inline Error set_error(const SettingsTable& table, const std::string& key, std::string_view reason) {
    const auto found = table.settings.find(key);
    return setting_error(key, found != table.settings.end() ? found->second : Setting{.origin = table.origin}, reason);
}

template <class Parse>
std::optional<std::invoke_result_t<Parse, std::string>> value_of(const SettingsTable& table, const std::string& key,
                                                                 Parse parse) {
    const auto found = table.settings.find(key);
    if (found == table.settings.end()) return std::nullopt;
    return parse_setting(key, found->second, parse);
}

inline void read_number(const SettingsTable& table, const std::string& key, double low, double high, float& number) {
    const auto parse = [&](const std::string& text) { return static_cast<float>(parse_number(text, low, high)); };
    number = value_of(table, key, parse).value_or(number);
}

inline std::span<const SettingsTable> tables_of(const SettingsTable& table, std::string_view key) {
    const auto found = table.tables.find(std::string(key));
    return found == table.tables.end() ? std::span<const SettingsTable>() : found->second;
}

inline std::string parse_short_name(const std::string& text) {
    if (text.empty() || text.size() > 64) throw Error("give 1 to 64 bytes");
    return text;
}

/// All of a [[scatter]] but its rules.
SpeciesRules read_species_keys(const SettingsTable& table, std::span<const MaterialLayer> layers);

}  // namespace terrabake
