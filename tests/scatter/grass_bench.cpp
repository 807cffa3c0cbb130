// Prints the processor time that an instance takes at several counts: grass_bench [GRID_SIDE]
#include <fmt/format.h>

#include <ctime>
#include <string>

#include "material/dress.h"
#include "scatter/grass/meadow.h"
#include "scatter/grass/scatter.h"
#include "support/surfaces.h"
#include "support/terrains.h"

namespace {

template <class Work>
double least_processor_seconds(Work work) {
    double least = HUGE_VAL;
    for (int run = 0; run < 3; ++run) {
        const std::clock_t start = std::clock();
        work();
        least = std::min(least, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    return least;
}

}  // namespace

int main(int argc, char** argv) {
    using namespace terrabake;
    const int side = argc > 1 ? std::stoi(argv[1]) : 201;
    const Heightfield field = test::hills(side, side);
    const Terrain terrain = test::grid_terrain(field);
    const MaterialSet materials = load_material_set("alpine");
    const GrassSuitability suitability = grass_suitability(terrain, &field, materials, 0);
    const Habitat habitat{terrain.geometry, suitability, std::nullopt, GrassOptions{}.max_slope};

    fmt::print("{} triangles\ninstances  survey ms  scatter ms  scatter ns each  ratio\n",
               triangle_count(terrain.geometry));
    double first = 0;
    for (const std::size_t count : {10'000, 100'000, 1'000'000}) {
        Meadow meadow;
        std::size_t placed = 0;
        const double survey = least_processor_seconds([&] { meadow = survey_meadow(habitat, count); });
        const double scatter =
            least_processor_seconds([&] { placed = scatter_roots(habitat, meadow, count, 0).size(); });
        const double each = scatter / static_cast<double>(placed);
        if (first == 0) first = each;
        fmt::print("{:9} {:10.1f} {:11.1f} {:16.0f} {:6.2f}\n", placed, survey * 1e3, scatter * 1e3, each * 1e9,
                   each / first);
    }
}
