// Broadleaf trees, birches, pines and bushes: a crown of round boughs, each a shell of leafy cards on a limb of its
// own.
#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <vector>

#include "plants/dice.h"
#include "plants/kinds.h"
#include "plants/parts.h"
#include "plants/pictures.h"

namespace terrabake::plants {
namespace {

struct Bough {
    glm::vec3 centre;
    float radius;
    glm::vec3 tint;
};

struct Crown {
    glm::vec3 centre;
    std::vector<Bough> boughs;
    float squash = 0.8F;  ///< A bough's height over its width.
};

/// The boughs' centres lie near an ellipsoid of `radii`, from its top down to `lowest` times its height.
Crown make_crown(const glm::vec3& centre, const glm::vec3& radii, float lowest, int count, float bough_radius,
                 Dice& dice) {
    Crown crown{centre, {{centre, 1.1F * bough_radius, glm::vec3(0.8F)}}};
    glm::vec2 way(1, 0);
    for (int i = 0; i < count; ++i, way = turned(way, golden_angle)) {
        const float y = std::lerp(1.0F, lowest, (static_cast<float>(i) + 0.3F) / static_cast<float>(count));
        const glm::vec2 out = way * std::sqrt(1 - y * y) * dice.between(0.65F, 1.25F);
        const glm::vec3 shift = 0.2F * dice.in_ball();
        crown.boughs.push_back({centre + radii * (glm::vec3(out.x, y, out.y) + shift),
                                bough_radius * dice.between(0.65F, 1.25F),
                                glm::mix(glm::vec3(0.72F, 0.82F, 0.8F), glm::vec3(1), dice.between(0, 1))});
    }
    return crown;
}

/// The share of the sky's light that comes through the boughs to a point.
float sky_through(const Crown& crown, const glm::vec3& point) {
    constexpr int rays = 24;
    float light = 0;
    glm::vec2 way(1, 0);
    for (int ray = 0; ray < rays; ++ray, way = turned(way, golden_angle)) {
        const float y = (static_cast<float>(ray) + 0.5F) / rays;
        const glm::vec3 direction = std::sqrt(1 - y * y) * glm::vec3(way.x, 0, way.y) + y * upward;
        float depth = 0;
        for (const Bough& bough : crown.boughs) {
            const glm::vec3 offset = (bough.centre - point) / bough.radius;
            const float nearest = glm::dot(offset, direction);
            const float half = std::sqrt(std::max(1 - glm::dot(offset, offset) + nearest * nearest, 0.0F));
            depth += std::max(nearest + half, 0.0F) - std::max(nearest - half, 0.0F);
        }
        light += 1 / (1 + 1.5F * depth * depth);
    }
    return std::lerp(0.15F, 1.05F, light / rays);
}

/// `size` is half a card's side, as a share of its bough's radius.
SpeciesPart leaf_cards(const Crown& crown, int cards_a_bough, float size, Dice dice) {
    SpeciesPart part{.texture = 0, .is_foliage = true};
    glm::vec2 way(1, 0);
    for (const Bough& bough : crown.boughs) {
        for (int card = 0; card < cards_a_bough; ++card, way = turned(way, golden_angle)) {
            const float y = 1 - 1.8F * (static_cast<float>(card) + 0.5F) / static_cast<float>(cards_a_bough);
            const glm::vec3 out = std::sqrt(1 - y * y) * glm::vec3(way.x, 0, way.y) + y * upward;
            const float depth = (1.25F - 0.75F * size) * dice.between(0.7F, 1.1F);
            const glm::vec3 middle = bough.centre + depth * bough.radius * out * glm::vec3(1, crown.squash, 1);
            const glm::vec3 facing = glm::normalize(out * glm::vec3(1, 1 / crown.squash, 1) + 0.9F * dice.in_ball());
            const glm::vec3 right = glm::normalize(glm::cross(facing, dice.in_ball()));
            for (const glm::vec2& corner : {glm::vec2(-1, -1), {1, -1}, {-1, 1}, {1, 1}}) {
                const glm::vec3 offset =
                    size * bough.radius * (corner.x * right + corner.y * glm::cross(facing, right));
                // The leaves fill a disc, so the light is taken there and not at the corner.
                const glm::vec3 leafy = middle + 0.7F * offset;
                const glm::vec3 normal = (leafy - bough.centre) / bough.radius +
                                         0.55F * glm::normalize(leafy - crown.centre) + 0.4F * upward;
                add_vertex(part, middle + offset, normal, corner / 2.0F + 0.5F, bough.tint, sky_through(crown, leafy));
            }
            join_last_grid(part, 2, 2);
        }
    }
    return part;
}

/// A trunk up to the crown's middle, and limbs that curve out from it to the boughs. `stoutness` is an oak's 1.
SpeciesPart tree_wood(const Crown& crown, float fork_height, float stoutness, bool is_near, Dice dice) {
    SpeciesPart part{.texture = 1};
    const auto ring = [&](const glm::vec3& centre, float radius) {
        return LimbRing{centre, stoutness * radius, sky_through(crown, centre)};
    };
    const glm::vec3 fork = fork_height * upward + 0.25F * dice.in_ball();
    std::vector<LimbRing> trunk{ring(-upward, 0.62F), ring(0.5F * upward, 0.38F), ring(fork, 0.31F),
                                ring(crown.centre, 0.15F), ring(crown.boughs[1].centre, 0.03F)};
    if (!is_near) trunk = {trunk[0], trunk[2], trunk[4]};
    add_limb(part, trunk, is_near ? 12 : 4);
    for (std::size_t i = 2; i < crown.boughs.size(); ++i) {
        const glm::vec3& end = crown.boughs[i].centre;
        const glm::vec3 start = glm::mix(
            fork, crown.centre, std::clamp(0.6F * (end.y - fork.y) / (crown.centre.y - fork.y) - 0.4F, 0.0F, 0.9F));
        const glm::vec3 bend = glm::mix(start, end, 0.5F) + 0.5F * dice.in_ball() + 0.3F * upward;
        if (is_near) {
            add_limb(part, std::vector{ring(start, 0.15F), ring(bend, 0.085F), ring(end, 0.025F)}, 4);
        } else if (end.y < crown.centre.y) {
            add_limb(part, std::vector{ring(start, 0.15F), ring(end, 0.025F)}, 3);
        }
    }
    return part;
}

std::vector<std::vector<SpeciesPart>> tree_levels(const Crown& crown, float fork_height, float stoutness, Dice dice) {
    return {{tree_wood(crown, fork_height, stoutness, true, dice), leaf_cards(crown, 22, 0.58F, dice)},
            {tree_wood(crown, fork_height, stoutness, false, dice), leaf_cards(crown, 7, 0.95F, dice)}};
}

}  // namespace

Species grow_broadleaf(std::uint64_t seed) {
    Dice dice(seed, 4);
    const glm::vec3 radii{dice.between(3.2F, 4.6F), 4.3F, dice.between(3.2F, 4.2F)};
    const Crown crown = make_crown(6.9F * upward, radii, -0.8F, 24, 1.55F, dice);
    return {.levels = tree_levels(crown, 2.6F, 1, dice),
            .textures = {leaf_cluster(512, 0.062F, 1, {0.045F, 0.09F, 0.02F}, {0.165F, 0.24F, 0.055F}),
                         bark({0.19F, 0.16F, 0.125F})}};
}

Species grow_birch(std::uint64_t seed) {
    Dice dice(seed, 10);
    Crown crown = make_crown(8.3F * upward, {1.9F, 4.6F, 1.9F}, -0.9F, 20, 1.1F, dice);
    crown.squash = 1.25F;
    return {.levels = tree_levels(crown, 3.4F, 0.42F, dice),
            .textures = {leaf_cluster(256, 0.07F, 0.9F, {0.1F, 0.165F, 0.03F}, {0.25F, 0.33F, 0.07F}),
                         banded_bark({0.62F, 0.6F, 0.54F}, 0.9F)}};
}

Species grow_pine(std::uint64_t seed) {
    Dice dice(seed, 11);
    Crown crown = make_crown(12.4F * upward, {2.6F, 3.9F, 2.6F}, -0.9F, 15, 1.5F, dice);
    crown.squash = 0.4F;
    return {.levels = tree_levels(crown, 8, 0.62F, dice),
            .textures = {leaf_cluster(256, 0.052F, 0.4F, {0.035F, 0.07F, 0.035F}, {0.11F, 0.17F, 0.07F}),
                         bark({0.27F, 0.16F, 0.1F})}};
}

Species grow_bush(std::uint64_t seed) {
    Dice dice(seed, 5);
    const Crown crown = make_crown(0.3F * upward, {0.7F, 0.7F, 0.7F}, -0.1F, 8, 0.48F, dice);
    return {.levels = {{leaf_cards(crown, 14, 0.72F, dice)}, {leaf_cards(crown, 4, 1.1F, dice)}},
            .textures = {leaf_cluster(256, 0.085F, 1, {0.05F, 0.09F, 0.028F}, {0.17F, 0.23F, 0.07F})}};
}

}  // namespace terrabake::plants
