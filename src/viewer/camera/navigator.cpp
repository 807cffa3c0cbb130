#include "viewer/camera/navigator.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>
#include <utility>

#include "core/geometry.h"
#include "core/grass_pose.h"
#include "terrabake/error.h"

namespace terrabake::viewer {
namespace {

constexpr float eye_height_per_side = 0.035F;
constexpr float life_eye_height = 1.7F;
constexpr float first_walking_pitch = -10;
constexpr float orbit_degrees_per_picture = 180;
constexpr float zoom_per_notch = 0.85F;

// A change of radius that the old camera still frames well.
constexpr float same_size_tolerance = 0.2F;

/// Of a few places where grass grows, the one that is nearest to `wanted` and has the fewest plants in front of it.
glm::vec3 open_meadow(const Terrain& terrain, const glm::vec3& wanted, const glm::vec3& ahead) {
    constexpr std::size_t candidates = 64;
    constexpr float clearing = 40;
    const Grass& grass = terrain.grass;
    glm::vec3 best = wanted;
    float least_cost = std::numeric_limits<float>::infinity();
    for (std::size_t i = 0; i < std::min(candidates, grass.instances.size()); ++i) {
        const glm::vec3 place = root_of(grass.roots, grass.instances[i]);
        float cost = glm::distance(place, wanted);
        for (const Species& species : terrain.scatter) {
            for (const GrassInstance& plant : species.instances) {
                if (cost >= least_cost) break;
                if (glm::distance(root_of(species.roots, plant), place + clearing * ahead) < clearing) cost += clearing;
            }
        }
        if (cost < least_cost) best = place;
        least_cost = std::min(least_cost, cost);
    }
    return best;
}

}  // namespace

HeightQuery finest_heights(const World& world) {
    if (world.root_tile().child_count == 0) return {};
    return [queries = Queries(world)](double x, double z, double ceiling) -> std::optional<double> {
        try {
            const std::optional<double> height = queries.height(x, z);
            return height <= ceiling ? height : std::nullopt;
        } catch (const Error&) {
            return std::nullopt;  // Whatever draws the damaged tile reports it.
        }
    };
}

Navigator::Navigator(const Terrain& terrain, const ViewOptions& options, std::optional<float> eye_height,
                     HeightQuery finer)
    : terrain_(&terrain),
      options_(options),
      eye_height_(eye_height),
      finer_(std::move(finer)),
      radius_(radius_of(bounds_of(terrain.geometry))),
      orbit_(terrain, options) {}

void Navigator::steer(const Steering& steering, float seconds) {
    const Stride& stride = steering.stride;
    if (!walk_ && (stride.forward != 0 || stride.rightward != 0)) toggle_walking();
    if (walk_) {
        walk_->turn(steering.drag.x * WalkCamera::field_of_view, steering.drag.y * WalkCamera::field_of_view);
        walk_->step(stride, seconds);
        return;
    }
    const glm::vec2 degrees = steering.drag * orbit_degrees_per_picture +
                              glm::vec2(stride.turn_right, stride.tilt_up) * WalkCamera::degrees_a_second * seconds;
    orbit_.turn(degrees.x, degrees.y);
    orbit_.pan(steering.slide);
    if (steering.wheel > 0 && finer_) focus_on_ground();
    orbit_.zoom(std::pow(zoom_per_notch, steering.wheel));
}

void Navigator::toggle_walking() {
    if (walk_) {
        walk_.reset();
    } else {
        Pose start{orbit_.pivot(), orbit_.pose().heading, terrain_->look == Look::life ? 0 : first_walking_pitch};
        const bool is_aimed = options_.target || orbit_.pivot() != OrbitCamera(*terrain_, options_).pivot();
        if (terrain_->look == Look::life && !is_aimed && !terrain_->grass.instances.empty()) {
            // The middle is often a peak, which is better seen than stood on.
            const glm::vec3 ahead = direction_to(start.heading, 0);
            start.position = open_meadow(*terrain_, glm::vec3(start.position) - 0.45F * radius_ * ahead, ahead);
        }
        walk_from(start);
    }
}

void Navigator::reset(int width, int height) {
    options_.width = width;
    options_.height = height;
    *this = Navigator(*terrain_, options_, eye_height_, finer_);
}

void Navigator::move_to(const Terrain& terrain) {
    terrain_ = &terrain;
    if (std::abs(radius_of(bounds_of(terrain.geometry)) - radius_) > same_size_tolerance * radius_) {
        reset(options_.width, options_.height);
    } else {
        stand();
    }
}

void Navigator::stand() {
    if (walk_) walk_from(Pose(walk_->pose()));
}

HeightQuery Navigator::ground() const {
    return [finer = finer_, coarse = heights_of(terrain_->geometry)](double x, double z, double ceiling) {
        // Where there are tiles, the root may lie under or over them, and must not stand in for them.
        return finer && finer(x, z, HUGE_VAL) ? finer(x, z, ceiling) : coarse(x, z, ceiling);
    };
}

// The pivot starts halfway up the terrain, which in a world is far under the ground or over it by the time that the
// finest tiles show.
void Navigator::focus_on_ground() {
    constexpr int steps = 256;
    constexpr float furthest = 4;
    const Pose& eye = orbit_.pose();
    if (finer_(eye.position.x, eye.position.z, HUGE_VAL) >= eye.position.y) return;
    for (int step = 1; step <= steps; ++step) {
        const float distance = orbit_.distance() * furthest * static_cast<float>(step) / steps;
        const glm::dvec3 point = eye.position + glm::dvec3(distance * eye.forward());
        if (finer_(point.x, point.z, HUGE_VAL).value_or(-HUGE_VAL) >= point.y) return orbit_.focus(distance);
    }
}

void Navigator::walk_from(const Pose& start) {
    const auto side = static_cast<float>(std::max(terrain_->size[0], terrain_->size[2]));
    walk_.emplace(ground(), bounds_of(terrain_->geometry), start,
                  eye_height_.value_or(terrain_->look == Look::life ? life_eye_height : eye_height_per_side * side));
}

}  // namespace terrabake::viewer
