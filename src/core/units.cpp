#include "core/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>

#include "core/maths.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

/// A suffix that multiplies by `factor` and by ten to the `power`.
struct Unit {
    std::string_view name;
    int power;
    double factor = 1;
};

constexpr Unit length_units[] = {{"m", 0},   {"cm", -2}, {"mm", -3},      {"um", -6},
                                 {"nm", -9}, {"km", 3},  {"in", -4, 254}, {"ft", -4, 3048}};
constexpr Unit count_units[] = {{"", 0}, {"k", 3}, {"m", 6}};
constexpr Unit byte_units[] = {{"", 0},           {"b", 0}, {"k", 3},  {"kb", 3},          {"m", 6},
                               {"mb", 6},         {"g", 9}, {"gb", 9}, {"kib", 0, 0x1p10}, {"mib", 0, 0x1p20},
                               {"gib", 0, 0x1p30}};
constexpr Unit no_unit[] = {{"", 0}};
constexpr Unit percent_unit[] = {{"%", -2}};

[[noreturn]] void refuse_text(std::string_view text, std::string_view reason) {
    throw Error(fmt::format("\"{}\" {}", text, reason), Error::Kind::usage);
}

std::string_view without_blanks(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t");
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(" \t") - first + 1);
}

/// Moves the decimal point in the digits, so that 0.7cm and 7mm are the same double and bake the same bytes.
double times_power_of_ten(double value, int power) {
    const std::string digits = fmt::format("{:.14e}", value);
    const std::size_t mark = digits.find('e');
    const std::string moved = fmt::format("{}e{}", digits.substr(0, mark), std::stoi(digits.substr(mark + 1)) + power);
    double result = HUGE_VAL;
    std::from_chars(moved.data(), moved.data() + moved.size(), result);
    return result;
}

std::optional<double> read_quantity(std::string_view text, std::span<const Unit> units) {
    text = without_blanks(text);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (failure != std::errc{}) return std::nullopt;
    const auto unit = std::ranges::find(units, lower_case(without_blanks(text.substr(end - text.data()))), &Unit::name);
    if (unit == units.end()) return std::nullopt;
    value *= unit->factor;
    if (unit->power != 0 && std::isfinite(value)) value = times_power_of_ten(value, unit->power);
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// Insertions, deletions, replacements and swaps of neighbours (optimal string alignment).
std::size_t typing_distance(std::string_view a, std::string_view b) {
    std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const std::size_t replace = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
            cost[i][j] = std::min({replace, cost[i - 1][j] + 1, cost[i][j - 1] + 1});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost.back().back();
}

struct Quantity {
    double value;
    int digits;
    std::string_view unit;
};

Quantity in_handy_unit(double metres) {
    const double size = std::abs(metres);
    if (size >= 1000) return {metres / 1000, 5, "km"};
    if (size >= 1) return {metres, 4, "m"};
    if (size >= 0.01) return {metres * 100, 4, "cm"};
    if (size >= 1e-6 || size == 0) return {metres * 1000, 3, "mm"};
    return {metres * 1e9, 3, "nm"};
}

/// How many places after the point leave `value` with that many significant digits.
int decimals_for(double value, int digits) {
    if (value == 0 || !std::isfinite(value)) return 0;
    return std::max(0, digits - 1 - static_cast<int>(std::floor(maths::log10(std::abs(value)))));
}

}  // namespace

double parse_number(std::string_view text, double low, double high) {
    const std::optional<double> value = read_quantity(text, no_unit);
    if (!value) refuse_text(text, "is not a number; write one such as 2 or 0.5");
    if (*value < low) refuse_text(text, "is too small; the least is " + format_number(low, 9));
    if (*value > high) refuse_text(text, "is too large; the most is " + format_number(high, 9));
    return *value;
}

double parse_length(std::string_view text) {
    if (const std::optional<double> metres = read_quantity(text, length_units)) return *metres;
    if (read_quantity(text, no_unit)) {
        refuse_text(text,
                    fmt::format("has no unit; write a length such as {0}m, {0}cm or {0}mm", without_blanks(text)));
    }
    refuse_text(text, "is not a length; write one such as 1m, 60cm, 0.2mm, 2km or 12in");
}

double parse_positive_length(std::string_view text) {
    const double metres = parse_length(text);
    if (metres <= 0) refuse_text(text, "is too small; give a length of more than zero");
    return metres;
}

std::uint64_t parse_count(std::string_view text, std::uint64_t low, std::uint64_t high) {
    const auto too_large = [&] { refuse_text(text, fmt::format("is too large; the most is {}", format_count(high))); };
    // Plain digits do not go through a double, which would lose the low bits of a large seed.
    std::uint64_t count = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (failure != std::errc{} || end != text.data() + text.size()) {
        const std::optional<double> value = read_quantity(text, count_units);
        if (!value || *value < 0 || *value != std::floor(*value)) {
            refuse_text(text, "is not a count; write a whole number such as 500, 80k or 2M");
        }
        if (*value >= 0x1p64) too_large();
        count = static_cast<std::uint64_t>(*value);
    }
    if (count < low) refuse_text(text, fmt::format("is too small; the least is {}", format_count(low)));
    if (count > high) too_large();
    return count;
}

