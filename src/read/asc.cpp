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
        const bool is_new = values_.emplace(key, lines.to_number(take_word(line))).second;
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
    std::map<std::string, double> values_;
};

}  // namespace

Raster decode_asc(Bytes file) {
    TextLines lines(file);
    AscHeader header;
    std::optional<std::string_view> line = lines.next();
    while (line && header.read(*line, lines)) line = lines.next();

    const std::int64_t columns = header.count("ncols");
    const std::int64_t rows = header.count("nrows");
    check_grid(columns, rows);
    if (static_cast<std::uint64_t>(columns * rows) > file.size() / 2) refuse_cut_file();
    Raster raster;
    raster.nodata_tag = header.find("nodata_value");
    raster.transform = header.transform();
    raster.source.format = "Esri ASCII grid";
    raster.source.sample_type = "text";
    raster.source.field = blank_field(columns, rows);

    // Rows may be wrapped at any length, so only the count of the whole can be checked.
    std::vector<float>& heights = raster.source.field.heights;
    std::size_t count = 0;
    bool all_whole = true;
    for (; line; line = lines.next()) {
        for (std::string_view word = take_word(*line); !word.empty(); word = take_word(*line)) {
            const double value = lines.to_number(word);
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
    raster.source.level = all_whole ? 1 : 0;
    return raster;
}

}  // namespace terrabake
