"""The shipped viewer in the simulated headset, through the Khronos loader. scripts/test_viewer.sh runs this.

The terrain is a ramp on a plinth, so the outline and depth that each eye should get follow from one ray a pixel.
"""
import json
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
import unittest

import numpy as np
from PIL import Image

from headset import BGRA8_SRGB, D16, D32, RGBA8_SRGB, Headset, set_active_runtime, windows_path

BUILT = pathlib.Path(os.environ["TERRABAKE_WINDOWS_BIN"])
SCRATCH = tempfile.TemporaryDirectory()
APP = pathlib.Path(SCRATCH.name)
VIEWER = APP / "terrabake-viewer.exe"

# Neither the wearer nor the reference space starts at the room's origin or faces along its axes.
EYES, HEADING = np.array([0.7, 1.6, -0.4]), 30
STANDING = f"head {EYES[0]} {EYES[1]} {EYES[2]} {HEADING} -24 3"
ROOM = [STANDING, "origin -1 1.2 2 -75 0 0", "hand left", "hand right"]


def turn(degrees):
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cosine, 0, sine], [0, 1, 0], [-sine, 0, cosine]])


PLINTH = 0.022


def ahead_of(eyes, heading, width=0.6):
    """The foot of a ramp that floats: its middle is a metre away, and 25 degrees below the horizon."""
    down = np.radians(25)
    return eyes + turn(heading) @ [0, -np.sin(down) - width * (0.2 + PLINTH) / 2, -np.cos(down)]


HOME = ahead_of(EYES, HEADING)


def plane(kind, middle, heading, width, depth, tilt=0):
    return " ".join(map(str, ["plane", kind, *middle, heading, tilt - 90, 0, width, depth]))


def looking_at(target, eyes=EYES):
    x, y, z = np.array(target) - eyes
    angles = np.degrees([np.arctan2(-x, -z), np.arctan2(y, np.hypot(x, z))])
    return " ".join(map(str, ["head", *eyes, *angles, 0]))


def in_front(right, height, ahead):
    """A point of the room, from where the wearer stands."""
    return EYES * [1, 0, 1] + turn(HEADING) @ [right, height, -ahead]


# Each is a few degrees off the wearer's heading. The stool is too small for the ramp, and the lectern slopes.
DESK, STOOL, LECTERN = in_front(0, 0.75, 1.2), in_front(1.1, 0.9, 0.5), in_front(-1.1, 1, 0.3)
FURNITURE = [plane("table", DESK, HEADING + 12, 1.2, 0.8), plane("table", STOOL, HEADING - 70, 0.45, 0.33),
             plane("table", LECTERN, HEADING + 80, 0.7, 0.6, tilt=10), plane("floor", in_front(0, 0, 0), 25, 8, 8),
             plane("clutter", (EYES + DESK) / 2, 0, 0.5, 0.5), plane("wall", in_front(0, 1, 2), HEADING, 4, 2, tilt=90)]


def bake(output, *flags, width=0.6, look="clay"):
    """The ramp is 2/3 as deep as wide, and rises to 1/5 of its width, half along X and half against Z."""
    subprocess.run([os.environ["TERRABAKE"], "bake", APP / "ramp.png", "-o", output, "--size", f"{width}m",
                    "--height", f"{width / 5}m", "--maps", "16", "--grass", "off", "--materials", APP / f"{look}.toml",
                    "--quiet", *flags], check=True)
    return output


def expected_distances(eye, foot, heading, width):
    """Along each pixel's ray to the solid, or infinity. It is convex, so a ray is inside between its faces' planes."""
    origin = turn(-heading) @ (eye.pose[:3, 3] - foot) / width
    rays = eye.rays @ turn(-heading).T / width
    normals = np.array([[-0.1, 1, 0.15], [0, -1, 0], [1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1]])
    offsets = np.array([0.1 + PLINTH, 0, 1 / 2, 1 / 2, 1 / 3, 1 / 3])
    closing = rays @ normals.T
    crossings = (offsets - normals @ origin) / closing
    enters, leaves = np.where(closing < 0, crossings, 0).max(-1), np.where(closing > 0, crossings, np.inf).min(-1)
    return np.where(enters < leaves, enters, np.inf)


