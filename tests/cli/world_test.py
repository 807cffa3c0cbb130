"""--lod: its report, shards, resuming and refusals."""

import shutil

from program import BARE, BatchTest, limit_files_to

WORLD = ["land.png", "--lod", "--effort", "fast", *BARE]


class WorldTest(BatchTest):
    def setUp(self):
        super().setUp()
        self.heightmap("land.png", 2200, 90)

    def test_the_report_and_the_default_bound(self):
        report = self.report("bake", *WORLD)
        self.assertEqual((report["grid"], report["levels"], report["level_tiles"]), ([2200, 90], 5, [1, 2, 3, 5, 9]))
        self.assertEqual(report["tiles"], 20)
        self.assertEqual(report["bytes"]["total"], len(self.read("land.tbk")))
        self.assertEqual(report["level_errors"], sorted(report["level_errors"], reverse=True))
        self.assertEqual(report["max_error"], report["level_errors"][-1])
        bound = report["inferred"]["max_error"]["value"]
        self.assertLessEqual(report["max_error"], float(bound))
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["land.png", "land.tbk"])

        info = self.report("info", "land.tbk")
        for key in ["levels", "tiles", "level_errors", "level_triangles", "level_bytes", "rms_error", "triangles"]:
            self.assertEqual(info[key], report[key], key)
        self.terrabake("bake", *WORLD, "--max-error", f"{bound}m", "-o", "again.tbk")
        self.assertEqual(self.read("again.tbk"), self.read("land.tbk"))

    def test_a_flat_bake_is_one_tile(self):
        report = self.report("bake", "land.png", *BARE, "--max-error", "1%")
        self.assertEqual((report["levels"], report["tiles"], report["level_errors"]), (1, 1, [report["max_error"]]))

    def test_bytes_depend_on_neither_threads_nor_memory_nor_shards(self):
        dressed = ["land.png", "--lod", "--effort", "fast", "--materials", "plain"]
        self.terrabake("bake", *dressed, "--threads", "1", "--memory", "100MB", "-o", "one.tbk")
        # As on another machine, where the source has another path.
        shutil.copy(self.folder / "land.png", self.folder / "copy.png")
        self.terrabake("bake", *dressed, "--shard", "1/2", "--threads", "5")
        self.terrabake("bake", "copy.png", *dressed[1:], "--shard", "2/2", "--memory", "4GB", "-o", "second.tbk")
        report = self.report("merge", "second.tbk", "land.1-of-2.part", "-o", "merged.tbk")
        self.assertEqual(self.read("merged.tbk"), self.read("one.tbk"))
        self.assertEqual(report["tiles"], 20)

    def test_merge_refuses_parts_that_make_no_world(self):
        self.heightmap("land.png", 300, 20)
        self.heightmap("other.png", 300, 20, seed=1)
        for shard in [1, 2, 3]:
            self.terrabake("bake", *WORLD, "--shard", f"{shard}/3", "-o", f"{shard}.part")
        self.terrabake("bake", *WORLD, "--shard", "2/2", "-o", "half.part")
        self.terrabake("bake", *WORLD, "--shard", "2/3", "--seed", "1", "-o", "seeded.part")
        self.terrabake("bake", "other.png", *WORLD[1:], "--shard", "2/3", "-o", "other.part")
        whole = self.read("2.part")
        self.write("short.part", whole[:-1])
        self.write("flipped.part", whole[:400] + bytes([whole[400] ^ 1]) + whole[401:])
        for second, mention in [
            ([], "shard 2/3 is missing"),
            (["2.part", "1.part"], "given twice"),
            (["half.part"], "one of 2 shards"),
            (["seeded.part"], "another world"),
            (["other.part"], "another world"),
            (["short.part"], "--shard 2/3"),
            (["flipped.part"], "--shard 2/3"),
            (["land.png"], "no part of a world"),
            (["absent.part"], "no such file"),
        ]:
            with self.subTest(second):
                self.assert_refused(["merge", "1.part", *second, "3.part", "-o", "land.tbk"], 1, mention)
        self.assert_refused(["merge", "1.part", "2.part", "3.part"], 2, "-o")
        # The third shard has nothing to do in so small a world.
        self.terrabake("merge", "1.part", "2.part", "3.part", "-o", "land.tbk")

    def stop_part_way(self, size):
        """A full disk stops it in the middle of a record, as a kill may."""
        stopped = self.terrabake("bake", *WORLD, "--threads", "1", status=1, preexec_fn=limit_files_to(size))
        self.assertIn("land.tbk.unfinished", stopped.stderr)
        self.assertFalse((self.folder / "land.tbk").exists())

    def test_a_stopped_bake_resumes(self):
        self.terrabake("bake", *WORLD, "-o", "whole.tbk")
        self.stop_part_way(len(self.read("whole.tbk")) * 3 // 4)
        report = self.report("bake", *WORLD)
        self.assertIn(int(report["inferred"]["resumed"]["value"]), range(7, 20))
        self.assertEqual(self.read("land.tbk"), self.read("whole.tbk"))
        self.assertFalse((self.folder / "land.tbk.unfinished").exists())

    def test_another_source_starts_afresh(self):
        self.stop_part_way(8000)
        self.heightmap("land.png", 2200, 90, seed=1)
        report = self.report("bake", *WORLD)
        self.assertNotIn("resumed", report["inferred"])
        self.assertIn("afresh", report["warnings"][-1])
        self.terrabake("bake", *WORLD, "-o", "whole.tbk")
        self.assertEqual(self.read("land.tbk"), self.read("whole.tbk"))

    def test_too_little_memory_is_told_what_would_do(self):
        self.write("wide.r16", bytes(2 * 1600 * 1600))
        self.assert_refused(["bake", "wide.r16", "--lod", "--memory", "80MB"], 1, "1600 x 1600", "MB or more")

    def test_refusals_leave_nothing(self):
        for flags, status, mention in [
            (["--lod", "--format", "1"], 2, "--format"),
            (["--lod", "--mesh", "keep"], 2, "--mesh"),
            (["--lod", "--mesh", "grid"], 2, "--mesh"),
            (["--lod", "--max-triangles", "9k"], 2, "--max-error"),
            (["--lod", "--contours", "auto", "--emboss", "1mm"], 2, "--emboss"),
            (["--lod", "--memory", "1MB"], 2, "too little"),
            (["--lod", "--shard", "0/2"], 2, "from 1"),
            (["--lod", "--shard", "1/2", "-o", "a.part", "-o", "a.png"], 2, "merge"),
            (["--lod", "--max-error", "0.00001%"], 1, "finer than"),
            (["--shard", "1/2"], 2, "--lod"),
            (["--memory", "2GB"], 2, "--lod"),
        ]:
            with self.subTest(flags):
                self.assert_refused(["bake", "land.png", *flags], status, mention)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["land.png"])

    def test_other_outputs_are_what_export_writes(self):
        self.terrabake("bake", *WORLD, "-o", "land.tbk", "-o", "baked.obj")
        self.terrabake("export", "land.tbk", "-o", "exported.obj")
        self.assertEqual(self.read("baked.obj"), self.read("exported.obj"))

    def test_a_batch_bakes_a_world(self):
        self.manifest('[[terrain]]\ninput = "land.png"\nlod = true\neffort = "fast"\n')
        self.assertEqual(self.batch()["terrains"][0]["tiles"], 20)
        self.terrabake("bake", *WORLD)
        self.assertEqual(self.read("baked/land.tbk"), self.read("land.tbk"))
        again = self.batch()
        self.assertEqual((again["skipped"], again["terrains"][0]["tiles"]), (1, 20))
