#pragma once

#include "tbk/sections/part.h"

namespace terrabake::tbk {

struct TilePart {
    static void transfer(auto& io, auto& tile) { io(tile.level, tile.centre, tile.margins); }

    static const char* fault(const Terrain& terrain) {
        const TileFrame& tile = terrain.tile;
        if (tile.level == 0 && tile != TileFrame{}) return "only a tile below the root may have a centre or margins";
        return all(tile.centre, is_moderate) && all(tile.margins, is_amount) ? nullptr
                                                                             : "a tile's frame is out of range";
    }

    static void store(const Terrain& terrain, SectionType type, Plan& plan) {
        if (terrain.tile.level > 0) plan.add(type, 0, [&](ByteWriter& out) { transfer(out, terrain.tile); });
    }

    static void load(Container& container, SectionType type, Terrain& terrain) {
        read_if_present(container, type, 0, [&](ByteReader& in) { transfer(in, terrain.tile); });
    }
};

}  // namespace terrabake::tbk
