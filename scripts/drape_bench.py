#!/usr/bin/python3
"""Times a bake with a drape against the same bake without, for pictures of several kinds.

The survey is in degrees and the pictures are in UTM, so every pixel is reprojected. Needs gdal-bin.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from bench_batch import time_commands, write_fractal
from PIL import Image

PICTURES = {
    "deflated.tif": "-co COMPRESS=DEFLATE -co TILED=YES",
    "sixteen-bit.tif": "-ot UInt16 -scale 0 255 7000 20000 -co COMPRESS=DEFLATE",
    "with-world-file.jpg": "-co QUALITY=90 -co WORLDFILE=YES",
    "with-world-file.png": "-co ZLEVEL=1 -co WORLDFILE=YES",
}


def write_photograph(path: Path, side: int) -> None:
    """Broad colours with a fine grain, which is as hard to compress as an aerial photograph."""
    random = np.random.default_rng(1)
    total = np.full((side, side, 3), 120, dtype=np.float32)
    for waves, strength, bands in [(8, 30, 3), (64, 16, 3), (512, 14, 1), (side // 2, 8, 1)]:
        noise = [Image.fromarray(random.normal(size=(waves, waves)).astype(np.float32)) for _ in range(bands)]
        total += strength * np.dstack([np.asarray(n.resize((side, side), Image.Resampling.BICUBIC)) for n in noise])
    Image.fromarray(total.clip(0, 255).astype(np.uint8)).save(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=Path(__file__).resolve().parents[1] / "build/terrabake")
    parser.add_argument("--side", type=int, default=4096, help="pixels on a side of the drape (default: 4096)")
    parser.add_argument("--threads", type=int, default=2, help="(default: 2)")
    arguments = parser.parse_args()
    bake = [os.path.abspath(arguments.program), "bake", "survey.tif", "--threads", str(arguments.threads)]

    with tempfile.TemporaryDirectory(prefix="terrabake-bench-") as scratch:
        folder = Path(scratch)

        def translate(words: str) -> None:
            subprocess.run(["gdal_translate", "-q", *words.split()], cwd=folder, check=True)

        write_fractal(folder / "heights.png", 1025, 0)
        place = "-a_srs EPSG:4326 -a_ullr 7.9 46.6 8.16 46.42"
        translate(f"{place} -ot Float32 -scale 0 65535 500 3500 heights.png survey.tif")
        write_photograph(folder / "photograph.tif", arguments.side)
        without = time_commands("no drape", [bake], folder)
        for name, options in PICTURES.items():
            translate(f"-a_srs EPSG:32632 -a_ullr 415600 5161100 435600 5141100 {options} photograph.tif {name}")
            added = time_commands(name, [[*bake, "--drape", name]], folder) - without
            print(f"{'':<32}{added:8.2f} s more")


if __name__ == "__main__":
    main()
