"""The shipped viewer in the simulated headset, through the Khronos loader. scripts/test_viewer.sh runs this.

The terrain is a tilted rectangle, so the outline and depth that each eye should get follow from one ray a pixel.
"""
import json
import os
import pathlib
import shutil
import subprocess
import tempfile
import time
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


def ahead_of(eyes, heading):
    return eyes + turn(heading) @ [0, -0.5, -1]


HOME = ahead_of(EYES, HEADING)


def bake(output, *flags, width=0.6):
    """The ramp is 2/3 as deep as wide, and rises to 1/5 of its width, half along X and half against Z."""
    subprocess.run([os.environ["TERRABAKE"], "bake", APP / "ramp.png", "-o", output, "--size", f"{width}m",
                    "--height", f"{width / 5}m", "--maps", "16", "--grass", "off", "--materials", APP / "grey.toml",
                    "--quiet", *flags], check=True)
    return output


def expected_distances(eye, position, heading, width):
    """Along each pixel's ray to the ramp, or infinity."""
    origin = turn(-heading) @ (eye.pose[:3, 3] - position) / width
    rays = eye.rays @ turn(-heading).T / width
    normal = np.array([-0.1, 1, 0.15])
    distance = (0.1 - origin @ normal) / (rays @ normal)
    points = origin + distance[..., None] * rays
    return np.where((distance > 0) & (abs(points[..., 0]) <= 1 / 2) & (abs(points[..., 2]) <= 1 / 3), distance, np.inf)


def setUpModule():
    rows, columns = np.mgrid[:41, :61]
    Image.fromarray((2 * columns + 3 * (40 - rows)).astype(np.uint8)).save(APP / "ramp.png")
    for name, tint in (("grey", "a0a0a0"), ("black", "000000")):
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


def hand(side, position, *pressed):
    return " ".join(map(str, ["hand", side, *position, *pressed]))


class HeadsetTest(unittest.TestCase):
    headset = None

    def start(self, *arguments, runtime=()):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.headset = Headset([VIEWER, "--xr", *arguments], self.folder)
        self.addCleanup(self.headset.close)
        self.headset.step(*ROOM, *runtime)
        return self.headset

    def tearDown(self):
        if self.headset:
            self.assertEqual(self.headset.violations, [])

    def assert_shows(self, eyes, position=HOME, heading=HEADING, width=0.6):
        self.assertEqual(len(eyes), 2)
        for eye in eyes:
            expected = expected_distances(eye, position, heading, width)
            inside, drawn = np.isfinite(expected), eye.alpha > 0
            self.assertGreater(inside.sum(), 500, "the test itself looks the wrong way")
            # A ray through the very edge may fall to either side. A shift of one pixel would change over fifty.
            self.assertLessEqual((inside != drawn).sum(), 4)
            self.assertTrue((eye.alpha[drawn] == 255).all())
            self.assertFalse(eye.colour[~drawn].any())
            if eye.distance is not None:
                self.assertTrue((np.isfinite(eye.distance) == drawn).all())
                self.assertLess(abs(eye.distance[inside & drawn] - expected[inside & drawn]).max(), 0.001)

    def drag(self, move, button="select"):
        start = EYES + [0.2, -0.3, -0.3]
        for position in (start, start + np.array(move) / 2, start + move):
            self.headset.step(hand("right", position, button))
        return self.headset.look(hand("right", start + move))

    def double_tap(self):
        self.headset.step("skip-seconds 1")
        for pressed in (["select"], [], ["select"]):
            self.headset.step(hand("left", EYES, *pressed))
        return self.headset.look(hand("left", EYES))

    def assert_clean_exit(self):
        self.assertIsNone(self.headset.state)
        self.assertEqual(self.headset.process.returncode, 0)
        self.assertEqual(self.headset.events[-1], {"event": "instance destroyed", "handles_left": 0})
        self.assertEqual(self.headset.take_events()[-3:], ["session ended", "session destroyed", "instance destroyed"])


class OnAHoloLens(HeadsetTest):
    """One run of the viewer serves all of these, since starting Direct3D takes Wine seconds."""

    @classmethod
    def setUpClass(cls):
        cls.headset = Headset([VIEWER, "--xr", APP / "ramp.tbk"], APP)
        cls.addClassCleanup(cls.headset.close)
        cls.headset.step(*ROOM)
        cls.first_frame = cls.headset.put_on()
        cls.first_look = cls.headset.look()

    def setUp(self):
        self.headset.step(STANDING, "hand left", "hand right")
        self.double_tap()
        self.headset.take_events()

    def test_it_appears_ahead_and_below_level_and_at_its_baked_size(self):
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
            x, y, z = HOME + turn(heading) @ [0.05, 0.65, away]
            self.assert_shows(self.headset.look(f"head {x} {y} {z} {heading} {pitch} {roll}"))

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
        self.assertEqual(self.headset.step("tracking 0")["views"], [])
        self.assertEqual(self.headset.step(hand("right", EYES + 1, "select"))["views"], [])
        self.assert_shows(self.headset.look("tracking 1"))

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

    def test_it_comes_back_after_each_kind_of_loss(self):
        session = ["session destroyed", "session created"]
        instance = ["session destroyed", "instance destroyed", "instance created", "session created"]
        for loss, events in ((["state loss-pending", "no-headset 2"], session), (["lose-session"], session),
                             (["remove-device", "sessions-fail 1"], session), (["lose-instance"], instance)):
            with self.subTest(loss):
                self.headset.step(*loss)
                self.assertEqual(self.headset.take_events(), events)
                self.headset.put_on()
                self.assert_shows(self.headset.look())
                self.headset.take_events()


