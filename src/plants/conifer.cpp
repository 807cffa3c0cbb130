// A spruce: a straight trunk, and a spiral of branches that are each one picture, folded along its spine.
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

constexpr float conifer_height = 16;
constexpr float lowest_branch = 3.4F;  // So that a walker sees under most of them.
constexpr float longest_branch = 3.3F;

struct ConiferDetail {
    int branches;
    std::uint32_t steps;  ///< Along a branch.
    float width;          ///< Of a branch, as a share of its length.
    std::uint32_t trunk_sides;
};

/// `up` is the share of the way up the crown, and `out` of the way from the trunk to its edge.
float conifer_sky(float up, float out) {
    return std::lerp(std::lerp(0.12F, 0.6F, up * up), std::lerp(0.85F, 1.0F, up), out);
}

void add_branch(SpeciesPart& part, float up, const glm::vec2& way, const ConiferDetail& detail, Dice& dice) {
    const glm::vec3 out(way.x, 0, way.y);
    const glm::vec3 aside(-way.y, 0, way.x);
    const float length = (0.4F + longest_branch * (1 - up) * (1 + 0.45F * up) * std::min(0.8F + 2 * up, 1.0F)) *
                         dice.between(0.72F, 1.08F);
    // Young branches reach up. Old ones hang, and lift again at the tip.
    const float slope = std::lerp(-0.48F, 0.35F, up * up) + dice.between(-0.12F, 0.12F);
    const float half_width = detail.width * (0.42F * length + 0.42F);
    const float roll = dice.between(-0.25F, 0.25F);
    const glm::vec3 tint = glm::mix(glm::vec3(0.7F, 0.78F, 0.8F), glm::vec3(1), dice.between(0, 1));
    const glm::vec3 foot = upward * std::lerp(lowest_branch, conifer_height - 0.9F, up);
    for (std::uint32_t step = 0; step <= detail.steps; ++step) {
        const float along = static_cast<float>(step) / static_cast<float>(detail.steps);
        const glm::vec3 spine = foot + length * along * (out + upward * (slope - 0.25F * (1 - along) + 0.1F));
        for (const float side : {-1.0F, 0.0F, 1.0F}) {
            const glm::vec3 offset =
                half_width * (0.8F * side * aside + (side * roll - 0.62F * std::abs(side)) * upward);
            add_vertex(part, spine + offset, out + 0.75F * upward + 0.35F * side * aside, {0.5F + side / 2, 1 - along},
                       tint, conifer_sky(up, along) * (side == 0 ? 1 : 0.85F));
        }
    }
    join_last_grid(part, 3, detail.steps + 1);
}

std::vector<SpeciesPart> conifer_level(const ConiferDetail& detail, std::uint64_t seed) {
    SpeciesPart trunk{.texture = 1};
    std::vector<LimbRing> rings{{-upward, 0.4F, 0.5F},
                                {0.5F * upward, 0.25F, 0.6F},
                                {4.0F * upward, 0.2F, 0.2F},
                                {(conifer_height - 0.8F) * upward, 0.015F, 0.15F}};
    if (detail.steps == 1) rings = {{-upward, 0.28F, 0.55F}, {(conifer_height - 2) * upward, 0.015F, 0.05F}};
    add_limb(trunk, rings, detail.trunk_sides);

    SpeciesPart needles{.texture = 0, .is_foliage = true};
    Dice dice(seed, 3);
    glm::vec2 way(1, 0);
    for (int branch = 0; branch < detail.branches; ++branch, way = turned(way, golden_angle)) {
        // The short branches at the top stand closer.
        const float share = (static_cast<float>(branch) + dice.between(0, 1)) / static_cast<float>(detail.branches);
        const glm::vec2 heading = turned(way, {1, dice.between(-0.3F, 0.3F)});
        add_branch(needles, share * (1.25F - 0.25F * share), heading, detail, dice);
    }
    for (const glm::vec3& aside : {glm::vec3(0.42F, 0, 0), glm::vec3(0, 0, 0.42F)}) {
        for (const float along : {0.0F, 1.0F}) {
            for (const float side : {-1.0F, 1.0F}) {
                add_vertex(needles, upward * (conifer_height - 2.2F * (1 - along)) + side * aside,
                           upward + side * aside, {0.5F + side / 2, 1 - along}, glm::vec3(0.9F), 0.95F);
            }
        }
        join_last_grid(needles, 2, 2);
    }
    return {trunk, needles};
}

}  // namespace

Species grow_conifer(std::uint64_t seed) {
    return {.levels = {conifer_level({170, 2, 0.68F, 12}, seed), conifer_level({84, 1, 1.0F, 4}, seed)},
            .textures = {needle_spray(), bark({0.17F, 0.13F, 0.1F})}};
}

}  // namespace terrabake::plants
