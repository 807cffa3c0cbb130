// Writing a world: tiles are encoded one by one, wherever and whenever, and then put together.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "tbk/bytes.h"
#include "terrabake/world.h"

namespace terrabake {

struct EncodedTile {
    Tile tile;  ///< Its box is round its own content only. `write_world` fills in the children and the number.
    tbk::Bytes bytes;
};

/// Below the root, it leaves out what the root alone has. The errors stand in the `Tile` and not in the bytes, so they
/// may still be raised.
EncodedTile encode_tile(const TileKey& key, Terrain terrain);

/// `tiles` are in any order, and each has its parent among them. `bytes_of` is called once for each, with its place in
/// `tiles`, and `write` with the file's bytes in order.
std::vector<WorldLevel> write_world(std::span<const Tile> tiles, const std::function<tbk::Bytes(std::size_t)>& bytes_of,
                                    const std::function<void(std::span<const std::byte>)>& write);

}  // namespace terrabake
