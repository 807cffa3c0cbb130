#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "core/grass_pose.h"
#include "core/ground.h"
#include "core/limits.h"
#include "core/units.h"
#include "world/export/level_parts.h"

namespace terrabake {
namespace {

struct WorldPlant {
    GrassInstance instance;
    glm::dvec3 root;
    float scale;
    double rank;  ///< How far down its tile's table it stood.
};

/// `table` is a tile's grass, or one of its species.
void gather_plants(std::vector<WorldPlant>& plants, const auto& table, const TileFrame& frame, double phase) {
    const auto count = static_cast<double>(table.instances.size());
    for (std::size_t i = 0; i < table.instances.size(); ++i) {
        const GrassInstance& instance = table.instances[i];
        plants.push_back({instance,
                          glm::dvec3(root_of(table.roots, instance)) + glm::dvec3(frame.centre[0], 0, frame.centre[1]),
                          std::lerp(table.scale_range[0], table.scale_range[1], instance.scale / 255.0F),
                          (static_cast<double>(i) + phase) / count});
    }
}

template <class Number>
Number quantised_share(double value, double low, double high) {
    const double share = high > low ? std::clamp((value - low) / (high - low), 0.0, 1.0) : 0;
    return static_cast<Number>(std::lround(share * std::numeric_limits<Number>::max()));
}

void quantise_roots(std::vector<WorldPlant>& plants, Bounds& roots, int axis) {
    const auto along = [axis](const WorldPlant& plant) { return plant.root[axis]; };
    const auto [least, most] = std::ranges::minmax_element(plants, {}, along);
    roots.low[axis] = static_cast<float>(along(*least));
    roots.high[axis] = static_cast<float>(along(*most));
    for (WorldPlant& plant : plants) {
        plant.instance.position[axis] = quantised_share<std::uint16_t>(along(plant), roots.low[axis], roots.high[axis]);
    }
}

/// One table has coarser steps than the tiles' own, so a root moves a little, and follows the ground as it does.
void fill_table(auto& table, std::vector<WorldPlant> plants, const Ground& ground, const std::string& name,
                Remarks& remarks) {
    table.instances.clear();
    if (plants.empty()) return;
    std::ranges::stable_sort(plants, {}, &WorldPlant::rank);
    if (plants.size() > limits::grass_instances) {
        remarks.warnings.push_back(fmt::format("one table holds {} of the level's {} of {}; 3D Tiles keep them all",
                                               format_count(limits::grass_instances), format_count(plants.size()),
                                               name));
        plants.resize(limits::grass_instances);
    }
    quantise_roots(plants, table.roots, 0);
    quantise_roots(plants, table.roots, 2);
    tbb::parallel_for(std::size_t{0}, plants.size(), [&](std::size_t i) {
        glm::dvec3& root = plants[i].root;
        const glm::vec3 moved = root_of(table.roots, plants[i].instance);
        const std::optional<double> before = ground.height_at(root.x, root.z);
        const std::optional<double> after = ground.height_at(moved.x, moved.z);
        if (before && after) root.y += *after - *before;
    });
    quantise_roots(plants, table.roots, 1);

    const auto [least, most] = std::ranges::minmax_element(plants, {}, &WorldPlant::scale);
    table.scale_range = {least->scale, most->scale};
    for (const WorldPlant& plant : plants) {
        table.instances.emplace_back(plant.instance).scale =
            quantised_share<std::uint8_t>(plant.scale, table.scale_range[0], table.scale_range[1]);
    }
}

/// Spreads the tiles' first plants through the table, so that its leading rows do not all lie in the fullest tiles.
double phase_of(std::size_t tile) {
    return std::fmod(0.6180339887498949 * static_cast<double>(tile + 1), 1.0);
}

}  // namespace

void join_plants(std::span<const Terrain> tiles, Terrain& whole, Remarks& remarks) {
    const Ground ground(whole.geometry);
    std::vector<WorldPlant> tufts;
    for (std::size_t i = 0; i < tiles.size() && !whole.grass.indices.empty(); ++i) {
        gather_plants(tufts, tiles[i].grass, tiles[i].tile, phase_of(i));
    }
    fill_table(whole.grass, std::move(tufts), ground, "grass", remarks);

    for (std::size_t number = 0; number < whole.scatter.size(); ++number) {
        std::vector<WorldPlant> plants;
        for (std::size_t i = 0; i < tiles.size(); ++i) {
            gather_plants(plants, tiles[i].scatter[number], tiles[i].tile, phase_of(i));
        }
        fill_table(whole.scatter[number], std::move(plants), ground, whole.scatter[number].name, remarks);
    }
}

}  // namespace terrabake
