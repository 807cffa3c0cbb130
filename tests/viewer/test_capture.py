"""The shipped viewer's pictures, drawn by Direct3D 11 under Wine."""

import csv
import functools
import json
import os
import shutil
import subprocess
import unittest

import numpy as np
from PIL import Image

from harness import (BAKER, PROJECT, SCRATCH, SIZE, WINDOWS_BUILD, bake, capture, heightmap, hills, level_square, obj,
                     pixels, preview, run_viewer, terrabake)

CLOSE_UP = (*SIZE, "--target", "10cm,5cm,-5cm", "--distance", "45cm", "--azimuth", "200", "--sun-azimuth", "100")


def difference(one, other):
    """In 255ths: the mean over all pixels and channels, and the worst mean over a block of 10 x 10 pixels."""
    signed = one - other
    blocks = signed.reshape(signed.shape[0] // 10, 10, -1, 10, 3).mean(axis=(1, 3))
    return np.abs(signed).mean(), np.abs(blocks).max()


def agree(one, other):
    mean, worst_block = difference(one, other)
    return mean < 2.5 and worst_block < 15


class AgreesWithThePreview(unittest.TestCase):
    def check(self, tbk, *options):
        pictures = capture(tbk, *options).pixels, preview(tbk, *options)
        self.assertTrue(agree(*pictures), difference(*pictures))

    def test_default_bake(self):
        self.check(bake(hills()), *SIZE)

    def test_close_up_under_another_sun(self):
        self.check(bake(hills()), *CLOSE_UP)

    def test_vertex_weights_and_a_base(self):
        self.check(bake(hills(), "--maps", "off", "--base", "3cm", "--materials", "desert"), *SIZE)

    def test_rain_on_a_kept_mesh_as_time_passes(self):
        wall = [(-1, 0, -1), (1, 0, -1), (1, 1, -1), (-1, 1, -1)]
        slope = [(-1, 0.8, 1), (-0.4, 0, 1), (-0.4, 0, -1), (-1, 0.8, -1)]
        room = bake(obj("room", level_square(0, 0, 0, 1), wall, slope),
                    "--mesh", "keep", "--up", "y", "--materials", "rain")
        self.check(room, *SIZE, "--time", "7.3")
        self.assertFalse(agree(capture(room, *SIZE, "--time", "7.3").pixels, preview(room, *SIZE)))

    def test_upper_layers_with_roughness(self):
        tints = "804020", "208020", "202080", "808020", "c02020", "20c0c0", "c020c0"
        rules = ["", *(f"height.above = '{12 * number}%'\nroughness = 0.4" for number in range(1, 7))]
        (SCRATCH / "seven.toml").write_text("".join(f"[[layer]]\ntint = '{tint}'\n{rule}\n"
                                                    for tint, rule in zip(tints, rules)))
        for maps in "64", "off":
            with self.subTest(maps):
                tbk = bake(hills(), "--materials", SCRATCH / "seven.toml", "--maps", maps, "--max-triangles", "3k")
                self.check(tbk, *SIZE, "--azimuth", "60")

    def test_on_foot_at_life_size(self):
        tbk = bake(hills(), "--size", "300m", "--height", "40m", "--max-triangles", "3k", "--maps", "64")
        options = ("--size", "160x100", "--walk", "--target=-60m,0,70m")
        shot = capture(tbk, *options)
        # Leaves and blades are finer than these pixels, so only the broad picture is compared.
        self.assertLess(difference(shot.pixels, preview(tbk, *options))[1], 25)
        self.assertGreater(shot.counts["triangles"], 10_000)

    def test_other_modes(self):
        for mode in "hillshade", "normals", "weights":
            with self.subTest(mode):
                self.check(bake(hills()), *SIZE, "--mode", mode)

    def test_wireframe(self):
        """Direct3D's lines are a little wider than the preview's, so only their places are compared."""
        coarse = bake(hills(), "--max-triangles", "300")
        options = (*SIZE, "--mode", "wireframe")
        pictures = capture(coarse, *options).pixels, preview(coarse, *options)
        edges = [np.diff(picture.sum(axis=2)).ravel() for picture in pictures]
        self.assertGreater(np.corrcoef(edges)[0, 1], 0.7)

    def test_but_not_with_a_broken_shader(self):
        breakages = [
            ("light.hlsli", "ambient * occlusion", "ambient"),
            ("light.hlsli", "(direct * sun)", "direct"),
            ("layers.hlsli", "axis.y - 1.0F, axis.y)", "axis.y - 1.0F, -axis.y)"),
        ]
        for number, (name, sound, broken) in enumerate(breakages):
            with self.subTest(broken):
                folder = shutil.copytree(WINDOWS_BUILD / "src/viewer/d3d11/generated", SCRATCH / f"shaders{number}")
                compile_terrain_shader(folder, folder / "pixel")
                text = (folder / "shading" / name).read_text()
                self.assertIn(sound, text)
                (folder / "shading" / name).write_text(text.replace(sound, broken))
                compile_terrain_shader(folder, folder / "pixel.broken")
                picture = capture(bake(hills()), *CLOSE_UP, FAULT_SHADER=folder / "pixel").pixels
                self.assertFalse(agree(picture, preview(bake(hills()), *CLOSE_UP)))


@functools.cache
def island(*options):
    """A round model of a coast with its sea bed, half draped, with contours, a route, a label and a legend."""
    z, x = np.mgrid[0:1:81j, 0:1:81j]
    heights = 900 * np.exp(-7 * np.hypot(x - 0.6, z - 0.4) ** 1.5) - 300 + 25 * np.sin(17 * x) * np.sin(13 * z)
    header = "ncols 81\nnrows 81\nxllcenter 10\nyllcenter 0\ncellsize 0.001"
    np.savetxt(SCRATCH / "island.asc", heights, "%.2f", header=header, comments="")
    (SCRATCH / "island.prj").write_text(
        'GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],'
        'PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]')
    z, x = np.mgrid[0:64, 0:64]
    photo = np.dstack([120 + x // 4 % 2 * 110, 60 + 2 * z, 40 + x, (x > 36) * 255])
    Image.fromarray(photo.astype(np.uint8)).save(SCRATCH / "photo.png")
    shapes = [({}, "LineString", [[10.03, 0.035], [10.048, 0.05], [10.06, 0.04]]),
              ({"name": "Summit"}, "Point", [10.048, 0.048])]
    (SCRATCH / "walk.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [
        {"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": coordinates}}
        for properties, kind, coordinates in shapes]}))
    return bake(SCRATCH / "island.asc", "--water", "0m", "--drape", SCRATCH / "photo.png", "--contours", "100m",
                "--overlay", SCRATCH / "walk.geojson", "--legend", "Island", "--outline", "circle", "--base", "1cm",
                "--height", "20cm", "--max-triangles", "6k", "--grass", "off", *options)


