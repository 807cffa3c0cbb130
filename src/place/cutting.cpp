#include "place/cutting.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "place/map_box.h"

namespace terrabake {

Window window_of_data(const LazyField& field) {
    MapBox box;
    for_each_piece(field, "Finding voids", [&](const Window& piece) {
        const Heightfield heights = field.read(piece);
        for (int row = 0; row < heights.rows; ++row) {
            int first = 0;
            int end = heights.columns;
            while (first < end && std::isnan(heights.at(first, row))) ++first;
            while (first < end && std::isnan(heights.at(end - 1, row))) --end;
            if (first < end) box = union_of(box, rim_of(Window{piece.left + first, piece.top + row, end - first, 1}));
        }
    });
    return overlap_of(samples_in(box.grown(1)), field.whole());
}

Window window_of_aspect(const LazyField& field, double aspect) {
    const auto samples_for = [](double length, double cell, int most) {
        return std::clamp<std::int64_t>(std::llround(std::min(length / cell, 1e9)) + 1, 2, most);
    };
    const std::int64_t columns = samples_for(field.depth * aspect, field.width / (field.columns - 1), field.columns);
    const std::int64_t rows = samples_for(field.width / aspect, field.depth / (field.rows - 1), field.rows);
    return {(field.columns - columns) / 2, (field.rows - rows) / 2, columns, rows};
}

void cut_source(Source& source, const Window& window) {
    const Heightfield& field = source.field;
    if (window.columns == field.columns && window.rows == field.rows) return;
    const MapExtent whole = extent_of(source);
    Heightfield part{static_cast<int>(window.columns), static_cast<int>(window.rows)};
    if (!field.heights.empty()) part = copy_window(field, window);
    part.width = field.cell_width() * (part.columns - 1);
    part.depth = field.cell_depth() * (part.rows - 1);
    source.field = std::move(part);
    source.georeference = part_of(whole.grid, window).grid;
    if (!source.whole) source.whole = whole;
}

}  // namespace terrabake
