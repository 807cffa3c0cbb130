#include "place/cutting.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "place/map_box.h"
#include "read/raster.h"

namespace terrabake {

Window window_of_data(const Heightfield& field) {
    MapBox box;
    for (int row = 0; row < field.rows; ++row) {
        int first = 0;
        int end = field.columns;
        while (first < end && std::isnan(field.at(first, row))) ++first;
        while (first < end && std::isnan(field.at(end - 1, row))) --end;
        if (first < end) box = union_of(box, rim_of(Window{first, row, end - first, 1}));
    }
    return overlap_of(samples_in(box.grown(1)), Window{0, 0, field.columns, field.rows});
}

Window window_of_aspect(const Heightfield& field, double aspect) {
    const auto samples_for = [](double length, double cell, int most) {
        return std::clamp<std::int64_t>(std::llround(std::min(length / cell, 1e9)) + 1, 2, most);
    };
    const std::int64_t columns = samples_for(field.depth * aspect, field.cell_width(), field.columns);
    const std::int64_t rows = samples_for(field.width / aspect, field.cell_depth(), field.rows);
    return {(field.columns - columns) / 2, (field.rows - rows) / 2, columns, rows};
}

void cut_source(Source& source, const Window& window) {
    const Heightfield& field = source.field;
    if (window.columns == field.columns && window.rows == field.rows) return;
    const MapExtent whole = extent_of(source);
    Heightfield part = blank_window(window);
    part.width = field.cell_width() * (part.columns - 1);
    part.depth = field.cell_depth() * (part.rows - 1);
    for (int row = 0; row < part.rows; ++row) {
        std::copy_n(&field.heights[field.index(static_cast<int>(window.left), static_cast<int>(window.top) + row)],
                    part.columns, &part.at(0, row));
    }
    source.field = std::move(part);
    source.georeference = part_of(whole.grid, window).grid;
    if (!source.whole) source.whole = whole;
}

}  // namespace terrabake