class RealPlaces(unittest.TestCase):
    check = AgreesWithThePreview.check

    def test_from_afar(self):
        self.check(island(), *SIZE)
        self.assertFalse(agree(capture(island(), *SIZE).pixels, preview(island("--water", "off"), *SIZE)))

    def test_close_up_into_the_sun(self):
        self.check(island(), *SIZE, "--target", "8cm,14cm,-8cm", "--distance", "80cm", "--azimuth", "70", "--time", "9")

    def test_colour_mode(self):
        self.check(island(), "--size", "300x300", "--mode", "colour")

    def test_each_eye_sees_it_all_and_it_is_counted(self):
        options = (island(), *SIZE, "--stereo", "--eye-distance", "0.001mm")
        one_pass = capture(*options)
        self.assertLessEqual(np.abs(capture(*options, "--pass-per-eye").pixels - one_pass.pixels).max(), 1)
        for eye in np.hsplit(one_pass.pixels, 2):
            self.assertTrue(agree(eye, capture(island(), *SIZE, "--samples", "1").pixels))
        bare = capture(island(), *SIZE, "--mode", "normals")
        self.assertGreater(one_pass.counts["triangles"], bare.counts["triangles"] + 100)


def compile_terrain_shader(folder, output):
    subprocess.run([os.environ["TERRABAKE_FXC"], "-T", "ps_5_0", "-E", "terrain_pixel", "-Fo", output,
                    "-I", folder, PROJECT / "src/viewer/d3d11/shaders/terrain.hlsl"], check=True)


def from_above(metres):
    """With +X to the right and +Z down, and a focal length of 150 pixels."""
    return (*SIZE, "--azimuth", "180", "--elevation", "90", "--fov", "90",
            "--target", "0,0,0", "--distance", f"{metres}m")


def shows_ground(normals_picture):
    """Gentle slopes are green there, and the backdrop is grey."""
    return normals_picture[..., 1] - normals_picture[..., 0] > 25


