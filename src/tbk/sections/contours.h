#pragma once

#include "tbk/sections/part.h"

namespace terrabake::tbk {

struct ContoursPart {
    static void transfer(auto& io, auto& contours) { io(contours.spacing, contours.origin, contours.bold_every); }

    static const char* fault(const Terrain& terrain) {
        const Contours& contours = terrain.contours;
        const bool is_sound = is_amount(contours.spacing) && is_moderate(contours.origin) && contours.bold_every > 0;
        return is_sound ? nullptr : "the contours' spacing is out of range";
    }

    static void store(const Terrain& terrain, SectionType type, Plan& plan) {
        if (terrain.contours != Contours{})
            plan.add(type, 0, [&](ByteWriter& out) { transfer(out, terrain.contours); });
    }

    static void load(Container& container, SectionType type, Terrain& terrain) {
        read_if_present(container, type, 0, [&](ByteReader& in) { transfer(in, terrain.contours); });
    }
};

}  // namespace terrabake::tbk
