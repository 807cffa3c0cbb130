#include "material/set_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/units.h"

namespace terrabake {

SetTable::SetTable(const std::string& file, const toml::table& table, const std::vector<std::string_view>& keys,
                   std::string prefix)
    : file_(&file), table_(&table), prefix_(std::move(prefix)) {
    for (const auto& [key, value] : table) {
        if (std::ranges::find(keys, key.str()) != keys.end()) continue;
        fail(key.str(), fmt::format("no such key here; did you mean {}? The keys are {}", nearest_name(key.str(), keys),
                                    list_alternatives(keys)));
    }
}

void SetTable::fail(std::string_view key, std::string_view message) const {
    const toml::node* const node = has(key) ? table_->get(key) : table_;
    throw Error(fmt::format("{}:{}: {}{}: {}", *file_, std::max(node->source().begin.line, 1U), prefix_, key, message));
}

std::vector<std::string> SetTable::texts(std::string_view key) const {
    const auto text_of = [&](const toml::node& node) {
        if (node.is_string()) return node.as_string()->get();
        if (node.is_boolean()) return fmt::format("{}", node.as_boolean()->get());
        if (node.is_integer()) return fmt::format("{}", node.as_integer()->get());
        if (node.is_floating_point()) return fmt::format("{}", node.as_floating_point()->get());
        fail(key, "give a number, or text in quotes");
    };
    const toml::node& node = table_->at(key);
    if (!node.is_array()) return {text_of(node)};
    std::vector<std::string> result;
    for (const toml::node& item : *node.as_array()) result.push_back(text_of(item));
    return result;
}

float SetTable::number(std::string_view key, double low, double high, float otherwise) const {
    const auto parse = [&](const std::string& text) { return static_cast<float>(parse_number(text, low, high)); };
    return value(key, parse).value_or(otherwise);
}

std::optional<SetTable> SetTable::table(std::string_view key, const std::vector<std::string_view>& keys,
                                        std::string_view example) const {
    if (!has(key)) return std::nullopt;
    const toml::table* const inner = table_->at(key).as_table();
    if (inner == nullptr || inner->empty()) fail(key, fmt::format("write it as {}", example));
    return SetTable(*file_, *inner, keys, fmt::format("{}.", key));
}

std::vector<SetTable> SetTable::tables(std::string_view key, const std::vector<std::string_view>& keys,
                                       std::string_view example) const {
    std::vector<SetTable> result;
    if (!has(key)) return result;
    const toml::node& node = table_->at(key);
    if (!node.is_array_of_tables()) fail(key, fmt::format("start each with a line {}", example));
    for (const toml::node& item : *node.as_array()) result.emplace_back(*file_, *item.as_table(), keys);
    return result;
}

}  // namespace terrabake