def setUpModule():
    rows, columns = np.mgrid[:41, :61]
    Image.fromarray((2 * columns + 3 * (40 - rows)).astype(np.uint8)).save(APP / "ramp.png")
    for name, tint in (("clay", "c08060"), ("black", "000000")):
        (APP / f"{name}.toml").write_text(f'[[layer]]\nname = "{name}"\ntint = "{tint}"\ngrass = 1\n')
    bake(APP / "ramp.tbk")
    bake(APP / "sample.tbk", width=0.3)
    shutil.copy(BUILT / VIEWER.name, APP)
    shutil.copy(BUILT / "headset/openxr_loader.dll", APP)
    runtime = {"library_path": windows_path(BUILT / "headset/simulated_runtime.dll")}
    (APP / "runtime.json").write_text(json.dumps({"file_format_version": "1.0.0", "runtime": runtime}))
    set_active_runtime(APP / "runtime.json")


def tearDownModule():
    SCRATCH.cleanup()


def words(command, numbers, *more):
    return " ".join(map(str, [command, *numbers, *more]))


def hand(side, position, *pressed):
    return words(f"hand {side}", position, *pressed)


class HeadsetTest(unittest.TestCase):
    headset = None

    def start(self, *arguments, runtime=(), mode="--xr"):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.headset = Headset([VIEWER, mode, *arguments], self.folder)
        self.addCleanup(self.headset.close)
        self.started = self.headset.state
        self.headset.step(*ROOM, *runtime)
        return self.headset

    def start_and_put_on(self, *arguments, **settings):
        self.start(*arguments, **settings).wait_for_terrain()
        self.headset.put_on()
        return self.headset

    def tearDown(self):
        if self.headset:
            self.assertEqual(self.headset.violations, [])

    def assert_shows(self, eyes, position=HOME, heading=HEADING, width=0.6):
        self.assertEqual(len(eyes), 2)
        for eye in eyes:
            expected = expected_distances(eye, position, heading, width)
            if eye.distance is not None:
                self.assertTrue((np.isfinite(eye.distance) == (eye.alpha > 0)).all())
            clear = ~eye.cards()
            inside, drawn = np.isfinite(expected) & clear, (eye.alpha > 0) & clear
            self.assertGreater(inside.sum(), 500, "the test itself looks the wrong way")
            # A ray through the very edge may fall to either side. A shift of one pixel would change over fifty.
            self.assertLessEqual((inside != drawn).sum(), 4)
            self.assertTrue((eye.alpha[drawn] == 255).all())
            self.assertFalse(eye.colour[eye.alpha == 0].any())
            if eye.distance is not None:
                self.assertLess(abs(eye.distance[inside & drawn] - expected[inside & drawn]).max(), 0.001)

    def drag(self, move, button="select"):
        start = EYES + [0.2, -0.3, -0.3]
        for position in (start, start + np.array(move) / 2, start + move):
            self.headset.step(hand("right", position, button))
        return self.headset.look(hand("right", start + move))

    def double_tap(self, *commands):
        self.headset.step("skip-seconds 1", *commands)
        for pressed in (["select"], [], ["select"], []):
            self.headset.step(hand("left", EYES, *pressed))
        return self.headset.look("hand left", "skip-seconds 1")

    def assert_shows_only_the_panel(self, eyes):
        for eye in eyes:
            self.assertGreater(eye.cards().sum(), 500)
            self.assertFalse(eye.alpha[~eye.cards()].any())

    def find_buttons(self):
        """Turns to the panel, and gives its buttons' middles in reading order, from their colour and depth."""
        eye = self.headset.look(STANDING, "hand left", "hand right", "skip-seconds 1")[0]
        eye = self.headset.look(looking_at(eye.points(eye.cards() & (eye.distance < 0.7)).mean(0)))[0]
        points = eye.points((abs(eye.colour - np.array([44, 86, 166])) < 3).all(-1))
        self.assertLess(np.linalg.norm(points - EYES, axis=1).max(), 0.7, "it is out of reach")
        ink = (eye.colour[..., 0][eye.cards() & (eye.distance < 0.7)] > 120).mean()
        self.assertTrue(0.01 < ink < 0.09, f"{ink:.1%} of it is text")
        across, up = ((points - points.mean(0)) @ eye.pose[:3, :2]).T
        rows = [up > 0, up < 0] if np.ptp(up) > 0.05 else [up < 1]
        return [points[row & side].mean(0) for row in rows for side in (across < 0, across > 0)]

    def pinch_at(self, button):
        for pressed in ([], ["select"], []):
            self.headset.step(hand("right", EYES + [0.1, -0.3, 0], *pressed), words("aim right", button))
        self.headset.step("hand right")

    def poke(self, button):
        for share in (0.95, 1.02, 0.95):
            self.headset.step(hand("right", EYES), words("finger right", EYES + share * (button - EYES)))
        self.headset.step("hand right")

    def assert_clean_exit(self, *between):
        self.assertIsNone(self.headset.state)
        self.assertEqual(self.headset.process.returncode, 0)
        self.assertEqual(self.headset.events[-1], {"event": "instance destroyed", "handles_left": 0})
        self.assertEqual(self.headset.take_events()[-3 - len(between):],
                         ["session ended", "session destroyed", *between, "instance destroyed"])


