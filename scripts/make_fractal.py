#!/usr/bin/python3
"""Writes a seeded 16-bit heightmap of any size for benchmarks: octaves of noise, each half as high as the last."""

import argparse

import numpy as np
from PIL import Image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("side", type=int, help="samples on a side")
    parser.add_argument("output", help="the PNG to write")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    generator = np.random.default_rng(options.seed)
    sides = [options.side]
    while sides[-1] > 4:
        sides.append(sides[-1] // 2 + 1)
    heights = np.zeros((2, 2), np.float32)
    for side in reversed(sides):
        enlarged = Image.fromarray(heights).resize((side, side), Image.Resampling.BICUBIC)
        heights = generator.standard_normal((side, side), np.float32)
        heights /= side
        heights += np.asarray(enlarged)
    heights -= heights.min()
    heights *= 65535 / heights.max()
    Image.fromarray(np.rint(heights).astype(np.uint16)).save(options.output, compress_level=1)


if __name__ == "__main__":
    main()
