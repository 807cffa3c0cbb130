#include "scatter/species.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <utility>

#include "core/random.h"
#include "material/cutout.h"
#include "plants/plants.h"
#include "read/model.h"
#include "scatter/placing.h"
#include "tbk/encode/pictures.h"

namespace terrabake {
namespace {

/// The lowest and the highest corner.
std::pair<glm::vec3, glm::vec3> box_of_parts(const std::vector<SpeciesPart>& parts) {
    std::pair box(glm::vec3(HUGE_VALF), glm::vec3(-HUGE_VALF));
    for (const SpeciesPart& part : parts) {
        for (const SpeciesVertex& vertex : part.vertices) {
            const glm::vec3 at = glm::make_vec3(vertex.position.data());
            box = {glm::min(box.first, at), glm::max(box.second, at)};
        }
    }
    return box;
}

void move_and_scale(Species& species, const glm::vec3& root, float scale) {
    for (std::vector<SpeciesPart>& level : species.levels) {
        for (SpeciesPart& part : level) {
            for (SpeciesVertex& vertex : part.vertices) {
                for (int axis = 0; axis < 3; ++axis)
                    vertex.position[axis] = (vertex.position[axis] - root[axis]) * scale;
            }
        }
    }
}

Species read_species(const std::filesystem::path& file, Remarks& remarks) {
    Model model = read_model(file, remarks);
    Species species{.levels = {std::move(model.parts)}};
    for (const Model::Picture& picture : model.pictures) {
        species.textures.push_back(mipmapped_texture(
            cutout_levels(picture.image), picture.is_cutout ? TextureFormat::bc3_srgb : TextureFormat::bc1_srgb));
    }
    // The origin is the root, unless the mesh was modelled somewhere else: then the middle of its underside is.
    const auto [low, high] = box_of_parts(species.levels.front());
    const glm::vec3 extent = high - low;
    const bool is_rooted =
        glm::length(glm::clamp(glm::vec3(0), low, high)) <= 0.1F * std::max({extent.x, extent.y, extent.z}) &&
        high.y >= -low.y;
    if (!is_rooted) move_and_scale(species, {(low.x + high.x) / 2, low.y, (low.z + high.z) / 2}, 1);
    add_far_levels(species);
    return species;
}

bool is_absent(const Species& species) {
    return species.instances.empty() && species.cover == SpeciesCover{};
}

}  // namespace

Species species_mesh(const SpeciesRules& rules, std::uint64_t seed, Remarks& remarks) {
    const auto kind =
        static_cast<PlantKind>(std::ranges::find(plant_kind_names, rules.plant) - plant_kind_names.begin());
    Species species = rules.file.empty() ? grow_plant(kind, seed) : read_species(rules.file, remarks);
    if (!rules.size) return species;
    // A mesh that lies flat, such as a fallen leaf, has no height to go by.
    const auto [low, high] = box_of_parts(species.levels.front());
    const float width = std::max(high.x - low.x, high.z - low.z);
    const float size = high.y > 0.01F * width ? high.y : width;
    if (size > 0) move_and_scale(species, glm::vec3(0), static_cast<float>(*rules.size / size));
    return species;
}

std::vector<Species> scatter_species(const Terrain& terrain, const Heightfield* field, const MaterialSet& set,
                                     const DressOptions& options, Remarks& remarks) {
    std::vector<Species> all = place_species(terrain, field, set, options, remarks);
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (is_absent(all[i])) continue;
        Species mesh = species_mesh(set.species[i], hash_of(options.seed, i), remarks);
        all[i].levels = std::move(mesh.levels);
        all[i].textures = std::move(mesh.textures);
    }
    std::erase_if(all, is_absent);
    return all;
}

}  // namespace terrabake
