// A small panel that stays within reach. Its buttons are poked with a finger, or pointed at and pinched.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "viewer/xr/card.h"
#include "viewer/xr/gestures.h"

namespace terrabake::xr {

enum class Button { previous, next, reset, figures };

struct PanelContent {
    std::string title;
    std::string status;
    bool can_switch = false;           ///< Whether it has `previous` and `next`.
    std::vector<std::string> figures;  ///< Lines under the buttons.
};

class Panel {
public:
    /// Call once a frame. It returns a button as it is pressed, and takes out of `hands` the pointing and the pinches
    /// that are meant for the panel.
    std::optional<Button> update(const Pose& head, double seconds, const PanelContent& content, Hands& hands);

    /// As of the last update.
    std::vector<Card> cards(const PanelContent& content) const;

    /// The space's origin has moved.
    void forget_place() { home_.reset(); }

private:
    struct Pointer {
        std::optional<glm::vec2> cursor;  ///< On the panel.
        bool was_pinching = false;
        bool pinch_is_ours = false;
        bool can_poke = false;  ///< The fingertip has been in front of the panel since it last went through.
    };

    void follow(const Pose& head, double seconds);
    bool track(Pointer& pointer, Hand& hand, const PanelContent& content) const;

    std::optional<Pose> home_;
    Pose pose_;  ///< Of the middle of its top edge, so that it grows downwards.
    double seconds_ = 0;
    std::array<Pointer, 2> pointers_;
};

}  // namespace terrabake::xr
