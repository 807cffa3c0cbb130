"""terrabake.exe against the program for Linux. digest_test.py holds both to the same recorded bakes too."""

import json
import shutil

from wine import WineTest

from surveys import SurveyTest, upland

MANIFEST = """out = "baked"
[defaults]
max-triangles = 600
maps = 64
formats = ["tbk", "glb", "obj", "stl", "csv", "png"]

[[terrain]]
input = "maps/**/*.png"
name = "{folder}/{name}"
gamma = 1.3
blur = 1
grass = 40
materials = "art/set.toml"

[[terrain]]
input = "land.asc"
size = "300m"
materials = "alpine"
formats = ["tbk", "glb"]
"""


class SameBytes(WineTest, SurveyTest):
    def test_each_system_takes_the_other_s_cache(self):
        self.maps(["a", "höher/b"])
        self.survey("land", upland())
        (self.folder / "land.prj").unlink()  # Reading it needs GDAL, which only Linux has here.
        self.write("art/set.toml", "[[layer]]\ngrass = 1\n[[layer]]\nslope.above = 20\n")
        self.write("all.toml", MANIFEST)
        self.linux("batch", "all.toml")
        from_linux = self.snapshot("baked")
        self.assertEqual(self.batch("--check")["skipped"], 3)

        shutil.rmtree(self.folder / "baked")
        self.assertEqual(self.batch()["baked"], 3)
        from_windows = self.snapshot("baked")
        self.assertEqual([name for name in from_linux | from_windows if from_linux.get(name) != from_windows.get(name)],
                         [])
        self.assertEqual(json.loads(self.linux("batch", "all.toml", "--check", "--json"))["skipped"], 3)

    def test_a_world_and_its_picture(self):
        self.survey("land", upland())
        for run, system in [(self.linux, "linux"), (self.terrabake, "windows")]:
            run("bake", "land.asc", "--lod", "--resolution", "3", "--maps", "64", "-o", f"{system}.tbk")
            run("preview", f"{system}.tbk", "--size", "96x60", "-o", f"{system}.png")
        for extension in ["tbk", "png"]:
            self.assertTrue(self.read(f"linux.{extension}") == self.read(f"windows.{extension}"), extension)
