#include <meshoptimizer.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <glm/gtc/type_ptr.hpp>
#include <glm/vec4.hpp>
#include <numeric>
#include <utility>
#include <vector>

#include "core/random.h"
#include "plants/card.h"
#include "plants/plants.h"

namespace terrabake {
namespace {

constexpr std::size_t most_mesh_levels = 7;
constexpr std::size_t most_species_textures = 256;

// A level of fewer triangles is not simplified further, and one of very few needs no card.
constexpr std::size_t simple_enough = 400;
constexpr std::size_t as_cheap_as_a_card = 12;

constexpr std::size_t fewest_leaves = 48;

std::size_t level_triangles(const std::vector<SpeciesPart>& level) {
    std::size_t count = 0;
    for (const SpeciesPart& part : level) count += part.indices.size() / 3;
    return count;
}

/// For each vertex, the first of those that triangles join it to.
std::vector<std::uint32_t> connected_pieces(const SpeciesPart& part) {
    std::vector<std::uint32_t> firsts(part.vertices.size());
    std::iota(firsts.begin(), firsts.end(), 0);
    const auto find = [&](std::uint32_t vertex) {
        while (firsts[vertex] != vertex) vertex = firsts[vertex] = firsts[firsts[vertex]];
        return vertex;
    };
    for (std::size_t i = 0; i < part.indices.size(); ++i) {
        const std::uint32_t a = find(part.indices[i]);
        const std::uint32_t b = find(part.indices[i - i % 3]);
        firsts[std::max(a, b)] = std::min(a, b);
    }
    for (std::uint32_t vertex = 0; vertex < firsts.size(); ++vertex) firsts[vertex] = find(vertex);
    return firsts;
}

/// Keeps one leaf in four, grown to cover nearly as much. Collapsing edges would eat the leaves away instead.
/// False if the part is not made of many pieces.
bool thin_leaves(SpeciesPart& part, std::size_t level) {
    const std::vector<std::uint32_t> pieces = connected_pieces(part);
    std::vector<glm::vec4> sums(pieces.size(), glm::vec4(0));
    for (std::size_t i = 0; i < pieces.size(); ++i)
        sums[pieces[i]] += glm::vec4(glm::make_vec3(part.vertices[i].position.data()), 1);
    std::vector<std::uint32_t> kept;
    for (std::size_t i = 0; i < part.indices.size(); ++i) {
        if (hash_of(pieces[part.indices[i]], level) % 4 == 0) kept.push_back(part.indices[i]);
    }
    const auto count = std::ranges::count_if(sums, [](const glm::vec4& sum) { return sum.w >= 3; });
    if (std::cmp_less(count, fewest_leaves) || kept.empty()) return false;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        for (int axis = 0; axis < 3; ++axis) {
            const float middle = sums[pieces[i]][axis] / sums[pieces[i]].w;
            part.vertices[i].position[axis] = middle + 1.8F * (part.vertices[i].position[axis] - middle);
        }
    }
    part.indices = std::move(kept);
    return true;
}

void collapse_edges(SpeciesPart& part) {
    std::vector<std::uint32_t> fewer(part.indices.size());
    const std::size_t wanted = part.indices.size() / 12 * 3;
    const float* positions = part.vertices[0].position.data();
    constexpr float most_error = 0.2F;
    std::size_t count = meshopt_simplify(fewer.data(), part.indices.data(), part.indices.size(), positions,
                                         part.vertices.size(), sizeof(SpeciesVertex), wanted, most_error, 0, nullptr);
    // Seams and flat shading pin a mesh's vertices.
    if (count > part.indices.size() / 3) {
        count = meshopt_simplifySloppy(fewer.data(), part.indices.data(), part.indices.size(), positions,
                                       part.vertices.size(), sizeof(SpeciesVertex), wanted, most_error, nullptr);
    }
    fewer.resize(count);
    if (count > 0) part.indices = std::move(fewer);
}

std::vector<SpeciesPart> simpler_level(std::vector<SpeciesPart> parts, std::size_t level) {
    for (SpeciesPart& part : parts) {
        if (part.indices.empty()) continue;
        if (!part.is_foliage || !thin_leaves(part, level)) collapse_edges(part);
        part.vertices.resize(meshopt_optimizeVertexFetch(part.vertices.data(), part.indices.data(), part.indices.size(),
                                                         part.vertices.data(), part.vertices.size(),
                                                         sizeof(SpeciesVertex)));
    }
    return parts;
}

}  // namespace

void add_far_levels(Species& species) {
    while (species.levels.size() < most_mesh_levels && level_triangles(species.levels.back()) > simple_enough) {
        std::vector<SpeciesPart> next = simpler_level(species.levels.back(), species.levels.size());
        if (4 * level_triangles(next) > 3 * level_triangles(species.levels.back())) break;
        species.levels.push_back(std::move(next));
    }
    if (level_triangles(species.levels.back()) > as_cheap_as_a_card &&
        species.textures.size() < most_species_textures) {
        plants::add_card_level(species);
    }
}

}  // namespace terrabake