class OnAHoloLens(HeadsetTest):
    """One run of the viewer serves all of these, since starting Direct3D takes Wine seconds."""

    @classmethod
    def setUpClass(cls):
        cls.headset = Headset([VIEWER, "--xr", APP / "ramp.tbk"], APP)
        cls.addClassCleanup(cls.headset.close)
        cls.headset.step(*ROOM)
        cls.headset.wait_for_terrain()
        cls.first_frame = cls.headset.put_on()
        cls.first_look = cls.headset.look()

    def setUp(self):
        self.double_tap(STANDING, "hand right")
        self.headset.take_events()

    def furnish(self):
        self.addCleanup(self.clear_the_room)
        return self.headset.let_it_settle(*FURNITURE, looking_at(DESK))

    def clear_the_room(self):
        """The viewer scans again while the terrain is carried."""
        self.headset.step("no-planes")
        self.drag([0, 1, 0])
        self.headset.let_it_settle()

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


class OnOtherRuntimes(HeadsetTest):
    def test_with_only_the_required_extension_and_a_controller(self):
        bare = ["extensions XR_KHR_D3D11_enable", f"formats {RGBA8_SRGB}", "opaque", "eye-size 201 170"]
        headset = self.start_and_put_on(APP / "ramp.tbk", runtime=bare)
        self.assertIn("finds no tables", headset.log())
        eyes = headset.look()
        self.assert_shows(eyes)
        self.assertEqual(eyes[0].alpha.shape, (170, 201))
        self.assertIsNone(eyes[0].distance)
        self.assert_shows(self.drag([0.1, 0.05, 0]), HOME + [0.1, 0.05, 0])
        self.assert_shows(headset.look("recentre 3 1 -2 120 0 0 1"), HOME + [0.1, 0.05, 0])
        # With no anchor, and a new origin that is not related to the old one, the terrain starts again in front.
        self.assert_shows(headset.look("recentre 0 0 0 0 0 0 0", "head 5 1 5 -90 -25 0"), ahead_of([5, 1, 5], -90), -90)

        headset.step(hand("left", EYES, "menu"))
        headset.step()
        self.assert_clean_exit()

    def test_with_no_permission_it_floats_and_black_ground_is_lifted_and_grass_has_depth(self):
        terrain = bake(APP / "black.tbk", "--grass", "60", "--grass-height", "6cm", look="black")
        runtime = [f"formats 2 {D32} {RGBA8_SRGB} {D16}", *FURNITURE, "permission refused-at-once"]
        headset = self.start_and_put_on(terrain, runtime=runtime)
        eyes = headset.let_it_settle("permission refused")
        self.assertEqual((headset.log().count("Settings > Privacy"), headset.state["scans"]), (1, 1))
        for eye in eyes:
            drawn = (eye.alpha > 0) & ~eye.cards()
            self.assertEqual((eye.format, eye.depth_format), (RGBA8_SRGB, D32))
            self.assertTrue((np.isfinite(eye.distance) == (eye.alpha > 0)).all())
            expected = expected_distances(eye, HOME, HEADING, 0.6)
            self.assertTrue(drawn[np.isfinite(expected) & ~eye.cards()].mean() > 0.99)
            self.assertGreater((drawn & (eye.distance < expected - 0.01)).sum(), 50)
            self.assertIn(eye.colour[drawn].max(axis=1).min(), range(15, 24))

        headset.step("state stopping")
        headset.step("state exiting")
        self.assert_clean_exit()


