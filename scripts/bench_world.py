#!/usr/bin/python3
"""Bakes worlds from sources of its own, and gives their peak memory, time a sample and bytes against the finest level.

A source of 65537 takes 8.6 GB in the scratch folder, and its bake about three times the world's size more.
Needs python3-gdal."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from osgeo import gdal, osr  # type: ignore

CELL = 10  # Metres.
PERIOD = 2048  # Of the detail, in samples. The land under it never repeats.
COARSE = 64  # Samples from one point of that land to the next.
FILE_SIDE = 16384


def fractal(side: int, seed: int, longest: float) -> NDArray[np.float32]:
    """Periodic noise whose slopes are alike at every wavelength up to `longest` samples, and 1 in the mean square."""
    frequency = np.hypot(*np.meshgrid(np.fft.rfftfreq(side, 1), np.fft.fftfreq(side, 1)))
    frequency[frequency < 1 / longest] = np.inf
    noise = np.fft.rfft2(np.random.default_rng(seed).normal(size=(side, side)))
    heights = np.fft.irfft2(noise / frequency**2, (side, side))
    return np.asarray(heights / np.diff(heights).std(), np.float32)


def write_source(folder: Path, side: int) -> None:
    """A mosaic of tiled 16-bit GeoTIFFs, in decimetres. Its ground is equally rough whatever its size."""
    detail = fractal(PERIOD, 1, 2 * COARSE) * (0.3 * CELL * 10)
    land = fractal(max(side // COARSE + 2, 64), 2, 32) * (0.2 * CELL * COARSE * 10)
    system = osr.SpatialReference()
    system.ImportFromEPSG(32632)
    starts = range(0, side - 1, FILE_SIDE)
    spans = [np.arange(start, side if start == starts[-1] else start + FILE_SIDE) for start in starts]
    folder.mkdir()
    for rows in spans:
        for columns in spans:
            name = str(folder / f"{rows[0]:06}-{columns[0]:06}.tif")
            file = gdal.GetDriverByName("GTiff").Create(name, len(columns), len(rows), 1, gdal.GDT_Int16, ["TILED=YES"])
            file.SetGeoTransform([200_000 + CELL * int(columns[0]), CELL, 0, 5_500_000 - CELL * int(rows[0]), 0, -CELL])
            file.SetSpatialRef(system)
            file.GetRasterBand(1).SetScale(0.1)
            across = np.array([np.interp(columns / COARSE, np.arange(len(line)), line) for line in land], np.float32)
            repeated = detail[:, columns % PERIOD]
            for top in range(0, len(rows), 256):
                band = rows[top:top + 256]
                share = (band % COARSE / COARSE).astype(np.float32)[:, None]
                heights = across[band // COARSE] * (1 - share) + across[band // COARSE + 1] * share
                heights += repeated[band % PERIOD] + 15_000
                file.GetRasterBand(1).WriteArray(heights.astype(np.int16), 0, top)
                file.FlushCache()
            del file


@dataclass
class Run:
    report: dict[str, Any]
    wall: float
    processor: float
    peak: float  # MB.

    def nanoseconds_a_sample(self) -> float:
        columns, rows = self.report["grid"]
        return float(1e9 * self.processor / (columns * rows))


def bake(program: str, source: Path, flags: list[str]) -> Run:
    output = source.with_suffix(".tbk")
    usage = source.with_suffix(".usage")
    # GNU time, since a child of this process would count this one's memory as its own.
    command = ["/usr/bin/time", "-o", str(usage), "-f", "%U %S %M", program, "bake", str(source), "-o", str(output)]
    start = time.perf_counter()
    result = subprocess.run([*command, "--json", *flags], stdout=subprocess.PIPE, check=True)
    wall = time.perf_counter() - start
    user, system, kibibytes = map(float, usage.read_text().split())
    output.unlink()
    return Run(json.loads(result.stdout), wall, user + system, kibibytes * 1024 / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sides", type=int, nargs="*", default=[4097, 16385], help="default: 4097 16385")
    parser.add_argument("--program", default=Path(__file__).resolve().parents[1] / "build/terrabake")
    parser.add_argument("--scratch", help="the folder for sources and bakes (default: the system's)")
    parser.add_argument("--max-error", default="8m", help=f"of both bakes, on cells of {CELL} m (default: 8m)")
    parser.add_argument("--memory", help="for the worlds (default: the program's)")
    parser.add_argument("--flat-side", type=int, default=4097, help="of the flat bake, at most 8193 (default: 4097)")
    arguments = parser.parse_args()
    program = os.path.abspath(arguments.program)
    gdal.UseExceptions()
    flags = ["--size", "source", "--height", "true", "--look", "model", "--max-error", arguments.max_error]
    memory = ["--memory", arguments.memory] if arguments.memory else []

    def run(side: int, more: list[str]) -> Run:
        with tempfile.TemporaryDirectory(prefix="terrabake-bench-", dir=arguments.scratch) as scratch:
            write_source(Path(scratch) / "land", side)
            return bake(program, Path(scratch) / "land", [*flags, *more])

    flat = run(arguments.flat_side, ["--maps", str(arguments.flat_side - 1)])
    print("| Bake | Peak memory | Wall time | Processor time a sample | Against flat | File | Against its finest |")
    print("| --- | --- | --- | --- | --- | --- | --- |")

    def show(name: str, result: Run) -> None:
        total = result.report["bytes"]["total"]
        print(f"| {name} | {result.peak:,.0f} MB | {result.wall:,.1f} s | {result.nanoseconds_a_sample():.0f} ns "
              f"| {result.nanoseconds_a_sample() / flat.nanoseconds_a_sample():.2f} | {total / 1e6:,.1f} MB "
              f"| {total / result.report['level_bytes'][-1]:.2f} |", flush=True)

    show(f"Flat, {arguments.flat_side}", flat)
    for side in arguments.sides:
        show(f"World, {side}", run(side, ["--lod", *memory]))


if __name__ == "__main__":
    main()
