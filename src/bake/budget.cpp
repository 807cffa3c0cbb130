#include "bake/budget.h"

#include <algorithm>

namespace terrabake {
namespace {

constexpr std::size_t default_cap = 80'000;
constexpr std::size_t plain_glb_budget = 10'000;
constexpr std::size_t plain_grass_share = 2'000;
constexpr std::size_t least_plain_cap = 2'000;

}  // namespace

std::optional<std::size_t> triangle_cap(const Recipe& recipe, std::size_t tuft_triangles) {
    if (recipe.max_triangles || recipe.max_error || recipe.mesh != MeshKind::adaptive) return recipe.max_triangles;
    if (!recipe.write.glb_plain) return default_cap;
    const std::size_t tufts = recipe.grass_count_given ? recipe.grass.count : plain_grass_share / tuft_triangles;
    return plain_glb_budget - std::min(tufts * tuft_triangles, plain_glb_budget - least_plain_cap);
}

std::size_t tuft_count(const Recipe& recipe, std::size_t tuft_triangles, std::size_t terrain_triangles) {
    if (recipe.grass_count_given || !recipe.write.glb_plain) return recipe.grass.count;
    const std::size_t room = plain_glb_budget - std::min(terrain_triangles, plain_glb_budget);
    return std::min(recipe.grass.count, room / tuft_triangles);
}

}  // namespace terrabake
