"""A room for the shipped viewer in the simulated headset, through the Khronos loader, and what its tests share.

The terrain is a ramp on a plinth, so the outline and depth that each eye should get follow from one ray a pixel.
"""
import atexit
import functools
import json
import os
import pathlib
import shutil
import subprocess
import tempfile
import unittest

import numpy as np
from PIL import Image

from headset import Headset, set_active_runtime, windows_path

BUILT = pathlib.Path(os.environ["TERRABAKE_WINDOWS_BIN"])
SCRATCH = tempfile.TemporaryDirectory()
atexit.register(SCRATCH.cleanup)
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


@functools.cache
def install():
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


def words(command, numbers, *more):
    return " ".join(map(str, [command, *numbers, *more]))


def hand(side, position, *pressed):
    return words(f"hand {side}", position, *pressed)


class HeadsetTest(unittest.TestCase):
    headset = None

    @classmethod
    def setUpClass(cls):
        install()
        set_active_runtime(APP / "runtime.json")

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
    """One run of the viewer serves all the tests of a class, since starting Direct3D takes Wine seconds."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.headset = Headset([VIEWER, "--xr", APP / "ramp.tbk"], APP)
        cls.addClassCleanup(cls.headset.close)
        cls.headset.step(*ROOM)
        cls.headset.wait_for_terrain()
        cls.first_frame = cls.headset.put_on()
        cls.first_look = cls.headset.look()

    def setUp(self):
        self.double_tap(STANDING, "hand right")
        self.headset.take_events()
