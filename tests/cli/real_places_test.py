"""The flags for real places, from the command line, a config file and a manifest."""

import json

import numpy as np
from PIL import Image

from program import BARE, PYRAMID, BatchTest, read_obj
from surveys import (CELL, COLUMNS, EAST, NORTH, ROWS, SOUTH, WEST, SurveyTest, elevation, is_closed, stl_triangles,
                     stl_volume, upland)

QUICK = ["--effort", "fast", "--max-triangles", "3k"]
ROUTE = [[-113.11, 37.26], [-113.07, 37.3], [-113.02, 37.31]]
PARK = [[[-113.1, 37.27], [-113.02, 37.26], [-113.03, 37.33], [-113.09, 37.32], [-113.1, 37.27]]]


class Places(SurveyTest, BatchTest):
    def setUp(self):
        super().setUp()
        self.survey("dem", upland())

    def bake(self, *flags, inputs=("dem.asc",)):
        return self.report("bake", *inputs, *BARE, *QUICK, *flags)

    def locate(self, *flags):
        return json.loads(self.terrabake("locate", "dem.tbk", *flags).stdout)

    def overlays(self):
        self.feature("route.geojson", "LineString", ROUTE)
        self.feature("peak.geojson", "Point", [-113.05, 37.3], name="Große Zinne")
        self.feature("park.geojson", "Polygon", PARK)
        Image.new("RGB", (40, 32), (200, 40, 40)).save(self.folder / "photo.png")

    def test_the_file_keeps_its_place(self):
        baked = self.bake("--scale", "1:50,000", "--exaggeration", "1.5")
        place = baked["place"]
        self.assertEqual(self.report("info", "dem.tbk")["place"], place)
        np.testing.assert_allclose(place["bounds"], [WEST, SOUTH, EAST, NORTH], atol=CELL)
        np.testing.assert_allclose([place["scale"], place["exaggeration"], place["floor_elevation"]],
                                   [50000, 1.5, upland().min()], rtol=1e-6)
        self.assertAlmostEqual(baked["size"][1], np.ptp(upland()) * 1.5 / 50000, delta=1e-6)
        self.assertAlmostEqual(baked["size"][2], (NORTH - SOUTH) * 110980 / 50000, delta=1e-4)
        self.assertIn("1:50,000, heights raised 1.5 times", self.terrabake("info", "dem.tbk").stdout)

    def test_an_image_has_no_place(self):
        self.heightmap("dem.png")
        report = self.report("bake", "dem.png", "--grass", "70", "--maps", "off", "--materials", "plain")
        self.assertEqual((report["place"], report["water_share"], report["scatter"]),
                         (None, 0, [{"name": "grass", "instances": 70}]))
        self.assertEqual(self.locate("--point", "-10cm,0")["latitude"], None)
        self.assert_refused(["locate", "dem.tbk", "--at", "37,-113"], 1, "dem.tbk", "no place")

    def test_info_says_where_a_source_lies(self):
        self.tiles("tiles")
        bounds = self.report("info", "tiles")["place"]["bounds"]
        np.testing.assert_allclose(bounds, [WEST, SOUTH, EAST, NORTH], atol=CELL)

    def test_locate_answers_both_ways(self):
        self.bake("--height", "true")
        for longitude, latitude in [(-113.1, 37.33), (-113.02, 37.26), (WEST, SOUTH), (EAST, NORTH)]:
            there = self.locate("--at", f"{latitude},{longitude}")
            self.assertAlmostEqual(there["elevation"], elevation(longitude, latitude), delta=5)
            self.assertEqual([np.sign(there["position"][0]), np.sign(there["position"][2])],
                             [np.sign(longitude + 113.06), np.sign(37.3 - latitude)])
            back = self.locate("--point", "{0!r},{2!r}".format(*there["position"]))
            np.testing.assert_allclose([back["longitude"], back["latitude"]], [longitude, latitude], atol=CELL / 10)
        self.assertEqual(self.locate("--at", "37.3°N, 113.1°W"), self.locate("--at", "37.3,-113.1"))
        self.assert_refused(["locate", "dem.tbk", "--at", "37.3,113.1"], 1, "off the model", "113.0", "W")
        self.assert_refused(["locate", "dem.tbk", "--at", "-113.1,37.3"], 2, "LAT,LON")
        self.assert_refused(["locate", "dem.tbk", "--point", "2m,0"], 1, "off the model")
        self.assert_refused(["locate", "dem.tbk"], 2, "--at", "--point")

    def test_the_whole_exaggeration_is_reported_everywhere(self):
        self.survey("coast", upland() / 20)
        self.manifest('[[terrain]]\ninput = "coast.asc"\nexaggeration = 5\nmax-triangles = 500\n')
        for _ in ["baked", "from its record"]:
            [report] = self.batch("--report", "sheet.html")["terrains"]
            whole = report["size"][1] * report["place"]["scale"] / np.ptp(upland() / 20)
            self.assertAlmostEqual(report["place"]["exaggeration"], whole, delta=whole / 1000)
            self.assertIn(f"raised {whole:.3g} times", self.read("sheet.html").decode())
            self.assertTrue(any("--exaggeration" in warning for warning in report["warnings"]))

    def test_tiles_bake_as_the_whole_does(self):
        self.tiles("tiles")
        self.write("mosaic.toml", 'input = ["tiles/a.asc", "tiles/b.asc"]\n')
        self.bake("-o", "whole.obj")
        self.bake("-o", "files.obj", inputs=["tiles/a.asc", "tiles/b.asc"])
        self.bake("-o", "config.obj", "--config", "mosaic.toml", inputs=[])
        report = self.bake("--depfile", "tiles.d", inputs=["tiles/"])
        self.terrabake("export", "tiles.tbk", "-o", "folder.obj")
        for name in ["files.obj", "config.obj", "folder.obj"]:
            self.assertEqual(self.read(name), self.read("whole.obj"), name)
        self.assertEqual(report["inputs"], ["tiles/a.asc", "tiles/b.asc"])
        self.assertLessEqual({"tiles/a.asc", "tiles/a.prj", "tiles/b.asc", "tiles/b.prj", "tiles/."},
                             set(self.read("tiles.d").decode().split()))

    def test_a_manifest_makes_one_terrain_of_a_mosaic(self):
        self.tiles("tiles")
        self.manifest('[[terrain]]\ninput = "tiles"\n[[terrain]]\ninput = "tiles/*.asc"\nmosaic = true\n'
                      'name = "joined"\n', 'max-triangles = 500\n')
        self.assert_bakes(["tiles", "joined"])
        self.assertEqual(self.read("baked/tiles.tbk"), self.read("baked/joined.tbk"))
        self.assert_bakes([])
        self.survey("tiles/c", upland()[:, :5], west=EAST + CELL)
        self.assertEqual([terrain["grid"] for terrain in self.batch()["terrains"]], [[COLUMNS + 5, ROWS]] * 2)

    def test_parts_of_a_survey(self):
        self.assertEqual(self.bake("--window", "3,4,20,10")["grid"], [20, 10])
        crop = [-113.1, 37.27, -113.05, 37.3]
        self.write("crop.toml", f"crop = {crop}\nsize = '2m'\n")
        place = self.bake("--crop", ",".join(map(str, crop)), "--scale", "1:10k")["place"]
        np.testing.assert_allclose(place["bounds"], crop, atol=CELL)
        self.assertEqual(self.bake("--config", "crop.toml", "--scale", "1:10k")["place"], place)
        size = self.bake("--around", "37.3,-113.06", "--radius", "3km", "--crs", "local", "--size", "source")["size"]
        np.testing.assert_allclose([size[0], size[2]], 6000, atol=250)
        self.assert_refused(["bake", "dem.asc", "--crop", "10,50,11,51"], 1, "dem.asc", "113")

    def test_outlines_end_the_model(self):
        self.overlays()
        self.bake("--outline", "circle", "--base", "5mm", "-o", "round.obj", "-o", "round.stl")
        points, _ = read_obj(self.folder / "round.obj")
        self.assertAlmostEqual(np.hypot(points[:, 0], points[:, 2]).max(), 0.5, delta=0.005)
        self.assertTrue(is_closed(self.read("round.stl")))

        self.bake("--outline", "park.geojson")
        self.locate("--at", "37.3,-113.06")
        self.assert_refused(["locate", "dem.tbk", "--at", "37.328,-113.098"], 1, "off the model")

        holed = upland()
        holed[20:30, 20:40] = np.nan
        self.survey("dem", holed)
        self.bake("--voids", "cut")
        self.assert_refused(["locate", "dem.tbk", "--at", f"{NORTH - 25 * CELL},{WEST + 30 * CELL}"], 1, "off the")

    def test_a_survey_on_earth_gets_natural_and_water(self):
        self.survey("coast", np.maximum(upland() - 1400, 0))
        words = ["bake", "coast.asc", *QUICK, "--grass", "50"]
        report = self.report(*words)
        self.assertAlmostEqual(report["water_share"], np.mean(upland() <= 1400), delta=0.03)
        self.terrabake(*words, "--materials", "natural", "-o", "natural.tbk")
        self.assertEqual(self.read("natural.tbk"), self.read("coast.tbk"))
        self.assertEqual(self.report("info", "coast.tbk")["water_share"], report["water_share"])
        self.assertEqual(self.bake("--water", "off", inputs=["coast.asc"])["water_share"], 0)
        self.assertAlmostEqual(self.bake("--water", "1500m")["water_share"], np.mean(upland() < 1500), delta=0.03)

    def test_pictures_and_tints_have_grass_only_when_it_is_asked_for(self):
        self.overlays()
        words = ["bake", "dem.asc", *QUICK, "--maps", "off", "--materials"]
        for flags, tufts in [("relief", 0), ("plain --drape photo.png", 0), ("plain --drape photo.png --grass 9", 9)]:
            self.assertEqual(self.report(*words, *flags.split())["grass_instances"], tufts, flags)

    def test_format_1_turns_defaults_off_and_refuses_flags(self):
        self.survey("coast", np.maximum(upland() - 1400, 0))
        report = self.bake("--format", "1", inputs=["coast.asc"])
        self.assertEqual((report["format_version"], report["water_share"]), (1, 0))
        self.assertIn("format 1", report["inferred"]["water"]["text"])
        self.assertEqual(report["place"], self.report("info", "coast.tbk")["place"])
        self.assertIn("format 1", self.terrabake("info", "coast.tbk").stdout)
        self.assertEqual(self.report("export", "coast.tbk", "-o", "two.tbk")["format_version"], 2)
        for flags in ["--water 0m", "--water auto", "--drape x.png", "--contours auto", "--overlay x", "--legend X"]:
            self.assert_refused(["bake", "missing.asc", "--format", "1", *flags.split()], 2, flags.split()[0], "format")
        self.bake("--contours", "100m")
        self.assert_refused(["export", "dem.tbk", "--format", "1", "-o", "one.tbk"], 1, "contours", "format")

    def test_a_config_and_a_manifest_equal_the_flags(self):
        self.overlays()
        keys = ('scale = "1:40000"\nbase = "2cm"\ndrape = "photo.png"\noutline = "park.geojson"\ncontours = "100m"\n'
                'overlay = ["route.geojson", "peak.geojson"]\nlegend = "Upland"\n'
                'effort = "fast"\nmax-triangles = "3k"\n')
        report = self.bake("--scale", "1:40000", "--base", "2cm", "--drape", "photo.png", "--outline", "park.geojson",
                           "--contours", "100m", "--overlay", "route.geojson", "--overlay", "peak.geojson",
                           "--legend", "Upland", "--depfile", "dem.d")
        self.assertTrue(report["marking_triangles"] > 0 and report["drape"][0] > 0 and report["contour_spacing"] > 0)
        self.assertLessEqual({"dem.prj", "photo.png", "park.geojson", "route.geojson", "peak.geojson"},
                             set(self.read("dem.d").decode().split()))
        self.write("all keys.toml", keys)
        self.terrabake("bake", "dem.asc", *BARE, "--config", "all keys.toml", "-o", "config.tbk")
        self.manifest(f'[[terrain]]\ninput = "dem.asc"\n{keys}', 'size = "3m"\n')
        self.assert_bakes(["dem"])
        self.assertEqual({self.read("config.tbk"), self.read("baked/dem.tbk")}, {self.read("dem.tbk")})

        self.feature("peak.geojson", "Point", [-113.05, 37.3], name="Another")
        self.assertEqual(self.batch("--dry-run")["terrains"][0]["reason"], "peak.geojson changed")

    def test_markings_count_toward_the_budget(self):
        self.overlays()
        report = self.report("bake", "dem.asc", "--resolution", "1.5", "--effort", "fast", "--maps", "off",
                             "--materials", "plain", "--glb-plain", "--overlay", "route.geojson")
        parts = [report[key] for key in ["triangles", "grass_triangles", "water_triangles", "marking_triangles"]]
        self.assertTrue(parts[3] > 0 and 9000 < sum(parts) <= 10000, parts)

    def test_split_writes_all_of_its_pieces_or_none(self):
        words = ["bake", "dem.asc", *BARE, *QUICK, "--size", "30cm", "--base", "4mm"]
        self.terrabake(*words, "-o", "whole.stl", "-o", "whole.tbk")
        (self.folder / "t-B2.stl").mkdir()
        self.assert_refused([*words, "--split", "20x20cm", "-o", "t.stl"], 1, "t-B2.stl")
        (self.folder / "t-B2.stl").rmdir()

        report = self.report(*words, "--split", "20x20cm", "-o", "t.stl", "--depfile", "t.d")
        names = [output["path"] for output in report["outputs"]]
        self.assertEqual(sorted(names), ["t-A1.stl", "t-A2.stl", "t-B1.stl", "t-B2.stl"])
        self.assertEqual(self.read("t.d").decode().split(":")[0].split(), names)
        self.assertFalse((self.folder / "t.stl").exists())
        self.terrabake("export", "whole.tbk", "--split", "20x20cm", "-o", "e.stl")
        for name in names:
            self.assertTrue(is_closed(self.read(name)), name)
            self.assertLessEqual(np.ptp(stl_triangles(self.read(name)), axis=(0, 1))[:2].max(), 200)
            self.assertEqual(self.read("e" + name[1:]), self.read(name))
        self.assertAlmostEqual(sum(stl_volume(self.read(name)) for name in names) / stl_volume(self.read("whole.stl")),
                               1, delta=1e-3)

    def test_a_batch_watches_every_piece(self):
        self.manifest('[[terrain]]\ninput = "dem.asc"\nsize = "30cm"\nbase = "4mm"\nsplit = "20x20cm"\n'
                      'max-triangles = 500\nformats = ["stl", "obj"]\n')
        first = self.batch()["terrains"][0]
        again = self.batch()["terrains"][0]
        self.assertEqual((again["status"], again["outputs"], len(first["outputs"])), ("skipped", first["outputs"], 5))
        (self.folder / "baked/dem-B1.stl").unlink()
        self.assertEqual(self.batch()["terrains"][0]["reason"], "dem-B1.stl is missing")

    def test_embossing_changes_the_printed_mesh(self):
        self.overlays()
        words = ["bake", "dem.asc", "--size", "8cm", "--base", "3mm", "--effort", "fast", "--overlay", "route.geojson"]
        self.assertIn("--emboss", self.terrabake(*words, "-o", "plain.stl").stderr)
        self.assertEqual(self.terrabake(*words, "--emboss", "1mm", "-o", "raised.stl").stderr, "")
        self.assertGreater(stl_volume(self.read("raised.stl")) - stl_volume(self.read("plain.stl")), 20)

    def test_contradictions_are_refused_before_any_work(self):
        self.write("pyramid.obj", PYRAMID)
        for flags, mention in [("--scale 1:5000 --size 1m", "--size"), ("--scale 1:25.000", "thousands"),
                               ("--scale 1:0", "too small"), ("--crop 1,2,3", "W,S,E,N"), ("--crop 1,5,2,4", "empty"),
                               ("--crop 1,2,3,4 --window 0,0,4,4", "--crop"), ("--around 1,2", "--radius"),
                               ("--radius 1km", "--around"), ("--crs utm", "EPSG"), ("--outline round", "circle"),
                               ("--water 5", "12m"), ("--contours 100", "no unit"), ("--format 3", "1 or 2"),
                               ("--split 20x20cm --base 1mm", ".stl"), ("--split 20cm -o t.stl", "100x60cm"),
                               ("--emboss 1mm", "--overlay"), ("--mesh keep --outline circle", "--mesh keep"),
                               ("--mesh keep --voids cut", "--mesh keep")]:
            with self.subTest(flags):
                self.assert_refused(["bake", "pyramid.obj", *flags.split()], 2, mention)
