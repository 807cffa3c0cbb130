#!/usr/bin/python3
"""Generates the sample terrain: mountain.png, and a coarse mountain.obj of the same land.

The land is carved by rivers. Where uplift and stream-power erosion balance, a river's slope falls as a power of the
area that drains through it, so heights follow from the drainage network, and the network from the heights. The two are
relaxed in turn, from a coarse grid to a fine one (Tzathas and others, "Physically-based analytical erosion for fast
terrain generation", 2024). Scree and valley fill come last.
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Grid = NDArray[np.float64]
Cells = NDArray[np.int64]

SIDE = 1025
MARGIN = 128  # Simulated on each side and cut off, so that the rim crosses hills as well as valleys.
STEPS = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]


def resize(grid: Grid, side: int) -> Grid:
    image = Image.fromarray(grid.astype(np.float32)).resize((side, side), Image.Resampling.BICUBIC)
    return np.asarray(image, dtype=np.float64)


def noise(seed: int, side: int, waves: int, octaves: int, gain: float = 0.5) -> Grid:
    """Fractal noise of about unit size. The same seed gives the same shapes at any side."""
    random = np.random.default_rng(seed)
    total = np.zeros((side, side))
    for octave in range(octaves):
        total += gain**octave * resize(random.normal(size=(waves << octave,) * 2), side)
    return total


def meander(seed: int, grid: Grid) -> Grid:
    """Pushes the land about by a few cells, which bends the valleys that a coarser grid had made straight."""
    side = len(grid)
    rows, columns = np.mgrid[:side, :side]
    room = np.minimum(np.minimum(rows, columns), side - 1 - np.maximum(rows, columns))
    reach = np.minimum(room / 4, 1.5 if side < SIDE else 0.7)
    z = np.clip(rows + reach * noise(seed + side + 1, side, side // 11, 2, 0.3), 0, side - 1.000001)
    x = np.clip(columns + reach * noise(seed + side + 2, side, side // 11, 2, 0.3), 0, side - 1.000001)
    row, column = z.astype(int), x.astype(int)
    back, front = (grid[r, column] + (x - column) * (grid[r, column + 1] - grid[r, column]) for r in (row, row + 1))
    return np.asarray(back + (z - row) * (front - back))


def blur(grid: Grid, sigma: float) -> Grid:
    reach = int(3 * sigma) + 1
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    for _ in range(2):
        padded = np.pad(grid, ((0, 0), (reach, reach)), mode="edge")
        grid = np.array([np.convolve(row, kernel / kernel.sum(), "valid") for row in padded]).T
    return grid


def neighbours(grid: Grid) -> list[Grid]:
    padded = np.pad(grid, 1, mode="edge")
    side = len(grid)
    return [padded[1 + down:1 + down + side, 1 + across:1 + across + side] for down, across in STEPS]


def uplift(seed: int, side: int) -> Grid:
    """From 0 to 1: one massif towards the back, with two arms that hold a basin of meadows open to the front."""
    axis = (np.linspace(0, SIDE - 1 + 2 * MARGIN, side) - MARGIN) / (SIDE - 1)
    x = axis[None, :] + 0.025 * noise(seed + 1, side, 7, 3)
    z = axis[:, None] + 0.025 * noise(seed + 2, side, 7, 3)
    ranges = [(0.42, 0.36, 0.19, 1.0), (0.76, 0.22, 0.15, 0.66), (0.16, 0.60, 0.14, 0.56), (0.12, 0.16, 0.16, 0.42),
              (0.93, 0.46, 0.11, 0.42), (0.22, 0.90, 0.11, 0.33), (0.98, 0.78, 0.08, 0.24)]
    total = np.zeros((side, side))
    for centre_x, centre_z, radius, strength in ranges:
        total += (strength * np.exp(-0.5 * ((x - centre_x) ** 2 + (z - centre_z) ** 2) / radius**2)) ** 3
    return np.asarray(0.12 + 0.88 * np.cbrt(total) ** 1.45)


def fill_pits(height: Grid) -> Grid:
    """Floods hollows until every cell drains to the rim, by sweeping a falling water level in all four directions."""
    water = height.copy()
    water[1:-1, 1:-1] = np.inf
    while True:
        before = water.copy()
        for turn in range(4):
            level, land = np.rot90(water, turn), np.rot90(height, turn)
            for row in range(1, len(level) - 1):
                above = level[row - 1]
                spill = np.minimum(np.minimum(above[:-2], above[2:]), above[1:-1]) + 1e-8
                level[row, 1:-1] = np.minimum(level[row, 1:-1], np.maximum(land[row, 1:-1], spill))
        if np.array_equal(before, water):
            return water


def choose_receivers(height: Grid, chance: Grid) -> tuple[Cells, Grid]:
    """The lower neighbour that each cell drains to, and its distance. Chance keeps rivers off the grid's lines."""
    side = len(height)
    lengths = np.hypot(*np.transpose(STEPS))
    slopes = np.stack([(height - other) / length for other, length in zip(neighbours(height), lengths)])
    choice = np.argmax(slopes * chance, axis=0)
    offset = np.array([down * side + across for down, across in STEPS])[choice]
    offset[slopes.max(axis=0) <= 0] = 0
    offset[[0, -1], :] = offset[:, [0, -1]] = 0
    return np.arange(side * side) + offset.ravel(), lengths[choice].ravel()


def sum_downstream(receiver: Cells, values: Grid) -> Grid:
    """For each cell, the sum of the values on its way to the outlet. Each pass doubles the reach."""
    total = np.where(receiver == np.arange(len(receiver)), 0, values)
    while not np.array_equal(receiver, further := receiver[receiver]):
        total = total + total[receiver]
        receiver = further
    return total


