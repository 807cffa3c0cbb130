"""Each mistake gets one clear line and the right exit status, and costs no file."""

import os
import signal
import time

from program import BARE, PYRAMID, UNDER_WINE, ProgramTest, limit_files_to, linux_only

BAD_FLAGS = [
    ("--size 100", "100cm"), ("--size 100x60", "100x60cm"), ("--size 0m", "too small"), ("--size -1m", "too small"),
    ("--size 1x2x3m", "--size"), ("--size 1e99m", "too large"), ("--size 1,5m", "not a length"),
    ("--height 5", "no unit"), ("--height nanm", "not a length"), ("--exaggeration 0", "too small"),
    ("--range 5", "-100:4500"), ("--range 9:1", "1:9"), ("--range 1:1", "empty"), ("--resolution inf", "not a number"),
    ("--resolution -4", "too small"), ("--mesh fine", "adaptive, grid or keep"), ("--max-error 0.001", "no unit"),
    ("--max-error -1mm", "too small"), ("--max-error -1%", "out of range"), ("--max-triangles 1", "least is 2"),
    ("--max-triangles 2.5", "80k"), ("--max-triangles -5", "not a count"), ("--effort most", "fast, normal or best"),
    ("--materials alpin", "alpine"), ("--maps 0", "too small"), ("--maps 1M", "too large"), ("--grass 1e12", "large"),
    ("--grass-scale 2:1", "backwards"), ("--grass-colors green:red", "98fb98"), ("--grass-max-slope 91", "90"),
    ("--seed -1", "--seed"), ("--seed 99999999999999999999", "too large"), ("--channel x", "luma"),
    ("--raw 5x5", "1025x513:u16le"), ("--raw 5x5:u24", "f32be"), ("--gamma 0", "too small"), ("--blur -1", "small"),
    ("--base 3", "no unit"), ("--threads 0", "least is 1"), ("--invert=maybe", "--invert"), ("--size", "--size"),
    ("--max-eror 1mm", "did you mean --max-error?"), ("--triangles=5", "--max-triangles"), ("more.png", "more.png"),
    ("-o t.fbx", ".glb"), ("-o t", ".tbk"), ("-o t.obj -o ./t.obj", "two outputs"), ("--normal-map n.jpg", ".png"),
    ("--maps off --weight-map w.png", "--maps off"), ("--mesh keep --max-error 1mm", "--max-error"),
    ("--mesh keep --base 1mm", "--base"), ("--mesh keep", "OBJ"), ("--grass-yaw 350:10", "-10:10"),
    ("--frob", "see terrabake bake --help"),
]


