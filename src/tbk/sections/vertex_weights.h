#pragma once

#include "tbk/sections/part.h"

namespace terrabake::tbk {

struct VertexWeightsPart {
    static const char* fault(const Terrain& terrain) {
        const std::size_t needed = terrain.maps.weights.levels.empty() ? terrain.geometry.vertices.size() : 0;
        return terrain.vertex_weights.size() == needed ? nullptr
                                                       : "there must be either maps or a weight for each vertex";
    }

    static void store(const Terrain& terrain, SectionType type, Plan& plan) {
        store_table(plan, type, terrain.vertex_weights);
    }

    static void load(Container& container, SectionType type, Terrain& terrain) {
        if (!container.has(type)) return;
        terrain.vertex_weights = load_table<LayerWeights>(container, type, terrain.geometry.vertices.size());
    }
};

}  // namespace terrabake::tbk
