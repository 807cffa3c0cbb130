"""Gestures, tables, pointing and the panel."""

import numpy as np

from room import (DESK, EYES, FURNITURE, HEADING, HOME, LECTERN, PLINTH, STANDING, STOOL, OnAHoloLens, ahead_of, hand,
                  in_front, looking_at, turn, words)


class Hands(OnAHoloLens):
    def furnish(self):
        self.addCleanup(self.clear_the_room)
        return self.headset.let_it_settle(*FURNITURE, looking_at(DESK))

    def clear_the_room(self):
        """The viewer scans again while the terrain is carried."""
        self.headset.step("no-planes")
        self.drag([0, 1, 0])
        self.headset.let_it_settle()

    def test_a_pinch_or_a_grab_drags_it_and_a_double_tap_puts_it_back(self):
        self.assert_shows(self.drag([0.1, 0.06, -0.2]), HOME + [0.1, 0.06, -0.2])
        self.assert_shows(self.drag([-0.2, 0, 0], "squeeze"), HOME + [-0.1, 0.06, -0.2])
        self.assertEqual(self.headset.step()["anchors"], 1)
        self.assert_shows(self.headset.look("origin -0.9 1.2 2 -70 0 0"), HOME + [-0.1, 0.06, -0.2])
        self.assert_shows(self.double_tap())

    def test_two_hands_turn_and_scale_it(self):
        for reach in (np.array([0.2, 0, 0]), turn(40) @ [0.15, 0, 0]):
            self.headset.step(hand("left", EYES - reach, "select"), hand("right", EYES + reach, "select"))
        self.assert_shows(self.headset.look("hand left", "hand right"), heading=HEADING + 40, width=0.45)

    def test_it_stands_on_the_table_that_is_looked_at_and_shrinks_only_where_it_must(self):
        self.assert_shows(self.furnish(), DESK, HEADING + 12)
        self.assert_shows(self.double_tap(looking_at(STOOL)), STOOL, HEADING - 70, width=0.45)
        scans = self.headset.state["scans"]
        self.headset.let_it_settle()
        self.assertEqual(self.headset.state["scans"], scans, "at rest it goes on scanning")

    def test_a_tilted_plane_is_no_table(self):
        self.furnish()
        eyes = LECTERN + turn(HEADING + 80) @ [0, 0.6 * np.tan(np.radians(25)), 0.6]
        self.assert_shows(self.double_tap(looking_at(LECTERN, eyes)), ahead_of(eyes, HEADING + 80), HEADING + 80)

    def test_it_settles_on_another_table_and_on_the_floor(self):
        self.furnish()
        self.drag(STOOL - DESK + [0.03, 0.1, 0])
        eyes = self.headset.let_it_settle(looking_at(STOOL))
        across = turn(HEADING - 70) @ [0, 0, 1]
        self.assert_shows(eyes, STOOL + across * np.clip(across[0] * 0.03, -0.015, 0.015), HEADING - 70, width=0.45)

        foot = np.array(next(iter(self.headset.state["stored"].values()))[12:15])
        ground = in_front(0.9, 0, -0.4)
        self.drag(ground - foot + [0, 0.25, 0])
        self.assert_shows(self.headset.let_it_settle(looking_at(ground)), ground, 25)

    def test_pointing_marks_the_spot_and_labels_it(self):
        spot = HOME + turn(HEADING) @ [0.15, 0.6 * (0.125 + PLINTH), 0]
        plain = self.headset.look()[0]
        eye = self.headset.look(hand("right", EYES + [0.2, -0.2, 0]), words("aim right", spot))[0]
        changed = eye.points((eye.colour != plain.colour).any(-1))
        self.assertLess(np.linalg.norm(changed - spot, axis=1).min(), 0.005)
        label = eye.points((eye.colour == [22, 48, 104]).all(-1) & (eye.distance > 0.7))
        self.assertGreater(len(label), 100)
        self.assertGreater(np.median(label[:, 1]), spot[1] + 0.03)
        self.assert_shows(self.headset.look(words("aim right", spot + [0, 1, 0])))

    def test_the_panel_resets_the_view_and_gives_the_figures_to_the_log(self):
        self.drag([0.1, 0, 0])
        reset, figures = self.find_buttons()
        self.headset.step(STANDING)
        self.pinch_at(reset)
        self.assert_shows(self.headset.look("skip-seconds 1"))

        self.poke(figures)
        self.addCleanup(self.poke, figures)
        before = self.headset.log()
        for _ in range(9):
            self.headset.step("skip-seconds 0.5")
        last = self.headset.log().removeprefix(before).splitlines()[-1]
        # Wine 8 does not answer the timestamp queries, and the GPU's time is then left out.
        self.assertRegex(last, r"ramp.tbk: Frame 516.7 ms, worst 516.7 ms; CPU [\d.]+ ms(, GPU [\d.]+ ms)?; [1-9]")
