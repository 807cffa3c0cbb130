#!/usr/bin/python3
"""Draw the manual's pictures from the sample terrain.

    make_pictures.py [PROGRAM [FOLDER [NAME...]]]

By default it runs build/terrabake and writes every picture to docs/images. Needs python3-pil.
"""

import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Final, NamedTuple

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
LIBIMAGEQUANT: Final = 3  # Image.Quantize has it too, but not with the type that quantize() is declared to take.


class Place(NamedTuple):
    """Where the sample is put to make a survey of it, about 14 km wide."""

    longitude: float
    latitude: float
    lowest: float
    highest: float


class Picture(NamedTuple):
    name: str
    bake: str = ""
    view: str = ""
    size: tuple[int, int] = (800, 500)
    places: tuple[Place, ...] = ()  # Side by side. With none, the sample is baked as the image that it is.


THREE_CLIMATES = (Place(8, 46, 900, 3500), Place(-112, 38, 1100, 3300), Place(15, 68, -350, 1750))
PICTURES = [
    Picture("hero", "", "--elevation 23 --azimuth 146 --sun-azimuth 228 --sun-elevation 24", (1600, 820)),
    Picture("close", "", "--target 4cm,6.5cm,14cm --distance 46cm --elevation 13 --azimuth 172", (1280, 600)),
    Picture("alpine"),
    Picture("desert", "--materials desert --grass off"),
    Picture("island", "--materials island --grass off"),
    Picture("relief", "--materials relief --grass off"),
    Picture("natural", "", "", (520, 330), THREE_CLIMATES),
    Picture("water", "--outline circle --base 1cm", "", (900, 520), (Place(7, 61, -650, 1700),)),
    Picture("life", "--size 2km", "--walk --target 150m,0,820m --azimuth 170", (900, 440)),
    Picture("plain", "--materials plain --grass off"),
    Picture("rain", "--materials rain --grass off --blur 4", "--target 0,7cm,0 --distance 70cm --elevation 20"),
    Picture("hillshade", "", "--mode hillshade", (350, 350)),
    Picture("wireframe", "--max-triangles 4k", "--mode wireframe", (560, 350)),
    Picture("normals", "", "--mode normals", (560, 350)),
    Picture("weights", "", "--mode weights", (560, 350)),
]


def write_survey(place: Place, path: Path) -> None:
    """As an ASCII grid in degrees, whose cells are square on the ground."""
    sample = Image.open(ROOT / "data/mountain.png").convert("F").resize((513, 513))
    heights = [f"{place.lowest + value / 65535 * (place.highest - place.lowest):.1f}" for value in sample.getdata()]
    cell = 1 / 4000
    header = (
        f"ncols 513\nnrows 513\nxllcorner {place.longitude}\nyllcorner {place.latitude}\n"
        f"dx {cell / math.cos(math.radians(place.latitude))}\ndy {cell}\n"
    )
    path.write_text(header + "\n".join(" ".join(heights[row:row + 513]) for row in range(0, len(heights), 513)))


def render(program: Path, picture: Picture, place: Place | None) -> Image.Image:
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "sample.asc") if place else ROOT / "data/mountain.png"
        baked = Path(scratch, "sample.tbk")
        drawn = Path(scratch, "sample.png")
        size = f"{picture.size[0]}x{picture.size[1]}"
        if place:
            write_survey(place, source)
        subprocess.run([program, "bake", source, "-o", baked, "--quiet", *picture.bake.split()], check=True)
        subprocess.run(
            [program, "preview", baked, "-o", drawn, "--quiet", "--size", size, *picture.view.split()], check=True
        )
        return Image.open(drawn).convert("RGB")


def draw(program: Path, picture: Picture, folder: Path) -> None:
    parts = [render(program, picture, place) for place in picture.places] or [render(program, picture, None)]
    whole = Image.new("RGB", (picture.size[0] * len(parts), picture.size[1]))
    for number, part in enumerate(parts):
        whole.paste(part, (number * picture.size[0], 0))
    # A palette takes a third of the bytes.
    whole.quantize(method=LIBIMAGEQUANT).save(folder / f"{picture.name}.png", optimize=True)


def main() -> None:
    program = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else ROOT / "build/terrabake"
    folder = Path(sys.argv[2]) if len(sys.argv) > 2 else ROOT / "docs/images"
    folder.mkdir(parents=True, exist_ok=True)
    for picture in PICTURES:
        if picture.name in sys.argv[3:] or not sys.argv[3:]:
            draw(program, picture, folder)


if __name__ == "__main__":
    main()
