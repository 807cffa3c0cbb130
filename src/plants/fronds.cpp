// Palms, ferns and flowers: rosettes of bent cards.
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

struct Rosette {
    glm::vec3 heart;
    int fronds;
    float length;
    glm::vec2 slopes;  ///< At which the youngest frond and the oldest leave the heart.
    float droop;       ///< Of a frond's tip, as a share of its length.
    float fold;        ///< Of its edges below its spine, as a share of its half width. Zero for a flat card.
};

SpeciesPart rosette_part(const Rosette& rosette, std::uint32_t steps, Dice dice) {
    SpeciesPart part{.texture = 0, .is_foliage = true};
    const std::uint32_t columns = rosette.fold > 0 ? 3 : 2;
    glm::vec2 way(1, 0);
    for (int frond = 0; frond < rosette.fronds; ++frond, way = turned(way, golden_angle)) {
        const float age = (static_cast<float>(frond) + 0.5F) / static_cast<float>(rosette.fronds);
        const glm::vec3 out(way.x, 0, way.y);
        const glm::vec3 aside(-way.y, 0, way.x);
        const float slope = std::lerp(rosette.slopes.x, rosette.slopes.y, std::sqrt(age));
        const glm::vec3 heading = glm::normalize(out + slope * upward);
        const float length = rosette.length * dice.between(0.8F, 1.1F);
        const glm::vec3 tint = glm::mix(glm::vec3(0.8F, 0.95F, 0.9F), {1, 0.85F, 0.6F}, age * dice.between(0, 1));
        for (std::uint32_t step = 0; step <= steps; ++step) {
            const float along = static_cast<float>(step) / static_cast<float>(steps);
            const glm::vec3 spine =
                rosette.heart + length * along * (heading + (0.2F * out - upward) * rosette.droop * along);
            for (std::uint32_t column = 0; column < columns; ++column) {
                const float side = 2 * static_cast<float>(column) / static_cast<float>(columns - 1) - 1;
                const glm::vec3 offset = 0.2F * length * (side * aside - rosette.fold * std::abs(side) * upward);
                add_vertex(part, spine + offset, upward + along * out + 0.5F * side * aside,
                           {0.5F + side / 2, 1 - along}, tint,
                           std::lerp(0.15F, 1.0F, std::sqrt(along)) * (1 - 0.3F * age));
            }
        }
        join_last_grid(part, columns, steps + 1);
    }
    return part;
}

}  // namespace

Species grow_palm(std::uint64_t seed) {
    Dice dice(seed, 7);
    const glm::vec3 top(dice.between(1, 2), 9.5F, 0);
    const auto trunk = [&](int rings, std::uint32_t sides) {
        std::vector<LimbRing> limb;
        for (int ring = 0; ring < rings; ++ring) {
            const float up = static_cast<float>(ring) / static_cast<float>(rings - 1);
            const float foot = (1 - up) * (1 - up);
            limb.push_back(
                {{top.x * (1 - foot), std::lerp(-1.0F, top.y, up), 0}, 0.12F + 0.14F * foot, 0.9F - 0.4F * up * up});
        }
        SpeciesPart part{.texture = 1};
        add_limb(part, limb, sides);
        return part;
    };
    const Rosette crown{top, 24, 4.4F, {3.2F, -0.45F}, 0.38F, 0.5F};
    Rosette flat = crown;
    flat.fold = 0;
    return {.levels = {{trunk(8, 12), rosette_part(crown, 5, dice)}, {trunk(4, 4), rosette_part(flat, 3, dice)}},
            .textures = {frond(38, 0.8F, {0.06F, 0.115F, 0.022F}, {0.19F, 0.26F, 0.05F}),
                         banded_bark({0.27F, 0.22F, 0.165F}, 0.45F)}};
}

Species grow_fern(std::uint64_t seed) {
    const Dice dice(seed, 8);
    const Rosette rosette{-0.05F * upward, 11, 1.05F, {3.4F, 0.7F}, 0.36F, 0};
    return {.levels = {{rosette_part(rosette, 3, dice)}},
            .textures = {frond(20, 0.25F, {0.075F, 0.125F, 0.04F}, {0.19F, 0.26F, 0.075F})}};
}

Species grow_flowers(std::uint64_t seed) {
    Dice dice(seed, 9);
    SpeciesPart part{.texture = 0, .is_foliage = true};
    glm::vec2 way(1, 0);
    for (int card = 0; card < 3; ++card, way = turned(way, golden_angle)) {
        // They lean outward, so that the heads show from above too.
        const glm::vec3 out(way.x, 0, way.y);
        const glm::vec3 rise = dice.between(0.5F, 0.62F) * (upward + 0.4F * out);
        for (const glm::vec2& corner : {glm::vec2(-1, 0), {1, 0}, {-1, 1}, {1, 1}}) {
            add_vertex(part, 0.3F * corner.x * glm::vec3(-way.y, 0, way.x) + corner.y * rise - 0.04F * upward, upward,
                       {0.5F + corner.x / 2, 1 - corner.y}, glm::vec3(1), std::lerp(0.6F, 1.0F, corner.y));
        }
        join_last_grid(part, 2, 2);
    }
    return {.levels = {{part}}, .textures = {flower_stalks()}};
}

}  // namespace terrabake::plants
