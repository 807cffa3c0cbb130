// Item 0 is the numbers and the triangles, and item 1 the map.
#pragma once

#include "tbk/sections/part.h"

namespace terrabake::tbk {

struct WaterPart {
    static const char* fault(const Terrain& terrain) {
        const Water& water = terrain.water;
        if (!is_amount(water.deepest) || !is_amount(water.share)) return "the water's depth or share is out of range";
        for (const WaterVertex& vertex : water.vertices) {
            if (!all(vertex.position, is_moderate) || !all(vertex.normal, is_moderate))
                return "a vertex of the water is not finite";
        }
        if (water.map.levels.empty() && !water.indices.empty()) return "the water has no map";
        if (const char* fault = triangle_list_fault(water.indices, water.vertices.size())) return fault;
        return texture_fault(water.map, {TextureFormat::bc5});
    }

    static void store(const Terrain& terrain, SectionType type, Plan& plan) {
        const Water& water = terrain.water;
        if (water == Water{}) return;
        plan.claim(triangle_list_memory(water));
        plan.add(type, 0, [&](ByteWriter& out) {
            out(water.deepest, water.share);
            write_triangle_list(out, water);
        });
        store_texture(plan, type, 1, water.map);
    }

    static void load(Container& container, SectionType type, Terrain& terrain) {
        if (!container.has(type)) return;
        Water& water = terrain.water;
        ByteReader in = container.open(type);
        in(water.deepest, water.share);
        read_triangle_list(container, in, water);
        in.finish();
        water.map = load_texture(container, type, 1).texture;
    }
};

}  // namespace terrabake::tbk