class BadInput(ProgramTest):
    def setUp(self):
        super().setUp()
        self.heightmap("hills.png")
        self.write("hills.tbk", "an earlier output")

    def test_bad_usage(self):
        for flags, mention in BAD_FLAGS:
            with self.subTest(flags):
                self.assert_refused(["bake", "hills.png", *flags.split()], 2, mention)
        for words, mention in [("", "bake"), ("hills.png", "not a command"), ("bake", "INPUT"), ("info", "FILE"),
                               ("export hills.tbk", "-o"), ("batch m.toml --shard 0/2", "from 1"),
                               ("batch m.toml --shard 3/2", "--shard"), ("batch m.toml --memory lots", "4MB"),
                               ("--completion csh", "fish")]:
            with self.subTest(words):
                self.assert_refused(words.split(), 2, mention)

    def test_bad_files(self):
        self.write("empty.png", "")
        self.write("cut.png", self.read("hills.png")[:-200])
        self.write("words.png", "not a picture")
        (self.folder / "folder.png").mkdir()
        for name in ["missing.png", "empty.png", "cut.png", "words.png", "folder.png"]:
            with self.subTest(name):
                self.assert_refused(["bake", name, *BARE, "-o", "hills.tbk"], 1, name)
                self.assert_refused(["bake", "hills.png", "--materials", "plain", "--grass-mask", name], 1, name)
                self.assert_refused(["export", name, "-o", "t.obj"], 1, name)
                self.assert_refused(["info", name], 1, name)
        self.assert_refused(["bake", "hills.png", "--materials", "gone.toml", "-o", "t.stl"], 1, "gone.toml")
        self.assert_refused(["bake", "two\nlines.png", *BARE], 1, "two\\x0alines.png")

    def test_bad_configs(self):
        for text, *mentions in [("\nmax-eror = '1mm'", "r.toml:2", '"max-error"'), ("size = 1", "r.toml:1", "no unit"),
                                ("size = 1m", "r.toml:1", "quotes"), ("[size]\nx = 1", "r.toml:1", "single value"),
                                ("max-error = '1%'\nmax_error = '2%'", "twice"), ("output = []", "empty")]:
            with self.subTest(text):
                self.write("r.toml", text)
                self.assert_refused(["bake", "hills.png", "--config", "r.toml"], 1, *mentions)
        self.assert_refused(["bake", "hills.png", "--config", "none.toml"], 1, "none.toml")

    def test_unmet_limits(self):
        for flags in ["--max-error 0.1mm --max-triangles 10", "--mesh grid --max-triangles 10", "--resolution 1000",
                      "--max-error 0.01nm", "--mesh grid --max-error 0.01nm"]:
            with self.subTest(flags):
                self.assert_refused(["bake", "hills.png", *BARE, *flags.split()], 1, "hills.png")

    def test_damage_fails_info(self):
        self.terrabake("bake", "hills.png", *BARE)
        whole = self.read("hills.tbk")
        for place in range(0, len(whole), len(whole) // 7):
            for damaged in [whole[:place], whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1:]]:
                self.write("bad.tbk", damaged)
                self.assert_refused(["info", "bad.tbk", "--json"], 1, "bad.tbk")

    def test_an_input_is_never_replaced(self):
        self.heightmap("mask.png")
        self.write("pyramid.obj", PYRAMID)
        self.write("r.toml", "")
        (self.folder / "soft.png").symlink_to("hills.png")
        (self.folder / "here").symlink_to(".")
        os.link(self.folder / "hills.png", self.folder / "hard.png")
        for words in ["hills.png -o hills.png", "hills.png -o soft.png", "soft.png -o hills.png",
                      "hills.png -o hard.png", "hills.png -o here/./hills.png", "hills.png --normal-map hills.png",
                      "hills.png --grass-mask mask.png -o mask.png", "pyramid.obj -o pyramid.obj",
                      "hills.png --config r.toml --depfile r.toml", "hills.tbk"]:
            with self.subTest(words):
                self.assert_refused(["bake", *words.split()], 1, "would replace the input")
        self.assert_refused(["export", "hills.tbk", "-o", "hills.tbk"], 1, "would replace the input")

    def test_outputs_are_checked_before_the_input_is_read(self):
        (self.folder / "folder.obj").mkdir()
        os.mkfifo(self.folder / "pipe.obj")
        on_linux = [] if UNDER_WINE else ["pipe.obj", "x" * 300 + ".obj"]
        for name in ["nowhere/t.obj", "folder.obj", "hills.png/t.obj", *on_linux]:
            with self.subTest(name):
                self.assert_refused(["bake", "missing.png", "-o", "hills.tbk", "-o", name], 1, name, "cannot write")

    def test_a_failed_write_leaves_every_output_as_it_was(self):
        words = ["bake", "hills.png", *BARE, "--mesh", "grid", "--resolution", "1"]
        room = self.report(*words, "-o", "fits.tbk")["bytes"]["total"]
        self.assert_refused([*words, "-o", "hills.tbk", "-o", "big.stl"], 1, "big.stl", preexec_fn=limit_files_to(room))

    @linux_only("such descriptors")
    def test_a_result_that_cannot_be_printed_is_an_error(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for options in [{"stdout": writer}, {"preexec_fn": lambda: os.close(1)}]:
            self.assertIn("standard output", self.terrabake("bake", "hills.png", *BARE, status=1, **options).stderr)
            self.terrabake("info", "hills.tbk")

    @linux_only("signals")
    def test_an_interrupted_bake_leaves_nothing(self):
        before = self.snapshot()
        for number in [signal.SIGINT, signal.SIGTERM, signal.SIGKILL]:
            process = self.start("bake", "hills.png", *BARE, "--resolution", "30", "--mesh", "grid", "-o", "hills.tbk",
                                 preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
            while process.poll() is None and not self.has_output_open(process):
                time.sleep(0.002)
            process.send_signal(number)
            self.finish(process, -number)
            self.assertEqual(self.snapshot(), before)

    def has_output_open(self, process):
        try:
            return any(os.readlink(entry).startswith(str(self.folder.resolve()))
                       for entry in list(os.scandir(f"/proc/{process.pid}/fd")))
        except FileNotFoundError:
            return False