class OnOtherRuntimes(HeadsetTest):
    def test_with_only_the_required_extension_and_a_controller(self):
        bare = ["extensions XR_KHR_D3D11_enable", f"formats {RGBA8_SRGB}", "opaque", "eye-size 201 170"]
        headset = self.start(APP / "ramp.tbk", runtime=bare)
        headset.put_on()
        eyes = headset.look()
        self.assert_shows(eyes)
        self.assertEqual(eyes[0].alpha.shape, (170, 201))
        self.assertIsNone(eyes[0].distance)
        self.assert_shows(self.drag([0.1, 0.05, 0]), HOME + [0.1, 0.05, 0])
        self.assert_shows(headset.look("recentre 3 1 -2 120 0 0 1"), HOME + [0.1, 0.05, 0])
        # Where the runtime cannot relate its new origin to the old one, the terrain starts again in front.
        self.assert_shows(headset.look("recentre 0 0 0 0 0 0 0", "head 5 1 5 -90 -25 0"), ahead_of([5, 1, 5], -90), -90)

        headset.step(hand("left", EYES, "menu"))
        headset.step()
        self.assert_clean_exit()

    def test_black_ground_is_lifted_and_grass_has_depth(self):
        terrain = bake(APP / "black.tbk", "--materials", APP / "black.toml", "--grass", "60", "--grass-height", "6cm")
        headset = self.start(terrain, runtime=[f"formats 2 {D32} {RGBA8_SRGB} {D16}"])
        headset.put_on()
        for eye in headset.look():
            drawn = eye.alpha > 0
            self.assertEqual((eye.format, eye.depth_format), (RGBA8_SRGB, D32))
            self.assertTrue((np.isfinite(eye.distance) == drawn).all())
            self.assertGreater((eye.distance < expected_distances(eye, HOME, HEADING, 0.6) - 0.01).sum(), 50)
            self.assertIn(eye.colour[drawn].max(axis=1).min(), range(15, 24))

        headset.step("state stopping")
        headset.step("state exiting")
        self.assert_clean_exit()


class WithAFolder(HeadsetTest):
    def look_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition(eyes := self.headset.look()):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.1)
        return eyes

    def test_it_shows_the_sample_and_then_a_terrain_once_all_of_it_has_arrived(self):
        headset = self.start()
        headset.put_on()
        sample = self.drag([0.1, 0, 0])
        self.assert_shows(sample, HOME + [0.1, 0, 0], width=0.3)

        whole, arriving = (APP / "ramp.tbk").read_bytes(), self.folder / "höhe 2.tbk"
        arriving.write_bytes(whole[:-1])
        eyes = self.look_until(lambda eyes: arriving.name in headset.errors.read_text())
        self.assert_shows(eyes, HOME + [0.1, 0, 0], width=0.3)

        arriving.write_bytes(whole)
        eyes = self.look_until(lambda eyes: eyes[0].alpha.sum() > 2 * sample[0].alpha.sum())
        self.assert_shows(eyes, HOME + [0.1, 0, 0])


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

    def test_no_headset_or_no_direct3d(self):
        for runtime, phrase in (("no-headset 1", "no headset"), ("extensions", "XR_KHR_D3D11_enable")):
            with self.subTest(runtime):
                headset = self.start(APP / "ramp.tbk", runtime=[runtime])
                self.assertEqual(headset.process.returncode, 1)
                self.assertIn(phrase, headset.errors.read_text())

    def test_a_missing_terrain_or_a_camera_flag(self):
        self.assert_refuses(VIEWER, [APP / "missing.tbk"], "missing.tbk")
        self.assert_refuses(VIEWER, [APP / "ramp.tbk", "--walk"], "--walk", status=2)


class TheSimulatedRuntime(unittest.TestCase):
    def test_answers_wrong_calls_with_the_errors_of_the_specification(self):
        headset = Headset([BUILT / "headset/openxr_misuse.exe"], APP)
        self.addCleanup(headset.close)
        headset.step()
        self.assertIsNone(headset.step("state ready"))
        self.assertEqual(headset.process.returncode, 0, headset.errors.read_text())
        self.assertEqual(len(headset.violations), 19)
