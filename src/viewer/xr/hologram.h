// Decides, frame by frame, where in the room the terrain stands and when it needs a new anchor.
#pragma once

#include <glm/vec2.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "viewer/xr/gestures.h"
#include "viewer/xr/placing.h"

namespace terrabake::xr {

/// What the headset knows in one frame, all in one space.
struct Senses {
    double seconds = 0;
    Pose head;
    FieldOfView field{};  ///< What both eyes see.
    bool tracked = true;  ///< Otherwise the head's pose is a guess.
    Hands hands;
    std::optional<Pose> anchor;                    ///< While it is tracked.
    std::optional<std::vector<Surface>> surfaces;  ///< Once the room has been scanned.
    std::optional<glm::dvec3> looked_at;           ///< The point of a world's own space that the head faces.
};

/// What an anchor's pose does not tell.
struct Sizing {
    float scale = 1;
    float wanted_scale = 1;  ///< What it would have on a table that is large enough.
    glm::vec2 footprint{0};  ///< Of the terrain that it was chosen for, at scale 1.
    glm::dvec3 shift{0};     ///< As `Transform::shift`.

    bool operator==(const Sizing&) const = default;
};

/// A stored anchor's name carries the sizing. It thus stays with the headset, whichever computer draws.
std::string anchor_name(const Sizing& sizing);

/// Nothing for another program's anchor.
std::optional<Sizing> sizing_in(const std::string& anchor_name);

class Hologram {
public:
    /// There is an anchor from before, which the headset has yet to find.
    void recall(const Sizing& sizing);

    /// The space's origin has moved to this pose of the old space, or to one that is not known.
    void move_origin(const std::optional<Pose>& origin);

    /// Forgets its place and size, and finds a place anew.
    void reset();

    /// Call for a frame without `update`, so that a hand that has moved unseen does not drag the hologram after it.
    void let_go() { gestures_ = {}; }

    /// Where to draw it. Nothing for a short while in which its anchor is looked for.
    std::optional<Transform> update(const Senses& senses, const Extent& extent);

    bool is_held() const { return taken_from_.has_value(); }

    /// Whether the room is worth scanning again.
    bool wants_surfaces() const { return seeking_ || settling_ || is_held(); }

    /// An anchor cannot move, so once this is false the old one must go.
    bool is_anchored() const { return anchored_; }

    /// Where it needs an anchor now, if it does. Call `note_anchored` once there is one.
    std::optional<Pose> anchor_wanted() const;
    void note_anchored() { anchored_ = true; }

    Sizing sizing() const { return {target_.scale, wanted_scale_, footprint_, target_.shift}; }

private:
    struct Lost {
        Sizing sizing;
        double seconds = 0;  ///< Of good tracking, in which the anchor was not found.
    };
    struct Settling {
        double until;
        std::optional<glm::vec3> from;  ///< Where its foot was before the hands took it.
    };
    struct Glide {
        Transform from;
        double began;
    };

    void follow_anchor(const Senses& senses, double elapsed);
    void follow_hands(const Senses& senses, const Extent& extent);
    void choose_pivot(const Senses& senses, const Extent& extent);
    void place_anew(const Senses& senses, const Extent& extent);
    bool take_footprint(const Extent& extent);
    void use_surfaces(const Senses& senses, const Extent& extent);
    void seek_table(const Pose& head, std::span<const Surface> surfaces, const Extent& extent);
    void settle(std::optional<glm::vec3> from, std::span<const Surface> surfaces, const Extent& extent);
    void go_to_fit(const Transform& fitted, float wished_heading);
    void go_to(const Transform& target);
    Transform glide();

    Transform target_;
    std::optional<Transform> shown_;
    std::optional<Glide> glide_;
    float wanted_scale_ = 1;
    float turn_to_fit_ = 0;  ///< A quarter either way, which is taken back where it is not needed.
    glm::vec2 footprint_{0};

    std::optional<double> now_;
    bool tracked_ = false;
    bool placed_ = false;
    bool placed_by_guess_ = false;
    bool anchored_ = false;
    std::optional<Lost> lost_;
    std::optional<double> seeking_;  ///< Until when it looks for a table.
    std::optional<Settling> settling_;

    Gestures gestures_;
    int pinches_ = 0;  ///< In the last frame.
    std::optional<Transform> taken_from_;
};

}  // namespace terrabake::xr
