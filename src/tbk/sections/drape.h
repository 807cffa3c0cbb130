#pragma once

#include "tbk/sections/part.h"

namespace terrabake::tbk {

struct DrapePart {
    static const char* fault(const Terrain& terrain) {
        return texture_fault(terrain.drape, {TextureFormat::bc1_srgb, TextureFormat::bc3_srgb});
    }

    static void store(const Terrain& terrain, SectionType type, Plan& plan) {
        store_texture(plan, type, 0, terrain.drape);
    }

    static void load(Container& container, SectionType type, Terrain& terrain) {
        terrain.drape = load_texture(container, type, 0).texture;
    }
};

}  // namespace terrabake::tbk
