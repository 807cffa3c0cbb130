#pragma once

#include "tbk/sections/description.h"
#include "tbk/sections/part.h"

namespace terrabake::tbk {

struct UpperLayersPart {
    static const char* fault(const Terrain& terrain) {
        if (terrain.upper_layers.empty()) return nullptr;
        if (terrain.layers.size() != max_layers || terrain.upper_layers.size() > max_layers) {
            return "there may be up to four upper layers, over four others";
        }
        return layers_fault(terrain.upper_layers);
    }

    static void store(const Terrain& terrain, SectionType type, Plan& plan) {
        if (terrain.upper_layers.empty()) return;
        plan.add(type, 0, [&](ByteWriter& out) { transfer_layers(out, terrain.upper_layers); });
    }

    static void load(Container& container, SectionType type, Terrain& terrain) {
        read_if_present(container, type, 0, [&](ByteReader& in) { transfer_layers(in, terrain.upper_layers); });
    }
};

}  // namespace terrabake::tbk
