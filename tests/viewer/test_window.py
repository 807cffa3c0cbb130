"""The viewer's real window, worked through the X server as a person's keyboard and mouse would."""

import math
import os
import re
import shutil
import subprocess
import time
import unittest

import numpy as np
from PIL import ImageGrab

from harness import SCRATCH, bake, capture, hills, terrabake, viewer_call

SMALL = ("--size", "240x150")
COARSE = ("--max-triangles", "2000", "--grass", "300", "--grass-height", "4cm")


def xdotool(*arguments):
    return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, encoding="utf-8").stdout.strip()


class Window(unittest.TestCase):
    def open(self, *options, **faults):
        self.file = SCRATCH / "grüne hügel.tbk"
        shutil.copy(bake(hills(), *COARSE), self.file)
        with open(SCRATCH / "messages", "w") as messages:
            self.viewer = subprocess.Popen(**viewer_call((self.file, *SMALL, *options), faults), stderr=messages)
        self.addCleanup(self.viewer.wait)
        self.addCleanup(self.viewer.kill)
        self.window = self.until(lambda: xdotool("search", "--onlyvisible", "--name", "triangles"))
        xdotool("windowfocus", "--sync", self.window, "mousemove", "--window", self.window, 100, 70)

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not (result := condition()):
            self.assertIsNone(self.viewer.poll(), self.messages())
            self.assertLess(time.monotonic(), deadline, self.messages())
            time.sleep(0.1)
        return result

    def messages(self):
        return (SCRATCH / "messages").read_text()

    def title(self):
        return xdotool("getwindowname", self.window)

    def camera(self):
        """Whether on foot; x, y and z; the heading; the pitch."""
        found = re.search(r"(\w+) at (\S+), (\S+), (\S+) m, heading (\S+), pitch (\S+)", self.title())
        x, y, z, heading, pitch = map(float, found.groups()[1:])
        return found[1] == "walking", np.array([x, y, z]), heading, pitch

    def screen(self):
        geometry = xdotool("getwindowgeometry", "--shell", self.window)
        box = {key: int(value) for key, value in re.findall(r"(\w+)=(\d+)", geometry)}
        corners = box["X"], box["Y"], box["X"] + box["WIDTH"], box["Y"] + box["HEIGHT"]
        return np.asarray(ImageGrab.grab(corners, xdisplay=os.environ["DISPLAY"]), dtype=int)

    def until_it_shows(self, expected):
        def shows():
            screen = self.screen()
            return screen.shape == expected.shape and np.abs(screen - expected).mean() < 0.3

        self.until(shows)

    def act(self, *commands):
        """Returns the camera once it has moved and come to rest."""
        def place():
            return self.title().rpartition("|")[2]

        def at_rest():
            seen = place()
            time.sleep(0.6)
            return seen == place() != before

        before = place()
        xdotool(*commands)
        self.until(at_rest)
        return self.camera()

    def hold(self, key):
        return self.act("keydown", key, "sleep", 0.25, "keyup", key)

    def replace_file(self, content):
        """Always with the same old date. Under Wine dates are whole seconds, so the present one may not differ."""
        (SCRATCH / "next").write_bytes(content)
        os.utime(SCRATCH / "next", (1e9, 1e9))
        os.replace(SCRATCH / "next", self.file)

    def test_keys_and_mouse_move_the_camera(self):
        self.open("--mode", "normals", "--azimuth", "270", "--elevation", "30", "--target", "0,0,0", "--distance", "2m")
        self.assertRegex(self.title(), r"^grüne hügel.tbk \| [\d,]+ triangles.* \| [\d.]+ ms \| orbiting")
        first = self.camera()
        np.testing.assert_allclose(first[1], (-math.sqrt(3), 1, 0), atol=1e-3)

        # A drag of the picture's height is half a turn.
        dragged = self.act("mousedown", 1, "mousemove_relative", 25, 10, "mouseup", 1)
        self.assertEqual(dragged[2:], (90 + 30, -30 - 12))
        self.assertAlmostEqual(np.linalg.norm(self.act("click", 4)[1]), 2 * 0.85, delta=0.01)
        np.testing.assert_equal(self.act("key", "r"), first)

        walking, here, heading, _ = self.act("key", "Tab")
        self.assertTrue(walking)
        for key, way in ("w", (1, 0)), ("d", (0, 1)), ("s", (-1, 0)), ("a", (0, -1)):
            before, here = here, self.hold(key)[1]
            step = (here - before)[::2]
            np.testing.assert_allclose(step / np.linalg.norm(step), way, atol=0.05)
        self.assertGreater(self.hold("Right")[2], heading)
        self.assertGreater(self.hold("Up")[3], -10)

        xdotool("key", "Escape")
        self.assertEqual(self.viewer.wait(60), 0)

    def test_shows_what_a_capture_does_through_modes_device_loss_and_resizing(self):
        self.open("--paused", FAULT_LOSE_DEVICE=SCRATCH / "lose-window")
        tbk = bake(hills(), *COARSE)
        self.until_it_shows(capture(tbk, *SMALL).pixels)
        keys = {"g": ["--no-grass"], "n": ["--mode=normals"], "m": ["--mode=weights"], "f": ["--mode=wireframe"],
                "r": []}
        for key, options in keys.items():
            xdotool("key", key)
            self.until_it_shows(capture(tbk, *SMALL, *options).pixels)

        before = self.screen()
        (SCRATCH / "lose-window").touch()
        self.until(lambda: "device was lost" in self.messages())
        xdotool("key", "n")
        self.until_it_shows(capture(tbk, *SMALL, "--mode=normals").pixels)
        xdotool("key", "n")
        self.until(lambda: np.array_equal(self.screen(), before))

        xdotool("windowsize", "--sync", self.window, 200, 220, "sleep", 0.5, "key", "r")
        self.until_it_shows(capture(tbk, "--size", "200x220").pixels)

    def test_reloads_a_new_bake_and_outlasts_a_bad_one(self):
        self.open("--mode", "weights")
        terrabake("bake", hills(), "-o", self.file, "--mesh", "grid", "--resolution", "0.1")
        self.until(lambda: "| 160 triangles" in self.title())
        good = self.screen()

        damaged = bytearray(self.file.read_bytes())
        damaged[len(damaged) // 2] ^= 1
        for count, spoil in enumerate([lambda: self.replace_file(damaged), self.file.unlink], 1):
            spoil()
            self.until(lambda: self.messages().count("still showing the last good terrain") == count)
            self.until(lambda: "cannot reload" in self.title())
            self.assertTrue(np.array_equal(self.screen(), good))
        self.assertRegex(self.messages(), "hügel.tbk: .*damaged.*\n.*hügel.tbk: cannot read it")

        shutil.copy(bake(hills(), *COARSE), self.file)
        self.until_it_shows(capture(bake(hills(), *COARSE), *SMALL, "--mode=weights").pixels)
        self.until(lambda: "cannot reload" not in self.title())

    def test_reloads_a_file_that_becomes_whole_with_the_same_date_size_and_head(self):
        self.open("--mode", "weights")
        whole = bake(hills(), "--mesh", "grid", "--resolution", "0.1").read_bytes()
        self.replace_file(whole[:-2000] + bytes(2000))
        self.until(lambda: "cannot reload" in self.title())
        self.replace_file(whole)
        self.until(lambda: "tbk | 160 triangles" in self.title())
        self.assertEqual(self.messages().count("still showing the last good terrain"), 1)
