#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/remarks.h"
#include "core/source.h"
#include "field/lazy_shape.h"
#include "place/map_box.h"
#include "place/projections.h"
#include "read/read.h"

namespace terrabake {

class FieldStore;

/// Files that follow each other in the list and whose samples lie on one grid, so that they join without resampling.
struct Sheet {
    struct Tile {
        std::filesystem::path path;
        Window window;  ///< On the sheet.
    };

    MapExtent extent;
    double turn = 0;  ///< As `Projections::turn_of`.
    std::vector<Tile> tiles;
};

/// Where an extent lies on a grid, if their samples coincide.
std::optional<Window> aligned_window(const MapExtent& extent, const MapGrid& grid, Projections& projections);

/// Rasters that are read as one, by window. Where they overlap, the later one wins unless it has a void there.
class Mosaic {
public:
    /// Reads no heights yet. Throws Error if the files cannot lie on one map.
    Mosaic(const std::vector<std::filesystem::path>& files, const ReadOptions& options, Projections& projections);

    const std::vector<Sheet>& sheets() const { return sheets_; }
    const std::string& name() const { return name_; }

    /// False for an image, whose sheet is in pixels.
    bool is_survey() const { return is_survey_; }

    /// Round all the data on a grid, the short way round the Earth.
    MapBox box_on(const MapGrid& grid) const;

    /// Throws Error, with where they lie, for files that would leave nearly all of their box empty.
    void check_closeness(const MapGrid& grid) const;

    /// The samples of any grid, which are voids where no file has them. Nothing if no file comes near.
    std::optional<Source> read(const MapExtent& target, Remarks& remarks) const;

    /// The same in bounded memory. Each file is read once, into a store.
    std::optional<LazySource> store(const MapExtent& target, const Workspace& workspace, Remarks& remarks) const;

private:
    /// The part of a file that lies in a window of its sheet.
    struct Part {
        const Sheet::Tile* tile;
        ReadOptions options;  ///< With the file's own window.
        Window at;            ///< Within the sheet's window.
    };

    std::vector<Part> parts_of(const Sheet& sheet, const Window& window) const;
    Window covered_by(const Sheet& sheet, const MapExtent& target) const;
    void add_remarks(const Sheet::Tile& tile, Remarks own, Remarks& remarks) const;
    std::optional<Source> read_sheet(const Sheet& sheet, const Window& window, Remarks& remarks) const;
    void store_sheet(const Sheet& sheet, const Window& window, FieldStore& store, std::optional<Source>& whole,
                     Remarks& remarks) const;

    ReadOptions options_;
    Projections& projections_;
    std::vector<Sheet> sheets_;
    std::string name_;
    bool is_survey_ = true;
    bool is_one_file_;
};

}  // namespace terrabake
