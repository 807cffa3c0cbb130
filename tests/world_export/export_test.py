"""Exports of real worlds, and 3D Tiles of any file."""

from typing import Any

import numpy as np
from PIL import Image

from program import BARE, read_obj
from surveys import is_closed
from tilesets import Array, PlacedTest, Tile, geodetic, read_tileset, ripples

WITHOUT_SKIRTS = slice(-1)


def upright(corners: Array) -> Array:
    """Which triangles of a local tileset are walls."""
    across = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return np.array(across[:, 2] == 0)


def open_edges(corners: Array) -> Array:
    _, firsts, numbers = np.unique(np.ascontiguousarray(corners + 0.0).view("V24"), True, True)
    starts = numbers.reshape(-1, 3)
    ends = np.roll(starts, 1, axis=1)
    is_open = ~np.isin(starts * len(firsts) + ends, ends * len(firsts) + starts)
    return np.array(corners.reshape(-1, 3)[firsts[np.stack([starts[is_open], ends[is_open]], axis=1)]])


def ground_of(tile: Tile, attribute: str = "POSITION") -> Array:
    assert tile.glb
    return tile.glb.corners("terrain", attribute)


class ExportTest(PlacedTest):
    def picture_world(self, columns: int, rows: int, *flags: str) -> Any:
        Image.fromarray((ripples(columns, rows) * 4).astype(np.uint16)).save(self.folder / "land.png")
        return self.report("bake", "land.png", "--lod", "-o", "land.tbk", *flags)

    def tileset(self, *flags: str) -> Tile:
        self.terrabake("export", "land.tbk", "-o", "out/tileset.json", *flags)
        root = read_tileset(self.folder / "out/tileset.json")
        for tile in root.family():
            points = np.concatenate([each.glb.points() for each in tile.family() if each.glb])
            reach = np.abs(tile.within_box(points)).max(axis=0)
            self.assertLessEqual(reach.max(), 1, f"{tile.path} misses its content")
            self.assertGreater(reach.max(), 0.9, f"{tile.path} is loose")
            self.assertTrue(all(child.error <= tile.error for child in tile.children))
        return root

    def assert_follows_survey(self, root: Tile, heights: Array, west: float, north: float, cell: float) -> None:
        """Each tile is within its stated error of the samples, in the middle of its faces and edges too."""
        rows, columns = heights.shape
        for tile in root.family():
            assert tile.glb
            corners = tile.glb.corners("terrain", parts=slice(None) if tile is root else WITHOUT_SKIRTS)
            longitude, latitude, height = geodetic(np.concatenate([corners.mean(axis=1), corners[:, :2].mean(axis=1)]))
            x, z = ((longitude - west + 90) % 360 - 90) / cell, (north - latitude) / cell
            self.assertTrue(x.min() > -0.05 and x.max() < columns - 0.95 and z.min() > -0.05 and z.max() < rows - 0.95)
            left, back = np.clip(x.astype(int), 0, columns - 2), np.clip(z.astype(int), 0, rows - 2)
            near = np.array([heights[back + j, left + i] for i in (0, 1) for j in (0, 1)])
            self.assertLessEqual(np.maximum(height - near.max(axis=0), near.min(axis=0) - height).max(), tile.error)


