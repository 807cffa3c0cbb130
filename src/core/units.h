// Quantities as people type and read them.
//
// A parser throws a usage Error that quotes the text and gives an example. The caller puts the flag, or the file, line
// and key, in front.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace terrabake {

/// Finite, and within the limits.
double parse_number(std::string_view text, double low = std::numeric_limits<double>::lowest(),
                    double high = std::numeric_limits<double>::max());

/// Metres, of either sign, from `1m`, `60cm`, `0.2mm`, `2km`, `12in` or `3ft`. A bare number is refused.
double parse_length(std::string_view text);

/// A length of more than zero.
double parse_positive_length(std::string_view text);

/// A whole number within the limits, from `4000`, `80k` or `1.5M`.
std::uint64_t parse_count(std::string_view text, std::uint64_t low = 0,
                          std::uint64_t high = std::numeric_limits<std::uint64_t>::max());

/// From `4096`, `500kB`, `4MB` or `2GiB`. The units without an `i` are powers of 1000.
std::uint64_t parse_bytes(std::string_view text);

/// A fraction, from `0.1%`.
double parse_percentage(std::string_view text);

/// sRGB from six hexadecimal digits, with or without `#`.
std::array<std::uint8_t, 3> parse_colour(std::string_view text);

/// The position of `text` among `choices`, in any letter case.
std::size_t parse_choice(std::string_view text, const std::vector<std::string_view>& choices);

/// The two sides of `A:B` or `AxB`. `example` goes into the message.
std::pair<std::string_view, std::string_view> split_pair(std::string_view text, char separator,
                                                         std::string_view example);

/// The one of `names` that takes the fewest typing mistakes to reach `name`. `names` must not be empty.
std::string_view nearest_name(std::string_view name, const std::vector<std::string_view>& names);

/// Whether `name` could be a slip for `candidate`, or a part of it.
bool is_near(std::string_view name, std::string_view candidate);

/// "a, b or c".
std::string list_alternatives(const std::vector<std::string_view>& names);

/// Of ASCII letters alone, whatever the locale.
std::string lower_case(std::string_view text);

/// To `digits` significant digits, but with every digit before the point and no exponent: "0.00125", "123456".
std::string format_number(double value, int digits);

enum class Rounding { nearest, up, down };

/// A length for advice, as one word that a flag takes: "9.523km". Round it to the side on which the advice works.
std::string length_argument(double metres, Rounding rounding = Rounding::nearest);

std::string format_length(double metres);       ///< "60 cm", "0.125 mm"
std::string format_count(std::uint64_t count);  ///< "80,000"
std::string format_bytes(std::uint64_t bytes);  ///< "1.25 MB"

}  // namespace terrabake
