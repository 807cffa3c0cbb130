// Times the placing of a million instances and of ten million, on 80,000 triangles.
#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <ctime>

#include "scatter/placing.h"
#include "support/surfaces.h"
#include "support/terrains.h"

int main() {
    using namespace terrabake;
    Heightfield field = test::hills(201, 201);
    field.width = field.depth = 2000;
    for (float& height : field.heights) height *= 2000;
    const Terrain terrain = test::grid_terrain(field);
    MaterialSet set = load_material_set("alpine");
    set.species = {{.limit = 10'000'000, .on_layers = {1, 1, 1, 0}}};
    for (const double count : {1e6, 1e7}) {
        set.species[0].spacing = 2000 * std::sqrt(0.335 / count);
        Remarks remarks;
        const auto start = std::chrono::steady_clock::now();
        const std::clock_t processor_start = std::clock();
        const std::size_t placed = place_species(terrain, &field, set, {}, remarks)[0].instances.size();
        const double processor = static_cast<double>(std::clock() - processor_start) / CLOCKS_PER_SEC;
        const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
        fmt::print("{} instances: {:.2f} s, and {:.2f} s of processor time\n", placed, wall.count(), processor);
    }
}
