// The maps: as the surface that they are made from, or else texture by texture.
#pragma once

#include "tbk/picture/surface.h"
#include "tbk/sections/part.h"
#include "tbk/stored_form.h"

namespace terrabake::tbk {

inline constexpr SectionType surface_section = section_type("SURF");

struct MapsPart {
    /// Format 1 has only the first three.
    static std::size_t item_count(std::uint32_t version) { return version > 1 ? 5 : 3; }

    static const char* fault(const Terrain& terrain) {
        constexpr std::array formats{TextureFormat::bc5, TextureFormat::bc4, TextureFormat::bc3, TextureFormat::rgba8,
                                     TextureFormat::rgba8};
        const Maps& maps = terrain.maps;
        for (std::size_t item = 0; item < formats.size(); ++item) {
            const Texture& map = *textures_of(maps)[item];
            if (item >= item_count(1) && map == Texture{}) continue;
            if (map.levels.empty() != maps.weights.levels.empty()) return "some of the maps are missing";
            if (map.width != maps.weights.width || map.height != maps.weights.height) return "the maps differ in size";
            if (const char* fault = texture_fault(map, {formats[item]})) return fault;
        }
        const bool needs_upper_weights = !maps.weights.levels.empty() && !terrain.upper_layers.empty();
        return maps.upper_weights.levels.empty() == needs_upper_weights ? "the upper layers and their map do not agree"
                                                                        : nullptr;
    }

    static void store(const Terrain& terrain, SectionType type, Plan& plan) {
        const Maps& maps = terrain.maps;
        const StoredForm::Content* form = current_form(maps);
        if (form != nullptr && plan.version > 1) {
            plan.claim(form->memory);
            plan.add(surface_section, 0, [form](ByteWriter& out) { out.append(form->picture); });
            return;
        }
        for (std::size_t item = 0; item < item_count(plan.version); ++item)
            store_texture(plan, type, item, *textures_of(maps)[item]);
    }

    static void load(Container& container, SectionType type, Terrain& terrain) {
        Maps& maps = terrain.maps;
        if (!container.has(surface_section)) {
            for (std::size_t item = 0; item < item_count(container.version()); ++item) {
                *textures_of(maps)[item] = load_texture(container, type, item).texture;
            }
            return;
        }
        ByteReader in = container.open(surface_section);
        const std::span<const std::byte> content = ByteReader(in).take_rest();
        const SurfaceHeader header = read_surface_header(in);
        container.claim(memory_for(header));
        const StoredSurface surface = read_surface(in, header);
        in.finish();
        maps = maps_of(surface, in_turn);
        keep_stored_form(maps, {content.begin(), content.end()}, memory_for(header));
    }
};

}  // namespace terrabake::tbk
