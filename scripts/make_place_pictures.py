#!/usr/bin/python3
"""Draw the pictures of docs/places.md. The sample terrain is given a place, a photograph, a boundary and a trail.

    make_place_pictures.py [PROGRAM [FOLDER]]

By default it runs build/terrabake and writes to docs/images. Needs python3-numpy and python3-pil.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from make_sample import Grid, noise, resize
from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).resolve().parent.parent
WEST, NORTH, SPAN = 415_000, 5_162_000, 16_000  # Metres, in UTM zone 32.
SYSTEM = "EPSG:32632"


def write_survey(path: Path, elevations: Grid, span: float) -> None:
    side = len(elevations)
    header = f"ncols {side}\nnrows {side}\nxllcorner {WEST}\nyllcorner {NORTH - span}\ncellsize {span / side}"
    np.savetxt(path, elevations, fmt="%.2f", header=header, comments="")
    path.with_suffix(".prj").write_text(SYSTEM)


def write_photograph(path: Path, elevations: Grid) -> None:
    """Autumn from the air: fields in the valleys, larch and spruce on the slopes, and scree and snow above."""
    side = 2048
    height = resize(elevations, side)
    slope = np.hypot(*np.gradient(height, SPAN / side))
    patches, grain = noise(1, side, 12, 6, 0.65), noise(2, side, 256, 3, 0.9)
    colour = np.zeros((side, side, 3)) + (132, 150, 78)

    def paint(rgb: tuple[int, int, int], strength: Grid) -> None:
        colour[:] += (np.array(rgb) - colour) * np.clip(strength + 0.5, 0, 1)[..., None]

    paint((186, 170, 104), (height - 1750 + 120 * patches) / 400)
    wooded = np.minimum((slope - 0.2 + 0.05 * patches) / 0.05, (1750 - height + 90 * patches + 40 * grain) / 60)
    paint((48, 80, 50), wooded)
    paint((196, 134, 52), np.minimum(wooded, (height - 1480 + 170 * noise(3, side, 20, 5, 0.7) + 60 * grain) / 200))
    paint((146, 138, 130), (height - 2550 + 500 * slope + 80 * patches) / 200)
    paint((242, 245, 250), (height - 2300 - 420 * slope + 60 * patches + 25 * grain) / 70)
    Image.fromarray(np.clip(colour * (1 + 0.035 * grain[..., None]), 0, 255).astype(np.uint8)).save(path, quality=92)
    cell = SPAN / side
    path.with_suffix(".jgw").write_text(f"{cell}\n0\n0\n{-cell}\n{WEST + cell / 2}\n{NORTH - cell / 2}\n")


def write_features(path: Path, features: list[tuple[str, object, str]]) -> None:
    """Each is a type of geometry, its coordinates and a name."""
    listed = [
        {"type": "Feature", "properties": {"name": name}, "geometry": {"type": kind, "coordinates": coordinates}}
        for kind, coordinates, name in features
    ]
    system = {"type": "name", "properties": {"name": SYSTEM}}
    path.write_text(json.dumps({"type": "FeatureCollection", "crs": system, "features": listed}))


def on_map(u: float, v: float) -> list[float]:
    return [WEST + SPAN * u, NORTH - SPAN * v]


def write_vectors(folder: Path, elevations: Grid) -> None:
    angles = np.linspace(0, 2 * np.pi, 400)
    reach = 0.42 + 0.04 * np.sin(3 * angles + 1) + 0.025 * np.sin(5 * angles) + 0.008 * np.sin(13 * angles)
    ring = [on_map(0.5 + r * np.cos(a), 0.5 + r * np.sin(a)) for a, r in zip(angles, reach)]
    write_features(folder / "boundary.geojson", [("Polygon", [ring[:-1] + ring[:1]], "")])

    row, column = divmod(int(elevations.argmax()), len(elevations))
    summit, start = np.array([column + 0.5, row + 0.5]) / len(elevations), np.array([0.68, 0.8])
    shares = np.linspace(0, 1, 300)
    bends = np.sin(np.pi * shares) * (0.09 + 0.025 * np.sin(17 * shares) + 0.008 * np.sin(53 * shares))
    trail = [on_map(*(start + (summit - start) * s + (b, -b / 2))) for s, b in zip(shares, bends)]
    stops = [("Point", trail[-1], "Summit"), ("Point", trail[150], "Hut"), ("Point", trail[0], "Visitor centre")]
    write_features(folder / "trail.geojson", [("LineString", trail, ""), *stops])


def low_country(shares: Grid) -> Grid:
    """Many small hills: the sample mirrored many times each way, swelling and fading."""
    small = resize(shares, 80)
    swell = np.clip(0.6 + 0.25 * noise(4, 640, 12, 3), 0.1, 1)
    return np.asarray(np.pad(small, (0, 560), mode="symmetric") * swell, dtype=np.float64)


def draw(program: Path, folder: Path, bake: str, view: str) -> Image.Image:
    for words in [f"bake {bake} -o model.tbk", f"preview model.tbk -o model.png {view}"]:
        subprocess.run([program, *words.split(), "--quiet"], cwd=folder, check=True)
    return Image.open(folder / "model.png").convert("RGB")


def main() -> None:
    program = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else ROOT / "build/terrabake"
    out = Path(sys.argv[2]) if len(sys.argv) > 2 else ROOT / "docs/images"
    shares = np.asarray(Image.open(ROOT / "data/mountain.png"), dtype=np.float64) / 65535
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        elevations = 700 + 2400 * shares
        write_survey(folder / "park.asc", elevations, SPAN)
        write_photograph(folder / "photo.jpg", elevations)
        write_vectors(folder, elevations)
        park = (
            "park.asc --drape photo.jpg --outline boundary.geojson --overlay trail.geojson "
            "--scale 1:25000 --contours 200m --base 1cm --legend Larchwood"
        )
        draw(program, folder, park, "--size 1400x860").save(out / "place-park.jpg", quality=88)

        write_survey(folder / "low.asc", 20 + 160 * low_country(shares), 60_000)
        sheet = Image.new("RGB", (1456, 366), "white")
        font = ImageFont.truetype("DejaVuSans.ttf", 18)
        for i, flag in enumerate(["", "--height natural", "--height true"]):
            view = "--size 480x330 --target 30cm,1cm,30cm --distance 55cm --elevation 20"
            low = f"low.asc --materials relief --grass off --effort fast {flag}"
            sheet.paste(draw(program, folder, low, view), (488 * i, 0))
            ImageDraw.Draw(sheet).text((488 * i + 4, 338), flag or "by default", "black", font)
        sheet.save(out / "place-heights.jpg", quality=88)


if __name__ == "__main__":
    main()
