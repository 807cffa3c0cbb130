"""Runtimes that offer less than a HoloLens, or nothing, and the simulated one itself."""
import subprocess
import unittest

import numpy as np

from headset import D16, D32, RGBA8_SRGB, Headset, set_active_runtime
from room import (APP, BUILT, EYES, FURNITURE, HEADING, HOME, VIEWER, HeadsetTest, ahead_of, bake, expected_distances,
                  hand)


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
