#pragma once

#include <toml++/toml.h>

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "terrabake/error.h"

namespace terrabake {

/// A table of a material set. Whatever is wrong in it becomes an Error with the file, the line and the key.
class SetTable {
public:
    /// Refuses any key that is not among `keys`. `file` and `table` must outlive it.
    SetTable(const std::string& file, const toml::table& table, const std::vector<std::string_view>& keys,
             std::string prefix = "");

    bool has(std::string_view key) const { return table_->contains(key); }

    /// At the key's line, or the table's if it is absent.
    [[noreturn]] void fail(std::string_view key, std::string_view message) const;

    /// Each value of a list, or a single one, as text: `4` and `"4"` are the same.
    std::vector<std::string> texts(std::string_view key) const;

    /// `parse(text)` for a single value. An Error that it throws is put at the key.
    template <class Parse>
    std::optional<std::invoke_result_t<Parse, std::string>> value(std::string_view key, Parse parse) const {
        if (!has(key)) return std::nullopt;
        if (table_->at(key).is_array()) fail(key, "give one value, not a list");
        return parsed(key, texts(key).front(), parse);
    }

    template <class Parse>
    std::invoke_result_t<Parse, std::string> parsed(std::string_view key, const std::string& text, Parse parse) const {
        try {
            return parse(text);
        } catch (const Error& error) {
            fail(key, error.what());
        }
    }

    float number(std::string_view key, double low, double high, float otherwise) const;

    /// `example` shows how the table is written.
    std::optional<SetTable> table(std::string_view key, const std::vector<std::string_view>& keys,
                                  std::string_view example) const;
    std::vector<SetTable> tables(std::string_view key, const std::vector<std::string_view>& keys,
                                 std::string_view example) const;

private:
    const std::string* file_;
    const toml::table* table_;
    std::string prefix_;
};

}  // namespace terrabake
