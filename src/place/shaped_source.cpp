#include "place/shaped_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/naming_file.h"
#include "field/lazy_shape.h"
#include "field/resample.h"
#include "field/void_mask.h"
#include "place/earth.h"

namespace terrabake {
namespace {

LazyShape shape_rasters(LazySource lazy, const ShapeOptions& options, Remarks& remarks) {
    const Source described = lazy.source;
    return naming_file(described.name, [&] {
        LazyShape shape = shape_lazily(std::move(lazy), options, remarks);
        put_on_earth(shape.shaped, described, options, remarks);
        return shape;
    });
}

// A mesh is held whole in any case, and its grid is small.
LazyShape shape_held_mesh(Source source, const ShapeOptions& options, Remarks& remarks) {
    const std::string name = source.name;
    LazyShape shape{naming_file(name, [&] { return shape_on_earth(std::move(source), options, remarks); })};
    Heightfield& field = shape.shaped.field;
    shape.heights = {field.columns, field.rows, field.width, field.depth};
    if (const std::vector<std::uint8_t> voids = std::exchange(shape.shaped.voids, {}); !voids.empty()) {
        shape.voids = shape.heights;
        hold_heights(*shape.voids,
                     {.columns = field.columns, .rows = field.rows, .heights{voids.begin(), voids.end()}});
    }
    hold_heights(shape.heights, {.columns = field.columns, .rows = field.rows, .heights = std::move(field.heights)});
    return shape;
}

// For each sample of a coarser line from end to end.
std::vector<int> nearest_samples(int samples, int step) {
    const int cells = (samples - 2) / step + 1;
    std::vector<int> nearest(cells + 1);
    for (int i = 0; i <= cells; ++i) nearest[i] = static_cast<int>(std::lround(i * (samples - 1.0) / cells));
    return nearest;
}

}  // namespace

struct ShapedSource::Grids {
    LazyField heights;
    std::optional<LazyField> voids;
};

ShapedSource::ShapedSource(const std::vector<std::filesystem::path>& inputs, const ReadOptions& read,
                           const RegionOptions& region, const ShapeOptions& shape, const StreamOptions& stream,
                           Remarks& remarks) {
    const Workspace workspace{stream.memory, stream.scratch, stream.progress};
    LazyShape lazy = is_one_mesh(inputs, read)
                         ? shape_held_mesh(read_region(inputs, read, region, remarks), shape, remarks)
                         : shape_rasters(store_region(inputs, read, region, workspace, remarks), shape, remarks);
    columns_ = lazy.heights.columns;
    rows_ = lazy.heights.rows;
    height_level_ = lazy.level;
    overview_ = std::move(lazy.shaped);
    while ((std::max(columns_, rows_) - 2) / overview_step_ >= stream.overview_cells) overview_step_ *= 2;

    SamplePicker picker(nearest_samples(columns_, overview_step_), nearest_samples(rows_, overview_step_));
    if (lazy.voids) {
        picker.take_from(*lazy.voids, "Finding voids");
        overview_.voids = mask_bytes(lazy_view(picker.picked), window_of(picker.picked));
    }
    // The filter reads every sample, so the nearest are picked on the way.
    const LazyField coarse = resample_lazily(
        edited(lazy.heights, [&](Heightfield& heights, const Window& window) { picker.take_from(heights, window); }),
        picker.picked.columns, picker.picked.rows);
    Heightfield filtered = field_for(coarse.whole());
    const std::vector<Window> pieces = pieces_of(coarse.whole(), piece_side / 2, piece_side / 4);
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        if (stream.progress) stream.progress("Surveying", static_cast<double>(i) / static_cast<double>(pieces.size()));
        copy_shared(coarse.read(pieces[i]), pieces[i], filtered, coarse.whole());
    }
    filtered.width = overview_.field.width;
    filtered.depth = overview_.field.depth;
    overview_.field = std::move(filtered);
    picked_heights_ = std::move(picker.picked.heights);
    grids_ = std::make_unique<const Grids>(Grids{std::move(lazy.heights), std::move(lazy.voids)});
}

ShapedSource::~ShapedSource() = default;

ShapedWindow ShapedSource::read(int left, int top, int columns, int rows) const {
    const Window window{left, top, columns, rows};
    if (window.samples() == 0 || overlap_of(window, grids_->heights.whole()) != window) {
        throw Error(fmt::format("the window {},{},{},{} does not lie within the world's {} x {} samples", left, top,
                                columns, rows, columns_, rows_));
    }
    ShapedWindow shaped{field_for(window)};
    // In pieces, as each filter takes a copy of its own.
    for (const Window& piece : pieces_of(window, 2 * piece_side, piece_side))
        copy_shared(grids_->heights.read(piece), piece, shaped.field, window);
    shaped.field.width = overview_.field.width / (columns_ - 1) * (columns - 1);
    shaped.field.depth = overview_.field.depth / (rows_ - 1) * (rows - 1);
    if (grids_->voids) shaped.voids = mask_bytes(*grids_->voids, window);
    if (std::ranges::count(shaped.voids, 1) == 0) shaped.voids = {};
    return shaped;
}

}  // namespace terrabake
