// Dresses the tiles of a world so that together they look like one bake. Whatever needs the whole land is settled once,
// on the overview. All else depends on the place alone, and never on which block or thread a tile came from.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/remarks.h"
#include "field/shape.h"
#include "material/dress.h"
#include "overlay/markings.h"
#include "overlay/water.h"
#include "scatter/grass/grass.h"
#include "terrabake/world.h"
#include "world/dress/level_window.h"

namespace terrabake {

struct WorldDressOptions {
    int tile_cells = 256;  ///< A multiple of 8.
    int levels = 1;

    ShapeOptions shape;
    WaterOptions water;
    DressOptions dress;
    std::optional<std::filesystem::path> drape;
    Overlays overlays;
    GrassOptions grass;  ///< A count of zero means none.
    GrassAssets grass_assets;

    /// For each sample of a filtered overview, the nearest of the full grid. Filtering bends the edges of level water.
    std::vector<float> picked_heights;
};

class WorldDresser {
public:
    /// The samples of its own level that a tile needs on each side, where the world has them.
    static int apron(int stride);

    /// `world` has its size, the full grid's columns and rows, its place, look and contours. Voids of the overview that
    /// are found to be water are levelled, so mesh it afterwards. The overview and the set must outlive the dresser.
    WorldDresser(const Terrain& world, ShapedField& overview, const MaterialSet& set, WorldDressOptions options,
                 Remarks& remarks);
    ~WorldDresser();

    /// For a root that has its geometry and size. Call it once, before any other tile is dressed: the tufts are laid
    /// out on its mesh.
    void dress_root(Terrain& root, Remarks& remarks);

    // The rest may be called from many threads.

    /// Levels the voids that are water among samples of the full grid, from this column and row on. Call it before they
    /// are meshed, measured or halved. Their width and depth are not used.
    void level_voids(Heightfield& samples, std::span<const std::uint8_t> voids, int left, int top) const;

    /// For a tile that has its geometry, size and `tile.centre`. The window holds at least the tile and its apron.
    /// The tile is then fit only for `encode_tile`: its maps are blank but for their stored form.
    void dress(Terrain& tile, const TileKey& key, const LevelWindow& window) const;

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace terrabake