def drained_cells(receiver: Cells) -> Grid:
    """For each cell, how many drain through it, itself included. Each pass doubles the reach."""
    count = np.ones(len(receiver))
    source = np.flatnonzero(receiver != np.arange(len(receiver)))
    target = np.full(len(receiver), -1)
    target[source] = receiver[source]
    while len(source):
        count += np.bincount(target[source], count[source], len(count))
        target[source] = target[target[source]]
        source = source[target[source] >= 0]
    return count


def carve(seed: int, height: Grid, passes: int, rate: float) -> Grid:
    """Moves heights, in units of the terrain's side, towards the balance of uplift and erosion."""
    side = len(height)
    cell = (SIDE - 1 + 2 * MARGIN) / (SIDE - 1) / (side - 1)
    lift = uplift(seed, side)
    hardness = np.exp(0.16 * noise(seed + 3, side, 14, 5, 0.7))
    chance = np.random.default_rng(seed + side).uniform(0.35, 1, (8, side, side))
    # Low, soft land creeps and has no gullies; bare rock is furrowed right up to its crests.
    hillslope_area = (1.5e-4 + 5e-4 * (1 - np.minimum(lift * 1.8, 1)) ** 2).ravel()
    for _ in range(passes):
        height = fill_pits(height)
        receiver, length = choose_receivers(height, chance)
        area = drained_cells(receiver) * cell**2
        river_slope = 0.07 * lift.ravel() / (area + hillslope_area) ** 0.4
        # No face is steeper than its rock can stand, and even a trickle wears a gully into that.
        rock_slope = 1.1 * ((area + 2e-6) / 1e-5) ** -0.09
        slope = hardness.ravel() * (river_slope**-3 + rock_slope**-3) ** (-1 / 3)
        balanced = sum_downstream(receiver, slope * length * cell).reshape(side, side)
        height += rate * (balanced - height)
        height = slump(height, 1.4 * cell * hardness, 2)
    return height


def slump(height: Grid, steepest_drop: Grid, passes: int) -> Grid:
    """Thermal erosion: what stands steeper than it can falls to its foot."""
    for _ in range(passes):
        change = np.zeros_like(height)
        for other, step in zip(neighbours(height), STEPS):
            limit = steepest_drop * np.hypot(*step)
            change += other - height - np.clip(other - height, -limit, limit)
        height = height + change / 10
    return height


def settle(seed: int, height: Grid) -> Grid:
    """Fills valley floors with sediment, rounds the lowland and roughens the rock."""
    side = len(height)
    share = height / height.max()
    rock = np.clip((blur(share, 6) - 0.14) / 0.3, 0, 1)
    height = rock * blur(height, 0.7) + (1 - rock) * blur(height, 1.2)
    height = fill_pits(height)
    receiver, _ = choose_receivers(height, np.ones((8, 1, 1)))
    area = drained_cells(receiver)
    drop = height.ravel() - height.ravel()[receiver]
    river = height - sum_downstream(receiver, np.where(area < 5000, drop, 0)).reshape(side, side)
    above_floor = height - blur(river, 10) - 0.0035 * (1 - rock) + 0.004 * rock
    height += (np.hypot(above_floor, 0.002) - above_floor) / 2 * 0.92
    crags = 1 - 2 * np.abs(noise(seed + 4, side, 45, 5, 0.6))
    return np.asarray(height + height.max() * (0.00015 + 0.0028 * rock) * crags)


def make_land(seed: int) -> Grid:
    """Heights from 0 to 1."""
    side = 81
    height = 0.1 * uplift(seed, side) + 0.003 * noise(seed, side, 10, 3) + 0.02
    height[[0, -1], :] = height[:, [0, -1]] = 0
    height = carve(seed, height, 60, 0.2)
    for passes, rate in ((30, 0.2), (16, 0.2), (12, 0.2), (8, 0.15)):
        side = 2 * side - 1
        height = carve(seed, meander(seed, resize(height, side)), passes, rate)
    land = settle(seed, height)[MARGIN:-MARGIN, MARGIN:-MARGIN]
    return np.asarray((land - land.min()) / np.ptp(land))


def write_obj(path: Path, land: Grid) -> None:
    """Quads on a grid of 65 x 65, in metres with Y up: 6.4 km across and 960 m high."""
    coarse = blur(land, 3)[::16, ::16]
    side = len(coarse)
    lines = ["# The terrabake sample terrain, made by scripts/make_sample.py"]
    lines += [f"v {100 * x} {960 * coarse[z, x]:.1f} {100 * z}" for z in range(side) for x in range(side)]
    corners = (z * side + x + 1 for z in range(side - 1) for x in range(side - 1))
    lines += [f"f {corner} {corner + side} {corner + side + 1} {corner + 1}" for corner in corners]
    path.write_text("\n".join(lines) + "\n", encoding="ascii")


def main() -> None:
    parser = argparse.ArgumentParser(description="Generates the sample terrain, mountain.png and mountain.obj.")
    parser.add_argument("--seed", type=int, default=1, help="another seed gives other valleys")
    parser.add_argument("--folder", type=Path, default=Path(__file__).resolve().parent.parent / "data")
    arguments = parser.parse_args()
    land = make_land(arguments.seed)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.rint(land * 65535).astype(np.uint16)).save(arguments.folder / "mountain.png", optimize=True)
    write_obj(arguments.folder / "mountain.obj", land)


if __name__ == "__main__":
    main()
