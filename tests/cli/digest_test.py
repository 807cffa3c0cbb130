"""Whole bakes against their recorded digests, so that no change of output goes unnoticed.

After a change that was meant, look at its pictures and then run `RECORD=1 ctest --test-dir build -R digest`.
"""

import hashlib
import json
import os
from pathlib import Path

import numpy as np
from PIL import Image

from surveys import SurveyTest

DATA = Path(__file__).resolve().parents[2] / "data"
RECORD = Path(__file__).with_name("digests.json")

SAMPLE = [DATA / "mountain.png", "--resolution", "1.6", "--max-triangles", "4k", "--grass", "200"]
BAKES = {
    "sample.tbk": SAMPLE,
    "format_1.tbk": [*SAMPLE, "--format", "1", "--materials", "desert"],
    "solid.stl": [DATA / "mountain.png", "--resolution", "2", "--max-error", "0.5%", "--base", "1cm"],
    "kept.tbk": [DATA / "mountain.obj", "--mesh", "keep", "--max-triangles", "1k", "--materials", "rain"],
    "coast.tbk": ["coast.asc", "--max-triangles", "2k", "--grass", "50", "--outline", "circle", "--base", "1cm",
                  "--contours", "50m", "--legend", "Coast", "--drape", "photo.png"],
}


class Digests(SurveyTest):
    def test_bakes_are_as_recorded(self):
        x, z = np.meshgrid(np.arange(49), np.arange(41))
        self.survey("coast", (x * x // 4 + (x * z) % 23 + 3 * z - 150).astype(float))
        Image.fromarray(np.dstack([5 * x, 6 * z, x + z]).astype(np.uint8)).save(self.folder / "photo.png")
        digests = {}
        for name, words in BAKES.items():
            self.terrabake("bake", *words, "-o", name)
            digests[name] = hashlib.sha256(self.read(name)).hexdigest()
        if os.environ.get("RECORD"):
            RECORD.write_text(json.dumps(digests, indent=2) + "\n")
        self.assertEqual(digests, json.loads(RECORD.read_text()), __doc__)