class LevelTest(ExportTest):
    def test_each_level_is_one_sheet_within_its_error(self) -> None:
        baked = self.picture_world(602, 271, "--size", "601x270cm", "--max-error", "2mm", *BARE)
        self.assertEqual(baked["levels"], 3)
        for level in range(3):
            report = self.report("export", "land.tbk", "--level", level, "-o", "level.obj")
            self.assertEqual(report["max_error"], baked["level_errors"][level])
            points, faces = read_obj(self.folder / "level.obj")
            self.assertEqual(len(faces), baked["level_triangles"][level])
            self.assertFalse(upright(points[faces][:, :, [0, 2, 1]]).any())
            rim = np.abs(open_edges(points[faces]).mean(axis=1)[:, [0, 2]]) / [3.005, 1.35]
            np.testing.assert_allclose(rim.max(axis=1), 1, rtol=1e-7)
        result = self.terrabake("export", "land.tbk", "-o", "default.obj")
        self.assertIn("level 2, the finest", result.stdout)
        self.assertEqual(self.read("default.obj"), self.read("level.obj"))
        self.assert_refused(["export", "land.tbk", "--level", "3", "-o", "x.obj"], 2, "land.tbk", "to 2")

    def test_a_level_with_an_outline_and_a_base_is_a_solid_in_every_format(self) -> None:
        self.picture_world(301, 283, "--outline", "circle", "--base", "1cm", "--max-error", "1mm", "--water", "30%")
        outputs = ["-o", "a.stl", "-o", "a.tbk", "-o", "a.csv", "-o", "a.glb", "--normal-map", "a.png"]
        report = self.report("export", "land.tbk", "--level", "1", *outputs)
        self.assertTrue(is_closed(self.read("a.stl")))
        self.assertEqual(self.read("a.csv").count(b"\n") - 1, report["grass_instances"])
        self.assertGreater(min(report["grass_instances"], report["water_triangles"]), 0)
        with Image.open(self.folder / "a.png") as normals:
            self.assertGreater(normals.width, 280)
        self.assertEqual(self.report("info", "a.tbk")["triangles"], report["triangles"])


class LocalTilesTest(ExportTest):
    def test_tiles_meet_with_no_gap_or_seam_and_have_walls_only_where_they_are_hidden(self) -> None:
        baked = self.picture_world(520, 270, "--size", "519x269cm", "--max-error", "3mm", "--grass", "100")
        root = self.tileset()
        self.assertNotIn("transform", root.json)
        half = np.array([2.595, 1.345])
        for level, error in enumerate(baked["level_errors"]):
            tiles = root.level(level)
            self.assertGreaterEqual(max(tile.error for tile in tiles), error)
            corners = np.concatenate([ground_of(tile) for tile in tiles])
            ground, walls = corners[~upright(corners)], corners[upright(corners)]
            self.assertEqual(len(ground), baked["level_triangles"][level])
            np.testing.assert_allclose((np.abs(open_edges(ground).mean(axis=1)[:, :2]) / half).max(axis=1), 1, 1e-5)
            self.assertEqual(len(walls) > 0, level > 0)
            if level > 0:
                self.assertLess((np.abs(walls.mean(axis=1)[:, :2]) / half).max(), 1 - 1e-5)
                tops = {(x, y): z for x, y, z in ground.reshape(-1, 3)}
                depths = np.array([tops[x, y] - z for x, y, z in walls.reshape(-1, 3)])
                self.assertEqual(depths.min(), 0)
                self.assertGreaterEqual(depths[depths > 0].min(), error + max(baked["level_errors"][1:]))

        colours: dict[tuple[float, ...], list[Array]] = {}
        for tile in root.level(2):
            assert tile.glb
            own = tile.glb.colours_at(ground_of(tile, "TEXCOORD_0").reshape(-1, 2))
            for point, colour in dict(zip(map(tuple, ground_of(tile).reshape(-1, 3)), own)).items():
                colours.setdefault(point, []).append(colour)
        steps = [np.abs(pair[0] - pair[1]).max() for pair in colours.values() if len(pair) > 1]
        self.assertGreater(len(steps), 50)
        self.assertLess(np.mean(steps), 3)

    def test_no_tile_is_empty_beyond_an_outline(self) -> None:
        self.write("land.geojson",
                   '{"type": "Polygon", "coordinates": [[[10, 50], [10.5, 50], [10, 49.72], [10, 50]]]}')
        self.survey(ripples(530, 300), 10, 50, 0.001)
        baked = self.report("bake", "land.asc", "--lod", "--outline", "land.geojson", "-o", "land.tbk", *BARE)
        tiles = [tile for tile in self.tileset().family() if tile.glb]
        self.assertEqual(len(tiles), baked["tiles"])
        self.assertLess(baked["level_tiles"][-1], 4)
        self.assertTrue(all(len(ground_of(tile)) > 0 for tile in tiles))

    def test_a_deep_world_has_small_json_files_and_replaces_an_earlier_export_whole(self) -> None:
        baked = self.picture_world(8200, 5, "--size", "82x0.04m", "--look", "model", "--max-error", "5cm", *BARE)
        self.assertEqual(baked["levels"], 7)
        root = self.tileset()
        self.assertEqual(sum(1 for tile in root.family() if tile.glb), baked["tiles"])
        self.assertLess(len(self.read("out/tileset.json")), 8000)
        first = self.snapshot("out")
        self.tileset("--threads", "1")
        self.assertEqual(self.snapshot("out"), first)

        self.write("out/tiles/notes.txt", "mine")
        self.tileset("--level", "1")
        self.assertEqual(len(self.snapshot("out")), 5)
        damaged = bytearray(self.read("land.tbk"))
        damaged[-20] ^= 1
        self.write("land.tbk", damaged)
        self.assert_refused(["export", "land.tbk", "-o", "out/tileset.json"], 1, "land.tbk", "damaged")

    def test_a_name_stays_text_in_an_address(self) -> None:
        self.heightmap("land.png")
        self.terrabake("bake", "land.png", "-o", "a #1%.json", *BARE)
        self.assertEqual(read_tileset(self.folder / "a #1%.json").path.parents[2].name, "a #1%-tiles")


