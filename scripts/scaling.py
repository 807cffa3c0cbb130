#!/usr/bin/python3
"""Bakes meshes of awkward shapes at two sizes, and compares their processor time with that of ordinary ground.

Ten times the triangles should cost about ten times as much at most, and no shape five times as much as the usual.
"""

import argparse
import resource
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
Mesh = tuple[Points, NDArray[np.int64]]
ROOT = Path(__file__).resolve().parents[1]


def sheet(columns: int, rows: int, place: Callable[[Points, Points], tuple[Points, Points, Points]]) -> Mesh:
    """Two triangles for each cell of a surface whose parameters run from 0 to 1."""
    u, v = np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1))
    back = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).ravel()
    front = back + columns + 1
    faces = np.stack([back, front, back + 1, back + 1, front, front + 1], axis=1).reshape(-1, 3)
    return np.stack(place(u, v), axis=-1).reshape(-1, 3), faces


def joined(parts: list[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(points) for points, _ in parts])
    return np.concatenate([p for p, _ in parts]), np.concatenate([f + s for (_, f), s in zip(parts, starts)])


def hills(x: Points, z: Points) -> Points:
    return np.asarray(sum(0.06 / 1.8**k * np.sin(7 * 1.9**k * (x * np.cos(k) + z * np.sin(k)) + k) for k in range(7)))


def ground(count: int) -> Mesh:
    """Irregular, as a scan is."""
    side = round((count / 2) ** 0.5)
    shift = np.random.default_rng(1).uniform(-0.3, 0.3, (2, side + 1, side + 1)) / side
    return sheet(side, side, lambda u, v: (u + shift[0], hills(u + shift[0], v + shift[1]), v + shift[1]))


def fan(count: int, centre: float, edge: float) -> Mesh:
    angle = np.arange(count) * 2 * np.pi / count
    points = np.stack([np.cos(angle), np.full(count, edge), -np.sin(angle)], axis=1)
    faces = np.stack([np.full(count, count), np.arange(count), np.roll(np.arange(count), -1)], axis=1)
    return np.vstack([points, [0, centre, 0]]), faces


def polygon(count: int) -> Mesh:
    """A tilted disc, as a fan from a point of its edge."""
    points, faces = fan(count, 0, 0)
    points[:, 1] = 0.2 * points[:, 0]
    return points, np.where(faces == count, 0, faces)[1:-1]


def cylinder(count: int) -> Mesh:
    wall = sheet(count // 4, 1, lambda u, v: (np.cos(2 * np.pi * u), 1 - v, -np.sin(2 * np.pi * u)))
    points, faces = fan(count // 4, 0, 0)
    return joined([wall, fan(count // 4, 1, 1), (points, faces[:, ::-1])])


def floors(count: int, side: int) -> Mesh:
    points, faces = sheet(side, side, lambda u, v: (u, 0 * u, v))
    storeys = count // len(faces)
    return joined([(points + [0, storey / storeys, 0], faces) for storey in range(storeys)])


SHAPES: dict[str, Callable[[int], Mesh]] = {
    "ground": ground,
    "cone": lambda count: fan(count, 0.6, 0),
    "fan": lambda count: fan(count, 0, 0),
    "polygon": polygon,
    "cylinder": cylinder,
    "strip": lambda count: sheet(count // 2, 1, lambda u, v: (u + v / 50, hills(u, u), u * 0.7 + v / 20)),
    "slivers": lambda count: sheet(count // 2, 1, lambda u, v: (u + v, hills(u, 0 * u), v - u)),
    "floors": lambda count: floors(count, 10),
    "slabs": lambda count: floors(count, 1),
}

WAYS = {
    "keep": ["--mesh", "keep"],
    "simplify": ["--mesh", "keep", "--max-triangles", "1000"],
    "adaptive": ["--mesh", "adaptive"],
}


def write_obj(path: Path, mesh: Mesh) -> None:
    with path.open("w") as file:
        np.savetxt(file, mesh[0], "v %.9f %.9f %.9f")
        np.savetxt(file, mesh[1] + 1, "f %d %d %d")


def processor_seconds(command: list[str]) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([*command, "--quiet", "--threads", "1"], check=True, stderr=subprocess.PIPE)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def time_shapes(program: str, folder: Path, shapes: list[str], ways: list[str], count: int) -> None:
    print(f"{'':<20}{count // 10:>10,}{count:>10,}{'growth':>9}{'of ground':>11}")
    usual: dict[str, list[float]] = {}
    files = [folder / "small.obj", folder / "large.obj"]
    for shape in dict.fromkeys(["ground", *shapes]):
        write_obj(files[0], SHAPES[shape](count // 10))
        write_obj(files[1], SHAPES[shape](count))
        for way in ways:
            flags = [*WAYS[way], "--up", "y", "-o", str(folder / "out.tbk")]
            small, large = (processor_seconds([program, "bake", str(file), *flags]) for file in files)
            plain = usual.setdefault(way, [small, large])
            worst = max(small / plain[0], large / plain[1])
            print(f"{shape:<10}{way:<10}{small:8.2f} s{large:8.2f} s{large / small:9.1f}{worst:11.1f}", flush=True)


def time_previews(program: str, folder: Path) -> None:
    baked = str(folder / "grass.tbk")
    seconds = []
    grasses: list[list[str]] = [[], ["--grass-height", "30cm"]]
    for flags in grasses:
        processor_seconds([program, "bake", str(ROOT / "data/mountain.png"), *flags, "-o", baked])
        seconds.append(processor_seconds([program, "preview", baked, "-o", str(folder / "grass.png")]))
    print(f"preview after --grass-height 30cm: {seconds[1]:.2f} s, {seconds[1] / seconds[0]:.1f} times the usual")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=str(ROOT / "build/terrabake"))
    parser.add_argument("--triangles", type=int, default=100_000, help="of the larger meshes (default: 100000)")
    parser.add_argument("--shapes", nargs="*", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--ways", nargs="*", choices=WAYS, default=list(WAYS))
    parser.add_argument("--no-preview", action="store_true", help="leave out the row for tall grass")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="terrabake-scaling-") as scratch:
        try:
            time_shapes(arguments.program, Path(scratch), arguments.shapes, arguments.ways, arguments.triangles)
            if not arguments.no_preview:
                time_previews(arguments.program, Path(scratch))
        except subprocess.CalledProcessError as error:
            raise SystemExit(error.stderr.decode()) from None


if __name__ == "__main__":
    main()
