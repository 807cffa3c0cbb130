"""The bundle's three.js module under headless Chromium, against `terrabake preview`."""

import json
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

from browser import Browser, BrowserError, picture_of
from program import PROGRAM

PAGE = "/tests/engines/page.js"
SIZE = (128, 96)
TALL = ["--height", "25cm"]
# In levels of 255. Two rasterisers differ most at outlines, in leaves and in glyphs a pixel wide.
GROUND_LIMIT = 4.5
OUTLINE_LIMIT = 9
FOLIAGE_LIMIT = 16


def difference(one, other):
    """The mean difference in the worst twentieth of the 8 x 8 blocks, so a layer counts though it covers little.

    The pictures are halved first, which forgives filtering and keeps a texture's pattern.
    """
    gap = np.abs(np.array(one.reduce(2), float) - np.array(other.reduce(2), float)).mean(-1)
    blocks = np.sort(gap.reshape(gap.shape[0] // 4, 4, -1, 4).mean((1, 3)).ravel())
    return blocks[-len(blocks) // 20:].mean()


def view(target, distance, azimuth, elevation, fov=30, **more):
    return {"target": target, "distance": distance, "azimuth": azimuth, "elevation": elevation, "fov": fov, **more}


def mesa():
    """A shore, a rolling plain, and a cliff up to a peak in the north."""
    x, z = np.meshgrid(*[np.linspace(-1, 1, 65)] * 2)
    cliff = 0.45 / (1 + np.exp(30 * (z + 0.25 + 0.08 * np.sin(5 * x))))
    height = cliff + 0.3 * np.exp(-6 * (x * x + (z + 0.7) ** 2)) + 0.12 * (1 - z) + 0.02 * np.sin(9 * x) * np.cos(7 * z)
    return np.rint((height - height.min()) / np.ptp(height) * 65535).astype(np.uint16)


def arch():
    """Half a ring over a floor, so that some faces look down and some ground lies under others."""
    lines = ["v -2 0 -1", "v -2 0 1", "v 2 0 1", "v 2 0 -1", "f 1 2 3 4"]
    for along in np.linspace(0, np.pi, 17):
        for around in np.arange(12) * np.pi / 6:
            radius = 1.2 + 0.4 * np.cos(around)
            lines.append(f"v {radius * np.cos(along)} {radius * np.sin(along)} {0.6 * np.sin(around)}")
    for ring in range(5, 16 * 12 + 5, 12):
        lines += [f"f {ring + i} {ring + 12 + i} {ring + 12 + (i + 1) % 12} {ring + (i + 1) % 12}" for i in range(12)]
    return "\n".join(lines) + "\n"


CLOSE = view([0.05, 0.05, 0.15], 0.12, 152, 50)
CLIFF = view([0, 0.14, -0.125], 0.25, 190, 12)
SUMMIT = view([0, 0.22, -0.25], 0.2, 180, 45)
ABOVE_WOOD = view([0, 8, 20], 90, 170, 15)
PARK = """
layer = [
    { name = "meadow", pattern = "meadow", tint = "66733f", grass = 1 },
    { name = "bank", tint = "806040", height = { below = "5%" } },
    { name = "rock", pattern = "rock", tint = "848078", slope = { above = 35 } },
    { name = "heath", tint = "705060", height = { above = "70%" } },
    { name = "ice", pattern = "snow", tint = "c0d8f0", roughness = 0.4, height = { above = "85%" } },
]
scatter = [{ name = "firs", mesh = "conifer", spacing = "16m", height = { below = "40%" } }]
"""


class ThreeTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="terrabake-test-")
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        Image.fromarray(mesa()).save(cls.folder / "mesa.png")
        cls.browser = Browser({"data": cls.folder})
        cls.addClassCleanup(cls.browser.close)
        cls.bake("mesa", *TALL, "--grass", "off")

    @classmethod
    def run_program(cls, *words):
        return subprocess.run([PROGRAM, *map(str, words)], cwd=cls.folder, check=True, stdout=subprocess.PIPE).stdout

    @classmethod
    def bake(cls, name, *options, source=("mesa.png", "--max-triangles", 1500)):
        cls.run_program("bake", *source, *options, "-o", f"{name}.tbk", "--bundle", name)

    def load(self, name, **options):
        self.browser.call(PAGE, "load", f"/data/{name}/", {"backdrop": True, **options})

    def draw(self, camera):
        return picture_of(self.browser.call(PAGE, "draw", {"size": SIZE, **camera}))

    def preview(self, name, camera, *flags):
        flags += tuple(f"--{key}={camera[key]}" for key in ["azimuth", "elevation", "fov", "time"] if key in camera)
        self.run_program("preview", f"{name}.tbk", "-o", "preview.png", "--size", "{}x{}".format(*SIZE), "--no-plinth",
                         "--target={}m,{}m,{}m".format(*camera["target"]), f"--distance={camera['distance']}m", *flags)
        with Image.open(self.folder / "preview.png") as picture:
            return picture.convert("RGB")

    def assert_matches(self, name, camera, limit, *flags):
        drawn = self.draw(camera)
        self.assertLess(difference(drawn, self.preview(name, camera, *flags)), limit, camera)
        return drawn

    def load_changed(self, name, change):
        shutil.copytree(self.folder / name, self.folder / "changed", dirs_exist_ok=True)
        manifest = json.loads((self.folder / name / "terrain.json").read_text())
        change(manifest)
        (self.folder / "changed/terrain.json").write_text(json.dumps(manifest))
        self.load("changed")

    def assert_change_is_seen(self, name, change, camera, limit):
        self.load_changed(name, change)
        self.assertGreater(difference(self.draw(camera), self.preview(name, camera)), limit)

    def test_close_up_and_on_a_cliff(self):
        self.load("mesa")
        for camera in [CLOSE, CLIFF, SUMMIT, {**CLIFF, "move": [3, 1.0, [5, -2, 7]]}]:
            self.assert_matches("mesa", camera, GROUND_LIMIT)

    def test_the_measure_fails_when_any_layer_is_wrong(self):
        for i, camera in enumerate([CLOSE, CLOSE, CLIFF, SUMMIT]):
            with self.subTest(f"layer {i} has the next one's texture"):
                def change(manifest):
                    manifest["layers"][i]["colour"] = manifest["layers"][(i + 1) % 4]["colour"]
                self.assert_change_is_seen("mesa", change, camera, GROUND_LIMIT)
        for key, value in [("tile_size", 0.1), ("normal", "layers/3-snow-normal.png"), ("sharpness", 0.5)]:
            with self.subTest(f"the rock's {key}"):
                self.assert_change_is_seen("mesa", lambda m: m["layers"][2].update({key: value}), CLIFF, GROUND_LIMIT)

    def test_a_kept_mesh(self):
        (self.folder / "arch.obj").write_text(arch())
        self.bake("arch", "--grass", "off", source=["arch.obj", "--mesh", "keep", "--up", "y", "--size", "1m"])
        under = view([0.05, 0.15, 0], 0.5, 215, 8)
        self.load("arch")
        self.assert_matches("arch", under, OUTLINE_LIMIT)
        floor, top, beside = self.browser.call(PAGE, "heights", [[0, 0.2], [0, 0], [0.6, 0]])
        self.assertEqual([round(floor, 3), round(top, 3), beside], [0, 0.4, None])
        self.assert_change_is_seen("arch", lambda manifest: manifest["layers"].reverse(), under, OUTLINE_LIMIT)

    def test_water_a_drape_grass_a_base_and_a_legend(self):
        picture = np.zeros((32, 32, 4), np.uint8)
        picture[:16, :12] = [200, 60, 40, 255]
        picture[16:, :8] = [230, 210, 60, 255]
        Image.fromarray(picture).save(self.folder / "drape.png")
        self.bake("shore", *TALL, "--water", "9%", "--drape", "drape.png", "--base", "2cm", "--legend", "Mesa",
                  "--grass", 600, "--grass-height", "4cm")
        self.load("shore")
        whole = view([0, 0, 0.15], 1.5, 170, 30)
        edge = view([0, 0, 0.5], 0.2, 170, 15)
        for camera in [whole, edge]:
            self.assert_matches("shore", camera, OUTLINE_LIMIT)
        shore = view([-0.15, 0.02, 0.25], 0.5, 170, 50)
        self.assert_matches("shore", shore, OUTLINE_LIMIT)
        for change in [{"scatter": []}, {"drape": None}]:
            self.assert_change_is_seen("shore", lambda manifest: manifest.update(change), shore, OUTLINE_LIMIT)
        self.assert_change_is_seen("shore", lambda manifest: manifest["water"].update(mesh=None), edge, OUTLINE_LIMIT)

    def test_the_rain_falls(self):
        self.bake("rain", *TALL, "--materials", "rain", "--grass", "off")
        self.load("rain")
        earlier, later = [self.assert_matches("rain", {**CLIFF, "time": time}, OUTLINE_LIMIT) for time in (1, 2.5)]
        self.assertGreater(difference(earlier, later), 2 * OUTLINE_LIMIT)

    def test_life_size_has_upper_layers_a_sky_trees_and_a_meadow(self):
        (self.folder / "park.toml").write_text(PARK)
        self.bake("life", "--size", "120m", "--height", "30m", "--materials", "park.toml")
        glade = view([0, 7, 15], 12, 170, 10, fov=50)
        self.load("life", grass=False)
        self.assert_matches("life", glade, FOLIAGE_LIMIT, "--no-grass")
        self.assert_matches("life", view([0, 27, -30], 12, 180, 30), GROUND_LIMIT, "--no-grass")
        kneeling = view([0, self.browser.call(PAGE, "heights", [[0, 15]])[0], 15], 2, 170, 25, fov=40)
        bare = self.draw(kneeling)
        self.load("life")
        grown = self.assert_matches("life", kneeling, FOLIAGE_LIMIT)
        self.assertGreater(difference(grown, bare), FOLIAGE_LIMIT)
        self.assert_change_is_seen("life", lambda manifest: manifest["scatter"].pop(), glade, 2 * FOLIAGE_LIMIT)

    def test_a_species_that_is_too_dense_to_list_is_grown(self):
        (self.folder / "wood.toml").write_text(PARK.replace('"16m"', '"6m", limit = 3, grow = true'))
        self.bake("wood", "--size", "120m", "--height", "30m", "--materials", "wood.toml", "--grass", "off")
        self.load("wood")
        self.assert_matches("wood", ABOVE_WOOD, FOLIAGE_LIMIT)
        self.assert_change_is_seen("wood", lambda manifest: manifest["scatter"][0]["cover"].update(seed=[1, 2]),
                                   ABOVE_WOOD, FOLIAGE_LIMIT)

    def test_a_missing_file_is_named(self):
        with self.assertRaisesRegex(BrowserError, "absent.png: the server answered 404"):
            self.load_changed("mesa", lambda manifest: manifest.update(normal="absent.png"))
