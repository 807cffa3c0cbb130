#include "plants/plants.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <utility>
#include <vector>

#include "core/random.h"
#include "tbk/picture/block_codec.h"

namespace terrabake::test {
namespace {

std::size_t triangles_in(const std::vector<SpeciesPart>& level) {
    std::size_t count = 0;
    for (const SpeciesPart& part : level) count += part.indices.size() / 3;
    return count;
}

/// The least and the greatest y.
std::pair<float, float> heights_in(const std::vector<SpeciesPart>& level) {
    std::pair<float, float> heights{HUGE_VALF, -HUGE_VALF};
    for (const SpeciesPart& part : level) {
        for (const std::uint32_t index : part.indices) {
            const float y = part.vertices.at(index).position[1];
            heights = {std::min(heights.first, y), std::max(heights.second, y)};
        }
    }
    return heights;
}

double area_of(const SpeciesPart& part) {
    double area = 0;
    for (std::size_t i = 0; i < part.indices.size(); i += 3) {
        const auto at = [&](std::size_t k) {
            return glm::make_vec3(part.vertices[part.indices[i + k]].position.data());
        };
        area += glm::length(glm::cross(at(1) - at(0), at(2) - at(0))) / 2;
    }
    return area;
}

TEST(Plants, HaveTheirRealSizeAtEveryLevelAndGetCheaper) {
    for (const auto& [kind, height] : {std::pair{PlantKind::conifer, 16.0F},
                                       {PlantKind::broadleaf, 13.0F},
                                       {PlantKind::bush, 1.5F},
                                       {PlantKind::boulder, 0.8F},
                                       {PlantKind::pine, 17.0F},
                                       {PlantKind::birch, 14.0F},
                                       {PlantKind::palm, 12.0F},
                                       {PlantKind::fern, 0.7F},
                                       {PlantKind::flowers, 0.55F}}) {
        const Species species = grow_plant(kind, 7);
        for (std::size_t level = 0; level < species.levels.size(); ++level) {
            const auto [low, high] = heights_in(species.levels[level]);
            EXPECT_LT(low, 0);
            EXPECT_NEAR(high, height, 0.3 * height) << level;
            if (level > 0) {
                EXPECT_LT(2 * triangles_in(species.levels[level]), triangles_in(species.levels[level - 1]));
            }
            for (const SpeciesPart& part : species.levels[level]) {
                EXPECT_LT(part.texture, std::ssize(species.textures));
                for (const SpeciesVertex& vertex : part.vertices) {
                    ASSERT_NEAR(glm::length(glm::make_vec3(vertex.normal.data())), 1, 0.01);
                }
            }
        }
        EXPECT_LT(triangles_in(species.levels.front()), 2000U);
        EXPECT_LE(triangles_in(species.levels.back()), 12U);
    }
}

TEST(Plants, FollowFromTheirSeed) {
    EXPECT_TRUE(grow_plant(PlantKind::bush, 1) == grow_plant(PlantKind::bush, 1));
    EXPECT_FALSE(grow_plant(PlantKind::bush, 1).levels == grow_plant(PlantKind::bush, 2).levels);
}

TEST(Plants, AUsersLeavesAreThinnedWithoutGoingBare) {
    SpeciesPart leaves{.is_foliage = true};
    for (std::uint32_t i = 0; i < 3 * 3000; ++i) {
        const auto along = [&](int axis) { return 4 * random_unit(i / 3, axis) + 0.2F * random_unit(i, axis, 1); };
        leaves.vertices.push_back({{along(0) - 2, along(1), along(2) - 2}, {0, 1, 0}, {}, {0, 200, 0, 255}});
        leaves.indices.push_back(i);
    }
    Species species{.levels = {{leaves}}};
    add_far_levels(species);
    ASSERT_EQ(species.levels.size(), 4U);
    EXPECT_NEAR(area_of(species.levels[1][0]) / area_of(leaves), 0.8, 0.15);
    EXPECT_LT(triangles_in(species.levels[2]), 300U);

    const SpeciesPart& card = species.levels.back().at(0);
    EXPECT_TRUE(card.faces_eye);
    const Image picture = decompress_level(species.textures.at(card.texture), 3);
    const Rgba8 middle = picture.at(picture.width / 4, picture.height / 2);
    EXPECT_NEAR(middle[1], 200, 15);
    EXPECT_LT(middle[0], 20);
}

TEST(Plants, AUsersSolidIsSimplifiedEvenIfFlatShaded) {
    Species species = grow_plant(PlantKind::boulder, 1);
    const SpeciesPart welded = species.levels[0][0];
    SpeciesPart flat{.texture = 0};
    for (const std::uint32_t index : welded.indices) {
        flat.indices.push_back(static_cast<std::uint32_t>(flat.vertices.size()));
        flat.vertices.push_back(welded.vertices[index]);
    }
    species.levels = {{flat}};
    add_far_levels(species);
    ASSERT_EQ(species.levels.size(), 3U);
    EXPECT_LE(4 * triangles_in(species.levels[1]), triangles_in(species.levels[0]));
    EXPECT_NEAR(area_of(species.levels[1][0]) / area_of(flat), 1, 0.15);
}

}  // namespace
}  // namespace terrabake::test
