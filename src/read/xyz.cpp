// A grid as a list of points, in any order and with any missing. The grid is recovered from the coordinates.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "core/units.h"
#include "read/companions.h"
#include "read/grids.h"
#include "read/text.h"

namespace terrabake {
namespace {

constexpr int most_title_lines = 100;

// Past this a small file could claim any amount of memory.
constexpr double most_samples_a_point = 200;

using Fields = std::vector<std::string_view>;

std::string_view trimmed_field(std::string_view field) {
    constexpr std::string_view padding = " \t\"'\x1A";
    field.remove_prefix(std::min(field.find_first_not_of(padding), field.size()));
    return field.substr(0, field.find_last_not_of(padding) + 1);
}

void split_at(std::string_view line, char separator, Fields& fields) {
    fields.clear();
    bool quoted = false;
    std::size_t start = 0;
    for (std::size_t i = 0; i <= line.size(); ++i) {
        if (i < line.size() && line[i] == '"') quoted = !quoted;
        if (i < line.size() && (quoted || line[i] != separator)) continue;
        fields.push_back(trimmed_field(line.substr(start, i - start)));
        start = i + 1;
    }
}

// Commas part the fields only where nothing else does, since they may be decimal marks.
char separator_of(std::string_view line) {
    Fields fields;
    for (const char separator : {';', '|', '\t'}) {
        split_at(line, separator, fields);
        const auto is_whole = [](std::string_view field) { return !field.ends_with(','); };
        if (fields.size() >= 3 && !fields[0].empty() && !fields[1].empty() && std::ranges::all_of(fields, is_whole)) {
            return separator;
        }
    }
    int words = 0;
    for (std::string_view word = take_word(line); !word.empty(); word = take_word(line), ++words) {
        if (word.starts_with(',') || word.ends_with(',') || std::ranges::count(word, ',') > 1) return ',';
    }
    return words >= 3 ? ' ' : ',';
}

void split_fields(std::string_view line, char separator, Fields& fields) {
    if (separator != ' ') return split_at(line, separator, fields);
    fields.clear();
    for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
        fields.push_back(trimmed_field(word));
    }
}

bool is_remark(std::string_view line) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t,;\"\x1A"), line.size()));
    return line.empty() || line.starts_with('#') || line.starts_with('/');
}

bool is_missing(std::string_view field) {
    return field.empty() || (field.size() <= 4 && is_one_of(lower_case(field), {"na", "n/a", "#n/a", "null", "*"}));
}

bool is_point(std::string_view line) {
    Fields fields;
    split_fields(line, separator_of(line), fields);
    const auto numbers = std::ranges::count_if(fields, [](auto field) { return parse_decimal(field).has_value(); });
    // A height may be missing, and a point may have a name.
    return numbers >= 3 || (fields.size() == 3 && numbers == 2 && parse_decimal(fields[0]) && parse_decimal(fields[1]));
}

// Which fields are x, y and z. Nothing unless the line names all three.
std::optional<std::array<std::size_t, 3>> named_columns(std::string_view line, char separator) {
    const std::array<std::vector<std::string_view>, 3> names{
        {{"x", "e", "lon", "long", "longitude", "lng", "east", "easting"},
         {"y", "n", "lat", "latitude", "north", "northing"},
         {"z", "h", "alt", "altitude", "height", "elev", "elevation", "ele", "depth", "value"}}};
    line.remove_prefix(std::min(line.find_first_not_of("#/ "), line.size()));
    Fields fields;
    split_fields(line, separator, fields);
    // A unit after a name is no column.
    std::erase_if(fields, [](std::string_view field) { return field.starts_with('(') || field.starts_with('['); });
    std::array<std::size_t, 3> columns{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto found = std::ranges::find_if(fields, [&](std::string_view field) {
            std::string name = lower_case(field);
            if (name.starts_with("point_")) name.erase(0, 6);
            name.resize(std::min(name.find_first_not_of("abcdefghijklmnopqrstuvwxyz"), name.size()));
            return std::ranges::count(names.at(axis), name) != 0;
        });
        columns.at(axis) = found - fields.begin();
    }
    if (std::max(columns[0], columns[1]) == fields.size()) return std::nullopt;
    // A height under any other name, such as a raster's, follows the coordinates.
    if (columns[2] == fields.size()) columns[2] = std::max(columns[0], columns[1]) + 1;
    return columns[2] < fields.size() ? std::optional(columns) : std::nullopt;
}

struct GridPoints {
    std::vector<double> x, y;
    std::vector<float> z;
};

GridPoints read_points(Bytes file, Remarks& remarks) {
    TextLines lines(file);
    std::vector<std::string_view> titles;
    std::optional<std::string_view> line = lines.next();
    for (; line && (is_remark(*line) || !is_point(*line)); line = lines.next()) {
        if (titles.size() == most_title_lines) break;
        titles.push_back(*line);
    }
    if (!line || !is_point(*line)) throw Error("it has no line of three numbers; give x, y and height on each line");
    const char separator = separator_of(*line);
    std::array<std::size_t, 3> columns{0, 1, 2};
    for (const std::string_view title : titles) columns = named_columns(title, separator).value_or(columns);

    GridPoints points;
    DecimalMarks marks;
    Fields fields;
    for (; line; line = lines.next()) {
        if (is_remark(*line)) continue;
        split_fields(*line, separator, fields);
        if (fields.size() <= std::ranges::max(columns)) {
            lines.refuse(
                "a point needs x, y and height, parted as on the first line; correct it or copy the file again");
        }
        const std::string_view z = fields[columns[2]];
        points.x.push_back(marks.to_number(fields[columns[0]], lines));
        points.y.push_back(marks.to_number(fields[columns[1]], lines));
        points.z.push_back(is_missing(z) ? NAN : to_sample(marks.to_number(z, lines)));
        if (!(std::abs(points.x.back()) + std::abs(points.y.back()) < 1e15)) {
            lines.refuse("a point has no usable place; remove it");
        }
    }
    marks.warn_if_unsure(remarks);
    return points;
}

