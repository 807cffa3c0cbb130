#include "viewer/xr/hologram.h"

#include "xr/poses.h"

namespace terrabake::xr {
namespace {

/// It stands in for the headset's anchors, too.
class HologramTest : public testing::Test {
protected:
    std::optional<Transform> frame(double after = 1.0 / 60) {
        senses.seconds += after;
        senses.anchor = anchor_is_found ? anchor : std::nullopt;
        const std::optional<Transform> shown = hologram.update(senses, extent);
        if (!hologram.is_anchored()) anchor.reset();
        if (const std::optional<Pose> pose = hologram.anchor_wanted()) {
            stored = anchor = pose;
            stored_name = anchor_name(hologram.sizing());
            hologram.note_anchored();
        }
        return shown;
    }

    std::optional<Transform> at_rest() {
        frame();
        return frame(1);
    }

    std::optional<Transform> move_hands(const Hands& from, const Hands& to) {
        for (const Hands& hands : {from, to}) {
            senses.hands = hands;
            frame();
        }
        senses.hands = {};
        return at_rest();
    }

    std::optional<Transform> carry(const glm::vec3& by) {
        return move_hands({Hand{glm::vec3(0), true}}, {Hand{by, true}});
    }

    std::optional<Transform> turn_and_scale(float degrees, float factor) {
        const glm::vec3 before(0.1F, 0, 0);
        const glm::vec3 after = factor * (turned(degrees) * before);
        return move_hands({Hand{-before, true}, Hand{before, true}}, {Hand{-after, true}, Hand{after, true}});
    }

    void restart() {
        hologram = {};
        anchor = stored;
        hologram.recall(sizing_in(stored_name).value_or(Sizing{0}));
    }

    Transform floating() const { return float_in_view(senses.head, narrow_field, extent); }

