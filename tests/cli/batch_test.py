"""Manifests, the cache, gates, shards and reports."""

import base64
import io
import os
import shutil
from html.parser import HTMLParser
from xml.etree import ElementTree

from PIL import Image

from program import BARE, PYRAMID, BatchTest, linux_only


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


class Batch(BatchTest):
    def setUp(self):
        super().setUp()
        self.maps("abc")
        self.manifest()

    def test_gives_the_bytes_of_single_bakes(self):
        self.write("scans/cave.obj", PYRAMID)
        self.manifest('[[terrain]]\ninput = "maps/*.png"\n[[terrain]]\ninput = "scans/cave.obj"\nmesh = "keep"\n'
                      'size = "2m"\nformats = ["tbk", "stl"]\n', 'max-error = "1%"\nsize = "5m"')
        self.report("batch", "../all.toml", "--threads", "3", cwd=self.folder / "maps")
        self.terrabake("bake", "maps/b.png", *BARE, "--size", "5m", "--max-error", "1%")
        self.terrabake("bake", "scans/cave.obj", *BARE, "--mesh=keep", "--size=2m", "-o", "cave.tbk", "-o", "cave.stl")
        for name in ["b.tbk", "cave.tbk", "cave.stl"]:
            self.assertEqual(self.read(f"baked/{name}"), self.read(name))
        before = self.snapshot("baked")
        self.assert_bakes(["a", "b", "c", "cave"], "--force", "--memory", "1MB")
        self.assertEqual(self.snapshot("baked"), before)

    def test_a_name_may_be_as_long_as_a_file_s(self):
        names = ["é" * 125 + last for last in "ab"]
        self.maps(names)
        self.assert_bakes(["a", "b", "c", *names])
        self.assert_bakes([])

    def test_species_are_counted_from_the_record_too(self):
        self.manifest('[[terrain]]\ninput = "maps/a.png"\nsize = "300m"\nmaterials = "alpine"\n')
        [baked], [skipped] = self.batch()["terrains"], self.batch()["terrains"]
        self.assertEqual(baked["scatter"][0], {"name": "grass", "instances": 0})
        self.assertGreater(baked["scatter"][1]["instances"], 0)
        self.assertEqual([skipped["scatter"], self.report("info", "baked/a.tbk")["scatter"]], [baked["scatter"]] * 2)

    def test_touching_and_moving_redo_nothing(self):
        first = self.batch()
        os.utime(self.folder / "maps/a.png", (4e9, 4e9))
        shutil.copytree(self.folder, self.folder / "moved [1]", copy_function=shutil.copy)
        again = self.report("batch", "moved [1]/all.toml")
        self.assertEqual(self.names(again, "skipped"), list("abc"))
        for key in ["triangles", "max_error", "bytes", "size", "layers", "mesh", "inferred"]:
            self.assertEqual(again["terrains"][1][key], first["terrains"][1][key])

    def test_each_change_redoes_its_terrain_alone(self):
        def check(name, reason):
            before = self.snapshot()
            self.assertRegex(self.terrabake("batch", "all.toml", "--dry-run").stdout,
                             rf"\Awould bake {name}: .*{reason}.*\n1 out of date")
            self.assertIn(f"{name} is out of date", self.terrabake("batch", "all.toml", "--check", status=1).stderr)
            self.assertEqual(self.snapshot(), before)
            self.assert_bakes([name])
            self.terrabake("batch", "all.toml", "--check")

        def describe(keys):
            self.manifest('[[terrain]]\ninput = "maps/*"\nexclude = "maps/c.png"\n[[terrain]]\ninput = "maps/c.png"\n'
                          + keys)

        self.assert_bakes("abc")
        times = (self.folder / "maps/a.png").stat()
        self.heightmap("maps/a.png", seed=9)
        os.utime(self.folder / "maps/a.png", ns=(times.st_atime_ns, times.st_mtime_ns))
        check("a", "a.png changed")
        (self.folder / "baked/b.tbk").unlink()
        check("b", "b.tbk is missing")
        self.write("baked/b.tbk", self.read("baked/b.tbk")[::-1])
        check("b", "damaged")
        record = "baked/terrabake-records/a.tbk.json"
        self.write(record, self.read(record).replace(b'"triangles": ', b'"triangles": 1'))
        check("a", "record")
        self.write(record, self.read(record)[:99])
        check("a", "record")
        self.maps("abcd")
        self.heightmap("maps/a.png", seed=9)
        check("d", "new")
        describe("seed = 1")
        check("c", "seed is now 1")
        describe("seed = 2")
        check("c", "from 1 to 2")
        describe("seed = 'default'")
        check("c", "to default")
        describe("")
        check("c", "no longer")

    def test_the_key_covers_every_file_drawn_on(self):
        def paint(name, colour):
            Image.new("RGB", (8, 8), colour).save(self.write(name, b""))

        self.manifest('[[terrain]]\ninput = "maps/a.png"\n[[terrain]]\ninput = "maps/b.png"\ngrass = 9\n'
                      'materials = "art/set.toml"\ngrass-mask = "mask.png"\ngrass-texture = "leaf.png"\n'
                      'grass-mesh = "tuft.obj"\n')
        self.write("art/set.toml", '[[layer]]\nname = "grass"\ntexture = "soil.png"\n')
        self.write("tuft.obj", PYRAMID)
        for name in ["art/soil.png", "mask.png", "leaf.png"]:
            paint(name, "white")
        self.assert_bakes("ab")
        for name in ["art/soil.png", "mask.png", "leaf.png"]:
            paint(name, "grey")
            self.assert_bakes("b")
        for name in ["art/set.toml", "tuft.obj"]:
            self.write(name, self.read(name) + b"# edited\n")
            self.assert_bakes("b")
        self.assert_bakes("")

    def test_one_bad_file_spoils_no_other(self):
        self.write("maps/b.png", "not a picture")
        self.manifest('[[terrain]]\ninput = "maps/*.png"\n[[terrain]]\ninput = "maps/a.png"\nname = "z"\n'
                      'materials = "gone.toml"')
        report = self.batch(status=1)
        self.assertEqual((self.names(report, "baked"), self.names(report, "failed")), (["a", "c"], ["b", "z"]))
        self.assertIn("maps/b.png", report["terrains"][1]["error"])
        errors = self.terrabake("batch", "all.toml", status=1).stderr
        self.assertRegex(errors, r"b failed: .*\n.*z failed: .*gone.*\n\Z")

    def test_gates_judge_cached_terrains_too(self):
        self.manifest('[[terrain]]\ninput = "maps/a.png"\nmax-triangles = 200\nmaterials = "alpine"\ngrass = 10\n')
        baked = self.batch()["terrains"][0]
        terrain = self.read("all.toml").decode()
        for gate, value, unit in [("bytes", baked["bytes"]["total"], ""),
                                  ("triangles", baked["triangles"] + baked["grass_triangles"], ""),
                                  ("error", int(baked["max_error"] * 1e6) + 1, "um")]:
            self.write("all.toml", f'{terrain}gate-{gate} = "{value}{unit}"')
            self.assertEqual(self.batch()["skipped"], 1)
            self.write("all.toml", f'{terrain}gate-{gate} = "{value - 1}{unit}"')
            self.assertIn(f"gate-{gate}", self.batch(status=1)["terrains"][0]["error"])
        self.assertEqual(self.batch("--force", status=1)["failed"], 1)
        self.assertEqual(self.batch("--check", status=1)["failed"], 1)

    def test_mistakes_stop_it_before_any_work(self):
        self.heightmap("other/a.png")
        good = '[[terrain]]\ninput = "maps/*.png"\n'
        for text, *mentions in [
            (good + "grasss = 5", "all.toml:3", '"grass"'), (good + 'size = "5"', "all.toml:3", "no unit"),
            ('size = "1m"\n' + good, "all.toml:1", "defaults"), ("[[terrains]]", '"terrain"'), ("", "no terrain"),
            (good + "[[terrain]]\nseed = 1", "all.toml:3", "no input"), (good + 'formats = ["fbx"]', "glb"),
            (good + '[[terrain]]\ninput = "maps/*.tif"', "all.toml:4", "matches no file"),
            (good + '[[terrain]]\ninput = "other/a.png"', "maps/a.png", "other/a.png", "baked/a.tbk"),
            ('out = "maps"\n' + good + 'formats = "png"', "also an input"), (good + 'name = "../x"', "within"),
            (good + 'name = "{stem}"', "{name}"), (good + 'gate-bytes = "much"', "all.toml:3"),
            (good + "threads = 2", "--threads"), (good + 'maps = "off"\nformats = "normal.png"', "no maps"),
        ]:
            with self.subTest(text):
                self.write("all.toml", text)
                self.assert_refused(["batch", "all.toml"], 1, *mentions)
        self.assertIn("no maps", self.batch(status=1)["error"])
        self.manifest()
        for name in ["all.toml", "maps/a.png", "baked/b.tbk"]:
            self.assert_refused(["batch", "all.toml", "--report", name], 1, name)

    def test_patterns_and_names(self):
        for name in ["maps/deep/er/a.PNG", "maps/.hidden.png", "baked/old.png", "x[1].png"]:
            self.heightmap(name)
        self.manifest('[[terrain]]\ninput = "**/*.png"\nexclude = ["x[1].png", "maps/[bc].*"]\n'
                      'name = "{folder}/{name}"')
        self.assert_bakes(["maps/a", "er/a"])
        self.assertTrue((self.folder / "baked/er/a.tbk").exists())

    def test_shards_are_stable_and_merge_by_copying(self):
        self.maps("abcdefghijkl")
        parts = []
        for index in [1, 2, 3]:
            parts.append(self.names(self.batch("--shard", f"{index}/3"), "baked"))
            (self.folder / "baked").rename(self.folder / f"shard{index}")
        self.assertEqual(sorted(sum(parts, [])), list("abcdefghijkl"))
        self.assertTrue(all(parts))
        for index in [1, 2, 3]:
            shutil.copytree(self.folder / f"shard{index}", self.folder / "baked", dirs_exist_ok=True,
                            ignore=shutil.ignore_patterns(".*"))
        self.assertEqual(self.batch("--check")["skipped"], 12)
        self.heightmap("maps/aa.png")
        self.assertEqual([self.names(self.batch("--shard", f"{index}/3"), "skipped") for index in [1, 2, 3]], parts)

    @linux_only("such names")
    def test_reports_keep_names_as_text(self):
        shutil.rmtree(self.folder / "maps")
        odd = "<img src=x> & \"it's\" ]]>"
        self.maps([odd])
        self.write(os.fsdecode(b"maps/<b>\x01\xff.png"), "not a picture")
        self.batch(status=1)
        self.assertEqual(self.batch("--junit", "ci/j.xml", "--report", "baked/index.html", status=1)["skipped"], 1)

        suite = ElementTree.parse(self.folder / "ci/j.xml").find("testsuite")
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("2", "1"))
        self.assertEqual([(case.get("name"), case.find("failure") is not None) for case in suite],
                         [("<b>\ufffd\ufffd", True), (odd, False)])

        page = Page(self.read("baked/index.html").decode())
        self.assertIn(odd, page.text)
        self.assertFalse({"b", "script", "link"} & {tag for tag, _ in page.tags})
        [source] = [attributes["src"] for _, attributes in page.tags if "src" in attributes]
        with Image.open(io.BytesIO(base64.b64decode(source.removeprefix("data:image/jpeg;base64,")))) as picture:
            darkest, lightest = picture.convert("L").getextrema()
        self.assertGreater(lightest - darkest, 50)

    @linux_only("such names")
    def test_a_name_that_is_not_utf8_is_cached(self):
        self.heightmap(os.fsdecode(b"maps/caf\xe9.png"))
        self.assertEqual([self.batch()["baked"], self.batch()["baked"]], [4, 0])
