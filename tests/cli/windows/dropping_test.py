"""The zip, and heightmaps dropped on its viewer."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from wine import BESIDE, WineTest, windows_name

PACKAGE = Path(__file__).resolve().parents[3] / "scripts/package_viewer.sh"


def title():
    search = ["xdotool", "search", "--onlyvisible", "--name", "triangles", "getwindowname"]
    return subprocess.run(search, capture_output=True, encoding="utf-8").stdout


class Dropping(WineTest):
    @classmethod
    def setUpClass(cls):
        archive = subprocess.check_output([PACKAGE, "-DTERRABAKE_QUICK=ON"], encoding="utf-8",
                                          env={**os.environ, "TERRABAKE": os.environ["TERRABAKE_LINUX"]}).strip()
        programs = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "Program Files"
        shutil.unpack_archive(archive, programs)
        [cls.unpacked] = programs.iterdir()
        cls.viewer = cls.unpacked / "terrabake-viewer.exe"

    def test_the_zip_is_whole_and_shows_its_sample(self):
        for name in ["openxr_loader.dll", "docs/windows.md", "data/mountain.png", "notices/onetbb.txt"]:
            self.assertTrue((self.unpacked / name).is_file(), name)
        capture = self.start_other(self.viewer, "--capture", "sample.png", "--size", "64x40", "--mode", "normals",
                                   stdout=subprocess.PIPE, text=True)
        self.assertRegex(capture.communicate()[0], "triangles [1-9]")

    def drop(self, name):
        self.assertEqual(self.start_other(BESIDE / "bystander.exe", "drop", windows_name(self.folder / name)).wait(), 0)

    def test_on_its_icon_and_then_on_its_window(self):
        self.heightmap("first.png")
        self.heightmap("zweiter Hügel.png", 17, 9)
        self.write("words.png", "not a picture")
        self.linux("bake", "first.png", "--max-triangles", "2", "--materials", "plain", "-o", "ready.tbk")
        before = self.snapshot()
        viewer = self.start_other(self.viewer, "first.png", "--size", "64x40", "--mode", "normals",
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
