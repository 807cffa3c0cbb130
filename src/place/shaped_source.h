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

    /// The whole, with its true size, height, placement and frame, on a coarser grid from rim to rim. Each height and
    /// void is that of the nearest sample, unfiltered. With a step of 1 it is all that a flat bake has.
    const ShapedField& overview() const { return overview_; }

    /// A power of two: about so many cells make one of the overview, and exactly so where it divides them.
    int overview_step() const { return overview_step_; }

    /// Every `step`th sample: sample (i, j) is the whole grid's (left + i * step, top + j * step). One beyond the rim
    /// is the nearest on the rim, so a window may reach outside. Any threads may read at once, and a sample is the same
    /// through every window. It costs nothing where `left`, `top` and `step` are multiples of `overview_step`, and
    /// otherwise a few nanoseconds for each sample that the window spans, skipped ones too.
    ShapedWindow read(int left, int top, int columns, int rows, int step = 1) const;

private:
    struct Grids;

    int columns_ = 0;
    int rows_ = 0;
    int overview_step_ = 1;
    ShapedField overview_;
    std::unique_ptr<const Grids> grids_;
};

}  // namespace terrabake
