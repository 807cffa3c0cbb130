#include "viewer/xr/panel.h"

#include <algorithm>

#include "viewer/xr/frame_meter.h"
#include "xr/poses.h"

namespace terrabake::xr {
namespace {

class PanelTest : public testing::Test {
protected:
    void SetUp() override { use({}); }

    std::optional<Button> use(const Hand& hand, double after = 0.02) {
        hands = {Hand{}, hand};
        return panel.update(head, seconds += after, content, hands);
    }

    Card card(const std::string& text) const {
        const std::vector<Card> cards = panel.cards(content);
        const auto found = std::ranges::find(cards, text, &Card::text);
        return found == cards.end() ? Card{} : *found;
    }

    Hand pointing(const std::string& text, bool pinching) const {
        const glm::vec3 wrist = head.position + glm::vec3(0.2F, -0.3F, 0);
        return {wrist, pinching, aimed(wrist, card(text).pose.position)};
    }

    Hand finger(const std::string& text, float before) const {
        return {.fingertip = card(text).pose.to_room({0.01F, 0.01F, before})};
    }

    Pose head{turned(40, -20), {1, 1.6F, 2}};
    PanelContent content{"hill", "1 of 2", true};
    Panel panel;
    Hands hands;
    double seconds = 0;
};

TEST_F(PanelTest, APinchPressesTheButtonThatIsPointedAtOnceAndDoesNotReachTheTerrain) {
    for (const auto& [text, button] : {std::pair{"Previous", Button::previous},
                                       {"Next", Button::next},
                                       {"Reset view", Button::reset},
                                       {"Figures", Button::figures}}) {
        const Srgb unlit = card(text).paper;
        EXPECT_FALSE(use(pointing(text, false)));
        EXPECT_NE(card(text).paper, unlit);
        EXPECT_EQ(use(pointing(text, true)), button);
        EXPECT_FALSE(hands[1].pinching || hands[1].aim);
        EXPECT_FALSE(use(pointing(text, true)));
        EXPECT_FALSE(use({glm::vec3(9), true}));
        EXPECT_FALSE(hands[1].pinching);
    }
}

TEST_F(PanelTest, AHandThatCarriesTheTerrainPassesOverIt) {
    use({glm::vec3(0), true});
    EXPECT_FALSE(use(pointing("Next", true)));
    EXPECT_TRUE(hands[1].pinching);
}

TEST_F(PanelTest, AFingerPressesAsItGoesInFromTheFrontAndNotAgainUntilItIsWellOut) {
    EXPECT_FALSE(use(finger("Next", -0.01F)));
    EXPECT_FALSE(use(finger("Next", 0.02F)));
    EXPECT_FALSE(use(finger("Next", 0.002F)));
    EXPECT_EQ(use(finger("Next", -0.002F)), Button::next);
    for (const float tremble : {0.002F, -0.002F, 0.02F}) EXPECT_FALSE(use(finger("Next", tremble)));
    EXPECT_EQ(use(finger("Next", -0.03F)), Button::next);
}

TEST_F(PanelTest, OneTerrainNeedsNoButtonsToSwitchAndFiguresMoveNoButton) {
    content.can_switch = false;
    EXPECT_EQ(card("Next").size.x, 0);
    const glm::vec3 before = card("Figures").pose.position;
    content.figures = {"16.7 ms", "9 triangles"};
    EXPECT_TRUE(is_at(card("Hide figures").pose.position, before));
    EXPECT_LT(card("9 triangles").pose.position.y, before.y);
}

TEST_F(PanelTest, HoldsStillToBeLookedAtAndFollowsWithinReachClearOfTheGaze) {
    const glm::vec3 first = card("hill").pose.position;
    head = aimed(head.position + 0.03F, first);
    use({}, 5);
    EXPECT_TRUE(is_at(card("hill").pose.position, first));

    for (const Pose& next : {Pose{turned(-40, 0), head.position}, {turned(170, -80), {3, 1.2F, 0}}}) {
        head = next;
        use({}, 5);
        const glm::vec3 seen = head.to_local(card("Next").pose.position);
        EXPECT_LT(glm::length(seen), 0.6F);
        EXPECT_GT(glm::length(seen), 0.4F);
        EXPECT_LT(seen.x, -0.1F);
    }
}

TEST(FrameMeter, GivesTheMeansAndTheWorstAndLeavesPausesOut) {
    FrameMeter meter;
    meter.add({0});
    meter.restart();
    double time = 100;
    EXPECT_FALSE(meter.add({time}));
    for (int frame = 1; frame <= 100; ++frame) {
        time += frame == 7 ? 0.03 : 0.02;
        EXPECT_EQ(meter.add({time, 0.003, frame % 2 == 0 ? std::optional(0.011) : std::nullopt, 81'234}), frame == 100);
    }
    EXPECT_EQ(meter.lines(), (std::vector<std::string>{"Frame 20.1 ms, worst 30.0 ms", "CPU 3.0 ms, GPU 11.0 ms",
                                                       "81,234 triangles an eye"}));
}

}  // namespace
}  // namespace terrabake::xr
