#!/usr/bin/python3
"""Draw the manual's pictures from the sample terrain.

    make_pictures.py [PROGRAM [FOLDER]]

By default it runs build/terrabake and writes to docs/images. Needs python3-pil.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent


class Picture(NamedTuple):
    name: str
    bake: str = ""
    view: str = ""
    size: tuple[int, int] = (880, 550)


PICTURES = [
    Picture("hero", "--height 19cm --base 2cm", "--elevation 25 --azimuth 148", (1760, 960)),
    Picture("close", "--height 19cm", "--target 4cm,6cm,14cm --distance 62cm --elevation 19 --azimuth 168", (1760, 800)),
    Picture("alpine"),
    Picture("desert", "--materials desert --grass off"),
    Picture("island", "--materials island --grass off"),
    Picture("plain", "--materials plain --grass off"),
    Picture("rain", "--materials rain --grass off", "--target 0,7cm,0 --distance 75cm --elevation 24"),
    Picture("hillshade", "", "--mode hillshade", (440, 440)),
    Picture("wireframe", "--max-triangles 6k", "--mode wireframe", (704, 440)),
    Picture("normals", "", "--mode normals", (704, 440)),
    Picture("weights", "", "--mode weights", (704, 440)),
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
        Image.open(drawn).save(folder / f"{picture.name}.jpg", quality=86, subsampling=0, optimize=True)


def main() -> None:
    program = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else ROOT / "build/terrabake"
    folder = Path(sys.argv[2]) if len(sys.argv) > 2 else ROOT / "docs/images"
    folder.mkdir(parents=True, exist_ok=True)
    for picture in PICTURES:
        draw(program, picture, folder)


if __name__ == "__main__":
    main()
