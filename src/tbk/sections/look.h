#pragma once

#include "tbk/sections/part.h"

namespace terrabake::tbk {

struct LookPart {
    static const char* fault(const Terrain& terrain) {
        return terrain.look > Look::life ? "the look is unknown" : nullptr;
    }

    static void store(const Terrain& terrain, SectionType type, Plan& plan) {
        if (terrain.look != Look::model) plan.add(type, 0, [&](ByteWriter& out) { out(terrain.look); });
    }

    static void load(Container& container, SectionType type, Terrain& terrain) {
        read_if_present(container, type, 0, [&](ByteReader& in) { in(terrain.look); });
    }
};

}  // namespace terrabake::tbk
