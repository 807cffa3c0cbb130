#include "vegetation/meadow.h"

#include <algorithm>
#include <numeric>

namespace terrabake::vegetation {
namespace {

// A tuft's height on the screen where thinning starts, and where the last has shrunk into the ground's colour.
constexpr float tuft_thinning_pixels = 26;
constexpr float tuft_vanishing_pixels = 4;

float usual_tuft_height(const Grass& grass) {
    float height = 0;
    for (const GrassVertex& vertex : grass.vertices) height = std::max(height, vertex.position[1]);
    return grass.indices.size() < 3 ? 0 : height * std::midpoint(grass.scale_range[0], grass.scale_range[1]);
}

}  // namespace

Meadow::Meadow(const Terrain& root, const Terrain& tile)
    : tuft_triangles_(root.grass.indices.size() / 3),
      tuft_height_(usual_tuft_height(root.grass)),
      plots_({&root.grass_cover, &tile.grass_cover.density, root.grass.scale_range, 3 * tuft_height_}, tile) {}

Thinning Meadow::thinning(float focal_pixels) const {
    const float span = tuft_height_ * focal_pixels;
    const float end = std::min(span / tuft_vanishing_pixels, plots_.range());
    return {std::min(span / tuft_thinning_pixels, end / 3), end};
}

void Meadow::look(const Sight& sight) {
    plots_.look(sight, sight.grass ? thinning(sight.focal_pixels).end : 0);
}

double Meadow::estimate(const Sight& sight, float focal_pixels) const {
    return plots_.estimate(sight, thinning(focal_pixels), [&](float) { return static_cast<double>(tuft_triangles_); });
}

std::vector<PlantPose> Meadow::select(const Sight& sight, float focal_pixels) {
    return plots_.select(sight, thinning(focal_pixels));
}

}  // namespace terrabake::vegetation