class WithAFolder(HeadsetTest):
    def assert_draws_while_it_loads(self, check):
        """The runtime holds the terrain on its way to the GPU, and frames have to go on meanwhile."""
        self.headset.step_until(lambda: self.headset.state.get("upload_waits"))
        check(self.headset.look(STANDING, "skip-seconds 1"))
        self.headset.step("hold-uploads 0")
        self.headset.wait_for_terrain()
        self.headset.step("hold-uploads 1")
        return self.headset.look("skip-seconds 1")

    def test_it_keeps_drawing_at_the_start_on_an_arrival_and_on_a_switch(self):
        headset = self.start(runtime=["hold-uploads 1"])
        headset.put_on()
        home = ahead_of(EYES, HEADING, 0.3)
        self.assert_shows(self.assert_draws_while_it_loads(self.assert_shows_only_the_panel), home, width=0.3)
        moved = home + [0.1, 0, 0]
        self.drag([0.1, 0, 0])

        def is_sample(eyes):
            self.assert_shows(eyes, moved, width=0.3)

        def is_ramp(eyes):
            self.assert_shows(eyes, moved)

        whole, arriving = (APP / "ramp.tbk").read_bytes(), self.folder / "höhe 2.tbk"
        arriving.write_bytes(whole[:-1])
        headset.step_until(lambda: arriving.name in headset.log())
        is_sample(headset.look())
        arriving.write_bytes(whole)
        is_ramp(self.assert_draws_while_it_loads(is_sample))

        previous, following, _, _ = self.find_buttons()
        self.poke(following)
        is_sample(self.assert_draws_while_it_loads(is_ramp))
        self.pinch_at(previous)
        is_ramp(self.assert_draws_while_it_loads(is_sample))


