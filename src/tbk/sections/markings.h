// Item 0 is the triangles, and item 1 the lettering.
#pragma once

#include "tbk/sections/part.h"

namespace terrabake::tbk {

struct MarkingsPart {
    static const char* fault(const Terrain& terrain) {
        const Markings& markings = terrain.markings;
        for (const MarkingVertex& vertex : markings.vertices) {
            if (!all(vertex.position, is_moderate) || !all(vertex.normal, is_moderate) ||
                !all(vertex.offset, is_moderate) || !all(vertex.uv, is_moderate)) {
                return "a vertex of the markings is not finite";
            }
        }
        if (const char* fault = triangle_list_fault(markings.indices, markings.vertices.size())) return fault;
        return texture_fault(markings.shapes, {TextureFormat::bc4});
    }

    static void store(const Terrain& terrain, SectionType type, Plan& plan) {
        const Markings& markings = terrain.markings;
        if (markings == Markings{}) return;
        plan.claim(triangle_list_memory(markings));
        plan.add(type, 0, [&](ByteWriter& out) { write_triangle_list(out, markings); });
        store_texture(plan, type, 1, markings.shapes);
    }

    static void load(Container& container, SectionType type, Terrain& terrain) {
        if (!container.has(type)) return;
        ByteReader in = container.open(type);
        read_triangle_list(container, in, terrain.markings);
        in.finish();
        terrain.markings.shapes = load_texture(container, type, 1).texture;
    }
};

}  // namespace terrabake::tbk
