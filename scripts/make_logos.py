#!/usr/bin/python3
"""Draws the HoloLens app's logos, a faceted peak on a square tile, into src/viewer/uwp/Assets."""
import math
import pathlib
import random

from PIL import Image, ImageDraw

Point = tuple[float, float, float]
Colour = tuple[int, int, int]

SIZES = {"Square44x44Logo": (44, 44), "StoreLogo": (50, 50), "Square150x150Logo": (150, 150),
         "Wide310x150Logo": (310, 150), "SplashScreen": (620, 300)}
CELLS = 6
FLOOR = -0.13
SUN = (-0.35, 0.65, 0.68)
SKYLIGHT = (0.42, 0.5, 0.66)
# Each colour reaches up to its height.
BANDS = [(0.17, (112, 196, 96)), (0.47, (176, 164, 156)), (math.inf, (255, 255, 255))]
SOIL = (190, 134, 84)
SUPERSAMPLING = 8


def ground() -> list[list[Point]]:
    """A grid over the square from -0.5 to 0.5, with its inner points nudged so that the facets differ."""
    generator = random.Random(4)

    def point(column: int, row: int) -> Point:
        nudge = 0.25 if 0 < column < CELLS and 0 < row < CELLS else 0
        x, z = ((index + generator.uniform(-nudge, nudge)) / CELLS - 0.5 for index in (column, row))
        peak = 0.86 * max(0, 1 - math.hypot(x + 0.14, z + 0.02) / 0.5) ** 1.2
        shoulder = 0.5 * max(0, 1 - math.hypot(x - 0.17, z + 0.3) / 0.32)
        return x, max(peak, shoulder) + generator.uniform(0, 0.035), z

    return [[point(column, row) for column in range(CELLS + 1)] for row in range(CELLS + 1)]


def lit(corners: list[Point], colour: Colour) -> Colour:
    u, v = ([end - start for start, end in zip(corners[0], corner)] for corner in corners[1:3])
    normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
    sunlight = max(0, sum(a * b for a, b in zip(normal, SUN)) / math.hypot(*normal))
    red, green, blue = (round(channel * (sky + (1 - sky) * sunlight)) for channel, sky in zip(colour, SKYLIGHT))
    return red, green, blue


def facets() -> list[tuple[list[Point], Colour]]:
    """From the back to the front."""
    grid = ground()
    faces = []
    for row, column in sorted(((r, c) for r in range(CELLS) for c in range(CELLS)), key=sum):
        a, b, c, d = grid[row][column], grid[row + 1][column], grid[row + 1][column + 1], grid[row][column + 1]
        for corners in ([a, b, d], [b, c, d]) if b[1] + d[1] > a[1] + c[1] else ([a, b, c], [a, c, d]):
            height = sum(corner[1] for corner in corners) / 3
            faces.append((corners, next(colour for top, colour in BANDS if height < top)))
    for rim in (grid[-1], [line[-1] for line in reversed(grid)]):
        feet = [(x, FLOOR, z) for x, _, z in (rim[0], rim[-1])]
        faces.append((feet + rim[::-1], SOIL))
    return faces


def draw(width: int, height: int) -> Image.Image:
    picture = Image.new("RGBA", (width * SUPERSAMPLING, height * SUPERSAMPLING))
    pen = ImageDraw.Draw(picture)
    # Windows puts a margin of its own around the small logos.
    scale = picture.height * (0.69 if height <= 50 else 0.56)
    for corners, colour in facets():
        pen.polygon([(picture.width / 2 + scale * 0.707 * (x - z),
                      picture.height / 2 + scale * (0.33 * (x + z) - 0.88 * y + 0.16)) for x, y, z in corners],
                    fill=lit(corners, colour))
    return picture.reduce(SUPERSAMPLING)


if __name__ == "__main__":
    assets = pathlib.Path(__file__).resolve().parents[1] / "src/viewer/uwp/Assets"
    for name, size in SIZES.items():
        draw(*size).save(assets / f"{name}.png", optimize=True)
