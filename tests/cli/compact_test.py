"""What format 2 promises of a whole bake."""

from pathlib import Path

import numpy as np
from PIL import Image

from program import ProgramTest

SAMPLE = Path(__file__).resolve().parents[2] / "data/mountain.png"


class Compact(ProgramTest):
    def test_a_third_of_format_1_at_most(self):
        sizes = [self.report("bake", SAMPLE, "--resolution", "3", "--max-triangles", "8k", "--format", version)
                 for version in (1, 2)]
        self.assertLess(sizes[1]["bytes"]["total"], sizes[0]["bytes"]["total"] / 3)

    def test_painted_masks_come_back(self):
        self.heightmap("ground.png", 129, 129)
        masks = np.zeros((3, 128, 128), np.uint8)
        masks[0, :, 41:44], masks[1, :, 44:47], masks[2, :, 47:50] = 255, 255, 140
        masks[0, 20:100, 60:120] = np.linspace(0, 255, 60)
        layers = '[[layer]]\ntint = "808080"\n'
        for number, mask in enumerate(masks):
            Image.fromarray(mask).save(self.folder / f"mask{number}.png")
            layers += f'[[layer]]\ntint = "808080"\nmask = "mask{number}.png"\n'
        self.write("set.toml", layers)
        self.terrabake("bake", "ground.png", "--materials", "set.toml", "--maps", "128", "--grass", "off")
        self.terrabake("export", "ground.tbk", "--weight-map", "weights.png")
        weights = np.moveaxis(np.array(Image.open(self.folder / "weights.png")), 2, 0)[1:].astype(int)
        self.assertLessEqual(np.abs(weights - masks).max(), 8)
        self.assertFalse(weights[masks == 0].any())
