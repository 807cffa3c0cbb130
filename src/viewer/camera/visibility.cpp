#include "viewer/camera/visibility.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>
#include <limits>

namespace terrabake::viewer {

Eye::Eye(const View& view, const glm::dmat4& model)
    : frustum_({view.view * model, view.projection}),
      clip_from_terrain_(view.projection * view.view * model),
      position_(glm::inverse(view.view * model)[3]),
      magnification_(view.has_perspective() ? static_cast<float>(std::abs(view.projection[1][1]) / 2)
                                            : std::numeric_limits<float>::infinity()) {}

bool Eye::may_see(const Bounds& box) const {
    return frustum_.may_hold(glm::make_vec3(box.low.data()), glm::make_vec3(box.high.data()));
}

float Eye::distance_to(const Bounds& box) const {
    return glm::distance(position_,
                         glm::clamp(position_, glm::make_vec3(box.low.data()), glm::make_vec3(box.high.data())));
}

float Eye::thinning_distance(float tuft_height) const {
    // Finite, since a shader squares it.
    return std::fmin(200 * tuft_height * magnification_, 1e15F);
}

std::size_t Eye::tufts_needed(std::size_t count, const Bounds& roots, float tuft_height) const {
    const double ratio = double{thinning_distance(tuft_height)} / distance_to(roots);
    return static_cast<std::size_t>(
        std::ceil(static_cast<double>(count) * std::fmin(ratio * ratio / grass_fade_factor, 1)));
}

}  // namespace terrabake::viewer
