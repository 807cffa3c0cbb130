#include "read/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace terrabake {
namespace {

std::optional<double> parse_with_point(std::string_view word) {
    const std::string_view digits = word.starts_with('+') && !word.starts_with("+-") ? word.substr(1) : word;
    double value = 0;
    const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (failure == std::errc() && end == digits.data() + digits.size()) return value;
    return std::nullopt;
}

}  // namespace

TextLines::TextLines(Bytes file) : rest_(text_of(file)) {
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
    if (rest_.substr(0, 1024).find('\0') != std::string_view::npos) {
        throw Error(
            "it is UTF-16 or binary data where plain text is expected; save it as UTF-8, or correct its extension");
    }
}

std::optional<std::string_view> TextLines::next() {
    if (rest_.empty()) return std::nullopt;
    const auto end = std::find_if(rest_.begin(), rest_.end(), [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view line(rest_.begin(), end);
    rest_.remove_prefix(line.size());
    if (rest_.starts_with('\r')) rest_.remove_prefix(1);
    if (rest_.starts_with('\n')) rest_.remove_prefix(1);
    ++number_;
    return line;
}

double TextLines::to_number(std::string_view word) const {
    if (const std::optional<double> value = parse_with_point(word)) return *value;
    refuse(fmt::format("{} is not a number; {}", quoted_word(word),
                       word.find(',') == std::string_view::npos
                           ? "correct it or export the file again"
                           : "write decimals with a point, and part numbers with spaces"));
}

void TextLines::refuse(std::string_view cause_and_remedy) const {
    refuse_line(number_, cause_and_remedy);
}

double DecimalMarks::to_number(std::string_view word, const TextLines& lines) {
    std::optional<double> number = parse_with_point(word);
    if (!number) {
        number = parse_decimal(word);
        if (!number) return lines.to_number(word);
        if (first_with_comma_.empty()) first_with_comma_ = word;
        note(word);
    }
    has_point_ = has_point_ || word.find('.') != std::string_view::npos;
    if (has_point_ && !first_with_comma_.empty()) {
        lines.refuse(
            fmt::format("{} has a comma, and other numbers have a decimal point; write decimals one way, and "
                        "thousands with no mark",
                        quoted_word(first_with_comma_)));
    }
    return *number;
}

void DecimalMarks::note(std::string_view word) {
    if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
    const std::size_t comma = word.find(',');
    if (comma == std::string_view::npos) return;
    is_sure_ |= comma == 0 || comma > 3 || word[0] == '0' || word.size() != comma + 4;
}

void DecimalMarks::warn_if_unsure(Remarks& remarks) const {
    if (first_with_comma_.empty() || is_sure_) return;
    remarks.warnings.push_back(
        fmt::format("the comma in {} is read as a decimal mark; if it parts thousands, save the file without it",
                    quoted_word(first_with_comma_)));
}

void refuse_line(std::size_t number, std::string_view cause_and_remedy) {
    throw Error(fmt::format("line {}: {}", number, cause_and_remedy));
}

std::optional<double> parse_decimal(std::string_view word) {
    const std::size_t comma = word.find(',');
    if (comma == std::string_view::npos) return parse_with_point(word);
    std::string pointed(word);
    pointed[comma] = '.';
    return parse_with_point(pointed);
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string_view take_word(std::string_view& text) {
    const auto is_blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
    const auto first = std::find_if_not(text.begin(), text.end(), is_blank);
    const auto last = std::find_if(first, text.end(), is_blank);
    text = {last, text.end()};
    return {first, last};
}

std::string one_line(std::string_view text) {
    constexpr std::size_t longest = 300;
    std::string line(text.substr(0, longest));
    std::replace_if(
        line.begin(), line.end(), [](unsigned char c) { return c < ' '; }, ' ');
    return line;
}

std::string quoted_word(std::string_view word) {
    constexpr std::size_t longest = 24;
    std::string text = "\"";
    for (const unsigned char c : word.substr(0, longest)) {
        text += c >= ' ' && c <= '~' ? std::string(1, static_cast<char>(c)) : fmt::format("\\x{:02X}", c);
    }
    return text + (word.size() > longest ? "...\"" : "\"");
}

}  // namespace terrabake
