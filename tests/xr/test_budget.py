"""What a headset is asked to draw, of a default bake and of a world, and how a world's levels change."""
import os
import pathlib
import re
import subprocess

import numpy as np
from PIL import Image

from room import APP, HOME, HeadsetTest, looking_at

PROJECT = pathlib.Path(__file__).resolve().parents[2]


def bake_as_it_comes(source, *flags):
    output = APP / f"{source.stem}.tbk"
    subprocess.run([os.environ["TERRABAKE"], "bake", source, "-o", output, "--quiet", *flags], check=True)
    return output


class Budget(HeadsetTest):
    def most_triangles(self):
        """Of any frame in the first period that is measured."""
        self.headset.step("skip-seconds 2")
        self.headset.step()
        return int(re.search(r"([\d,]+) triangles an eye", self.headset.log())[1].replace(",", ""))

    def test_a_default_bake_on_its_plinth_keeps_it(self):
        self.start_and_put_on(bake_as_it_comes(PROJECT / "data/mountain.png", "--maps", "64"))
        self.assertTrue(80_000 < self.most_triangles() <= 100_000)

    def test_a_world_keeps_it_and_changes_level_by_degrees(self):
        z, x = np.mgrid[0:1:513j, 0:1:513j]
        heights = 30000 + 25000 * np.sin(9 * x) * np.cos(7 * z) + 500 * np.sin(600 * x) * np.sin(530 * z)
        Image.fromarray(heights.astype(np.uint16)).save(APP / "ripples.png")
        world = bake_as_it_comes(APP / "ripples.png", "--lod", "--size", "0.6m", "--height", "6cm", "--grass", "off",
                                 "--max-error", "2mm")
        headset = self.start_and_put_on(world)
        spot = HOME + [0, 0.1, 0]
        first = headset.let_it_settle("hold-uploads 1", looking_at(spot, spot + [0, 0.4, 0.1]))[0]
        ground = (first.alpha > 0) & ~first.cards()
        frames = [first.colour[ground].astype(int)]
        headset.step("hold-uploads 0")

        def change(one, other):
            return abs(frames[one] - frames[other]).mean()

        def has_finished():
            frames.append(headset.look()[0].colour[ground].astype(int))
            return change(0, -1) > 0.5 and change(-2, -1) == 0

        headset.step_until(has_finished)
        self.assertLess(max(change(i - 1, i) for i in range(1, len(frames))), change(0, -1) / 3)
        self.assertLessEqual(self.most_triangles(), 100_000)
