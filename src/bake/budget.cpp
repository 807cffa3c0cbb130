#include "bake/budget.h"

#include <algorithm>

#include "core/geometry.h"
#include "overlay/markings.h"

namespace terrabake {
namespace {

constexpr std::size_t default_cap = 80'000;
constexpr std::size_t plain_glb_budget = 10'000;
constexpr std::size_t plain_grass_share = 2'000;
constexpr std::size_t least_plain_cap = 2'000;
constexpr std::size_t plain_marking_share = 2'500;

bool asks_for_grass(const Recipe& recipe) {
    return recipe.grass_count_given || recipe.grass_mask;
}

/// Tufts would hide the picture, and their green is not its green.
bool is_bare_under_drape(const Recipe& recipe) {
    return recipe.drape && !asks_for_grass(recipe);
}

}  // namespace

bool has_default_cap(const Recipe& recipe) {
    return !recipe.max_triangles && !recipe.max_error && recipe.mesh == MeshKind::adaptive;
}

std::size_t marking_allowance(const Recipe& recipe) {
    return recipe.write.glb_plain ? plain_marking_share : Overlays{}.max_triangles;
}

std::size_t water_allowance(const Recipe& recipe, const WaterBodies& bodies, bool has_outline) {
    // Most are on the edge of the mesh, and a mesh of a tenth of the triangles has a third as many there.
    return water_triangle_allowance(bodies, has_outline) / (recipe.write.glb_plain ? 3 : 1);
}

std::optional<std::size_t> triangle_cap(const Recipe& recipe, std::size_t tuft_triangles, std::size_t reserved) {
    if (!has_default_cap(recipe)) return recipe.max_triangles;
    if (!recipe.write.glb_plain) return default_cap - std::min(reserved, default_cap / 2);
    const std::size_t tufts = recipe.grass_count_given ? recipe.grass.count : plain_grass_share / tuft_triangles;
    if (!is_bare_under_drape(recipe)) reserved += tufts * tuft_triangles;
    return plain_glb_budget - std::min(reserved, plain_glb_budget - least_plain_cap);
}

std::size_t tuft_count(const Recipe& recipe, std::size_t tuft_triangles, const Terrain& terrain,
                       const MaterialSet& materials, Remarks& remarks) {
    if (is_bare_under_drape(recipe)) {
        remarks.inferences.push_back({"grass", "0", "no grass grows on a drape", "--grass"});
        return 0;
    }
    if (!has_default_grass(materials) && !asks_for_grass(recipe)) {
        remarks.inferences.push_back({"grass", "0", "an atlas's tints have no grass", "--grass"});
        return 0;
    }
    if (recipe.grass_count_given || !recipe.write.glb_plain) return recipe.grass.count;
    const std::size_t taken =
        triangle_count(terrain.geometry) + (terrain.water.indices.size() + terrain.markings.indices.size()) / 3;
    const std::size_t room = plain_glb_budget - std::min(taken, plain_glb_budget);
    if (room < tuft_triangles) {
        remarks.inferences.push_back({"grass", "0", "a plain GLB has no triangles left for grass", "--grass"});
    }
    return std::min(recipe.grass.count, room / tuft_triangles);
}

}  // namespace terrabake
