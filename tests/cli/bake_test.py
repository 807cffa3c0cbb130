"""The contract of bake, info and export."""

import os
import pty
import re
import subprocess

import numpy as np
from PIL import Image

from program import BARE, BARE_KEYS, PROGRAM, PYRAMID, ProgramTest, linux_only, read_obj

FIGURES = ["format_version", "size", "grid", "vertices", "triangles", "strip_indices", "chunks", "max_error",
           "rms_error", "height_step", "layers", "grass_instances", "bytes"]


def vertical_errors(samples, height, points, faces):
    """From each sample to the mesh, by barycentric interpolation. NaN where no triangle covers one."""
    rows, columns = samples.shape
    low, high = points.min(axis=0), points.max(axis=0)
    plan = np.rint((points - low)[:, [0, 2]] / (high - low)[[0, 2]] * [columns - 1, rows - 1])
    grid = np.stack([*np.meshgrid(range(columns), range(rows)), np.ones(samples.shape)], axis=-1)
    mesh = np.full(samples.shape, np.nan)
    for face in faces:
        weights = grid @ np.linalg.inv(np.column_stack([plan[face], np.ones(3)]))
        inside = (weights > -1e-9).all(axis=-1)
        mesh[inside] = weights[inside] @ points[face, 1]
    return np.abs(mesh - samples / 65535 * height)


