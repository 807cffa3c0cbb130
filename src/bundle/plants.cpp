#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "bundle/attributes.h"
#include "bundle/sections.h"
#include "core/tuft_part.h"
#include "tbk/picture/block_codec.h"
#include "write/exports.h"

namespace terrabake::bundle {
namespace {

std::string part_name(std::size_t level, std::size_t part) {
    return fmt::format("level{}_part{}", level, part);
}

void write_parts(std::ostream& out, const Species& species) {
    std::vector<PlainMesh> meshes;
    for (std::size_t level = 0; level < species.levels.size(); ++level) {
        for (std::size_t i = 0; i < species.levels[level].size(); ++i) {
            const SpeciesPart& part = species.levels[level][i];
            if (part.indices.empty()) continue;
            PlainMesh& mesh = meshes.emplace_back(mesh_with_normals(part_name(level, i), part.vertices, part.indices));
            add_attribute(mesh, "TEXCOORD_0", part.vertices,
                          [](const SpeciesVertex& vertex) { return glm::make_vec2(vertex.uv.data()); });
            add_attribute(mesh, "COLOR_0", part.vertices,
                          [](const SpeciesVertex& vertex) { return linear_attribute(vertex.colour); });
        }
    }
    write_plain_meshes(out, meshes);
}

/// The levels after the first, each under the one before. A GPU's own mips would let thin leaves melt away.
Image stacked_mips(const Texture& texture) {
    Image stack{static_cast<int>(std::max(texture.width / 2, 1U))};
    for (std::size_t level = 1; level < texture.levels.size(); ++level) {
        const Image mip = decompress_level(texture, level);
        stack.pixels.resize(static_cast<std::size_t>(stack.width) * (stack.height + mip.height));
        for (int y = 0; y < mip.height; ++y) std::copy_n(&mip.at(0, y), mip.width, &stack.at(0, stack.height + y));
        stack.height += mip.height;
    }
    return stack;
}

Json textures_of(Contents& contents, const std::string& stem, const Species& species) {
    Json textures = Json::array();
    for (const Texture& texture : species.textures) {
        const std::string name = fmt::format("{}-{}", stem, textures.size());
        Json mips;
        if (texture.levels.size() > 1) {
            mips = contents.add_picture(name + "-mips.png", [&texture] { return stacked_mips(texture); });
        }
        textures.push_back({{"colour", contents.add_texture(name + ".png", texture)}, {"mips", mips}});
    }
    return textures;
}

Json levels_of(const Species& species) {
    Json levels = Json::array();
    for (const std::vector<SpeciesPart>& level : species.levels) {
        Json parts = Json::array();
        std::size_t triangles = 0;
        for (std::size_t i = 0; i < level.size(); ++i) {
            if (level[i].indices.empty()) continue;
            triangles += level[i].indices.size() / 3;
            parts.push_back({{"node", part_name(levels.size(), i)},
                             {"texture", level[i].texture},
                             {"is_foliage", level[i].is_foliage},
                             {"faces_eye", level[i].faces_eye}});
        }
        levels.push_back({{"triangles", triangles}, {"parts", parts}});
    }
    return levels;
}

Json cover_entry(Contents& contents, const std::string& stem, const SpeciesCover& cover) {
    const GrassCover& growth = cover.growth;
    if (growth.density.levels.empty()) return nullptr;
    return {{"density", contents.add_texture(stem + "-density.png", growth.density)},
            {"per_square_metre", short_number(growth.tufts_per_square_metre)},
            {"seed", {growth.seed >> 32, growth.seed & 0xFFFFFFFF}},
            {"colours", growth.colours},
            {"yaw_range", {short_number(growth.yaw_range[0]), short_number(growth.yaw_range[1])}},
            {"lean", short_number(cover.lean)},
            {"clumping", short_number(cover.clumping)}};
}

/// `grass` is null but for the species that stands for it. Both must last until the files are made.
Json species_entry(Contents& contents, std::size_t number, const Species& species, const Grass* grass) {
    const std::string stem = "scatter/" + file_stem(number, species.name);
    const auto write_table = [&species](std::ostream& out) {
        Terrain table;
        table.grass = {.roots = species.roots, .scale_range = species.scale_range, .instances = species.instances};
        write_csv(out, table);
    };
    const auto write_mesh = [&species, grass](std::ostream& out) {
        grass != nullptr ? write_tuft_glb(out, *grass) : write_plant_glb(out, species, 0);
    };
    return {{"name", species.name},
            {"kind", grass != nullptr ? "grass" : "species"},
            {"instances", species.instances.size()},
            {"mesh", contents.add_stream(stem + ".glb", write_mesh)},
            {"table", contents.add_stream(stem + ".csv", write_table)},
            {"parts", contents.add_stream(stem + "-parts.glb", [&](std::ostream& out) { write_parts(out, species); })},
            {"levels", levels_of(species)},
            {"textures", textures_of(contents, stem, species)},
            {"scale_range", {short_number(species.scale_range[0]), short_number(species.scale_range[1])}},
            {"cover", cover_entry(contents, stem, species.cover)}};
}

bool has_triangles(const Species& species) {
    return std::ranges::any_of(species.levels, [](const std::vector<SpeciesPart>& level) {
        return std::ranges::any_of(level, [](const SpeciesPart& part) { return !part.indices.empty(); });
    });
}

}  // namespace

Species grass_as_species(const Terrain& terrain) {
    const Grass& grass = terrain.grass;
    Species species{"grass", {{tuft_part(grass)}}, {}, grass.roots, grass.scale_range, grass.instances};
    species.cover = {terrain.grass_cover, 1, 0};
    if (!grass.texture.levels.empty()) {
        species.textures.push_back(grass.texture);
        species.levels[0][0].texture = 0;
    }
    return species;
}

void add_plants(Contents& contents, const Terrain& terrain, const Species& grass) {
    Json scatter = Json::array();
    if (has_triangles(grass) && (!grass.instances.empty() || !terrain.grass_cover.density.levels.empty())) {
        scatter.push_back(species_entry(contents, 0, grass, &terrain.grass));
    }
    for (const Species& species : terrain.scatter) {
        if (has_triangles(species)) scatter.push_back(species_entry(contents, scatter.size(), species, nullptr));
    }
    contents.manifest["scatter"] = std::move(scatter);
}

}  // namespace terrabake::bundle
