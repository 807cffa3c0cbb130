// Prints how many height queries a second one core answers on a baked file: ground_bench FILE.tbk
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <exception>
#include <utility>
#include <vector>

#include "core/ground.h"
#include "core/random.h"
#include "terrabake/tbk.h"

namespace {

void time_queries(const terrabake::Terrain& terrain) {
    using namespace terrabake;
    std::vector<glm::dvec2> points(2'000'000);
    for (std::size_t i = 0; i < points.size(); ++i) {
        points[i] = {(random_unit(i, 0) - 0.5) * terrain.size[0], (random_unit(i, 1) - 0.5) * terrain.size[2]};
    }
    const Ground ground(terrain.geometry);
    const auto report = [&](const char* name, auto finds_ground) {
        const std::clock_t start = std::clock();
        std::size_t hits = 0;
        for (const glm::dvec2& point : points) hits += finds_ground(point) ? 1 : 0;
        const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        fmt::print("{:<28}{:6.1f} million a second, {} on the ground\n", name, points.size() / seconds / 1e6, hits);
    };
    report("heights, with the indexing", [&](const glm::dvec2& p) { return ground.height_at(p.x, p.y).has_value(); });
    report("heights", [&](const glm::dvec2& p) { return ground.height_at(p.x, p.y).has_value(); });
    report("heights and normals", [&](const glm::dvec2& p) { return ground.at(p.x, p.y).has_value(); });

    // Here and there at random, most of the time goes into cache misses.
    std::ranges::sort(points, {},
                      [&](const glm::dvec2& p) { return std::pair(std::floor(1000 * p.y / terrain.size[2]), p.x); });
    report("heights, row by row", [&](const glm::dvec2& p) { return ground.height_at(p.x, p.y).has_value(); });
}

}  // namespace

int main(int argc, char** argv) try {
    time_queries(terrabake::read_tbk(argc > 1 ? argv[1] : "terrain.tbk"));
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
