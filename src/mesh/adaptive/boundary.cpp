#include "mesh/adaptive/boundary.h"

#include <cmath>
#include <utility>

#include "mesh/adaptive/level_water.h"

namespace terrabake::adaptive {
namespace {

// Seen along one side, water is a level run that does not step down at either end.
template <class Side>
void tighten_over_water(Side& side, float tolerance) {
    const int count = static_cast<int>(side.size());
    for (int first = 0, end = 0; first < count; first = end) {
        const float level = side[first].height;
        while (end < count && side[end].height == level) ++end;
        if ((first > 0 && side[first - 1].height < level) || (end < count && side[end].height < level)) continue;
        const int open_end = end < count ? end - LevelWater::spacing : end;
        for (int i = first > 0 ? first + LevelWater::spacing : first; i < open_end; ++i) {
            side[i].tolerance = std::min(side[i].tolerance, tolerance);
        }
    }
}

}  // namespace

BoundarySplitter::BoundarySplitter(const Samples& samples, const HeightLattice& lattice, double bound,
                                   bool keep_water_level)
    : lattice_(&lattice) {
    const auto tolerance = static_cast<float>(bound - lattice.height() * 0x1p-21);
    for (int x = 0; x <= samples.last_x(); ++x) {
        sides_[0].push_back({samples.at(x, 0), tolerance});
        sides_[1].push_back({samples.at(x, samples.last_z()), tolerance});
    }
    for (int z = 0; z <= samples.last_z(); ++z) {
        sides_[2].push_back({samples.at(0, z), tolerance});
        sides_[3].push_back({samples.at(samples.last_x(), z), tolerance});
    }
    if (!keep_water_level) return;
    for (auto& side : sides_) tighten_over_water(side, static_cast<float>(0.6 * lattice.step()));
}

void BoundarySplitter::require_a_vertex() {
    std::vector<Sample>& side = sides_[sides_[0].size() >= sides_[2].size() ? 0 : 2];
    side[side.size() / 2].tolerance = -1;
}

std::optional<Point> BoundarySplitter::split(Point a, Point b) const {
    if (a.x > b.x || a.z > b.z) std::swap(a, b);
    const bool along_x = a.z == b.z;
    const Sample* side = along_x ? &sides_[a.z == 0 ? 0 : 1][a.x] : &sides_[a.x == 0 ? 2 : 3][a.z];
    const int length = along_x ? b.x - a.x : b.z - a.z;
    const double slope = (static_cast<double>(b.y) - a.y) / length;
    double best_score = -1;
    int best = 0;
    for (int i = 1; i < length; ++i) {
        const double error = std::abs(a.y + slope * i - side[i].height);
        if (error <= side[i].tolerance) continue;
        // Favouring the middle keeps a sawtooth from being split one sample at a time.
        const double score = error * (length + std::min(i, length - i));
        if (score > best_score) {
            best_score = score;
            best = i;
        }
    }
    if (best == 0) return std::nullopt;
    return Point{a.x + (along_x ? best : 0), a.z + (along_x ? 0 : best), lattice_->nearest(side[best].height)};
}

}  // namespace terrabake::adaptive
