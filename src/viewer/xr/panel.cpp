#include "viewer/xr/panel.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace terrabake::xr {
namespace {

// It waits to the left of what the wearer looks at, with its edge in a HoloLens's display. It stays there, so that it
// can be looked at and pressed, until they walk or turn away.
constexpr float panel_distance = 0.5F;
constexpr float panel_bearing = glm::radians(28.0F);
constexpr float nearest_panel = 0.36F;
constexpr float farthest_panel = 0.65F;
constexpr float leftmost_panel = glm::radians(65.0F);
constexpr float rightmost_panel = glm::radians(-30.0F);
constexpr double panel_lag_seconds = 0.15;

// Metres. Microsoft's guidance asks for buttons of 3.2 cm for a finger.
constexpr float panel_width = 0.156F;
constexpr float panel_margin = 0.006F;
constexpr float title_height = 0.018F;
constexpr float line_height = 0.012F;
constexpr glm::vec2 button_size{(panel_width - 3 * panel_margin) / 2, 0.032F};
constexpr float buttons_top = 2 * panel_margin + title_height + line_height;

constexpr float finger_hover = 0.06F;
constexpr float finger_release = 0.008F;

constexpr Srgb button_blue{44, 86, 166};
constexpr Srgb lit_button_blue{72, 128, 222};

struct ButtonPlace {
    Button button;
    const char* label;
    glm::vec2 middle;

    bool holds(const std::optional<glm::vec2>& point) const {
        return point && glm::all(glm::lessThanEqual(glm::abs(*point - middle), button_size / 2.0F));
    }
};

float button_rows_end(int rows) {
    return buttons_top + static_cast<float>(rows) * (button_size.y + panel_margin);
}

std::vector<ButtonPlace> buttons_of(const PanelContent& content) {
    std::vector<ButtonPlace> places;
    const auto add = [&](Button button, const char* label) {
        const float across = (places.size() % 2 == 0 ? -0.5F : 0.5F) * (button_size.x + panel_margin);
        places.push_back(
            {button, label, {across, -button_rows_end(static_cast<int>(places.size() / 2)) - button_size.y / 2}});
    };
    if (content.can_switch) {
        add(Button::previous, "Previous");
        add(Button::next, "Next");
    }
    add(Button::reset, "Reset view");
    add(Button::figures, content.figures.empty() ? "Figures" : "Hide figures");
    return places;
}

float figures_top(const PanelContent& content) {
    return button_rows_end(content.can_switch ? 2 : 1);
}

float panel_height(const PanelContent& content) {
    const auto lines = static_cast<float>(content.figures.size());
    return figures_top(content) + (lines > 0 ? lines * line_height + panel_margin : 0);
}

}  // namespace

void Panel::follow(const Pose& head, double seconds) {
    const double elapsed = seconds - std::exchange(seconds_, seconds);
    const float heading = heading_of(head);
    const float pitch = std::clamp(pitch_of(head.forward()), glm::radians(-40.0F), 0.0F);
    const Pose towards{looking(heading + panel_bearing, pitch), head.position};
    const Pose beside{towards.orientation, towards.to_room({0, 0.05F, -panel_distance})};
    if (!home_) home_ = pose_ = beside;

    const glm::vec3 way = home_->position - head.position;
    const float bearing = std::remainder(heading_of(way) - heading, 2 * std::numbers::pi_v<float>);
    const bool faces_wearer = glm::dot(glm::normalize(way), home_->forward()) > 0.7F;
    if (glm::length(way) < nearest_panel || glm::length(way) > farthest_panel || bearing > leftmost_panel ||
        bearing < rightmost_panel || !faces_wearer) {
        home_ = beside;
    }
    pose_ = between(pose_, *home_, static_cast<float>(1 - std::exp(-elapsed / panel_lag_seconds)));
}

/// True as the hand presses at its cursor.
bool Panel::track(Pointer& pointer, Hand& hand, const PanelContent& content) const {
    const auto is_on_panel = [&](const glm::vec3& point) {
        return std::abs(point.x) <= panel_width / 2 && point.y <= 0 && point.y >= -panel_height(content);
    };
    const bool starts_pinch = hand.pinching && !pointer.was_pinching;
    pointer.was_pinching = hand.pinching;
    if (!hand.pinching) pointer.pinch_is_ours = false;
    pointer.cursor.reset();
    const bool could_poke = std::exchange(pointer.can_poke, false);
    // A hand that carries the terrain passes through.
    if (hand.pinching && !starts_pinch && !pointer.pinch_is_ours) return false;

    bool presses = false;
    const glm::vec3 tip = hand.fingertip ? pose_.to_local(*hand.fingertip) : glm::vec3(1);
    if (is_on_panel(tip) && std::abs(tip.z) <= finger_hover) {
        pointer.cursor = glm::vec2(tip);
        presses = could_poke && tip.z <= 0;
        pointer.can_poke = tip.z > (could_poke ? 0 : finger_release);
    } else if (hand.aim) {
        const Pose aim = relative_to(pose_, *hand.aim);
        if (aim.position.z > 0 && aim.forward().z < 0) {
            const glm::vec3 hit = aim.position - aim.forward() * (aim.position.z / aim.forward().z);
            if (is_on_panel(hit)) pointer.cursor = glm::vec2(hit);
        }
        presses = pointer.cursor && starts_pinch;
    }
    if (pointer.cursor && starts_pinch) pointer.pinch_is_ours = true;
    if (pointer.cursor) hand.aim.reset();
    if (pointer.pinch_is_ours) hand.pinching = false;
    return presses;
}

std::optional<Button> Panel::update(const Pose& head, double seconds, const PanelContent& content, Hands& hands) {
    follow(head, seconds);
    std::optional<Button> pressed;
    for (std::size_t side = 0; side < hands.size(); ++side) {
        if (!track(pointers_[side], hands[side], content)) continue;
        for (const ButtonPlace& place : buttons_of(content)) {
            if (place.holds(pointers_[side].cursor)) pressed = place.button;
        }
    }
    return pressed;
}

std::vector<Card> Panel::cards(const PanelContent& content) const {
    const auto at = [&](const glm::vec2& point) { return Pose{pose_.orientation, pose_.to_room({point, 0})}; };
    const float height = panel_height(content);
    std::vector<Card> cards{{at({0, -height / 2}), {panel_width, height}, 0.01F, card_blue}};
    const auto add_line = [&](const std::string& text, float top, float room, Srgb ink) {
        cards.push_back(
            {at({0, -top - room / 2}), {panel_width - 2 * panel_margin, room}, 0, card_blue, text, 0.66F * room, ink});
    };
    add_line(content.title, panel_margin, title_height, {255, 255, 255});
    add_line(content.status, panel_margin + title_height, line_height, card_pale_ink);
    for (const ButtonPlace& place : buttons_of(content)) {
        const bool lit = place.holds(pointers_[0].cursor) || place.holds(pointers_[1].cursor);
        cards.push_back(
            {at(place.middle), button_size, 0.006F, lit ? lit_button_blue : button_blue, place.label, 0.0095F});
    }
    float top = figures_top(content);
    for (const std::string& line : content.figures) {
        add_line(line, std::exchange(top, top + line_height), line_height, card_pale_ink);
    }
    for (const Pointer& pointer : pointers_) {
        if (pointer.cursor) cards.push_back(dot_card(at(*pointer.cursor), 0.004F));
    }
    return cards;
}

}  // namespace terrabake::xr
