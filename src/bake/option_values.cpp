#include "bake/option_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/units.h"

namespace terrabake {
namespace {

// Past these, the single-precision numbers that a GPU works in would overflow or vanish.
constexpr double shortest_length = 1e-6;
constexpr double longest_length = 1e8;

[[noreturn]] void refuse_value(std::string_view text, std::string_view reason) {
    throw Error(fmt::format("\"{}\" {}", text, reason), Error::Kind::usage);
}

template <class Parse>
std::pair<double, double> parse_interval(std::string_view text, std::string_view example, Parse parse) {
    const auto [low, high] = split_pair(text, ':', example);
    const std::pair<double, double> interval{parse(low), parse(high)};
    if (interval.first > interval.second) refuse_value(text, fmt::format("is backwards; write {}:{}", high, low));
    return interval;
}

/// Parted by commas, or by the colons that join a TOML array.
template <std::size_t count>
std::array<std::string_view, count> split_numbers(std::string_view text, std::string_view form) {
    if (std::ranges::count(text, ',') + std::ranges::count(text, ':') != count - 1) {
        refuse_value(text, fmt::format("is not {} numbers with commas between them; write {}", count, form));
    }
    std::array<std::string_view, count> parts;
    for (std::string_view& part : parts) {
        part = text.substr(0, text.find_first_of(",:"));
        text.remove_prefix(std::min(text.size(), part.size() + 1));
    }
    return parts;
}

/// With a sign, or with one of the two `hemispheres` after it, of which the second is negative.
double parse_degrees(std::string_view text, std::string_view hemispheres) {
    std::string number = lower_case(text);
    constexpr std::string_view degree_sign = "°";
    if (const std::size_t sign = number.find(degree_sign); sign != std::string::npos) {
        number.replace(sign, degree_sign.size(), " ");
    }
    number.erase(number.find_last_not_of(' ') + 1);
    const std::size_t hemisphere = number.empty() ? std::string_view::npos : hemispheres.find(number.back());
    if (hemisphere == std::string_view::npos) return parse_number(number);
    number.pop_back();
    return parse_number(number, 0) * (hemisphere == 0 ? 1 : -1);
}

double parse_latitude(std::string_view text, std::string_view form) {
    const double degrees = parse_degrees(text, "ns");
    if (std::abs(degrees) > 90) refuse_value(text, fmt::format("is no latitude; give degrees in the order {}", form));
    return degrees;
}

double parse_longitude(std::string_view text, std::string_view form) {
    const double degrees = parse_degrees(text, "ew");
    if (degrees < -180 || degrees > 360) {
        refuse_value(text, fmt::format("is no longitude; give degrees in the order {}", form));
    }
    return degrees;
}

/// A plain word that names no file is more likely a misspelt choice.
bool is_no_path(const Setting& setting) {
    std::error_code unreadable;
    return setting.text.find_first_of("./") == std::string::npos && !is_regular_file(setting.path(), unreadable);
}

/// Maps print their scale in groups of three digits.
double parse_grouped_factor(std::string_view text) {
    std::string digits;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const std::size_t group = std::min(text.find_first_not_of("0123456789", i + 1), text.size()) - i - 1;
        const bool parts_thousands = i > 0 && group == 3;
        if (parts_thousands && text[i] == '.' && text.substr(i + 1, 3) == "000") {
            refuse_value(text, "has a point that may part thousands; leave it out, as in 1:25000");
        }
        if (!parts_thousands || std::string_view(", '_").find(text[i]) == std::string_view::npos) digits += text[i];
    }
    const bool has_suffix = !digits.empty() && std::string_view("kKM").find(digits.back()) != std::string_view::npos;
    return has_suffix ? static_cast<double>(parse_count(digits, 1, 1'000'000'000)) : parse_number(digits, 1e-6, 1e9);
}

}  // namespace

bool is_off(std::string_view text) {
    return lower_case(text) == "off" || text == "false";
}

double parse_length_from(std::string_view text, double least) {
    const double metres = parse_length(text);
    if (metres < least) refuse_value(text, "is too small; the least is " + format_length(least));
    if (metres > longest_length) refuse_value(text, "is too large; the most is " + format_length(longest_length));
    return metres;
}

double parse_extent(std::string_view text) {
    return parse_length_from(text, shortest_length);
}

double parse_factor(std::string_view text) {
    return parse_number(text, 1e-6, 1e6);
}

ErrorBound parse_error_bound(std::string_view text) {
    if (text.find('%') == std::string_view::npos) return {parse_length_from(text, 0), false};
    const double fraction = parse_percentage(text);
    if (fraction < 0 || fraction > 1) refuse_value(text, "is out of range; give from 0% to 100% of the height");
    return {fraction, true};
}

std::uint64_t parse_memory(std::string_view text) {
    constexpr std::uint64_t least = 80'000'000;
    const std::uint64_t bytes = parse_bytes(text);
    if (bytes < least) refuse_value(text, "is too little for any world; give 80MB or more, as in 2GB");
    return bytes;
}

std::pair<double, double> parse_width_by_depth(std::string_view text) {
    const auto [width, depth] = split_pair(text, 'x', "100x60cm");
    const auto unit_of = [](std::string_view length) { return length.substr(length.find_last_of("0123456789.") + 1); };
    if (unit_of(depth).empty()) refuse_value(text, "has no unit at its end; write a size such as 100x60cm");
    const double depth_in_metres = parse_extent(depth);
    const std::string_view shared_unit = unit_of(width).empty() ? unit_of(depth) : "";
    return {parse_extent(fmt::format("{}{}", width, shared_unit)), depth_in_metres};
}

SizeOption parse_size(std::string_view text) {
    if (lower_case(text) == "source") return {SizeOption::Kind::source};
    if (text.find_first_of("xX") == std::string_view::npos) return {SizeOption::Kind::longest_side, parse_extent(text)};
    const auto [width, depth] = parse_width_by_depth(text);
    return {SizeOption::Kind::width_by_depth, width, depth};
}

double parse_scale(std::string_view text) {
    const std::size_t mark = text.find_first_of(":/");
    if (mark == std::string_view::npos) return parse_grouped_factor(text);
    const auto [model, ground] = split_pair(text, text[mark], "1:25000");
    return parse_grouped_factor(ground) / parse_grouped_factor(model);
}

std::pair<double, double> parse_factor_range(std::string_view text) {
    return parse_interval(text, "0.8:1.2", parse_factor);
}

std::pair<double, double> parse_source_range(std::string_view text) {
    const auto range = parse_interval(text, "-100:4500", [](std::string_view end) { return parse_number(end); });
    if (range.first == range.second) refuse_value(text, "is empty; make the second value the larger");
    return range;
}

std::pair<double, double> parse_arc(std::string_view text) {
    const auto [from, to] = split_pair(text, ':', "0:360");
    const std::pair<double, double> arc{parse_number(from, -720, 720), parse_number(to, -720, 720)};
    if (arc.first > arc.second)
        refuse_value(text, "is backwards; put the smaller first, as in -10:10 for an arc through 0");
    return arc;
}

RawLayout parse_raw_layout(std::string_view text) {
    constexpr std::string_view example = "1025x513:u16le";
    const auto [shape, type] = split_pair(text, ':', example);
    const auto [columns, rows] = split_pair(shape, 'x', example);
    const auto side = [](std::string_view count) { return static_cast<int>(parse_count(count, 2, 1 << 30)); };
    // Three spellings of each type, in the order of RawLayout::Type.
    const std::size_t spelling = parse_choice(
        type, {"u8", "u8le", "u8be", "u16", "u16le", "u16be", "i16", "i16le", "i16be", "f32", "f32le", "f32be"});
    return {side(columns), side(rows), static_cast<RawLayout::Type>(spelling / 3), spelling % 3 == 2};
}

glm::dvec2 parse_coordinates(std::string_view text) {
    constexpr std::string_view form = "LAT,LON, as in 37.3,-113.05";
    const auto [latitude, longitude] = split_numbers<2>(text, form);
    const double north = parse_latitude(latitude, form);
    return {parse_longitude(longitude, form), north};
}

std::array<double, 4> parse_bounds(std::string_view text) {
    constexpr std::string_view form = "W,S,E,N, as in -113.2,37.1,-112.8,37.5";
    const auto [west, south, east, north] = split_numbers<4>(text, form);
    const std::array bounds{parse_longitude(west, form), parse_latitude(south, form), parse_longitude(east, form),
                            parse_latitude(north, form)};
    if (bounds[0] == bounds[2] || bounds[1] >= bounds[3]) refuse_value(text, fmt::format("is empty; write {}", form));
    return bounds;
}

std::array<std::int64_t, 4> parse_window(std::string_view text) {
    const auto [x, y, width, height] = split_numbers<4>(text, "X,Y,W,H, as in 0,0,512,512");
    const auto samples = [](std::string_view part, int least) {
        return static_cast<std::int64_t>(parse_count(part, least, 1'000'000'000));
    };
    return {samples(x, 0), samples(y, 0), samples(width, 2), samples(height, 2)};
}

std::string parse_crs(std::string_view text) {
    const std::string word = lower_case(text);
    if (word == "local") return "local";
    const std::string code = word.substr(word.starts_with("epsg:") ? 5 : 0);
    if (code.empty() || code.find_first_not_of("0123456789") != std::string::npos) {
        refuse_value(text, "is not a coordinate system; write local, or a code such as EPSG:32612");
    }
    return "EPSG:" + code;
}

OutlineKind parse_outline(const Setting& setting) {
    const std::string word = lower_case(setting.text);
    if (is_off(word)) return OutlineKind::none;
    if (word == "circle") return OutlineKind::circle;
    if (word == "hexagon") return OutlineKind::hexagon;
    if (is_no_path(setting))
        refuse_value(setting.text, "is not an outline; use circle, hexagon or the path of a file of polygons");
    return OutlineKind::file;
}

std::string parse_materials(const Setting& setting) {
    const std::vector<std::string> names = builtin_material_names();
    if (std::ranges::count(names, lower_case(setting.text)) != 0) return lower_case(setting.text);
    if (is_no_path(setting)) {
        std::vector<std::string_view> choices(names.begin(), names.end());
        choices.emplace_back("the path of a TOML file");
        refuse_value(setting.text, "is not a built-in set; use " + list_alternatives(choices));
    }
    return setting.path().string();
}

}  // namespace terrabake
