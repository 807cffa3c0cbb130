// Broadleaf trees and bushes: a crown of round boughs, each a shell of leafy cards on a limb of its own.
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
};

/// The boughs' centres lie near an ellipsoid of `radii`, from its top down to `lowest` times its height.
Crown make_crown(const glm::vec3& centre, const glm::vec3& radii, float lowest, int count, float bough_radius,
                 Dice& dice) {
    Crown crown{centre, {{centre, 1.1F * bough_radius, glm::vec3(0.8F)}}};
    glm::vec2 way(1, 0);
    for (int i = 0; i < count; ++i, way = turned(way, golden_angle)) {
        const float y = std::lerp(1.0F, lowest, (static_cast<float>(i) + 0.3F) / static_cast<float>(count));
        const glm::vec2 out = way * std::sqrt(1 - y * y) * dice.between(0.8F, 1.15F);
        const glm::vec3 shift = 0.14F * dice.in_ball();
        crown.boughs.push_back({centre + radii * (glm::vec3(out.x, y, out.y) + shift),
                                bough_radius * dice.between(0.75F, 1.2F),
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
            const glm::vec3 middle = bough.centre + depth * bough.radius * out * glm::vec3(1, 0.8F, 1);
            const glm::vec3 facing = glm::normalize(out + 0.9F * dice.in_ball());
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

/// A trunk up to the crown's middle, and limbs that curve out from it to the boughs.
SpeciesPart tree_wood(const Crown& crown, bool is_near, Dice dice) {
    SpeciesPart part{.texture = 1};
    const auto ring = [&](const glm::vec3& centre, float radius) {
        return LimbRing{centre, radius, sky_through(crown, centre)};
    };
    const glm::vec3 fork = 3.0F * upward + 0.25F * dice.in_ball();
    std::vector<LimbRing> trunk{ring(-upward, 0.62F), ring(0.5F * upward, 0.38F), ring(fork, 0.31F),
                                ring(crown.centre, 0.15F), ring(crown.boughs[1].centre, 0.03F)};
    if (!is_near) trunk = {trunk[0], trunk[2], trunk[4]};
    add_limb(part, trunk, is_near ? 12 : 4);
    for (std::size_t i = 2; i < crown.boughs.size(); ++i) {
        const glm::vec3& end = crown.boughs[i].centre;
        const glm::vec3 start = glm::mix(fork, crown.centre, std::clamp((end.y - fork.y - 3) / 7, 0.0F, 0.9F));
        const glm::vec3 bend = glm::mix(start, end, 0.5F) + 0.5F * dice.in_ball() + 0.3F * upward;
        if (is_near) {
            add_limb(part, std::vector{ring(start, 0.15F), ring(bend, 0.085F), ring(end, 0.025F)}, 4);
        } else if (end.y < crown.centre.y) {
            add_limb(part, std::vector{ring(start, 0.15F), ring(end, 0.025F)}, 3);
        }
    }
    return part;
}

}  // namespace

Species grow_broadleaf(std::uint64_t seed) {
    Dice dice(seed, 4);
    const Crown crown = make_crown(7.2F * upward, {3.9F, 4.0F, 3.9F}, -0.7F, 22, 1.6F, dice);
    return {.levels = {{tree_wood(crown, true, dice), leaf_cards(crown, 22, 0.58F, dice)},
                       {tree_wood(crown, false, dice), leaf_cards(crown, 7, 1.0F, dice)}},
            .textures = {leaf_cluster(512, 0.062F, {0.04F, 0.08F, 0.018F}, {0.165F, 0.235F, 0.05F}),
                         bark({0.15F, 0.125F, 0.095F})}};
}

Species grow_bush(std::uint64_t seed) {
    Dice dice(seed, 5);
    const Crown crown = make_crown(0.3F * upward, {0.7F, 0.7F, 0.7F}, -0.1F, 8, 0.48F, dice);
    return {.levels = {{leaf_cards(crown, 14, 0.72F, dice)}, {leaf_cards(crown, 4, 1.1F, dice)}},
            .textures = {leaf_cluster(256, 0.085F, {0.035F, 0.07F, 0.022F}, {0.16F, 0.215F, 0.065F})}};
}

}  // namespace terrabake::plants