std::uint64_t parse_bytes(std::string_view text) {
    const std::optional<double> bytes = read_quantity(text, byte_units);
    if (!bytes || *bytes < 0 || *bytes >= 0x1p64) {
        refuse_text(text, "is not a number of bytes; write one such as 500kB, 4MB or 2GiB");
    }
    return static_cast<std::uint64_t>(*bytes);
}

double parse_percentage(std::string_view text) {
    const std::optional<double> fraction = read_quantity(text, percent_unit);
    if (!fraction) refuse_text(text, "is not a percentage; write one such as 0.1%");
    return *fraction;
}

std::array<std::uint8_t, 3> parse_colour(std::string_view text) {
    std::string_view digits = without_blanks(text);
    if (digits.starts_with('#')) digits.remove_prefix(1);
    std::uint32_t rgb = 0;
    const char* const end = digits.data() + digits.size();
    if (digits.size() != 6 || std::from_chars(digits.data(), end, rgb, 16).ptr != end) {
        refuse_text(text, "is not a colour; write six hexadecimal digits such as 98fb98");
    }
    return {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8), static_cast<std::uint8_t>(rgb)};
}

std::size_t parse_choice(std::string_view text, const std::vector<std::string_view>& choices) {
    const auto found = std::ranges::find(choices, lower_case(without_blanks(text)));
    if (found == choices.end()) refuse_text(text, "is not one of the choices; use " + list_alternatives(choices));
    return static_cast<std::size_t>(found - choices.begin());
}

std::pair<std::string_view, std::string_view> split_pair(std::string_view text, char separator,
                                                         std::string_view example) {
    const std::string folded = lower_case(text);
    if (std::ranges::count(folded, separator) != 1) {
        refuse_text(text, fmt::format("is not two values with \"{}\" between them, such as {}", separator, example));
    }
    const std::size_t mark = folded.find(separator);
    return {without_blanks(text.substr(0, mark)), without_blanks(text.substr(mark + 1))};
}

std::string_view nearest_name(std::string_view name, const std::vector<std::string_view>& names) {
    const std::string typed = lower_case(name);
    return *std::ranges::min_element(names, {}, [&](std::string_view candidate) {
        return std::pair(!is_near(typed, candidate), typing_distance(typed, candidate));
    });
}

bool is_near(std::string_view name, std::string_view candidate) {
    const std::string typed = lower_case(name);
    // "triangles" means "max-triangles", however many letters are missing.
    if (typed.size() >= 4 && candidate.find(typed) != std::string_view::npos) return true;
    return typing_distance(typed, candidate) <= typed.size() / 3;
}

std::string list_alternatives(const std::vector<std::string_view>& names) {
    std::string list;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (i > 0) list += i + 1 == names.size() ? " or " : ", ";
        list += names[i];
    }
    return list;
}

std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return result;
}

std::string format_number(double value, int digits) {
    if (value != 0 && (std::abs(value) >= 1e15 || std::abs(value) < 1e-9)) return fmt::format("{:.{}g}", value, digits);
    std::string text = fmt::format("{:.{}f}", value, decimals_for(value, digits));
    if (text.find('.') == std::string::npos) return text;
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text;
}

std::string format_length(double metres) {
    const Quantity length = in_handy_unit(metres);
    return fmt::format("{} {}", format_number(length.value, length.digits), length.unit);
}

std::string length_argument(double metres, Rounding rounding) {
    constexpr int digits = 4;
    Quantity length = in_handy_unit(metres);
    const double steps_in_one = maths::pow(10.0, decimals_for(length.value, digits));
    // The slack keeps a length that is round on paper from moving by a step.
    constexpr double slack = 1e-9;
    if (rounding == Rounding::up) length.value = std::ceil(length.value * steps_in_one - slack) / steps_in_one;
    if (rounding == Rounding::down) length.value = std::floor(length.value * steps_in_one + slack) / steps_in_one;
    return fmt::format("{}{}", format_number(length.value, digits), length.unit);
}

std::string format_count(std::uint64_t count) {
    return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", format_count(count / 1000), count % 1000);
}

std::string format_bytes(std::uint64_t bytes) {
    if (bytes < 1000) return fmt::format("{} B", bytes);
    double scaled = static_cast<double>(bytes) / 1000;
    std::string_view prefixes = "kMGTPE";
    for (; scaled >= 999.5; scaled /= 1000) prefixes.remove_prefix(1);
    return fmt::format("{:.3g} {}B", scaled, prefixes.front());
}

}  // namespace terrabake
