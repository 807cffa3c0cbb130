"""Life size in Direct3D 11."""

import unittest
from pathlib import Path

import numpy as np
from PIL import Image

from harness import SCRATCH, bake, capture, hills, preview

ON_FOOT = ("--size", "160x100", "--walk", "--target=-60m,0,70m")


def wooded_meadow() -> Path:
    (SCRATCH / "wood.toml").write_text("[[layer]]\ntint = '66733f'\ngrass = 1\n"
                                       "[[scatter]]\nmesh = 'bush'\nspacing = '9m'\n")
    return Path(bake(hills(), "--size", "300m", "--height", "10m", "--max-triangles", "3k", "--maps", "64",
                     "--materials", SCRATCH / "wood.toml"))


class LifeSize(unittest.TestCase):
    def test_both_eyes_get_the_same_plants_by_either_path(self) -> None:
        options = (wooded_meadow(), *ON_FOOT, "--stereo")
        one_pass = capture(*options)
        self.assertGreater(one_pass.counts["tufts"], 100)
        self.assertLess(np.abs(capture(*options, "--pass-per-eye").pixels - one_pass.pixels).mean(), 0.1)
        left, right = np.hsplit(one_pass.pixels, 2)
        # The grass at the feet has parallax, and the sky has none.
        self.assertGreater(np.abs(left[-20:] - right[-20:]).mean(), 3)
        self.assertLess(np.abs(left[-20:].mean((0, 1)) - right[-20:].mean((0, 1))).max(), 4)
        self.assertLess(np.abs(left[:5] - right[:5]).mean(), 3)

    def test_a_roughness_texture_shines_as_in_the_preview(self) -> None:
        Image.fromarray(np.tile(np.repeat(np.uint8([70, 255]), 8), (16, 1))).save(SCRATCH / "stripes.png")
        pictures = []
        for name, keys in ("striped", "roughness-texture = 'stripes.png'"), ("matte", ""):
            (SCRATCH / f"{name}.toml").write_text(f"[[layer]]\ntint = '303040'\ntile = '20cm'\n{keys}\n")
            tbk = bake(hills(), "--materials", SCRATCH / f"{name}.toml", "--max-triangles", "2k", "--maps", "64")
            options = (tbk, "--size", "160x100", "--azimuth", "58")
            pictures.append(capture(*options).pixels)
            self.assertLess(np.abs(pictures[-1] - preview(*options)).mean(), 2.5)
        self.assertGreater(((pictures[0] - pictures[1]).min(axis=2) > 30).sum(), 100)
