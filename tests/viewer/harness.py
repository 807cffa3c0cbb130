"""Terrains, and ways to run the baker and the viewer on them. scripts/test_viewer.sh sets the environment up."""

import atexit
import functools
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

PROJECT = Path(__file__).resolve().parents[2]
BAKER = os.environ["TERRABAKE"]
WINDOWS_BUILD = Path(os.environ["TERRABAKE_WINDOWS_BUILD"])
VIEWER = WINDOWS_BUILD / "bin/terrabake-viewer.exe"
SIZE = ("--size", "480x300")

SCRATCH = Path(tempfile.mkdtemp(prefix="viewer-test-"))
atexit.register(shutil.rmtree, SCRATCH)


def terrabake(*arguments):
    result = subprocess.run([BAKER, *map(str, arguments), "--quiet"], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def heightmap(name, heights):
    path = SCRATCH / f"{name}.png"
    Image.fromarray(np.round((heights - heights.min()) / np.ptp(heights) * 65535).astype(np.uint16)).save(path)
    return path


@functools.cache
def hills():
    """Lopsided, so that a mirrored picture differs, and with ground for every layer."""
    z, x = np.mgrid[0:1:161j, 0:1.25:201j]
    peak = np.exp(-9 * np.hypot(x - 0.8, z - 0.35) ** 1.5) * (1 + 0.12 * np.sin(40 * x + 9 * z) * np.sin(33 * z))
    knoll = 0.3 * np.exp(-40 * ((x - 0.3) ** 2 + (z - 0.7) ** 2))
    return heightmap("hills", peak + knoll + 0.03 * np.sin(14 * x + 8 * z))


def obj(name, *quads):
    """Each quad is four corners, counter-clockwise from its front."""
    corners = [f"v {x} {y} {z}" for quad in quads for x, y, z in quad]
    faces = [f"f {i + 1} {i + 2} {i + 3} {i + 4}" for i in range(0, len(corners), 4)]
    path = SCRATCH / f"{name}.obj"
    path.write_text("\n".join(corners + faces) + "\n")
    return path


def level_square(x, y, z, half):
    return [(x - half, y, z - half), (x - half, y, z + half), (x + half, y, z + half), (x + half, y, z - half)]


@functools.cache
def bake(source, *options):
    path = Path(tempfile.mkdtemp(dir=SCRATCH)) / f"{source.stem}.tbk"
    terrabake("bake", source, "-o", path, *options)
    return path


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"), dtype=int)


@functools.cache
def preview(tbk, *options):
    terrabake("preview", tbk, "-o", SCRATCH / "preview.png", *options)
    return pixels(SCRATCH / "preview.png")


@functools.cache
def viewer_beside_faulty_direct3d():
    folder = SCRATCH / "faulty"
    folder.mkdir()
    shutil.copy(WINDOWS_BUILD / "faulty/fault.dll", folder)
    (folder / VIEWER.name).write_bytes(VIEWER.read_bytes().replace(b"d3d11.dll\0", b"fault.dll\0"))
    return folder / VIEWER.name


def viewer_call(arguments, faults):
    """For subprocess. The faults are those of windows/faulty_d3d11.c."""
    environment = os.environ | {name: str(value) for name, value in faults.items()}
    program = viewer_beside_faulty_direct3d() if faults else VIEWER
    return {"args": ["wine", program, *map(str, arguments)], "env": environment, "encoding": "utf-8"}


def run_viewer(*arguments, **faults):
    return subprocess.run(**viewer_call(arguments, faults), capture_output=True, timeout=120)


@dataclass
class Capture:
    pixels: np.ndarray
    counts: dict
    messages: str


@functools.cache
def capture(tbk, *options, **faults):
    result = run_viewer(tbk, "--capture", SCRATCH / "capture.png", *options, **faults)
    assert result.returncode == 0, result.stderr
    counts = {name: int(count) for name, count in re.findall(r" (\w+) (\d+)", result.stdout)}
    return Capture(pixels(SCRATCH / "capture.png"), counts, result.stderr)
