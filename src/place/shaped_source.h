// A source of any size, shaped as for a flat bake and read by window.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "core/heightfield.h"
#include "core/remarks.h"
#include "field/shape.h"
#include "place/region.h"
#include "read/read.h"

namespace terrabake {

/// No height depends on `memory` or `scratch`.
struct StreamOptions {
    std::uint64_t memory = std::uint64_t{600} << 20;  ///< Of the whole bake. Opening takes under half, and keeps less.
    std::filesystem::path scratch;                    ///< The folder for a file with no name. Empty is the system's.
    int overview_cells = 2048;                        ///< The most along the overview's longer side.
    std::function<void(std::string_view activity, double fraction)> progress;
};

struct ShapedWindow {
    Heightfield field;                ///< Metres, with no voids. Its width and depth are as many whole cells.
    std::vector<std::uint8_t> voids;  ///< As the heights: 1 where the source had a void. Empty if this part had none.
};

/// What `read_region` and `shape_on_earth` give, with their remarks, but never held whole.
class ShapedSource {
public:
    /// Reads all of the source, once. Errors name their file.
    ShapedSource(const std::vector<std::filesystem::path>& inputs, const ReadOptions& read, const RegionOptions& region,
                 const ShapeOptions& shape, const StreamOptions& stream, Remarks& remarks);
    ~ShapedSource();

    int columns() const { return columns_; }
    int rows() const { return rows_; }

    /// The whole, with its true size, height, placement and frame, low-pass filtered to a coarser grid from rim to rim.
    /// Its voids are those of the nearest samples. With a step of 1 it is all that a flat bake has.
    const ShapedField& overview() const { return overview_; }

    /// For each sample of the overview, the height of the nearest one, unfiltered.
    const std::vector<float>& picked_heights() const { return picked_heights_; }

    /// A power of two: about so many cells make one of the overview, and exactly so where it divides them.
    int overview_step() const { return overview_step_; }

    /// Metres of the model from one value that the source can store to the next. Zero for floating point.
    double height_level() const { return height_level_; }
    bool has_voids() const { return !overview_.voids.empty(); }

    /// A window within the grid. Any threads may read at once, and a sample is the same through every window.
    ShapedWindow read(int left, int top, int columns, int rows) const;

private:
    struct Grids;

    int columns_ = 0;
    int rows_ = 0;
    int overview_step_ = 1;
    double height_level_ = 0;
    ShapedField overview_;
    std::vector<float> picked_heights_;
    std::unique_ptr<const Grids> grids_;
};

}  // namespace terrabake