class Stereo(unittest.TestCase):
    def test_both_paths_give_one_picture(self):
        options = (bake(hills()), *CLOSE_UP, "--stereo", "--time", "2")
        one_pass = capture(*options)
        self.assertEqual(one_pass.counts["passes"], 1)
        self.assertEqual(one_pass.pixels.shape, (300, 960, 3))
        self.assertFalse(agree(*np.hsplit(one_pass.pixels, 2)))
        for per_eye in capture(*options, "--pass-per-eye"), capture(*options, FAULT_NO_ONE_PASS=1):
            self.assertEqual(per_eye.counts, one_pass.counts | {"passes": 2})
            self.assertLessEqual(np.abs(per_eye.pixels - one_pass.pixels).max(), 1)

    def test_parallax_is_focal_length_times_eye_distance_over_depth(self):
        squares = obj("squares", level_square(0, 0, -0.2, 0.05), level_square(0, 0.4, 0.2, 0.05))
        tbk = bake(squares, "--mesh", "keep", "--up", "y", "--size", "source", "--grass", "off")
        picture = capture(tbk, *from_above(0.8), "--mode", "normals", "--stereo", "--eye-distance", "8cm").pixels
        for half, depth in zip(np.vsplit(shows_ground(picture), 2), (0.8, 0.4)):
            left, right = (np.nonzero(eye)[1].mean() + 0.5 - 240 for eye in np.hsplit(half, 2))
            self.assertAlmostEqual(left, 150 * 0.04 / depth, delta=0.5)
            self.assertAlmostEqual(right, -150 * 0.04 / depth, delta=0.5)


class Chunks(unittest.TestCase):
    def test_leave_no_gap_and_are_culled(self):
        tbk = bake(hills(), "--mesh", "grid", "--resolution", "8", "--height", "2cm", "--grass", "off", "--maps", "64")
        info = json.loads(subprocess.check_output([BAKER, "info", tbk, "--json"]))
        self.assertGreaterEqual(info["chunks"], 8)
        plain = ("--mode", "normals", "--samples", "1", "--no-plinth")

        whole = capture(tbk, *from_above(1), "--size=1600x1600", *plain)
        self.assertEqual((whole.counts["chunks"], whole.counts["triangles"]), (info["chunks"], info["triangles"]))
        ground = shows_ground(whole.pixels)
        self.assertTrue(ground[481:1119, 401:1199].all())
        self.assertFalse(ground[:470].any())

        part = capture(tbk, *SIZE, "--elevation", "70", "--target=-15cm,0,5cm", "--distance", "40cm", *plain)
        self.assertTrue(1 < part.counts["chunks"] < info["chunks"], part.counts)
        self.assertTrue(shows_ground(part.pixels).all())


def count_patches(mask):
    left = set(zip(*np.nonzero(mask)))
    patches = 0
    while left:
        patches += 1
        edge = [left.pop()]
        while edge:
            y, x = edge.pop()
            found = left & {(y + dy, x + dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1)}
            left -= found
            edge += found
    return patches


class Grass(unittest.TestCase):
    """Tufts that are level tiles, from red to blue, on a grey plain."""

    @staticmethod
    def meadow(count):
        plain = heightmap("plain", np.mgrid[0:33, 0:33][0].astype(float))
        Image.new("RGBA", (8, 8), "white").save(SCRATCH / "white.png")
        tile = obj("tile", level_square(0, 1, 0, 0.5), level_square(0, 0, 0, 0.001))
        return bake(plain, "--height", "1mm", "--grass", count, "--grass-mesh", tile, "--grass-height", "1cm",
                    "--grass-texture", SCRATCH / "white.png", "--grass-colors", "ff0040:4000ff",
                    "--grass-mask", SCRATCH / "white.png", "--materials", "plain")

    @staticmethod
    def shows_tile(picture):
        return picture[..., 0] + picture[..., 2] > 2 * picture[..., 1] + 12

    def test_each_tuft_shows_in_its_place_and_colour(self):
        tbk = self.meadow(40)
        terrabake("export", tbk, "-o", SCRATCH / "grass.csv")
        with open(SCRATCH / "grass.csv") as table:
            tufts = [{key: float(value) for key, value in row.items()} for row in csv.DictReader(table)]
        options = (*from_above(0.55), "--size=600x600")
        shot = capture(tbk, *options, "--samples", "1")
        self.assertEqual((len(tufts), shot.counts["tufts"], count_patches(self.shows_tile(shot.pixels))), (40, 40, 40))

        places = tuple(zip(*([int(300 + 300 * tuft[axis] / (0.54 - tuft["y"])) for axis in "zx"] for tuft in tufts)))
        seen = shot.pixels[places]
        self.assertLessEqual(np.abs(seen - preview(tbk, *options)[places]).max(), 2)
        for channel, name in (0, "r"), (2, "b"):
            self.assertGreater(np.corrcoef(seen[:, channel], [tuft[name] for tuft in tufts])[0, 1], 0.95)
        self.assertFalse(self.shows_tile(capture(tbk, *options, "--no-grass").pixels).any())

        swayed = self.shows_tile(capture(tbk, *options, "--samples", "1", "--time", "5").pixels)
        moved = (swayed & ~self.shows_tile(shot.pixels)).sum() / swayed.sum()
        self.assertTrue(0 < moved < 0.15, moved)

    def test_thins_with_the_square_of_the_distance(self):
        tbk = self.meadow(400)
        # The tile's corners are 1.22 cm from its root, so thinning starts 1.22 m away with this lens.
        shot = capture(tbk, *from_above(2.45), "--size=2000x2000", "--samples", "1")
        self.assertAlmostEqual(shot.counts["tufts"], 400 / 4 / 0.75, delta=2)
        self.assertTrue(95 <= count_patches(self.shows_tile(shot.pixels)) <= shot.counts["tufts"])


