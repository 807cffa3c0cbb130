#pragma once

#include "tbk/instances.h"
#include "tbk/sections/part.h"

namespace terrabake::tbk {

inline constexpr SectionType tuft_texture_section = section_type("TTEX");
inline constexpr SectionType instances_section = section_type("GRAS");

struct GrassPart {
    static void transfer(auto& io, auto& grass) {
        io.list(grass.vertices);
        io.list(grass.indices);
        io(grass.roots, grass.scale_range);
    }

    static const char* fault(const Terrain& terrain) {
        const Grass& grass = terrain.grass;
        for (const GrassVertex& vertex : grass.vertices) {
            if (!all(vertex.position, is_moderate) || !all(vertex.normal, is_moderate) ||
                !all(vertex.uv, is_moderate)) {
                return "a vertex of the tuft is not finite";
            }
        }
        for (const std::uint16_t index : grass.indices) {
            if (index >= grass.vertices.size()) return "an index of the tuft is out of range";
        }
        if (grass.indices.size() % 3 != 0) return "the tuft's indices are not whole triangles";
        if (grass.indices.empty() && !grass.instances.empty() && terrain.tile.level == 0)
            return "the grass has no tuft";
        if (!is_box(grass.roots) || !all(grass.scale_range, is_amount))
            return "the grass's bounds or scales are not finite";
        using enum TextureFormat;
        return texture_fault(grass.texture, {bc1, bc1_srgb, bc3, bc3_srgb, bc4, bc5});
    }

    static void store(const Terrain& terrain, SectionType type, Plan& plan) {
        const Grass& grass = terrain.grass;
        if (grass == Grass{}) return;
        plan.add(type, 0, [&](ByteWriter& out) {
            transfer(out, grass);
            out(static_cast<std::uint32_t>(grass.instances.size()));
        });
        store_texture(plan, tuft_texture_section, 0, grass.texture);
        if (plan.version == 1) return store_table(plan, instances_section, grass.instances);
        store_instances(plan, instances_section, 0, terrain.geometry, grass.roots, grass.instances);
    }

    static void load(Container& container, SectionType type, Terrain& terrain) {
        Grass& grass = terrain.grass;
        grass.texture = load_texture(container, tuft_texture_section, 0).texture;
        if (!container.has(type)) return;
        ByteReader in = container.open(type);
        transfer(in, grass);
        const auto count = in.next<std::uint32_t>();
        in.finish();
        grass.instances = container.version() == 1
                              ? load_table<GrassInstance>(container, instances_section, count)
                              : load_instances(container, instances_section, 0, terrain.geometry, grass.roots, count);
    }
};

}  // namespace terrabake::tbk
