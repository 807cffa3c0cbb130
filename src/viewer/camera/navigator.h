#pragma once

#include <optional>

#include "terrabake/world.h"
#include "viewer/camera/orbit_camera.h"
#include "viewer/camera/walk_camera.h"

namespace terrabake::viewer {

/// What the keys and the mouse ask of the camera in one frame.
struct Steering {
    Stride stride;
    glm::vec2 drag{0};   ///< Right and up, in shares of the picture's height.
    glm::vec2 slide{0};  ///< The same, with the button that pans.
    float wheel = 0;     ///< Notches away from the user.
};

/// The ground of a world's finest level, for a still picture: it waits for the tiles that it needs. Empty for a world
/// of one tile.
HeightQuery finest_heights(const World& world);

/// The orbit camera and the walking one, and the changes between them.
class Navigator {
public:
    /// The terrain must outlive the navigator, or last until `move_to`. The eye height suits the terrain by default.
    /// For a world give its root, and `finer`, which answers from its tiles and has the first word.
    Navigator(const Terrain& terrain, const ViewOptions& options, std::optional<float> eye_height,
              HeightQuery finer = {});

    /// A step forward or sideways starts a walk.
    void steer(const Steering& steering, float seconds);

    /// A walk starts at the orbit's pivot, and facing the same way. The orbit waits where it was.
    void toggle_walking();

    /// Puts a walker at once on ground that has changed.
    void stand();

    /// Back to the first picture, fitted to this size.
    void reset(int width, int height);

    /// To a new bake. The camera stays, unless the terrain is of another size.
    void move_to(const Terrain& terrain);

    View view(float aspect) const { return walk_ ? walk_->view(aspect) : orbit_.view(aspect); }
    const Pose& pose() const { return walk_ ? walk_->pose() : orbit_.pose(); }
    bool walking() const { return walk_.has_value(); }

private:
    HeightQuery ground() const;
    void walk_from(const Pose& start);
    void focus_on_ground();

    const Terrain* terrain_;
    ViewOptions options_;
    std::optional<float> eye_height_;
    HeightQuery finer_;
    float radius_;
    OrbitCamera orbit_;
    std::optional<WalkCamera> walk_;
};

}  // namespace terrabake::viewer