class GlobeTest(ExportTest):
    def test_a_raised_model_lands_at_true_scale_and_elevation(self) -> None:
        heights = ripples(70, 50)
        self.survey(heights, -113.1, 37.3, 0.002)
        self.terrabake("bake", "land.asc", "--exaggeration", "3", "--max-error", "0.1mm", "--maps", "64",
                       "-o", "land.tbk")
        result = self.terrabake("export", "land.tbk", "-o", "out/tileset.json")
        self.assertIn("no grass", result.stderr)
        self.assertIn("ellipsoid", result.stdout)
        root = self.tileset()
        self.assertLess(root.error, 0.6)
        longitude, latitude, height = geodetic(ground_of(root).reshape(-1, 3))
        column, row = (longitude + 113.1) / 0.002, (37.3 - latitude) / 0.002
        on_sample = np.hypot(column - column.round(), row - row.round()) < 0.001
        self.assertGreater(on_sample.mean(), 0.9)
        wanted = heights[row.round().astype(int), column.round().astype(int)]
        np.testing.assert_allclose(height[on_sample], wanted[on_sample], atol=root.error)

        assert root.glb
        corners = ground_of(root)
        faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        normals = root.glb.directions(ground_of(root, "NORMAL").mean(axis=1))
        self.assertGreater(np.median((faces * normals).sum(axis=1) / np.linalg.norm(faces, axis=1)), 0.9995)

        # EGM96 has sea level 23 m under the ellipsoid in south-west Utah.
        for geoid, lift, slack in (("--geoid=-50m", -50, 0.01), ("--geoid=egm96", -23, 1)):
            raised = geodetic(ground_of(self.tileset(geoid)).reshape(-1, 3))[2]
            self.assertAlmostEqual(raised.max() - height.max(), lift, delta=slack)

    def test_a_flat_continent_follows_the_curve_across_longitude_180(self) -> None:
        heights = np.full((100, 300), 200.0)
        heights[40:44, 150:154] = 1500
        self.survey(heights, 150, 70, 0.25)
        self.terrabake("bake", "land.asc", "--lod", "--water", "off", "-o", "land.tbk", *BARE)
        root = self.tileset()
        self.assertLess(root.error, 10_000)
        self.assert_follows_survey(root, heights, 150, 70, 0.25)
        west, east = (tile.glb.corners("terrain", parts=WITHOUT_SKIRTS) for tile in root.level(1) if tile.glb)
        longitude, latitude, _ = geodetic(open_edges(np.concatenate([west, east])).mean(axis=1))
        from_rim = np.abs([longitude % 360 - 150, longitude % 360 - 224.75, latitude - 70, latitude - 45.25])
        self.assertLess(from_rim.min(axis=0).max(), 0.02)
