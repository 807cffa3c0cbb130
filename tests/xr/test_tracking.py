"""What the eyes get, and how the terrain keeps its place as tracking and sessions come and go."""

import numpy as np

from headset import BGRA8_SRGB, D16
from room import EYES, HEADING, HOME, STANDING, OnAHoloLens, hand, turn


class Tracking(OnAHoloLens):
    def test_with_no_table_it_floats_in_the_display_level_and_at_its_baked_size(self):
        self.assert_shows(self.first_look)
        self.assertEqual(self.first_frame["anchors"], 1)

    def test_the_check_of_the_pixels_sees_a_small_error(self):
        for wrong in ({"position": HOME + [0.003, 0, 0]}, {"heading": HEADING + 1}, {"width": 0.606}):
            with self.subTest(wrong), self.assertRaises(AssertionError):
                self.assert_shows(self.first_look, **wrong)

    def test_the_eyes_get_their_own_pictures(self):
        left, right = self.first_look
        np.testing.assert_allclose(np.linalg.inv(left.pose) @ right.pose[:, 3], [0.064, 0, 0, 1], atol=1e-4)
        left.alpha, own = right.alpha, left.alpha
        with self.assertRaises(AssertionError):
            self.assert_shows([left, right])
        left.alpha = own

    def test_it_takes_the_fast_path_with_depth_in_every_frame(self):
        source_alpha = 2
        self.assertEqual(self.first_frame["flags"], source_alpha)
        # Six frames meet every pairing of the three colour and two depth images.
        for _ in range(6):
            eyes = self.headset.look()
            self.assert_shows(eyes)
            for eye in eyes:
                self.assertEqual((eye.format, eye.depth_format, eye.samples), (BGRA8_SRGB, D16, 1))
                self.assertGreaterEqual(eye.near, 0.3)

    def test_it_stays_still_while_the_head_moves(self):
        for heading, pitch, roll, away in ((100, -30, 0, 0.9), (-60, -20, 25, 1.4), (210, -50, -10, 0.5)):
            x, y, z = HOME + turn(heading) @ [0.05, 0.7, away]
            self.assert_shows(self.headset.look(f"head {x} {y} {z} {heading} {pitch} {roll}", "skip-seconds 1"))

    def test_its_anchor_holds_it_while_the_reference_space_drifts(self):
        self.headset.step()
        self.assert_shows(self.headset.look("origin -1.05 1.22 2.03 -73 0 0"))

    def test_it_gets_an_anchor_later_when_the_first_try_fails(self):
        self.headset.step("anchors-fail 1")
        self.assert_shows(self.drag([0.1, 0, 0]), HOME + [0.1, 0, 0])
        self.assertEqual(self.headset.state["anchors"], 0)
        self.assertEqual(self.headset.step("anchors-fail 0", "skip-seconds 1")["anchors"], 1)

    def test_without_tracking_it_ends_empty_frames_and_drops_the_drag(self):
        self.headset.step(hand("right", EYES, "select"))
        self.assertEqual(self.headset.step("tracking lost")["views"], [])
        self.assertEqual(self.headset.step(hand("right", EYES + 1, "select"))["views"], [])
        self.assert_shows(self.headset.look("tracking good"))

    def test_a_pose_that_is_valid_but_not_tracked_places_nothing(self):
        self.headset.step()
        self.assert_shows(self.headset.look("anchor-tracking guessed"))
        stored = self.headset.step("anchor-tracking good")["stored"]

        reset = self.find_buttons()[0]
        self.headset.step(STANDING, "tracking guessed")
        self.assertGreater(self.drag([0.2, 0, 0])[0].alpha.sum(), 0)
        self.poke(reset)
        self.assertEqual(self.headset.step("skip-seconds 3")["stored"], stored)
        self.headset.step("tracking good")
        self.assert_shows(self.headset.look("skip-seconds 1"))

    def test_its_anchor_outlasts_a_recentre_whose_pose_is_not_known(self):
        self.drag([0.1, 0, 0])
        self.assert_shows_only_the_panel(self.headset.look("anchor-tracking lost", "recentre 3 1 -2 120 0 0 0"))
        self.assert_shows(self.headset.look("anchor-tracking good"), HOME + [0.1, 0, 0])

    def test_without_the_focus_it_is_drawn_but_cannot_be_moved(self):
        self.headset.step("state visible")
        self.assert_shows(self.drag([0.2, 0, 0]))
        self.assertEqual(self.headset.step("state synchronized")["views"], [])
        self.assert_shows(self.headset.look("state focused"))

    def test_it_is_where_it_was_after_the_headset_sleeps(self):
        self.drag([0.1, 0, 0])
        self.headset.step("state stopping")
        self.headset.put_on()
        self.assert_shows(self.headset.look(), HOME + [0.1, 0, 0])
        self.assertEqual(self.headset.take_events(), ["session ended", "session begun"])

    def test_it_comes_back_to_its_place_after_each_kind_of_loss(self):
        self.drag([0.1, 0, 0])
        session = ["session destroyed", "session created"]
        instance = ["session destroyed", "instance destroyed", "instance created", "session created"]
        for loss, events in ((["state loss-pending", "no-headset 2"], session), (["lose-session"], session),
                             (["remove-device", "sessions-fail 1"], session), (["lose-instance"], instance)):
            with self.subTest(loss):
                self.headset.step(*loss)
                self.assertEqual(self.headset.take_events(), events)
                self.headset.wait_for_terrain()
                self.headset.put_on()
                self.assert_shows(self.headset.look(), HOME + [0.1, 0, 0])
                self.headset.take_events()