class DeviceLoss(unittest.TestCase):
    def test_gives_the_same_picture(self):
        (SCRATCH / "lose").touch()
        shot = capture(bake(hills()), *SIZE, FAULT_LOSE_DEVICE=SCRATCH / "lose", FAULT_REFUSALS=2)
        self.assertIn("device was lost", shot.messages)
        self.assertTrue(np.array_equal(shot.pixels, capture(bake(hills()), *SIZE).pixels))

    def test_for_good_is_an_error(self):
        (SCRATCH / "lose").touch()
        result = run_viewer(bake(hills()), "--capture", SCRATCH / "never.png", *SIZE,
                            FAULT_LOSE_DEVICE=SCRATCH / "lose", FAULT_REFUSALS=1000)
        self.assertEqual(result.returncode, 1)
        self.assertIn("could not create a device", result.stderr)
        self.assertFalse((SCRATCH / "never.png").exists())


class CommandLine(unittest.TestCase):
    def test_view_script_takes_linux_paths_as_they_are_typed(self):
        folder = SCRATCH / "Zürich 山 100% {0}"
        folder.mkdir()
        shutil.copy(bake(hills()), folder / "my 'hügel'.tbk")
        (folder / "é 1.png").write_text("an older picture")
        headless = {name: value for name, value in os.environ.items() if name != "DISPLAY"} | {"LC_ALL": "C"}

        def view(*arguments):
            return subprocess.run([PROJECT / "scripts/view.sh", *arguments], cwd=folder, env=headless,
                                  capture_output=True, encoding="utf-8")

        result = view("my 'hügel'.tbk", "--capture", folder / "é 1.png", *SIZE)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertIn(f"{folder}/é 1.png: triangles ", result.stdout)
        self.assertTrue(np.array_equal(pixels(folder / "é 1.png"), capture(bake(hills()), *SIZE).pixels))
        self.assertEqual(len(list(folder.iterdir())), 2)
        self.assertEqual(view("--fov", "0").returncode, 2)

    def test_errors_name_the_cause(self):
        tbk = bake(hills())
        out = ("--capture", SCRATCH / "never.png", "--size", "8x8", "--mode", "normals")
        (SCRATCH / "cut.tbk").write_bytes(tbk.read_bytes()[:5000])
        disguised = shutil.copy(tbk, SCRATCH / "disguised.png")
        cases = [
            ((SCRATCH / "nö.tbk", *out), 1, "nö.tbk: cannot read it"),
            ((SCRATCH / "cut.tbk", *out), 1, "cut.tbk: "),
            ((hills(), *out), 1, "hills.png: "),
            ((tbk, "--capture", SCRATCH / "absent/a.png", *out[2:]), 1, "a.png: cannot write it"),
            ((disguised, "--capture", disguised), 2, "it is the input"),
            ((tbk, "--capture", "a.jpg"), 2, "must end in .png"),
            ((tbk, "--stereo"), 2, "--capture"),
            ((tbk, "--eye-height", "2"), 2, "--eye-height: "),
            ((), 2, "name a .tbk file"),
        ]
        for arguments, status, message in cases:
            with self.subTest(message):
                result = run_viewer(*arguments)
                self.assertEqual((result.returncode, result.stdout), (status, ""))
                self.assertIn(message, result.stderr)
        self.assertFalse((SCRATCH / "never.png").exists())

    def test_help_lists_the_keys(self):
        result = run_viewer("--help")
        self.assertEqual(result.returncode, 0)
        for words in "W A S D", "Arrow keys", "Wireframe", "normals", "weights", "Grass", "Reset":
            self.assertIn(words, result.stdout)
