// Item 0 is the numbers, and item 1 the density.
#pragma once

#include "tbk/sections/part.h"

namespace terrabake::tbk {

struct GrassCoverPart {
    static void transfer(auto& io, auto& cover) {
        io(cover.tufts_per_square_metre, cover.colours, cover.yaw_range, cover.seed);
    }

    static const char* fault(const Terrain& terrain) {
        const GrassCover& cover = terrain.grass_cover;
        if (!is_amount(cover.tufts_per_square_metre) || !all(cover.yaw_range, is_moderate))
            return "the meadow's density or yaw is out of range";
        if (!cover.density.levels.empty() && terrain.grass.indices.empty() && terrain.tile.level == 0)
            return "the meadow has no tuft";
        return texture_fault(cover.density, {TextureFormat::bc4});
    }

    static void store(const Terrain& terrain, SectionType type, Plan& plan) {
        if (terrain.grass_cover == GrassCover{}) return;
        plan.add(type, 0, [&](ByteWriter& out) { transfer(out, terrain.grass_cover); });
        store_texture(plan, type, 1, terrain.grass_cover.density);
    }

    static void load(Container& container, SectionType type, Terrain& terrain) {
        read_if_present(container, type, 0, [&](ByteReader& in) { transfer(in, terrain.grass_cover); });
        terrain.grass_cover.density = load_texture(container, type, 1).texture;
    }
};

}  // namespace terrabake::tbk