class Bake(ProgramTest):
    def setUp(self):
        super().setUp()
        self.samples = self.heightmap("hills.png")

    def bake(self, *flags):
        return self.report("bake", "hills.png", *BARE, *flags)

    def test_defaults_and_info_agree(self):
        self.heightmap("maps/Große Alm.v2.PNG", 65, 33)
        baked = self.report("bake", "maps/Große Alm.v2.PNG")
        described = self.report("info", "Große Alm.v2.tbk")
        self.assertEqual({key: baked[key] for key in FIGURES}, {key: described[key] for key in FIGURES})
        np.testing.assert_allclose(baked["size"], [1, 0.15, 0.5])
        self.assertEqual(baked["grid"], [65, 33])
        self.assertEqual(baked["grass_instances"], 4000)
        self.assertGreaterEqual(len(baked["layers"]), 3)
        self.assertEqual(baked["bytes"]["total"], len(self.read("Große Alm.v2.tbk")))
        self.assertTrue(all(baked["seconds"][stage] > 0 for stage in ["read", "resample", "mesh", "total"]))

    def test_resolution_counts_vertices_per_centimetre(self):
        report = self.bake("--size", "100x60cm", "--resolution", "4", "--mesh", "grid")
        self.assertEqual(report["grid"], [401, 241])
        self.assertEqual((report["vertices"], report["triangles"]), (401 * 241, 400 * 240 * 2))
        self.assertGreater(report["stored_vertices"], report["vertices"])
        self.assertIn("100,000", report["warnings"][0])

    def test_the_bound_holds_in_the_stored_file(self):
        for bound, metres in [("0.5%", 0.001), ("3mm", 0.003)]:
            with self.subTest(bound):
                report = self.bake("--height", "20cm", "--max-error", bound)
                self.terrabake("export", "hills.tbk", "-o", "hills.obj")
                points, faces = read_obj(self.folder / "hills.obj")
                errors = vertical_errors(self.samples, 0.2, points, faces)
                self.assertEqual(len(faces), report["triangles"])
                self.assertLessEqual(report["max_error"], metres)
                self.assertGreater(report["max_error"], metres / 2)
                self.assertAlmostEqual(errors.max(), report["max_error"], delta=1e-7)
                self.assertAlmostEqual(np.sqrt(np.mean(errors**2)), report["rms_error"], delta=1e-7)

    def test_the_cap_counts_the_base(self):
        report = self.bake("--max-triangles", "0.4k", "--base", "1cm", "-o", "solid.obj")
        points, faces = read_obj(self.folder / "solid.obj")
        self.assertEqual(len(faces), report["triangles"])
        self.assertTrue(388 <= len(faces) <= 400, len(faces))
        self.assertAlmostEqual(points[:, 1].min(), -0.01, delta=report["height_step"])

    def test_a_negative_range_sets_the_scale(self):
        self.bake("--range", "-65535:65535", "--height", "20cm", "--mesh", "grid", "-o", "tile.obj")
        heights = read_obj(self.folder / "tile.obj")[0][:, 1]
        np.testing.assert_allclose([heights.min(), heights.max()], [0.1, 0.2], atol=1e-5)

    def test_tiles_are_warned_of_what_would_part_them(self):
        for flags, count in [([], 1), (["--max-error", "1mm"], 0), (["--max-error", "1mm", "--blur", "1"], 1),
                             (["--max-error", "1cm", "--max-triangles", "1k"], 1), (["--mesh", "grid"], 0)]:
            warnings = self.bake("--range", "0:65535", *flags)["warnings"]
            self.assertEqual(sum("neighbouring tiles" in warning for warning in warnings), count, flags)

    def test_bytes_depend_on_the_seed_and_not_on_threads(self):
        self.heightmap("wide.png", 300, 140)
        for name, threads, seed in [("a", 1, 7), ("b", 5, 7), ("c", 2, 8)]:
            self.terrabake("bake", "wide.png", "--max-triangles", "3k", "--maps", "64", "--grass", "300",
                           "--threads", threads, "--seed", seed, "-o", f"{name}.tbk")
        self.assertEqual(self.read("a.tbk"), self.read("b.tbk"))
        self.assertNotEqual(self.read("a.tbk"), self.read("c.tbk"))

    def test_export_gives_what_bake_gives(self):
        def outputs(folder):
            (self.folder / folder).mkdir()
            return [*(f"-o{folder}/t.{extension}" for extension in ["TBK", "glb", "Obj", "stl", "csv"]),
                    f"--normal-map={folder}/n.png", f"--weight-map={folder}/w.png"]

        report = self.report("bake", "hills.png", "--materials", "plain", "--maps", "30", *outputs("baked"))
        self.terrabake("export", "baked/t.TBK", *outputs("exported"))
        self.assertEqual(self.snapshot("baked"), self.snapshot("exported"))
        self.assertEqual([file["bytes"] for file in report["outputs"]],
                         [len(self.read(file["path"])) for file in report["outputs"]])
        self.assertEqual(self.read("baked/t.glb")[:4], b"glTF")
        self.assertEqual(len(self.read("baked/t.stl")), 84 + 50 * report["triangles"])
        self.assertEqual(self.read("baked/t.csv").count(b"\n"), 1 + report["grass_instances"])
        with Image.open(self.folder / "baked/n.png") as normals:
            self.assertEqual(normals.size, (32, 20))

        self.terrabake("bake", "hills.png", "-o", "undressed.obj")
        self.assertEqual(self.read("undressed.obj"), self.read("baked/t.Obj"))
        self.terrabake("bake", "hills.png", "--materials", "plain", "--maps", "30", "-o", "alone.tbk")
        self.assertEqual(self.read("alone.tbk"), self.read("baked/t.TBK"))

    def test_plain_glb_defaults_come_to_ten_thousand_triangles(self):
        self.heightmap("wide.png", 129, 129)
        for flags in [[], ["--grass", "off"], ["--grass", "1000"], ["--max-triangles", "3k"]]:
            report = self.report("bake", "wide.png", "--glb-plain", "--maps", "off", "--effort", "fast", *flags)
            self.assertTrue(9700 <= report["triangles"] + report["grass_triangles"] <= 10000, flags)

    def test_says_when_a_plain_glb_has_no_room_for_grass(self):
        self.heightmap("wide.png", 129, 129)
        words = ["bake", "wide.png", "--glb-plain", "--maps", "off", "--effort", "fast"]
        report = self.report(*words, "--max-triangles", "12k")
        self.assertEqual((report["grass_triangles"], report["inferred"]["grass"]["flag"]), (0, "--grass"))
        self.assertNotIn("grass", self.report(*words)["inferred"])

    def test_the_advice_on_a_plain_glb_with_too_many_triangles_works(self):
        self.heightmap("wide.png", 81, 81)
        self.terrabake("bake", "wide.png", "--mesh", "grid", "-o", "wide.obj")
        for source, kind in [("wide.png", "grid"), ("wide.obj", "keep")]:
            words = ["bake", source, "--mesh", kind, "--materials=plain", "--maps=off", "--glb-plain", "-o", "t.glb"]
            [warning] = self.report(*words)["warnings"]
            advice = warning.split("bake with ")[1].replace(" and ", " ").split()
            self.assertEqual(self.report(*words, *advice)["warnings"], [])

    def test_a_kept_mesh_has_no_grid(self):
        self.write("pyramid.obj", PYRAMID)
        report = self.report("bake", "pyramid.obj", "--mesh", "keep", "--size", "source", *BARE)
        self.assertEqual((report["vertices"], report["triangles"], report["grid"]), (5, 4, [0, 0]))
        np.testing.assert_allclose(report["size"], [2, 0.5, 2])

    def test_a_single_wall_is_kept(self):
        self.write("wall.obj", "v 0 0 7\nv 4 0 7\nv 4 2 7\nv 0 2 7\nf 1 2 3 4\n")
        outputs = [f"-ot.{extension}" for extension in ["tbk", "glb", "obj", "stl"]]
        self.terrabake("bake", "wall.obj", "--mesh", "keep", "--up", "y", *BARE, *outputs)
        self.terrabake("preview", "t.tbk", "--size", "32x20", "-o", "t.png")
        np.testing.assert_allclose(self.report("info", "t.tbk")["size"], [1, 0.5, 0])
        points, _ = read_obj(self.folder / "t.obj")
        np.testing.assert_allclose([points.min(0), points.max(0)], [[-0.5, 0, 0], [0.5, 0.5, 0]])

    def test_grass_on_a_kept_mesh_follows_the_layers_as_they_are_drawn(self):
        # One face rises along X. Its low end is turf, and the band of turf near its top has no vertex to show it.
        self.write("ramp.obj", "v -1 0 -1\nv -1 0 1\nv 1 0.2 1\nv 1 0.2 -1\nf 1 2 3 4\n")
        hard = "softness = 0\nnoise = 0\n"
        self.write("set.toml", f"[[layer]]\n[[layer]]\ngrass = 1\nheight.below = '10%'\n{hard}"
                   f"[[layer.also]]\nheight = {{ above = '75%', below = '90%' }}\n{hard}")
        self.terrabake("bake", "ramp.obj", "--mesh", "keep", "--materials", "set.toml", "--grass=500", "-o", "t.csv")
        along = np.loadtxt(self.folder / "t.csv", delimiter=",", skiprows=1)[:, 0] + 0.5
        self.assertEqual(len(along), 500)
        self.assertTrue(0.5 < along.max() < 0.7, along.max())

    def test_a_config_equals_its_flags_and_flags_win(self):
        self.heightmap("recipes/mask.png")
        self.write("recipes/small.toml", "\ufeffsize = '600 mm'\r\nmax_triangles = 300\r\ninvert = true\r\n"
                   "grass = 50\r\ngrass-scale = [0.5, 2]\r\ngrass-mask = 'mask.png'\r\nmaps = false\r\n"
                   "output = 'own.tbk'\r\nquiet = true\r\n")
        flags = ["--size=60cm", "--grass=50", "--grass-scale=0.5:2", "--grass-mask=recipes/mask.png", "--maps=off"]
        self.assertEqual(self.terrabake("bake", "hills.png", "--config", "recipes/small.toml").stdout, "")
        self.terrabake("bake", "hills.png", *flags, "--max-triangles=300", "--invert")
        self.assertEqual(self.read("recipes/own.tbk"), self.read("hills.tbk"))

        self.terrabake("bake", "hills.png", "--max-triangles=200", "--invert=false", "-o", "over.tbk",
                       "--config", "recipes/small.toml")
        self.terrabake("bake", "hills.png", *flags, "--max-triangles=200")
        self.assertEqual(self.read("over.tbk"), self.read("hills.tbk"))
        self.assertNotEqual(self.read("recipes/own.tbk"), self.read("hills.tbk"))

    def test_results_and_warnings_take_their_own_streams(self):
        result = self.terrabake("bake", "hills.png", *BARE, "--range", "0:65535")
        self.assertIn("33 x 21, 693 vertices", result.stdout)
        self.assertRegex(result.stderr, r"\Aterrabake: warning: neighbouring [^\n]*\n\Z")
        quiet = self.terrabake("bake", "hills.png", *BARE, "--quiet")
        self.assertEqual((quiet.stdout, quiet.stderr), ("", ""))

    def test_an_stl_that_cannot_be_printed_says_so(self):
        self.write("closed.obj", PYRAMID + "f 1 2 3 4\n")
        self.write("open.obj", PYRAMID)
        for words, count in [("hills.png", 1), ("hills.png --base 2mm", 0), ("open.obj --mesh keep", 1),
                             ("closed.obj --mesh keep --up y", 0)]:
            warnings = self.terrabake("bake", *words.split(), "-o", "t.stl").stderr
            self.assertEqual(warnings.count("printed"), count, words)
        self.bake()
        self.assertIn("--base", self.report("export", "hills.tbk", "-o", "t.stl")["warnings"][0])

    def test_a_file_that_is_dropped_is_named(self):
        self.write("a.toml", "")
        self.write("b.toml", "")
        [warning] = self.bake("--config", "a.toml", "--config", "b.toml", "--materials", "plain", "--seed=1",
                              "--seed=2", "-o", "a.tbk", "-o", "b.tbk")["warnings"]
        self.assertRegex(warning, "--config .* a.toml is ignored")

    def test_the_look_follows_the_size(self):
        for flags, look in [("--size 19m", "model"), ("--size 20m", "life"), ("--size 20m --look model", "model"),
                            ("--size 20m --format 1", "model"), ("--look life", "life")]:
            self.assertEqual([self.bake(*flags.split())["look"], self.report("info", "hills.tbk")["look"]], [look] * 2)
        self.assert_refused(["bake", "hills.png", "--look", "life", "--format", "1"], 2, "--look", "format 1")

    def test_eight_layers_are_reported_and_have_their_weight_maps(self):
        bands = "".join(f"[[layer]]\nname = 'band {i}'\nheight.above = '{i * 11}%'\n" for i in range(1, 8))
        self.write("set.toml", "[[layer]]\nname = 'band 0'\n" + bands)
        report = self.report("bake", "hills.png", "--materials", "set.toml", "--grass", "off",
                             "--weight-map", "lower.png", "--upper-weight-map", "upper.png")
        self.assertEqual(report["layers"], [f"band {i}" for i in range(8)])
        weights = np.dstack([np.array(Image.open(self.folder / name), int) for name in ["lower.png", "upper.png"]])
        np.testing.assert_array_equal(weights.sum(axis=2), 255)
        self.assertEqual(set(weights.argmax(axis=2).flat), set(range(8)))

    @linux_only("escape codes to erase a line")
    def test_a_terminal_shows_progress_and_is_left_clean(self):
        screen, terminal = pty.openpty()
        self.terrabake("bake", "hills.png", *BARE, stderr=terminal, env={**os.environ, "TERM": "xterm"})
        os.close(terminal)
        shown = b""
        with open(screen, "rb", buffering=0) as stream, self.assertRaises(OSError):
            while True:
                shown += stream.read(4096)
        self.assertIn(b"Meshing", shown)
        self.assertTrue(shown.endswith(b"\r\x1b[K"))

    @linux_only("such names")
    def test_any_name_stays_text_in_json(self):
        for name, shown in [('é "q"\\\n', 'é "q"\\\n'), (os.fsdecode(b"caf\xe9s"), "caf\ufffds")]:
            self.heightmap(f"{name}.png")
            self.assertEqual(self.report("bake", f"{name}.png", *BARE)["input"], f"{shown}.png")
            self.assertTrue((self.folder / f"{name}.tbk").exists())

    @linux_only("modes")
    def test_an_output_keeps_its_link_and_its_mode(self):
        self.write("store/real.tbk", "old").chmod(0o640)
        (self.folder / "link.tbk").symlink_to("store/real.tbk")
        self.bake("-o", "link.tbk")
        self.assertTrue((self.folder / "link.tbk").is_symlink())
        self.assertEqual((self.folder / "store/real.tbk").stat().st_mode & 0o777, 0o640)
        self.terrabake("info", "store/real.tbk")

    @linux_only("colon in a name")
    def test_make_and_ninja_follow_the_depfile(self):
        mask = "art #1/$5: mask.png"
        self.heightmap(mask)
        self.write("r.toml", f"{BARE_KEYS}grass-mask = '{mask}'\n")
        command = f"'{PROGRAM}' bake hills.png --config r.toml -o t.tbk --depfile t.d"
        self.write("Makefile", f"t.tbk:\n\t{command}\n-include t.d\n")
        self.write("build.ninja", f"rule bake\n  command = {command}\n  depfile = t.d\nbuild t.tbk: bake\n")

        def bakes(tool):
            done = subprocess.run([tool], cwd=self.folder, capture_output=True, text=True, check=True)
            return "wrote" in done.stdout

        for tool in ["make", "ninja"]:
            self.assertEqual([bakes(tool), bakes(tool)], [True, False], tool)
            for name in [mask, "r.toml", "hills.png"]:
                os.utime(self.folder / name, (4e9, 4e9))
                self.assertTrue(bakes(tool), (tool, name))
                os.utime(self.folder / name, (1e9, 1e9))
                self.assertFalse(bakes(tool), (tool, name))


