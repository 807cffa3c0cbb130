// A ball that is cut by random planes, with its edges worn round.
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

constexpr glm::vec3 boulder_radii(1.08F, 0.88F, 0.88F);
constexpr float stone_metres = 1.4F;

/// Each cut is its plane's normal over its distance from the middle.
glm::vec3 boulder_point(const std::vector<glm::vec3>& cuts, const glm::vec3& towards) {
    const glm::vec3 direction = glm::normalize(towards);
    // The 64-norm is a maximum with round corners.
    float sum = 1;
    for (const glm::vec3& cut : cuts) {
        float power = std::max(glm::dot(cut, direction), 0.0F);
        for (int i = 0; i < 6; ++i) power *= power;
        sum += power;
    }
    for (int i = 0; i < 6; ++i) sum = std::sqrt(sum);
    return boulder_radii * direction / sum + 0.18F * upward;
}

/// The six faces of a cube, each of `steps` squares a side, pushed onto the surface.
SpeciesPart boulder_level(const std::vector<glm::vec3>& cuts, std::uint32_t steps) {
    SpeciesPart part{.texture = 0};
    for (int face = 0; face < 6; ++face) {
        glm::vec3 out(0);
        glm::vec3 right(0);
        out[face / 2] = face % 2 == 0 ? 1.0F : -1.0F;
        right[(face / 2 + 1) % 3] = 1;
        const glm::vec3 up = glm::cross(out, right);
        for (std::uint32_t i = 0; i < (steps + 1) * (steps + 1); ++i) {
            const glm::vec2 at = 2.0F * glm::vec2(i % (steps + 1), i / (steps + 1)) / static_cast<float>(steps) - 1.0F;
            const glm::vec3 towards = out + at.x * right + at.y * up;
            const glm::vec3 point = boulder_point(cuts, towards);
            const auto change = [&](const glm::vec3& way) {
                return boulder_point(cuts, towards + 0.04F * way) - boulder_point(cuts, towards - 0.04F * way);
            };
            const glm::vec3 normal = glm::normalize(glm::cross(change(right), change(up)));
            // Damp and mossy near the ground.
            const float dry = glm::smoothstep(-0.1F, 0.45F, point.y);
            add_vertex(part, point, normal, glm::vec2(glm::dot(point, right), glm::dot(point, up)) / stone_metres,
                       glm::mix(glm::vec3(0.6F, 0.68F, 0.48F), glm::vec3(1), dry), std::lerp(0.55F, 1.0F, dry));
        }
        join_last_grid(part, steps + 1, steps + 1);
    }
    return part;
}

}  // namespace

Species grow_boulder(std::uint64_t seed) {
    Dice dice(seed, 6);
    std::vector<glm::vec3> cuts(20);
    for (glm::vec3& cut : cuts) {
        cut = glm::normalize(dice.in_ball());
        cut /= dice.between(0.58F, 0.86F);
    }
    Species boulder{.textures = {stone()}};
    for (const std::uint32_t steps : {9U, 4U, 2U}) boulder.levels.push_back({boulder_level(cuts, steps)});
    return boulder;
}

}  // namespace terrabake::plants
