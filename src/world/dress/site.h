// Where a tile's texels lie in its world, and the ground under them.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <glm/vec2.hpp>

#include "core/heightfield.h"
#include "material/measures.h"
#include "terrabake/world.h"
#include "world/dress/level_window.h"

namespace terrabake {

/// Pairs are along X and along Z.
struct WorldGrid {
    glm::dvec2 size{1};  ///< In metres.
    glm::ivec2 cells{1};
    int tile_cells = 256;
    int levels = 1;

    int stride_of(std::uint32_t level) const { return 1 << (levels - 1 - static_cast<int>(level)); }
    glm::dvec2 cell() const { return size / glm::dvec2(cells); }
    glm::dvec2 uv_of(const glm::dvec2& place) const { return place / size + 0.5; }

    /// A level has a texel for each of its cells, but the root's are stretched to end on its rim.
    glm::dvec2 texel_of(std::uint32_t level) const;
};

/// A *place* is an X and Z in the world. *Texels* count from the tile's first corner.
class TileSite {
public:
    /// The texels past the rim on each side that `ground` holds.
    static constexpr int apron = 16;

    /// For the root, the window is the one that `root_window` gives. It must outlive the site.
    TileSite(const WorldGrid& world, const TileKey& tile, const LevelWindow& samples);

    WorldGrid grid;
    TileKey key;
    int margin;        ///< The texels by which the maps start before the rim.
    glm::dvec2 texel;  ///< In metres.
    glm::ivec2 first;  ///< The texels before this tile, on its level.
    glm::ivec2 span;   ///< Those that cover it: a multiple of 4.
    glm::dvec2 low;    ///< The places of its rim.
    glm::dvec2 high;
    Heightfield ground;  ///< At the texels' corners. Past the world's edge, slopes carry on.

    int stride() const { return grid.stride_of(key.level); }
    /// Whether it is only seen from afar, and so may be stored more coarsely. The root is all that some readers get.
    bool is_far() const { return key.level > 0 && stride() > 1; }
    glm::ivec2 sides() const { return span + 2 * margin; }
    glm::dvec2 centre() const { return (low + high) / 2.0; }
    glm::dvec2 place_of(const glm::dvec2& texels) const {
        return (glm::dvec2(first) + texels) * texel - grid.size / 2.0;
    }
    glm::dvec2 place_of_map_texel(int x, int y) const { return place_of(glm::dvec2(x - margin, y - margin) + 0.5); }
    glm::dvec2 ground_centre() const { return place_of(glm::dvec2(span) / 2.0); }

    /// The middle of a texel of the maps, by its four corners.
    SurfacePoint surface_at_map_texel(int x, int y) const;

    /// On the maps, margins included.
    glm::dvec2 map_uv_of(const glm::dvec2& place) const {
        return (place - place_of(glm::dvec2(-margin))) / (glm::dvec2(sides()) * texel);
    }

    /// `TileFrame::margins`.
    std::array<double, 4> margins() const;

    /// As `ground`, after `smooth` has worked on the level's samples up to `reach` further out.
    Heightfield smoothed_ground(int reach, const std::function<Heightfield(const Heightfield&)>& smooth) const;

private:
    /// The last sample of the level that lies in the world.
    glm::ivec2 last_sample() const;
    Heightfield ground_from(const LevelWindow& window) const;

    const LevelWindow* window_;
};

/// The overview with a sample at each corner of the root's texels.
LevelWindow root_window(const WorldGrid& grid, const Heightfield& overview);

}  // namespace terrabake
