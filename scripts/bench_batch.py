#!/usr/bin/python3
"""Times `terrabake batch` against single bakes in turn on one thread, and against a run with nothing to do."""

import argparse
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image


def write_fractal(path: Path, side: int, seed: int) -> None:
    """A 16-bit heightmap of noise whose amplitude falls with the square of its frequency."""
    frequency = np.hypot(*np.meshgrid(np.fft.rfftfreq(side, 1), np.fft.fftfreq(side, 1)))
    frequency[0, 0] = np.inf
    spectrum = np.fft.rfft2(np.random.default_rng(seed).normal(size=(side, side))) / frequency**2
    heights = np.fft.irfft2(spectrum, (side, side))
    Image.fromarray(np.rint((heights - heights.min()) / np.ptp(heights) * 65535).astype(np.uint16)).save(path)


def time_commands(label: str, commands: list[list[str]], folder: Path) -> float:
    """Runs them in turn. Prints their wall and processor time, and returns the first."""
    start, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    for command in commands:
        subprocess.run([*command, "--quiet"], cwd=folder, check=True)
    seconds = time.perf_counter() - start
    used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
    print(f"{label:<32}{seconds:8.2f} s wall {used:8.2f} s of processor", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=Path(__file__).resolve().parents[1] / "build/terrabake")
    parser.add_argument("--count", type=int, default=200, help="heightmaps (default: 200)")
    parser.add_argument("--side", type=int, default=513, help="samples on a side (default: 513)")
    parser.add_argument("--threads", type=int, default=2, help="for the batch (default: 2)")
    arguments = parser.parse_args()
    program = os.path.abspath(arguments.program)

    with tempfile.TemporaryDirectory(prefix="terrabake-bench-") as scratch:
        folder = Path(scratch)
        names = [f"map{seed:03}" for seed in range(arguments.count)]
        for seed, name in enumerate(names):
            write_fractal(folder / f"{name}.png", arguments.side, seed)
        (folder / "all.toml").write_text('[[terrain]]\ninput = "*.png"\n')

        batch = [program, "batch", "all.toml", "--threads", str(arguments.threads)]
        singles = [[program, "bake", f"{name}.png", "--threads", "1"] for name in names]
        in_turn = time_commands("single bakes on one thread", singles, folder)
        first = time_commands(f"batch on {arguments.threads} threads", [batch], folder)
        idle = time_commands("batch with nothing to do", [batch], folder)

        for name in names:
            if (folder / f"{name}.tbk").read_bytes() != (folder / f"baked/{name}.tbk").read_bytes():
                raise SystemExit(f"{name}: the batch's bytes differ from the single bake's")
    print(f"The batch is {in_turn / first:.2f} times as fast, with the same bytes.")
    print(f"Nothing to do takes {idle / first:.2%} of the first run.")


if __name__ == "__main__":
    main()
