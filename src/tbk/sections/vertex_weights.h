#pragma once

#include "tbk/sections/part.h"

namespace terrabake::tbk {

inline constexpr SectionType upper_vertex_weights_section = section_type("UWGT");

struct VertexWeightsPart {
    static const char* fault(const Terrain& terrain) {
        const std::size_t needed = terrain.maps.weights.levels.empty() ? terrain.geometry.vertices.size() : 0;
        const bool is_sound = terrain.vertex_weights.size() == needed &&
                              terrain.upper_vertex_weights.size() == (terrain.upper_layers.empty() ? 0 : needed);
        return is_sound ? nullptr : "there must be either maps or a weight for each vertex";
    }

    static void store(const Terrain& terrain, SectionType type, Plan& plan) {
        store_table(plan, type, terrain.vertex_weights);
        store_table(plan, upper_vertex_weights_section, terrain.upper_vertex_weights);
    }

    static void load(Container& container, SectionType type, Terrain& terrain) {
        const auto table = [&](SectionType which) {
            return load_table<LayerWeights>(container, which,
                                            container.has(which) ? terrain.geometry.vertices.size() : 0);
        };
        terrain.vertex_weights = table(type);
        terrain.upper_vertex_weights = table(upper_vertex_weights_section);
    }
};

}  // namespace terrabake::tbk
