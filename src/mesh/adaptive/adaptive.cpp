// The adaptive mesher's outline: refine to a bound, then take triangles away while the bound holds.
#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <cstdlib>
#include <ctime>

#include "mesh/adaptive/extract.h"
#include "mesh/adaptive/improve.h"
#include "mesh/adaptive/refine.h"
#include "mesh/mesher.h"
#include "terrabake/error.h"

namespace terrabake {
namespace adaptive {
float knob[32] = {0.5, 12, 12, 0, 0, 8, 1000, 100, 1, 0, 0.5, 1, 1, 0.1, 4, 1};
}
using namespace adaptive;

MeshResult mesh_adaptive(const Heightfield& field, double height, const MeshOptions& options) {
    for (int i = 0; i < 32; ++i) {
        if (const char* v = std::getenv(fmt::format("K{}", i).c_str())) knob[i] = std::atof(v);
    }
    const Land land(field, height);
    if (options.max_error) {
        const Tolerance tolerance(land, *options.max_error);
        const char* plan = std::getenv("PLAN");
        auto t0 = std::clock();
        Draft draft = refine(tolerance, options.with_base);
        if (plan) fmt::print("R {} {:.2f} ", draft.triangles, (std::clock() - t0) / 1e6);
        for (const char* p = plan ? plan : options.effort == Effort::fast ? "" : "crc"; *p; ++p) {
            if (*p == 'r') relax(draft, tolerance);
            if (*p == 'c' || *p == 'C') collapse_edges(draft, tolerance, {.thorough = *p == 'C'});
            if (plan) fmt::print("{} {} {:.2f} ", *p, draft.triangles, (std::clock() - t0) / 1e6);
        }
        return extract(draft.mesh, tolerance);
    }
    const auto cap = static_cast<std::int64_t>(*options.max_triangles);
    for (double bound = height / 8;; bound *= 0.8) {
        Tolerance tolerance(land, bound);
        Draft draft = refine(tolerance, options.with_base);
        if (draft.triangles < 2.2 * cap && bound > height / 65536) continue;
        while (draft.triangles > cap) {
            collapse_edges(draft, tolerance, {.least_triangles = cap - 1, .free_rim = true});
            relax(draft, tolerance);
            tolerance = tolerance.loosened(tolerance.bound() * 1.05);
        }
        return extract(draft.mesh, tolerance);
    }
}

}  // namespace terrabake
