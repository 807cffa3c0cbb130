#include "read/settings_file.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "core/file_bytes.h"
#include "core/limits.h"
#include "core/units.h"

namespace terrabake {
namespace {

constexpr std::uint64_t largest_settings_file = 16 << 20;

std::string origin_of(const std::filesystem::path& path, const toml::source_region& place) {
    return fmt::format("{}:{}", path_text(path), place.begin.line);
}

Setting setting_from(const std::filesystem::path& path, std::string_view name, const toml::node& node) {
    Setting setting{"", path.parent_path(), origin_of(path, node.source())};
    if (const auto* text = node.as_string()) {
        setting.text = text->get();
    } else if (const auto* whole = node.as_integer()) {
        setting.text = std::to_string(whole->get());
    } else if (const auto* number = node.as_floating_point()) {
        setting.text = fmt::format("{}", number->get());
    } else if (const auto* truth = node.as_boolean()) {
        setting.text = truth->get() ? "true" : "false";
    } else if (const auto* parts = node.as_array(); parts != nullptr && parts->size() >= 2 && parts->size() <= 4) {
        for (const toml::node& part : *parts) setting.text += setting_from(path, name, part).text + ':';
        setting.text.pop_back();
    } else {
        throw setting_error(name, setting, "this is not a single value; write it in quotes, as its flag takes it");
    }
    if (setting.text.find('\0') != std::string::npos) {
        throw setting_error(name, setting, "the text has a null character; remove it");
    }
    return setting;
}

/// An array's elements, or the value itself.
std::vector<const toml::node*> elements_of(const toml::node& node) {
    if (!node.is_array()) return {&node};
    std::vector<const toml::node*> elements;
    for (const toml::node& element : *node.as_array()) elements.push_back(&element);
    return elements;
}

std::string advice_for_unknown_key(std::string_view name, const SettingsSchema& schema) {
    std::vector<std::string_view> known = schema.settings;
    known.insert(known.end(), schema.lists.begin(), schema.lists.end());
    for (const auto& [table, inner] : schema.tables) {
        if (std::ranges::count(inner->settings, name) + std::ranges::count(inner->lists, name) != 0) {
            return fmt::format("move it into a table such as \"{}\"", table);
        }
        known.push_back(table);
    }
    return fmt::format("did you mean \"{}\"?", nearest_name(name, known));
}

/// A table of lists alone is short enough for one line.
std::string table_example(std::string_view name, const SettingsSchema& schema) {
    if (!schema.settings.empty() || schema.lists.empty()) return "its name as a heading in brackets";
    return fmt::format("{} = {{ {} = ... }}", name, schema.lists.front());
}

SettingsTable table_from(const std::filesystem::path& path, const toml::table& table, const SettingsSchema& schema) {
    SettingsTable result{origin_of(path, table.source())};
    for (const auto& [key, node] : table) {
        const std::string origin = origin_of(path, key.source());
        std::string name(key.str());
        std::ranges::replace(name, '_', '-');
        if (result.settings.contains(name) || result.lists.contains(name)) {
            throw Error(fmt::format("{}: {} is given twice; remove one", origin, name));
        }
        if (std::ranges::count(schema.settings, name) != 0) {
            result.settings[name] = setting_from(path, name, node);
        } else if (std::ranges::count(schema.lists, name) != 0) {
            std::vector<Setting>& list = result.lists[name];
            for (const toml::node* element : elements_of(node)) list.push_back(setting_from(path, name, *element));
            if (list.empty()) throw Error(fmt::format("{}: {}: the list is empty; give it a value", origin, name));
        } else if (const auto inner = schema.tables.find(name); inner != schema.tables.end()) {
            for (const toml::node* element : elements_of(node)) {
                if (!element->is_table()) {
                    throw Error(
                        fmt::format("{}: {} is a table; write {}", origin, name, table_example(name, *inner->second)));
                }
                result.tables[name].push_back(table_from(path, *element->as_table(), *inner->second));
            }
        } else {
            const std::string advice = advice_for_unknown_key(name, schema);
            throw Error(fmt::format("{}: unknown key \"{}\"; {}", origin, key.str(), advice));
        }
    }
    return result;
}

// The length of the string or comment that `text` begins with, or 1 for any other character.
std::size_t token_length(std::string_view text) {
    const char quote = text[0];
    if (quote == '#') return std::min(text.find('\n'), text.size());
    if (quote != '"' && quote != '\'') return 1;
    const std::string delimiter(text.starts_with(std::string(3, quote)) ? 3 : 1, quote);
    std::size_t end = delimiter.size();
    while (end < text.size() && !text.substr(end).starts_with(delimiter))
        end += quote == '"' && text[end] == '\\' ? 2 : 1;
    end = std::min(end + delimiter.size(), text.size());
    // A long string may end with two quotes of its own.
    for (int extra = 0; extra < 2 && delimiter.size() == 3 && end < text.size() && text[end] == quote; ++extra) ++end;
    return end;
}

// toml++ makes a table of each part of a dotted name, and walks and frees them by recursion.
void check_depth(const std::filesystem::path& path, std::string_view text) {
    int parts = 1;
    int brackets = 0;
    for (std::size_t at = 0; at < text.size(); at += token_length(text.substr(at))) {
        const char c = text[at];
        parts = c == '\n' || c == '=' || c == ',' ? 1 : parts + (c == '.');
        brackets = std::max(brackets + (c == '[' || c == '{') - (c == ']' || c == '}'), 0);
        if (std::max(parts, brackets) <= limits::settings_depth) continue;
        throw Error(fmt::format("{}:{}: {} past the limit of {}; write it as the manual's examples do", path_text(path),
                                std::ranges::count(text.substr(0, at), '\n') + 1,
                                parts > brackets ? "a name has dotted parts" : "brackets are nested",
                                limits::settings_depth));
    }
}

}  // namespace

std::filesystem::path Setting::path() const {
    if (text.empty()) throw Error("the file's name is empty; give a path", Error::Kind::usage);
    std::string name = text;
    if (!origin.empty()) std::ranges::replace(name, '\\', '/');  // The file may have been written on Windows.
    return folder / name;
}

Error setting_error(std::string_view name, const Setting& setting, std::string_view reason) {
    if (setting.origin.empty()) return Error(fmt::format("--{}: {}", name, reason), Error::Kind::usage);
    return Error(fmt::format("{}: {}: {}", setting.origin, name, reason));
}

bool parse_switch(std::string_view text) {
    return parse_choice(text, {"true", "false", "on", "off"}) % 2 == 0;
}

SettingsTable parse_settings(const std::filesystem::path& path, std::string_view text, const SettingsSchema& schema) {
    check_depth(path, text);
    try {
        return table_from(path, toml::parse(text), schema);
    } catch (const toml::parse_error& error) {
        throw Error(fmt::format(
            R"({}: {}; write TOML in UTF-8, with text in quotes as in size = "1m", and a path with \ in single quotes)",
            origin_of(path, error.source()), error.description()));
    }
}

SettingsTable read_settings_file(const std::filesystem::path& path, const SettingsSchema& schema) {
    std::error_code unreadable;
    if (file_size(path, unreadable) == 0) return {};
    const std::vector<std::byte> bytes = read_file_bytes(path, largest_settings_file);
    return parse_settings(path, {reinterpret_cast<const char*>(bytes.data()), bytes.size()}, schema);
}

}  // namespace terrabake