class Help(ProgramTest):
    def test_help_manual_and_completions_have_every_flag(self):
        self.assertRegex(self.terrabake("--version").stdout, r"\Aterrabake \d+\.\d+\.\d+\n\Z")
        texts = [self.terrabake("--man-page").stdout.replace("\\-", "-")]
        texts += [self.terrabake("--completion", shell).stdout for shell in ["bash", "zsh", "fish"]]
        overview = self.terrabake("--help").stdout
        for command in ["bake", "info", "locate", "export", "preview", "batch", "deploy"]:
            self.assertIn(f"terrabake {command} ", overview)
            page = self.terrabake(command, "--help").stdout
            flags = set(re.findall(r"^  (?:-\w, )?--([a-z-]+)", page, re.MULTILINE))
            self.assertTrue(flags)
            self.assertLessEqual(set(re.findall(r" --([a-z-]+)", page.split("Examples:")[1])), flags)
            for text in texts:
                self.assertLessEqual(flags, set(re.findall(r"(?:--|-l )([a-z-]+)", text)))

    def test_bash_completes_commands_flags_values_and_files(self):
        self.write("maps/my hill.png", "x")
        script = self.terrabake("--completion", "bash").stdout
        script += 'COMP_WORDS=(terrabake "$@"); COMP_CWORD=$#; _terrabake; printf "%s\\n" "${COMPREPLY[@]}"'
        for words, offers in [(["ba"], ["bake", "batch"]), (["bake", "--max-"], ["--max-error", "--max-triangles"]),
                              (["bake", "--mesh", ""], ["adaptive", "grid", "keep"]),
                              (["bake", "--materials", "de"], ["desert"]), (["bake", "maps/m"], ["maps/my hill.png"]),
                              (["bake", "maps/a.png", "--ef"], ["--effort"]), (["export", "-o", "ma"], ["maps"])]:
            done = subprocess.run(["bash", "-c", script, "bash", *words], cwd=self.folder, capture_output=True,
                                  text=True, check=True)
            self.assertEqual(done.stdout.splitlines(), offers)