class ThroughRemoting(HeadsetTest):
    """The runtime only pretends to connect: no address here is ever reached."""

    def start_remote(self, address, terrain, *runtime):
        return self.start(address, terrain, runtime=["remoting", *runtime], mode="--remote")

    def test_it_follows_the_file_reconnects_and_is_where_it_was_left_after_a_restart(self):
        (APP / "RemotingXR.json").write_text("{}")
        self.addCleanup((APP / "RemotingXR.json").unlink)
        terrain = shutil.copy(APP / "sample.tbk", APP / "followed.tbk")
        headset = self.start_remote("127.0.0.1", terrain, *FURNITURE, words("store", np.eye(4).flat, "another's"))
        self.assertEqual(self.started["asked_for"], f"Z:{APP}/RemotingXR.json")
        self.assertEqual((headset.state["event"], headset.state["to"]), ("connecting", "127.0.0.1 8265"))
        headset.step(looking_at(STOOL))
        headset.wait_for_terrain()
        headset.put_on()
        self.assert_shows(headset.let_it_settle(), STOOL, HEADING - 70, width=0.3)

        bake(terrain)
        headset.wait_for_terrain()
        self.assert_shows(headset.look(), STOOL, HEADING - 70, width=0.45)

        headset.step("lose-player 17", "player-refuses 21")
        for commands in ([], [], ["player-refuses 0"]):
            self.assertEqual(headset.state["event"], "connecting")
            headset.step(*commands)
        headset.wait_for_terrain()
        headset.put_on()
        self.assert_shows(headset.look(), STOOL, HEADING - 70, width=0.45)
        self.assertEqual(re.findall(r"connection was lost|refused the connection|reconnected", headset.log()),
                         ["connection was lost", "refused the connection", "reconnected"])

        stored = headset.state["stored"]
        self.assertEqual((len(stored), "another's" in stored), (2, True))
        headset.step("state stopping")
        headset.step("state exiting")
        self.assert_clean_exit("disconnected")
        self.assertEqual(headset.violations, [])

        # The next day its space has another origin, and the wearer first faces another table.
        tomorrow = [words("store", pose, name) for name, pose in stored.items()]
        tomorrow += [*FURNITURE, "origin 4 0 1 33 0 0", looking_at(DESK)]
        headset = self.start_and_put_on(terrain, runtime=tomorrow)
        headset.let_it_settle()
        self.assert_shows(headset.look(looking_at(STOOL), "skip-seconds 1"), STOOL, HEADING - 70, width=0.45)

    def test_a_first_connection_that_fails_gives_the_reason(self):
        headset = self.start_remote("localhost:9000", APP / "ramp.tbk", "player-refuses 4")
        self.assertEqual(headset.state["to"], "localhost 9000")
        self.assertIsNone(headset.step())
        self.assertEqual(headset.process.returncode, 1)
        self.assertIn("localhost:9000: the HoloLens cannot be reached", headset.log().splitlines()[-1])

    def test_any_other_runtime_gets_advice_on_the_right_one(self):
        headset = self.start("127.0.0.1", APP / "ramp.tbk", mode="--remote")
        self.assertEqual((self.started["asked_for"], headset.process.returncode), ("", 1))
        self.assertIn("Microsoft.Holographic.Remoting.OpenXr", headset.log())


class WhenItCannotStart(HeadsetTest):
    def assert_refuses(self, viewer, arguments, phrase, status=1):
        result = subprocess.run(["wine", viewer, "--xr", *arguments], capture_output=True, text=True, timeout=120)
        self.assertEqual(result.returncode, status)
        self.assertIn(phrase, result.stderr.splitlines()[-1])

    def test_no_loader(self):
        self.assert_refuses(BUILT / VIEWER.name, [APP / "ramp.tbk"], "no OpenXR loader")

    def test_no_runtime(self):
        set_active_runtime(APP / "missing.json")
        self.addCleanup(set_active_runtime, APP / "runtime.json")
        self.assert_refuses(VIEWER, [APP / "ramp.tbk"], "no OpenXR runtime")
        self.assert_refuses(VIEWER, ["--remote", "127.0.0.1", APP / "ramp.tbk"], "Remoting.OpenXr from NuGet")

    def test_no_headset_or_no_direct3d(self):
        for runtime, phrase in (("no-headset 1", "no headset"), ("extensions", "XR_KHR_D3D11_enable")):
            with self.subTest(runtime):
                headset = self.start(APP / "ramp.tbk", runtime=[runtime])
                self.assertEqual(headset.process.returncode, 1)
                self.assertIn(phrase, headset.log())

    def test_a_missing_terrain_or_a_camera_flag(self):
        self.assert_refuses(VIEWER, [APP / "missing.tbk"], "missing.tbk")
        self.assert_refuses(VIEWER, [APP / "ramp.tbk", "--walk"], "--walk", status=2)


class TheSimulatedRuntime(unittest.TestCase):
    def test_answers_wrong_calls_with_the_errors_of_the_specification(self):
        headset = Headset([BUILT / "headset/openxr_misuse.exe"], APP)
        self.addCleanup(headset.close)
        headset.step()
        self.assertIsNone(headset.step("state ready"))
        self.assertEqual(headset.process.returncode, 0, headset.log())
        self.assertEqual(len(headset.violations), 24)
