#pragma once

#include <numeric>

#include "tbk/sections/part.h"

namespace terrabake::tbk {

struct VertexOcclusionPart {
    static const char* fault(const Terrain& terrain) {
        const bool is_sound =
            terrain.vertex_occlusion.empty() || terrain.vertex_occlusion.size() == terrain.vertex_weights.size();
        return is_sound ? nullptr : "occlusion must be in a map, or at each vertex, or nowhere";
    }

    static void store(const Terrain& terrain, SectionType type, Plan& plan) {
        if (terrain.vertex_occlusion.empty()) return;
        plan.add(type, 0, [&](ByteWriter& out) {
            std::vector<std::uint8_t> differences(terrain.vertex_occlusion.size());
            std::adjacent_difference(terrain.vertex_occlusion.begin(), terrain.vertex_occlusion.end(),
                                     differences.begin());
            out.list(differences);
        });
    }

    static void load(Container& container, SectionType type, Terrain& terrain) {
        std::vector<std::uint8_t>& values = terrain.vertex_occlusion;
        read_if_present(container, type, 0, [&](ByteReader& in) { in.list(values); });
        std::partial_sum(values.begin(), values.end(), values.begin());
    }
};

}  // namespace terrabake::tbk