struct GridAxis {
    double first = 0;
    double step = 0;
    std::int64_t count = 1;

    int index_of(double value) const {
        return static_cast<int>(std::clamp<std::int64_t>(std::llround((value - first) / step), 0, count - 1));
    }
};

// Values closer than `noise` are one line of the grid. Coordinates are often rounded to a good part of a step, so the
// step is refined from line to line, and a long run of missing lines is counted by the best estimate so far.
std::optional<GridAxis> fit_axis(const std::vector<double>& sorted, double noise) {
    std::vector<double> lines{sorted.front()};
    std::vector<double> gaps;
    for (std::size_t i = 1; i < sorted.size(); ++i) {
        if (sorted[i] - sorted[i - 1] <= noise) continue;
        gaps.push_back(sorted[i] - lines.back());
        lines.push_back(sorted[i]);
    }
    if (gaps.empty()) return std::nullopt;
    const double least = std::ranges::min(gaps);
    double single_sum = 0;
    double singles = 0;
    for (const double gap : gaps) {
        if (gap > 1.6 * least) continue;
        single_sum += gap;
        ++singles;
    }
    double steps = 0;
    for (std::size_t i = 0; i < gaps.size(); ++i) {
        const double step = steps > singles ? (lines[i] - lines[0]) / steps : single_sum / singles;
        steps += std::round(gaps[i] / step);
    }
    constexpr double most_steps_a_line = 50;
    if (!(steps >= 1 && steps < most_steps_a_line * static_cast<double>(lines.size()))) return std::nullopt;
    const GridAxis axis{lines[0], (lines.back() - lines[0]) / steps, static_cast<std::int64_t>(steps) + 1};
    const auto is_on_line = [&](double value) {
        return std::abs(std::remainder(value - axis.first, axis.step)) <= 0.35 * axis.step;
    };
    return std::isnormal(axis.step) && std::ranges::all_of(sorted, is_on_line) ? std::optional(axis) : std::nullopt;
}

[[noreturn]] void refuse_scattered() {
    throw Error(
        "its points do not lie on a regular grid; give x, y and height on each line, and turn scattered points into a "
        "grid first, as with gdal_grid or GMT's surface");
}

GridAxis axis_of(std::vector<double> values) {
    values.erase(std::unique(values.begin(), values.end()), values.end());
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    if (values.size() < 2) throw Error("its points lie on one line, and a terrain needs 2 on each side; use more");
    for (const double share : {0.0, 1e-9, 1e-7, 1e-5, 1e-4, 1e-3}) {
        if (const auto axis = fit_axis(values, share * (values.back() - values.front()))) return *axis;
    }
    refuse_scattered();
}

// Scattered points with rounded coordinates lie on a very fine grid, but seldom side by side in it.
bool mostly_adjoin(const std::vector<bool>& taken, std::size_t columns) {
    std::size_t points = 0;
    std::size_t pairs = 0;
    for (std::size_t i = 0; i < taken.size(); ++i) {
        if (!taken[i]) continue;
        ++points;
        pairs += (i % columns > 0 && taken[i - 1]) + (i >= columns && taken[i - columns]);
    }
    return 2 * pairs >= points;
}

}  // namespace

bool looks_like_points(std::string_view head) {
    if (head.find('\0') != std::string_view::npos) return false;
    TextLines lines(std::as_bytes(std::span(head)));
    int points = 0;
    while (const std::optional<std::string_view> line = lines.next()) points += is_point(*line) ? 1 : 0;
    return points >= 3;
}

Raster decode_xyz(Bytes file, const SizeCheck& check_size, Remarks& remarks) {
    const GridPoints points = read_points(file, remarks);
    const GridAxis x = axis_of(points.x);
    const GridAxis y = axis_of(points.y);
    const double samples = static_cast<double>(x.count) * static_cast<double>(y.count);
    if (samples > most_samples_a_point * static_cast<double>(points.z.size())) refuse_scattered();
    check_size(x.count, y.count);

    Raster raster;
    raster.transform = {
        x.first - x.step / 2, x.step, 0, y.first + y.step * (static_cast<double>(y.count) - 0.5), 0, -y.step};
    raster.source.format = "XYZ";
    raster.source.sample_type = "text";
    Heightfield& field = raster.source.field = blank_field(x.count, y.count);
    std::ranges::fill(field.heights, std::numeric_limits<float>::quiet_NaN());
    std::vector<bool> taken(field.heights.size());
    std::optional<std::size_t> repeated;
    for (std::size_t i = 0; i < points.z.size(); ++i) {
        const std::size_t index = field.index(x.index_of(points.x[i]), field.rows - 1 - y.index_of(points.y[i]));
        float& height = field.heights[index];
        if (!repeated && (height < points.z[i] || height > points.z[i])) repeated = i;
        if (std::isnan(height)) height = points.z[i];
        taken[index] = true;
    }
    if (!mostly_adjoin(taken, field.columns)) refuse_scattered();
    if (repeated) {
        throw Error(fmt::format("it has two heights at {}, {}; keep one, and give x, y and height on each line",
                                points.x[*repeated], points.y[*repeated]));
    }
    raster.source.level = std::ranges::any_of(points.z, [](float z) { return z > std::floor(z); }) ? 0 : 1;
    return raster;
}

}  // namespace terrabake
