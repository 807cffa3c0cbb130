"""Runs the real program, named by $TERRABAKE, in a scratch folder. One that ends in .exe runs under Wine."""

import json
import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

PROGRAM = os.path.abspath(os.environ["TERRABAKE"])
UNDER_WINE = PROGRAM.endswith(".exe")
COMMAND = ["wine", PROGRAM] if UNDER_WINE else [PROGRAM]
BARE = ["--materials", "plain", "--maps", "off", "--grass", "off"]
BARE_KEYS = 'materials = "plain"\nmaps = "off"\ngrass = "off"\n'
PYRAMID = "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv 0 0.5 0\nf 1 5 2\nf 2 5 3\nf 3 5 4\nf 4 5 1\n"


def linux_only(needs):
    return unittest.skipIf(UNDER_WINE, f"Windows has no {needs}")


def hills(columns, rows, seed=0):
    """Asymmetric 16-bit hills."""
    x, z = np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows))
    height = np.sin(4 * x + seed) * np.cos(3 * z - seed) + 0.2 * np.sin(13 * x + 9 * z) + x
    return np.rint((height - height.min()) / np.ptp(height) * 65535).astype(np.uint16)


def read_obj(path):
    """Positions, and triangles as indices from 0."""
    lines = [line.split() for line in Path(path).read_text().splitlines() if line]
    points = [[float(word) for word in line[1:]] for line in lines if line[0] == "v"]
    faces = [[int(word.split("/")[0]) - 1 for word in line[1:]] for line in lines if line[0] == "f"]
    return np.array(points), np.array(faces)


def limit_files_to(size):
    if UNDER_WINE:
        raise unittest.SkipTest("Windows has no limit on file size")
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class ProgramTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="terrabake-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, name):
        return (self.folder / name).read_bytes()

    def heightmap(self, name, columns=33, rows=21, seed=0):
        samples = hills(columns, rows, seed)
        Image.fromarray(samples).save(self.write(name, b""), "PNG")
        return samples

    def snapshot(self, name="."):
        """The content of every file in a folder, hidden ones too."""
        root = self.folder / name
        return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}

    def start(self, *words, **options):
        options = {"cwd": self.folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        process = subprocess.Popen([*COMMAND, *map(str, words)], encoding="utf-8", errors="surrogateescape", **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def finish(self, process, status=0):
        out, err = process.communicate(timeout=300)
        if UNDER_WINE and process.returncode != status and "needs GDAL 3, which is not installed" in out + err:
            self.skipTest("Wine has no GDAL")
        self.assertEqual(process.returncode, status, f"{process.args[1:]}: {err}")
        return subprocess.CompletedProcess(process.args, status, out, err)

    def terrabake(self, *words, status=0, **options):
        return self.finish(self.start(*words, **options), status)

    def report(self, *words, status=0, **options):
        text = self.terrabake(*words, "--json", status=status, **options).stdout
        return json.loads(text.encode(errors="strict"))

    def assert_refused(self, words, status, *mentions, **options):
        """One line of error that says these things, no result, and no file made or changed."""
        before = self.snapshot()
        result = self.terrabake(*words, status=status, **options)
        self.assertFalse(result.stdout)
        self.assertEqual(result.stderr.count("\n"), 1, result.stderr)
        for mention in mentions:
            self.assertIn(mention, result.stderr)
        self.assertEqual(self.snapshot(), before)


class BatchTest(ProgramTest):
    def manifest(self, terrains='[[terrain]]\ninput = "maps/*.png"\n', defaults=""):
        self.write("all.toml", f'out = "baked"\n[defaults]\n{BARE_KEYS}{defaults}\n{terrains}')

    def maps(self, names, **shape):
        for seed, name in enumerate(names):
            self.heightmap(f"maps/{name}.png", seed=seed, **shape)

    def batch(self, *flags, **options):
        return self.report("batch", "all.toml", *flags, **options)

    def names(self, report, status):
        names = [terrain["name"] for terrain in report["terrains"] if terrain["status"] == status]
        self.assertEqual(report[status], len(names))
        return names

    def assert_bakes(self, names, *flags):
        self.assertEqual(self.names(self.batch(*flags), "baked"), list(names))
