// Esri ASCII grids. People edit these by hand, and GDAL reads a mistyped number as zero without a word.
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <map>

#include "core/units.h"
#include "read/grids.h"
#include "read/text.h"

namespace terrabake {
namespace {

class AscHeader {
public:
    DecimalMarks marks;

    // Gives the first line of heights.
    std::optional<std::string_view> read(TextLines& lines) {
        std::optional<std::string_view> line = lines.next();
        while (line && read(*line, lines)) line = lines.next();
        return line;
    }

    Raster raster(const SizeCheck& check_size) const {
        check_size(count("ncols"), count("nrows"));
        return {.source = {.format = "Esri ASCII grid",
                           .field = {static_cast<int>(count("ncols")), static_cast<int>(count("nrows"))},
                           .sample_type = "text"},
                .nodata_tag = find("nodata_value")};
    }

    // False for a line that is no part of a header.
    bool read(std::string_view line, const TextLines& lines) {
        const std::string key = lower_case(take_word(line));
        if (key.empty()) return true;
        if (key[0] < 'a' || key[0] > 'z' || key == "nan" || key == "inf") return false;
        if (std::string_view(" ncols nrows xllcorner yllcorner xllcenter yllcenter cellsize dx dy nodata_value ")
                .find(' ' + key + ' ') == std::string_view::npos) {
            lines.refuse(
                fmt::format("{} is no part of an Esri ASCII grid's header; remove or correct it", quoted_word(key)));
        }
        const bool is_new = values_.emplace(key, number_of(take_word(line), lines)).second;
        if (!is_new || !take_word(line).empty()) lines.refuse(fmt::format("{} has two values; keep one", key));
        return true;
    }

    std::optional<double> find(const std::string& key) const {
        const auto entry = values_.find(key);
        return entry == values_.end() ? std::nullopt : std::optional(entry->second);
    }

    double get(const std::string& key) const {
        const std::optional<double> value = find(key);
        if (!value || !std::isfinite(*value)) throw Error(fmt::format("its header gives no {}; add that line", key));
        return *value;
    }

    std::int64_t count(const std::string& key) const {
        const double value = get(key);
        if (value != std::floor(value) || std::abs(value) > 1e18) {
            throw Error(fmt::format("its {} is no count of samples; correct the header", key));
        }
        return static_cast<std::int64_t>(value);
    }

    std::array<double, 6> transform() const {
        const double dx = get(find("dx") ? "dx" : "cellsize");
        const double dy = get(find("dy") ? "dy" : "cellsize");
        if (dx <= 0 || dy <= 0) throw Error("its cell size is not above zero; correct the header");
        const double west = find("xllcenter") ? get("xllcenter") - dx / 2 : get("xllcorner");
        const double south = find("yllcenter") ? get("yllcenter") - dy / 2 : get("yllcorner");
        return {west, dx, 0, south + get("nrows") * dy, 0, -dy};
    }

private:
    // Some programs write the header with one decimal mark and the heights with the other.
    double number_of(std::string_view word, const TextLines& lines) {
        marks.note(word);
        const std::optional<double> number = parse_decimal(word);
        return number ? *number : lines.to_number(word);
    }

    std::map<std::string, double> values_;
};

}  // namespace

Raster decode_asc_header(std::string_view head) {
    TextLines lines(std::as_bytes(std::span(head)));
    AscHeader header;
    header.read(lines);
    Raster raster = header.raster(check_grid);
    raster.transform = header.transform();
    return raster;
}

Raster decode_asc(Bytes file, const SizeCheck& check_size, Remarks& remarks) {
    TextLines lines(file);
    AscHeader header;
    std::optional<std::string_view> line = header.read(lines);
    Raster raster = header.raster(check_size);
    Heightfield& field = raster.source.field;
    if (field.index(0, field.rows) > file.size() / 2) refuse_cut_file();
    raster.transform = header.transform();
    field = blank_field(field.columns, field.rows);

    // Rows may be wrapped at any length, so only the count of the whole can be checked.
    std::vector<float>& heights = raster.source.field.heights;
    std::size_t count = 0;
    bool all_whole = true;
    for (; line; line = lines.next()) {
        for (std::string_view word = take_word(*line); !word.empty(); word = take_word(*line)) {
            const double value = header.marks.to_number(word, lines);
            if (count == heights.size())
                lines.refuse("there are more values than ncols times nrows; correct the header");
            heights[count++] = to_sample(value);
            all_whole &= !(value > std::floor(value));
        }
    }
    if (count < heights.size()) {
        lines.refuse(fmt::format("it ends after {} of its {} values; copy it again or correct the header", count,
                                 heights.size()));
    }
    header.marks.warn_if_unsure(remarks);
    raster.source.level = all_whole ? 1 : 0;
    return raster;
}

}  // namespace terrabake
