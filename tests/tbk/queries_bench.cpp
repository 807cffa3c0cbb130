// Prints how many queries a second one core answers on a baked file: queries_bench FILE.tbk
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <exception>
#include <utility>
#include <vector>

#include "core/random.h"
#include "terrabake/world.h"

namespace {

struct Point {
    double x;
    double z;
};

void time_queries(const terrabake::World& world) {
    using namespace terrabake;
    const std::array<double, 3> size = world.root().size;
    std::vector<Point> points(2'000'000);
    for (std::size_t i = 0; i < points.size(); ++i) {
        points[i] = {(random_unit(i, 0) - 0.5) * size[0], (random_unit(i, 1) - 0.5) * size[2]};
    }
    const Queries queries(world, std::uint64_t{4} << 30);
    const auto report = [&](const char* name, auto finds_ground) {
        const std::clock_t start = std::clock();
        const auto hits = std::ranges::count_if(points, finds_ground);
        const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        fmt::print("{:<36}{:6.1f} million a second, {} on the ground\n", name, points.size() / seconds / 1e6, hits);
    };
    const auto has_height = [&](const Point& p) { return queries.height(p.x, p.z).has_value(); };
    report("heights, with loading and indexing", has_height);
    report("heights", has_height);
    report("heights, normals and weights", [&](const Point& p) { return queries.ground(p.x, p.z).has_value(); });
    report("rays", [&](const Point& p) { return queries.cast({p.x, size[1], p.z}, {-p.x, -size[1], 0}).has_value(); });

    // Here and there at random, most of the time goes into cache misses.
    std::ranges::sort(points, {}, [&](const Point& p) { return std::pair(std::floor(1000 * p.z / size[2]), p.x); });
    report("heights, row by row", has_height);
}

}  // namespace

int main(int argc, char** argv) try {
    time_queries(terrabake::World(argc > 1 ? argv[1] : "terrain.tbk"));
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