    const glm::vec3 desk{0, 0.75F, -1};
    const glm::vec3 stool{2, 0.5F, -1};
    const std::vector<Surface> room{{{turned(10), desk}, {1.2F, 0.8F}}, {{turned(-20), stool}, {0.3F, 0.2F}}};
    Extent extent{{0, 0, 0}, {0.6F, 0.1F, 0.4F}};
    Senses senses{.head = aimed({0, 1.6F, 0}, desk), .field = narrow_field, .surfaces = room};
    Hologram hologram;
    std::optional<Pose> anchor, stored;
    std::string stored_name;
    bool anchor_is_found = true;
};

TEST_F(HologramTest, AWorldGrowsToLifeSizeAboutWhatIsLookedAtAndIsAnchoredThere) {
    extent.largest_scale = 400'000;
    const Transform on_desk = at_rest().value();
    const glm::dvec3 spot(0.29, 0.05, -0.19);
    const glm::vec3 in_room = model_matrix(on_desk, extent) * glm::dvec4(spot, 1);
    senses.looked_at = spot;
    for (int pull = 0; pull < 7; ++pull) turn_and_scale(0, 10);
    restart();
    const Transform large = at_rest().value();
    EXPECT_EQ(large.scale, 400'000);
    EXPECT_TRUE(is_at(anchor.value().position, in_room));
    // The middle of the world is 139 km away, and a millimetre is still a millimetre.
    const glm::vec3 beside = model_matrix(large, extent) * glm::dvec4(spot + glm::dvec3(0, 0.001 / 400'000, 0), 1);
    EXPECT_TRUE(is_at(beside, in_room + glm::vec3(0, 0.001F, 0)));
    EXPECT_GT(depth_range(senses.head, large, extent.radius()).farthest, 278'000);

    const Hands apart{Hand{glm::vec3(-1, 0, 0), true}, Hand{glm::vec3(1, 0, 0), true}};
    const Hands together{Hand{glm::vec3(-0.1F, 0, 0), true}, Hand{glm::vec3(0.1F, 0, 0), true}};
    for (int push = 0; push < 5; ++push) move_hands(apart, together);
    const Transform small = move_hands(apart, together).value();
    EXPECT_EQ(small.shift, glm::dvec3(0));
    EXPECT_NEAR(small.scale, 0.4, 1e-4);
}

TEST_F(HologramTest, FloatsUntilTheScanIsDoneAndThenGlidesToTheTable) {
    senses.surfaces.reset();
    const glm::vec3 start = floating().pose.position;
    EXPECT_TRUE(stands(frame(), start, 0));
    EXPECT_TRUE(stands(frame(40), start, 0));
    senses.surfaces = room;
    EXPECT_TRUE(stands(frame(), start, 0));
    EXPECT_TRUE(stands(frame(0.25), (start + desk) / 2.0F, 5));
    EXPECT_TRUE(stands(frame(0.3), desk, 10));
    EXPECT_FALSE(hologram.wants_surfaces());
}

TEST_F(HologramTest, StopsLookingForATableAfterAWhileOrOnceItIsTaken) {
    const Pose towards_desk = senses.head;
    for (const bool taken : {false, true}) {
        hologram.reset();
        senses.head.orientation = turned(180);
        const glm::vec3 start = floating().pose.position;
        at_rest();
        const glm::vec3 lift(0, taken ? 0.1F : 0, 0);
        taken ? carry(lift) : frame(11);
        senses.head = towards_desk;
        EXPECT_TRUE(stands(at_rest(), start + lift, 180)) << taken;
    }
}

TEST_F(HologramTest, ShrinksForASmallTableAndGrowsBackOnALargeOne) {
    at_rest();
    EXPECT_TRUE(stands(carry(stool - desk + glm::vec3(0.05F, 0.1F, 0)), stool, -20, 0.5F));
    EXPECT_TRUE(stands(carry({0, 0.5F, 0}), stool + glm::vec3(0, 0.5F, 0), -20, 0.5F));
    EXPECT_TRUE(stands(carry(desk - stool - glm::vec3(0, 0.55F, 0)), desk, 10));
}

TEST_F(HologramTest, OnItsTableTheHandsHaveTheirWayButANearlyStraightTurnIsStraightened) {
    at_rest();
    EXPECT_TRUE(stands(turn_and_scale(30, 3), desk, 40, 3));
    EXPECT_TRUE(stands(carry({0, 0.05F, 0}), desk, 40, 3));
    EXPECT_TRUE(stands(turn_and_scale(55, 0.25F), desk, 100, 0.75F));
    EXPECT_TRUE(stands(carry(stool - desk), stool, 160, 0.5F));
    EXPECT_TRUE(stands(carry(desk - stool), desk, 100, 0.75F));
}

TEST_F(HologramTest, SettlesOnATableThatIsFoundJustAfterItIsLetGo) {
    senses.surfaces = {room[0]};
    at_rest();
    carry(stool - desk);
    EXPECT_TRUE(hologram.wants_surfaces());
    senses.surfaces = room;
    EXPECT_TRUE(stands(at_rest(), stool, -20, 0.5F));
}

TEST_F(HologramTest, AnotherTerrainIsFittedAtOnceAndTheSameOneBakedAgainIsLeftAlone) {
    at_rest();
    turn_and_scale(30, 1);
    extent.size.y *= 2;
    EXPECT_TRUE(stands(frame(), desk, 40));
    extent.size = {3000, 100, 2000};
    EXPECT_TRUE(stands(frame(), desk, 10, 1.2F / 3000));
    extent.size = {0.3F, 0.1F, 0.3F};
    EXPECT_TRUE(stands(frame(), desk, 10));
}

TEST_F(HologramTest, AGuessedPoseGetsNoAnchorAndNoTable) {
    senses.tracked = false;
    EXPECT_TRUE(stands(carry({1, 0, 0}), floating().pose.position, 0));
    EXPECT_FALSE(stored);
    senses.tracked = true;
    EXPECT_TRUE(stands(at_rest(), desk, 10));
    EXPECT_TRUE(stored);
}

TEST_F(HologramTest, AfterARestartItWaitsForItsAnchorAndKeepsItsSize) {
    at_rest();
    carry(stool - desk);
    restart();
    anchor_is_found = false;
    EXPECT_FALSE(at_rest());
    anchor_is_found = true;
    EXPECT_TRUE(stands(frame(), stool, -20, 0.5F));
    EXPECT_TRUE(stands(carry(desk - stool), desk, 10));
}

TEST_F(HologramTest, ATerrainDeployedSinceIsFittedToTheSameTableOnceThatIsScanned) {
    at_rest();
    restart();
    extent.size = {2.4F, 0.1F, 1.6F};
    senses.surfaces.reset();
    frame();
    frame(20);
    senses.surfaces = room;
    EXPECT_TRUE(stands(at_rest(), desk, 10, 0.5F));
}

TEST_F(HologramTest, WhileItsAnchorIsNotFoundItTakesAPlaceForTheMeantime) {
    at_rest();
    carry(stool - desk);
    for (const bool found_in_time : {true, false}) {
        restart();
        anchor_is_found = false;
        frame();
        EXPECT_TRUE(stands(frame(4), desk, 10));
        EXPECT_TRUE(is_at(stored.value_or(Pose{}).position, stool));
        frame(found_in_time ? 20 : 30);
        anchor_is_found = true;
        EXPECT_TRUE(found_in_time ? stands(at_rest(), stool, -20, 0.5F) : stands(at_rest(), desk, 10));
    }
    EXPECT_TRUE(is_at(stored.value_or(Pose{}).position, desk));
}

TEST_F(HologramTest, ARecentreWithNoPoseKeepsTheAnchor) {
    at_rest();
    hologram.move_origin(std::nullopt);
    anchor_is_found = false;
    EXPECT_FALSE(frame());
    ASSERT_TRUE(anchor);
    anchor = Pose{turned(77), {5, 0, 5}};
    anchor_is_found = true;
    EXPECT_TRUE(stands(frame(), {5, 0, 5}, 77));
}

TEST(AnchorName, KeepsTheSizingExactlyAndTellsOthersApart) {
    const Sizing sizing{1.0F / 3, 2e-7F, {123456.7F, 0.1F}};
    EXPECT_EQ(sizing_in(anchor_name(sizing)), sizing);
    for (const char* name : {"", "cube", "terrabake-1 1 1", "terrabake-1 1 1 0 1", "terrabake-1 nan 1 1 1"}) {
        EXPECT_FALSE(sizing_in(name)) << name;
    }
}

}  // namespace
}  // namespace terrabake::xr
