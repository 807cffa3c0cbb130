// A world: a quadtree of terrains in one .tbk file, read a tile at a time; and questions about any terrain's
// ground. Link terrabake::tbk.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "terrabake/tbk.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// The children of a tile are on the next level, in twice its column and row and in those after them.
struct TileKey {
    std::uint32_t level = 0;
    std::uint32_t column = 0;  ///< From -X.
    std::uint32_t row = 0;     ///< From -Z.

    bool operator==(const TileKey&) const = default;
};

/// What the index says of a tile. Lengths are metres, in the world's coordinates.
struct Tile {
    TileKey key;
    std::array<double, 3> low{};  ///< The box round the ground and water of this tile and of all below it.
    std::array<double, 3> high{};
    double max_error = 0;  ///< No sample of the world's full grid is further above or below the mesh.
    double rms_error = 0;
    double texel_size = 0;  ///< Of its maps; zero with none.
    std::uint32_t triangles = 0;
    std::uint32_t child_count = 0;  ///< Under four at the world's edge and outside its outline; zero on the last level.
    std::uint32_t bytes = 0;        ///< In the file.
    std::uint32_t number = 0;       ///< Its place in the index, which runs level by level.

    bool operator==(const Tile&) const = default;
};

struct WorldLevel {
    std::uint32_t tiles = 0;
    std::uint64_t triangles = 0;
    std::uint64_t bytes = 0;
    double max_error = 0;

    bool operator==(const WorldLevel&) const = default;
};

/// Copies share one open file. Every function may be called from many threads, and throws Error for damage, which harms
/// no other tile.
class World {
public:
    /// Reads only the root. Any other .tbk opens too, as a world of one tile.
    explicit World(const std::filesystem::path& path);
    explicit World(Terrain terrain);

    /// What `read_tbk` gives: all of the world, coarsely. It alone has the place, the layers' textures, the tuft and
    /// the species' meshes.
    const Terrain& root() const;
    const Tile& root_tile() const;

    const std::vector<WorldLevel>& levels() const;  ///< The coarsest first.
    const TbkSummary& summary() const;              ///< The total is the file's; the parts are the root's.

    std::vector<Tile> children(const Tile& tile) const;

    /// Centred on its own origin, which `Terrain::tile` places. Its layers and species are the root's, in their order.
    Terrain load(const Tile& tile, TbkSummary* summary = nullptr) const;

    /// How much of the file has been read so far.
    std::uint64_t bytes_read() const;

private:
    struct Parts;
    std::shared_ptr<const Parts> parts_;
};

struct GroundPoint {
    double height = 0;
    std::array<float, 3> normal{};  ///< The mesh's vertex normals, interpolated.
    /// The shares of `Terrain::layers` and then of `upper_layers`. They sum to 1.
    std::array<float, 2 * max_layers> weights{};
};

struct RayHit {
    double distance = 0;
    std::array<double, 3> position{};
    std::array<float, 3> normal{};  ///< Of the triangle's front.
    bool is_water = false;          ///< Water that lies over deeper ground.
    bool is_base = false;
};

/// Questions about the stored mesh: of a world, its finest level. Copies share their tiles, and every function may be
/// called from many threads. A tile is loaded when it is first needed, and a damaged one throws Error.
class Queries {
public:
    /// It keeps about `memory` bytes of tiles.
    explicit Queries(const World& world, std::uint64_t memory = std::uint64_t{256} << 20);

    /// Of the highest ground there, under any water. Nothing off the edge.
    std::optional<double> height(double x, double z) const;

    /// The highest ground that is not above `ceiling`, which finds the floor under an overhang.
    std::optional<GroundPoint> ground(double x, double z,
                                      double ceiling = std::numeric_limits<double>::infinity()) const;

    /// The first triangle within `reach` metres, from either side. `direction` may have any length but zero.
    std::optional<RayHit> cast(const std::array<double, 3>& origin, const std::array<double, 3>& direction,
                               double reach = std::numeric_limits<double>::infinity()) const;

private:
    struct Parts;
    std::shared_ptr<Parts> parts_;
};

}  // namespace terrabake
