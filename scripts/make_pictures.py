#!/usr/bin/python3
"""Draw the manual's pictures from the sample terrain.

    make_pictures.py [PROGRAM [FOLDER]]

By default it runs build/terrabake and writes to docs/images. Needs python3-pil.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Final, NamedTuple

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
LIBIMAGEQUANT: Final = 3  # Image.Quantize has it too, but not with the type that quantize() is declared to take.


class Picture(NamedTuple):
    name: str
    bake: str = ""
    view: str = ""
    size: tuple[int, int] = (800, 500)


PICTURES = [
    Picture("hero", "", "--elevation 23 --azimuth 146 --sun-azimuth 228 --sun-elevation 24", (1600, 820)),
    Picture("close", "", "--target 4cm,6.5cm,14cm --distance 46cm --elevation 13 --azimuth 172", (1280, 600)),
    Picture("alpine"),
    Picture("desert", "--materials desert --grass off"),
    Picture("island", "--materials island --grass off"),
    Picture("plain", "--materials plain --grass off"),
    Picture("rain", "--materials rain --grass off --blur 4", "--target 0,7cm,0 --distance 70cm --elevation 20"),
    Picture("hillshade", "", "--mode hillshade", (350, 350)),
    Picture("wireframe", "--max-triangles 4k", "--mode wireframe", (560, 350)),
    Picture("normals", "", "--mode normals", (560, 350)),
    Picture("weights", "", "--mode weights", (560, 350)),
]


def draw(program: Path, picture: Picture, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        baked = Path(scratch, "sample.tbk")
        drawn = Path(scratch, "sample.png")
        size = f"{picture.size[0]}x{picture.size[1]}"
        subprocess.run(
            [program, "bake", ROOT / "data/mountain.png", "-o", baked, "--quiet", *picture.bake.split()], check=True
        )
        subprocess.run(
            [program, "preview", baked, "-o", drawn, "--quiet", "--size", size, *picture.view.split()], check=True
        )
        # A palette takes a third of the bytes.
        reduced = Image.open(drawn).quantize(method=LIBIMAGEQUANT)
        reduced.save(folder / f"{picture.name}.png", optimize=True)


def main() -> None:
    program = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else ROOT / "build/terrabake"
    folder = Path(sys.argv[2]) if len(sys.argv) > 2 else ROOT / "docs/images"
    folder.mkdir(parents=True, exist_ok=True)
    for picture in PICTURES:
        draw(program, picture, folder)


if __name__ == "__main__":
    main()
