"""Heightmaps dropped on the viewer."""

import os
import subprocess

from wine import BESIDE, BUILD, WineTest, windows_name

VIEWER = BUILD / "bin/terrabake-viewer.exe"


def title():
    search = ["xdotool", "search", "--onlyvisible", "--name", "triangles", "getwindowname"]
    return subprocess.run(search, capture_output=True, encoding="utf-8").stdout


class Dropping(WineTest):
    def drop(self, name):
        self.assertEqual(self.start_other(BESIDE / "bystander.exe", "drop", windows_name(self.folder / name)).wait(), 0)

    def test_on_its_icon_and_then_on_its_window(self):
        self.heightmap("first.png")
        self.heightmap("zweiter Hügel.png", 17, 9)
        self.write("words.png", "not a picture")
        self.linux("bake", "first.png", "--max-triangles", "2", "--materials", "plain", "-o", "ready.tbk")
        before = self.snapshot()
        viewer = self.start_other(VIEWER, "first.png", "--size", "64x40", "--mode", "normals",
                                  stderr=subprocess.DEVNULL, env={**os.environ, "LP_NUM_THREADS": "1"})
        self.until(lambda: title().startswith("first.tbk |"))
        self.drop("words.png")
        self.until(lambda: "words.png: " in title())
        self.drop("zweiter Hügel.png")
        self.until(lambda: title().startswith("zweiter Hügel.tbk |"))
        self.drop("ready.tbk")
        self.until(lambda: title().startswith("ready.tbk | 2 triangles"))
        subprocess.run(["xdotool", "search", "--name", "triangles", "windowfocus", "--sync", "key", "Escape"],
                       capture_output=True)
        self.assertEqual(viewer.wait(60), 0)
        self.assertEqual(self.snapshot(), before)
