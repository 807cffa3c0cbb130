// How a terrain is looked at. The preview and the viewer share it, so that the same options give the same picture.
#pragma once

#include <array>
#include <cstddef>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <optional>

#include "terrabake/terrain.h"

namespace terrabake {

enum class ViewMode { shaded, hillshade, wireframe, normals, weights, colour };

/// Whether the mode is a map: seen from straight above, lying as the baked maps do.
inline bool is_map(ViewMode mode) {
    return mode == ViewMode::hillshade || mode == ViewMode::colour;
}

/// Whether water and markings are drawn. The other modes show the bare ground.
inline bool shows_overlays(ViewMode mode) {
    return mode == ViewMode::shaded || mode == ViewMode::colour;
}

/// Angles are degrees. An azimuth is a compass bearing: 0 is the image's top (-Z) and 90 its right (+X).
struct ViewOptions {
    int width = 1600;
    int height = 1000;
    ViewMode mode = ViewMode::shaded;
    float azimuth = 152;  ///< Where the eye stands, seen from the target.
    float elevation = 34;
    float field_of_view = 28;         ///< Vertical.
    std::optional<float> distance;    ///< From the target, in metres. By default the terrain fills the picture.
    std::optional<glm::vec3> target;  ///< By default the middle of the terrain.
    float sun_azimuth = 238;
    float sun_elevation = 28;
    bool grass = true;
    bool plinth = true;  ///< Whether a terrain with no base is shown on one: see core/plinth.h.
    float time = 0;      ///< Seconds into the animation of `rain`.

    // What a world's tiles may take, with the plants on them.
    std::size_t max_triangles = 2'000'000;
    std::size_t memory = 1'000'000'000;
};

/// In doubles, which hold an eye still 100 km from the origin. A renderer makes floats of it near the eye.
struct View {
    glm::dmat4 view{1};        ///< Terrain space to an eye that looks along -Z.
    glm::dmat4 projection{1};  ///< To clip space, with depth from 0 at the near plane to 1 at the far.

    glm::dvec3 eye() const;
    bool has_perspective() const { return projection[2][3] != 0; }

    /// The same view, starting from a space whose origin lies here.
    View from(const glm::dvec3& origin) const;
};

class Frustum {
public:
    explicit Frustum(const View& view);

    /// False only for a box that lies wholly outside.
    bool may_hold(const glm::dvec3& low, const glm::dvec3& high) const;

private:
    std::array<glm::dvec4, 6> planes_;
};

/// The field of view is vertical, and in degrees.
glm::dmat4 perspective(double field_of_view, double aspect, double near_plane, double far_plane);

/// Perspective, but for a map, which looks straight down without it, with the image's top at the top.
View frame_view(const Terrain& terrain, const ViewOptions& options);

/// The unit vectors along which `MarkingVertex::offset` is laid.
struct LabelAxes {
    glm::vec3 right;
    glm::vec3 up;
};

/// From the directions to an eye's right and to its back. Labels stay level when a head tilts.
LabelAxes label_axes(const glm::vec3& right, const glm::vec3& back);

/// The unit vector that points along a bearing and above the horizon, such as towards the sun.
glm::vec3 direction_to(float azimuth, float elevation);

}  // namespace terrabake
