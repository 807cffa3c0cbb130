#include "place/shaped_source.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/naming_file.h"
#include "field/resample.h"
#include "field/summary.h"
#include "place/earth.h"

namespace terrabake {
namespace {

template <class Column, class Row>
ShapedWindow picked_samples(const ShapedField& whole, int columns, int rows, Column column_of, Row row_of) {
    ShapedWindow window{{columns, rows}};
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const std::size_t sample = whole.field.index(std::clamp(column_of(column), 0, whole.field.columns - 1),
                                                         std::clamp(row_of(row), 0, whole.field.rows - 1));
            window.field.heights.push_back(whole.field.heights[sample]);
            if (!whole.voids.empty()) window.voids.push_back(whole.voids[sample]);
        }
    }
    if (std::ranges::count(window.voids, 1) == 0) window.voids.clear();
    return window;
}

}  // namespace

struct ShapedSource::Grids {
    ShapedField whole;
};

ShapedSource::ShapedSource(const std::vector<std::filesystem::path>& inputs, const ReadOptions& read,
                           const RegionOptions& region, const ShapeOptions& shape, const StreamOptions& stream,
                           Remarks& remarks) {
    Source source = read_region(inputs, read, region, remarks);
    const std::string name = source.name;
    const double level = source.level;
    const HeightSummary summary = summarise_heights(source.field);
    const double span = shape.range ? shape.range->second - shape.range->first : summary.highest - summary.lowest;
    ShapedField whole = naming_file(name, [&] { return shape_on_earth(std::move(source), shape, remarks); });
    columns_ = whole.field.columns;
    rows_ = whole.field.rows;
    while (std::max(columns_, rows_) - 1 > stream.overview_cells * overview_step_) overview_step_ *= 2;
    const int across = (columns_ - 2) / overview_step_ + 1;
    const int down = (rows_ - 2) / overview_step_ + 1;
    ShapedWindow coarse = picked_samples(
        whole, across + 1, down + 1,
        [&](int i) { return static_cast<int>(std::lround(i * (columns_ - 1.0) / across)); },
        [&](int i) { return static_cast<int>(std::lround(i * (rows_ - 1.0) / down)); });
    picked_heights_ = std::move(coarse.field.heights);
    coarse.field = resample_copy(whole.field, across + 1, down + 1);
    if (!whole.voids.empty()) coarse.voids.resize(picked_heights_.size());
    if (span > 0) height_level_ = level * whole.height / span;
    overview_ = {std::move(coarse.field), whole.height, whole.place, whole.elevations, whole.has_true_elevations,
                 std::move(coarse.voids), whole.frame};
    grids_ = std::make_unique<const Grids>(Grids{std::move(whole)});
}

ShapedSource::~ShapedSource() = default;

ShapedWindow ShapedSource::read(int left, int top, int columns, int rows) const {
    const Heightfield& whole = grids_->whole.field;
    ShapedWindow window = picked_samples(
        grids_->whole, columns, rows, [&](int i) { return left + i; }, [&](int i) { return top + i; });
    window.field.width = whole.cell_width() * (columns - 1);
    window.field.depth = whole.cell_depth() * (rows - 1);
    return window;
}

}  // namespace terrabake
