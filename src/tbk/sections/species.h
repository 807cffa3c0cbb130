// A species' textures and slices of instances are the items from 65,536 times its number. Its cover's numbers
// follow the meshes of all the species, and its density its own textures.
#pragma once

#include <utility>

#include "tbk/instances.h"
#include "tbk/sections/grass_cover.h"
#include "tbk/sections/part.h"

namespace terrabake::tbk {

inline constexpr SectionType species_texture_section = section_type("STEX");
inline constexpr SectionType species_instances_section = section_type("SINS");

struct ScatterPart {
    static constexpr std::size_t most_items = 65536;
    static constexpr std::size_t most_levels = 16;
    static constexpr std::size_t most_parts = 256;  ///< Of a level; and the most textures.

    static void transfer(auto& io, auto& species, auto transfer_triangles) {
        io.list(species.name);
        io(species.roots, species.scale_range);
        io.records(species.levels, most_levels, [&](auto& level) {
            io.records(level, most_parts, [&](auto& part) {
                io(part.texture, part.is_foliage, part.faces_eye);
                transfer_triangles(part);
            });
        });
    }

    static void transfer_cover(auto& io, auto& cover) {
        GrassCoverPart::transfer(io, cover.growth);
        io(cover.lean, cover.clumping);
    }

    static const char* cover_fault(const SpeciesCover& cover) {
        const auto is_share = [](float value) { return value >= 0 && value <= 1; };
        if (!is_amount(cover.growth.tufts_per_square_metre) || !all(cover.growth.yaw_range, is_moderate) ||
            !is_share(cover.lean) || !is_share(cover.clumping)) {
            return "a species' cover is out of range";
        }
        return texture_fault(cover.growth.density, {TextureFormat::bc4});
    }

    static const char* part_fault(const SpeciesPart& part, const Species& species) {
        if (part.texture < -1 || std::cmp_greater_equal(part.texture, species.textures.size()))
            return "a species' part has no such texture";
        for (const SpeciesVertex& vertex : part.vertices) {
            if (!all(vertex.position, is_moderate) || !all(vertex.normal, is_moderate) ||
                !all(vertex.uv, is_moderate)) {
                return "a vertex of a species is not finite";
            }
        }
        return triangle_list_fault(part.indices, part.vertices.size());
    }

    static const char* fault(const Terrain& terrain) {
        if (terrain.scatter.size() > most_items) return "there are too many species";
        for (const Species& species : terrain.scatter) {
            if (!is_utf8(species.name)) return "a species' name is not UTF-8";
            if (!is_box(species.roots) || !all(species.scale_range, is_amount))
                return "a species' bounds or scales are not finite";
            if ((species.levels.empty() && terrain.tile.level == 0) || species.levels.size() > most_levels ||
                species.textures.size() > most_parts) {
                return "a species must have 1 to 16 levels, and at most 256 textures";
            }
            if (const char* fault = cover_fault(species.cover)) return fault;
            for (const Texture& texture : species.textures) {
                if (texture.levels.empty()) return "a species' texture is missing";
                if (const char* fault = texture_fault(texture, {TextureFormat::bc1_srgb, TextureFormat::bc3_srgb}))
                    return fault;
            }
            for (const std::vector<SpeciesPart>& level : species.levels) {
                if (level.size() > most_parts) return "a species has too many parts";
                for (const SpeciesPart& part : level) {
                    if (const char* fault = part_fault(part, species)) return fault;
                }
            }
        }
        return nullptr;
    }

    static void store(const Terrain& terrain, SectionType type, Plan& plan) {
        for (std::size_t number = 0; number < terrain.scatter.size(); ++number) {
            const Species& species = terrain.scatter[number];
            plan.claim({sizeof(Species)});
            for (const std::vector<SpeciesPart>& level : species.levels) {
                for (const SpeciesPart& part : level) plan.claim(triangle_list_memory(part));
            }
            plan.add(type, number, [&](ByteWriter& out) {
                transfer(out, species, [&](const SpeciesPart& part) { write_triangle_list(out, part); });
                out(static_cast<std::uint32_t>(species.textures.size()),
                    static_cast<std::uint32_t>(species.instances.size()));
            });
            for (std::size_t i = 0; i < species.textures.size(); ++i) {
                store_texture(plan, species_texture_section, number * most_items + i, species.textures[i]);
            }
            store_instances(plan, species_instances_section, number * most_items, terrain.geometry, species.roots,
                            species.instances);
            if (species.cover == SpeciesCover{}) continue;
            plan.add(type, most_items + number, [&](ByteWriter& out) { transfer_cover(out, species.cover); });
            store_texture(plan, species_texture_section, number * most_items + most_parts,
                          species.cover.growth.density);
        }
    }

    static void load(Container& container, SectionType type, Terrain& terrain) {
        for (std::size_t number = 0; number < most_items && container.has(type, number); ++number) {
            container.claim({sizeof(Species)});
            Species& species = terrain.scatter.emplace_back();
            ByteReader in = container.open(type, number);
            transfer(in, species, [&](SpeciesPart& part) { read_triangle_list(container, in, part); });
            const auto textures = in.next<std::uint32_t>();
            const auto instances = in.next<std::uint32_t>();
            in.finish();
            require(textures <= most_parts, "a species has too many textures");
            for (std::size_t i = 0; i < textures; ++i) {
                species.textures.push_back(
                    load_texture(container, species_texture_section, number * most_items + i).texture);
            }
            species.instances = load_instances(container, species_instances_section, number * most_items,
                                               terrain.geometry, species.roots, instances);
            read_if_present(container, type, most_items + number,
                            [&](ByteReader& numbers) { transfer_cover(numbers, species.cover); });
            species.cover.growth.density =
                load_texture(container, species_texture_section, number * most_items + most_parts).texture;
        }
    }
};

}  // namespace terrabake::tbk
