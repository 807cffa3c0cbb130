"""--bundle: what it holds, and what it does to the folder. tests/engines/ has the shaders' tests."""

import json
import struct

import numpy as np
from PIL import Image

from program import BARE, PYRAMID, BatchTest, ProgramTest, limit_files_to, linux_only, read_obj

QUICK = ["--materials", "plain", "--maps", "16", "--grass", "off"]


def glb_nodes(path):
    """Each node's attributes and indices, by name."""
    data = path.read_bytes()
    length = struct.unpack_from("<I", data, 12)[0]
    gltf = json.loads(data[20:20 + length])

    def values(number):
        accessor = gltf["accessors"][number]
        start = 28 + length + gltf["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
        width = 1 if accessor["type"] == "SCALAR" else int(accessor["type"][3])
        kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        return np.frombuffer(data, kind, width * accessor["count"], start).reshape(-1, width)

    primitives = {node["name"]: gltf["meshes"][node["mesh"]]["primitives"][0] for node in gltf["nodes"]}
    return {name: {key: values(number) for key, number in {**part["attributes"], "indices": part["indices"]}.items()}
            for name, part in primitives.items()}


def heights_on(mesh, size, shape):
    """A height field's mesh at the points of a grid, and NaN where it has none."""
    points, faces = mesh
    x, z = np.meshgrid(np.linspace(-0.5, 0.5, shape[1]) * size[0], np.linspace(-0.5, 0.5, shape[0]) * size[2])
    heights = np.full(shape, np.nan)
    for a, b, c in points[faces]:
        def area(p, q):
            return (p[2] - z) * (q[0] - x) - (p[0] - x) * (q[2] - z)
        shares = np.stack([area(b, c), area(c, a), area(a, b)], -1)
        shares /= shares.sum(-1, keepdims=True)
        inside = shares.min(-1) > -1e-5
        heights[inside] = shares[inside] @ [a[1], b[1], c[1]]
    return heights


class BundleTest(ProgramTest):
    def manifest(self, folder="out"):
        return json.loads(self.read(f"{folder}/terrain.json"))

    def picture(self, name, folder="out"):
        with Image.open(self.folder / folder / name) as picture:
            return np.array(picture)

    def metres(self, key="samples", folder="out"):
        manifest = self.manifest(folder)
        low, high = manifest["height_range"]
        return low + self.picture(manifest[key], folder) * ((high - low) / 65535)

    def collision_error(self, truth, folder="out"):
        manifest = self.manifest(folder)
        collider = read_obj(self.folder / folder / manifest["collision"])
        self.assertEqual(len(collider[1]), manifest["collision_triangles"])
        return np.abs(heights_on(collider, manifest["size"], truth.shape) - truth)


class ContentTest(BundleTest):
    def test_bake_has_every_sample_and_export_the_mesh(self):
        samples = self.heightmap("hills.png", 33, 33)
        report = self.report("bake", "hills.png", *QUICK, "--max-triangles", 60, "--bundle", "out", "-o", "hills.tbk")
        manifest = self.manifest()
        self.assertEqual(sorted(self.snapshot("out")), sorted([*manifest["files"], "terrain.json"]))
        self.assertEqual(report["outputs"][1], {"path": "out", "bytes": sum(map(len, self.snapshot("out").values()))})
        np.testing.assert_array_equal(self.picture(manifest["heightmap"]), samples)
        self.assertEqual(self.read("out/" + manifest["heightmap_raw"]), samples.astype("<u2").tobytes())

        self.terrabake("export", "hills.tbk", "--bundle", "again/", "--threads", 1)
        ground = glb_nodes(self.folder / "again/mesh.glb")["ground"]
        mesh = heights_on((ground["POSITION"], ground["indices"].reshape(-1, 3)), manifest["size"], samples.shape)
        np.testing.assert_allclose(self.metres(folder="again"), mesh, atol=3e-6)
        self.assertAlmostEqual(np.abs(mesh - self.metres()).max(), manifest["max_error"], delta=3e-6)
        self.assertEqual([manifest["heights_from"], self.manifest("again")["heights_from"]], ["source", "mesh"])
        for name in ["mesh.glb", "colour.png", "normal.png", "shaders/terrabake.hlsl"]:
            self.assertEqual(self.read("again/" + name), self.read("out/" + name))

    def test_the_importers_numbers_give_the_same_land(self):
        x, z = np.meshgrid(np.linspace(0, 1, 140), np.linspace(0, 1, 40))
        Image.fromarray(np.rint((3 * x + z) / 4 * 65535).astype(np.uint16)).save(self.folder / "ramp.png")
        self.terrabake("bake", "ramp.png", *QUICK, "--size", "8x2m", "--height", "1m", "--bundle", "out")
        manifest = self.manifest()
        self.assertEqual(self.picture(manifest["samples"]).shape, (40, 140))

        def ramp(east, south):
            return (3 * (east / 8 + 0.5) + south / 2 + 0.5) / 4

        unity = manifest["unity"]
        self.assertEqual(unity["resolution"], 257)
        levels = np.frombuffer(self.read("out/heightmap.raw"), "<u2").reshape(257, 257)
        levels = levels[::-1] if unity["flip_vertically"] else levels
        along = [unity["position"][axis] + unity["size"][axis] * np.linspace(0, 1, 257) for axis in (0, 2)]
        east, north = np.meshgrid(*along)
        metres = unity["position"][1] + levels / 65535 * unity["size"][1]
        np.testing.assert_allclose(metres, ramp(east, -north), atol=1e-4)

        unreal = manifest["unreal"]
        levels = self.picture(unreal["heightmap"]).astype(float)
        quads = unreal["section_size"] * unreal["sections_per_component"]
        self.assertEqual([count * quads + 1 for count in unreal["components"]], [190, 64])
        self.assertEqual(levels.shape, (64, 190))
        self.assertEqual(self.picture(unreal["weights"][0]).shape, (64, 190))
        along = [(np.arange(n) - (n - 1) / 2) * step / 100 for n, step in zip(unreal["resolution"], unreal["scale"])]
        centimetres = unreal["location"][2] + (levels - 32768) / 128 * unreal["scale"][2]
        np.testing.assert_allclose(centimetres / 100, ramp(*np.meshgrid(*along)), atol=1e-4)

    def test_the_collider_keeps_its_own_bound(self):
        self.heightmap("hills.png", 41, 29)
        bake = ["bake", "hills.png", *QUICK, "--max-error", "0.5mm", "--base", "1cm", "-o", "hills.tbk"]
        self.terrabake(*bake, "--bundle", "out", "--collision-error", "3mm")
        self.terrabake("export", "hills.tbk", "--bundle", "again", "--collision-error", "2%")
        for folder in ["out", "again"]:
            manifest = self.manifest(folder)
            self.assertLessEqual(self.collision_error(self.metres(), folder).max(), manifest["collision_error"] + 3e-6)
            self.assertLessEqual(manifest["collision_error"], 0.003)
            self.assertLess(manifest["collision_triangles"], manifest["triangles"] / 2)
        refused = ["export", "hills.tbk", "--bundle", "out", "--collision-error", "0.1mm"]
        self.assert_refused(refused, 1, "--collision-error", "or more")

    def test_an_outline_ends_the_collider_and_makes_holes(self):
        self.heightmap("hills.png", 33, 33)
        self.terrabake("bake", "hills.png", *BARE, "--outline", "circle", "--max-error", "0.3%", "--bundle", "out")
        manifest = self.manifest()
        error = self.collision_error(self.metres())
        radius = np.hypot(*np.meshgrid(*[np.linspace(-1, 1, 33)] * 2))
        self.assertLessEqual(error[radius < 0.97].max(), manifest["collision_error"] + 3e-6)
        self.assertTrue(np.isnan(error[radius > 1.03]).all())
        self.assertLess(manifest["collision_triangles"], manifest["triangles"])
        self.assertAlmostEqual(1 - self.picture(manifest["holes"]).mean() / 255, np.pi / 4, delta=0.02)

    def test_layers_of_any_name_stay_in_the_folder_and_their_weights_add_up(self):
        self.heightmap("hills.png")
        names = ["../../up", "/root", "C:\\x", 'q"uo\nte', "Ünï", "CON"]
        layers = [f'[[layer]]\nname = {json.dumps(name)}\ntint = "808080"\n' for name in names]
        rules = [""] + [f'height = {{ above = "{15 * i}%" }}\n' for i in range(1, len(names))]
        self.write("odd.toml", "".join(layer + rule for layer, rule in zip(layers, rules)))
        for maps in ["16", "off"]:
            self.terrabake("bake", "hills.png", "--materials", "odd.toml", "--maps", maps, "--grass", "off",
                           "-o", "hills.tbk", "--bundle", "deep/out")
            manifest = self.manifest("deep/out")
            self.assertEqual([layer["name"] for layer in manifest["layers"]], names)
            for name in manifest["files"]:
                self.assertRegex(name, r"^([\w~-]+/)*[\w-]+\.\w+$")
            self.assertEqual(len(self.snapshot()), len(manifest["files"]) + 4)
            weights = np.dstack([self.picture(name, "deep/out") for name in manifest["weights"]])[..., :len(names)]
            self.assertEqual(set(weights.sum(-1).flat), {255})
            self.assertTrue(all(weights.max((0, 1)) > 100))

    def test_a_kept_mesh_is_seen_from_above_and_a_wall_is_no_fault(self):
        self.write("pyramid.obj", PYRAMID)
        self.terrabake("bake", "pyramid.obj", "--mesh", "keep", "--size", "source", "--grass", 20, "--bundle", "out")
        manifest = self.manifest()
        x, z = np.meshgrid(*[np.linspace(-1, 1, manifest["heightmap_size"][0])] * 2)
        np.testing.assert_allclose(self.metres("heightmap"), 0.5 - np.maximum(abs(x), abs(z)) / 2, atol=1e-4)
        self.assertEqual([manifest["shaded_by"], manifest["collision_triangles"]], ["vertices", 4])
        np.testing.assert_allclose(glb_nodes(self.folder / "out/mesh.glb")["ground"]["_WEIGHTS"].sum(1), 1, atol=1e-6)
        grass = manifest["scatter"][0]
        table = np.loadtxt(self.folder / "out" / grass["table"], delimiter=",", skiprows=1)
        self.assertEqual(table.shape, (grass["instances"], 11))

        self.write("wall.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.terrabake("bake", "wall.obj", "--mesh", "keep", "--up", "y", "--materials", "plain", "--bundle", "out")
        self.assertEqual(self.manifest()["collision_triangles"], 1)

    def test_a_world_gives_its_finest_level(self):
        self.heightmap("hills.png", 300, 70)
        report = self.report("bake", "hills.png", *QUICK[:2], "--grass", "off", "--lod", "--max-error", "0.1%",
                             "-o", "world.tbk", "--bundle", "out")
        self.assertGreater(report["levels"], 1)
        self.terrabake("export", "world.tbk", "--bundle", "again")
        truth = np.array(Image.open(self.folder / "hills.png")) / 65535 * self.manifest()["size"][1]
        for folder in ["out", "again"]:
            self.assertLessEqual(np.abs(self.metres(folder=folder) - truth).max(), report["max_error"] + 1e-5)


class FolderTest(BundleTest):
    def setUp(self):
        super().setUp()
        self.heightmap("hills.png", 9, 9)
        self.bake = ["bake", "hills.png", *QUICK, "-o", "hills.tbk", "--bundle"]

    def test_only_an_earlier_bundle_is_replaced(self):
        self.write("papers/thesis.txt", "years of work")
        self.write("game/terrain.json", '{"files": ["level.txt"]}')
        self.write("nested/terrain.json", "[" * 100000)
        for folder in ["papers", "game", "nested"]:
            self.assert_refused([*self.bake, folder], 1, folder, "no earlier bundle")
        self.assert_refused([*self.bake, "papers/thesis.txt"], 1, "is a file")
        self.assert_refused([*self.bake, "."], 2, "current folder")
        self.assert_refused([*self.bake, "out", "-o", "out/hills.glb"], 2, "beside")
        (self.folder / "empty").mkdir()
        self.terrabake(*self.bake, "empty")
        self.assertEqual(self.manifest("empty")["version"], 1)

    def test_replacing_drops_its_own_old_files_and_keeps_all_others(self):
        self.terrabake(*self.bake, "out", "--water", "30%")
        manifest = self.manifest()
        self.assertIn("water.png", manifest["files"])
        outside = self.write("outside.txt", "safe")
        manifest["files"] += ["../outside.txt", str(outside)]
        self.write("out/terrain.json", json.dumps(manifest))
        others = {"mesh.glb.meta": b"guid", "notes/today.txt": b"mine"}
        for name, content in others.items():
            self.write("out/" + name, content)

        self.terrabake(*self.bake, "out")
        self.terrabake(*self.bake, "fresh")
        self.assertEqual(self.snapshot("out"), {**self.snapshot("fresh"), **others})
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()),
                         ["fresh", "hills.png", "hills.tbk", "out", "outside.txt"])

        self.write("out/water.png", "mine too")
        self.assert_refused([*self.bake, "out", "--water", "30%"], 1, "water.png", "move it")
        self.assert_refused(["bake", "out/heightmap.png", "--bundle", "out"], 1, "replace the input")

    @linux_only("limit on a file's size")
    def test_a_failure_leaves_the_earlier_bundle_or_none(self):
        self.terrabake(*self.bake, "out")
        self.heightmap("hills.png", 9, 9, seed=1)
        for folder in ["out", "new"]:
            self.assert_refused([*self.bake, folder], 1, "cannot write", preexec_fn=limit_files_to(100_000))
        self.assertFalse((self.folder / "new").exists())


class BatchFormatTest(BatchTest):
    def test_a_bundle_is_redone_only_if_one_of_its_files_is_not_as_it_was(self):
        self.maps("ab", columns=9, rows=9)
        self.manifest(defaults='formats = ["bundle"]\n')
        first = self.batch()
        self.terrabake("bake", "maps/a.png", *BARE, "--bundle", "single")
        self.assertEqual(self.snapshot("baked/a-bundle"), self.snapshot("single"))

        self.write("baked/a-bundle/mesh.glb.meta", "guid")
        again = self.batch()
        self.assertEqual(self.names(again, "skipped"), ["a", "b"])
        self.assertEqual(again["terrains"][1]["outputs"], first["terrains"][1]["outputs"])
        (self.folder / "baked/b-bundle/normal.png").unlink()
        self.assert_bakes("b")

    def test_no_terrain_may_lie_in_another_s_bundle(self):
        self.maps("ab", columns=9, rows=9)
        self.manifest('[[terrain]]\ninput = "maps/a.png"\nformats = ["bundle"]\n'
                      '[[terrain]]\ninput = "maps/b.png"\nname = "a-bundle/b"\n')
        self.assert_refused(["batch", "all.toml"], 1, "would lie in")
