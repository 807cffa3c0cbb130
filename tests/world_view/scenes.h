// Worlds on disk, and eyes on them.
#pragma once

#include <glm/ext/matrix_transform.hpp>
#include <string>

#include "support/scratch_folder.h"
#include "support/worlds.h"
#include "world/view/tile_stream.h"

namespace terrabake::test {

inline constexpr TileBudget no_limit{1'000'000'000, 1'000'000'000};

/// Of 4 levels and a side of 1 m, with 128 triangles a tile.
inline const tbk::Bytes& hill_bytes() {
    static const tbk::Bytes bytes = TestWorld{.levels = 4}.bytes();
    return bytes;
}

inline View looking(const glm::dvec3& eye, const glm::dvec3& target, double near_plane = 1e-3, double far_plane = 1e3) {
    return {glm::lookAtRH(eye, target, {0, 1, 0}), perspective(50, 1.5, near_plane, far_plane)};
}

/// Low over one corner of a world of 1 m, and along its diagonal.
inline Outlook from_the_corner(int height = 1000) {
    return {{looking({-0.45, 0.17, -0.45}, {0, 0.05, 0})}, height};
}

class WorldFolder {
public:
    World open(const tbk::Bytes& bytes = hill_bytes()) {
        return World(write_bytes(folder_ / (std::to_string(++count_) + ".tbk"), bytes));
    }

private:
    ScratchFolder folder_;
    int count_ = 0;
};

/// With one byte changed in the tile of that key.
inline tbk::Bytes damaged_at(const TileKey& key) {
    tbk::Bytes bytes = hill_bytes();
    const tbk::Bytes tile = encode_tile(key, TestWorld{.levels = 4}.tile(key)).bytes;
    std::search(bytes.begin(), bytes.end(), tile.begin(), tile.end())[std::ssize(tile) - 1] ^= std::byte{1};
    return bytes;
}

inline std::size_t triangles_in_view(const TileStream& stream) {
    std::size_t sum = 0;
    for (const ShownTile& tile : stream.tiles()) {
        sum += tile.is_in_view ? tile.loaded->triangles * (tile.fades_from ? 2 : 1) : 0;
    }
    return sum;
}

}  // namespace terrabake::test
