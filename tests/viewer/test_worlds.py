"""Worlds in the shipped viewer, under Wine."""

import functools
import unittest

import numpy as np

from harness import SCRATCH, bake, capture, heightmap, preview
from test_capture import agree, difference

SMALL = ("--size", "240x150")
CLOSE = (*SMALL, "--target", "5cm,4cm,-5cm", "--distance", "16cm", "--elevation", "20", "--fov", "50")


@functools.cache
def world(*options):
    """Of three levels, with slivers along two edges."""
    z, x = np.mgrid[0:0.6:330j, 0:1:550j]
    heights = np.sin(9 * x + 2) * np.cos(11 * z) + 0.1 * np.sin(70 * x + 30 * z) * np.sin(57 * z)
    return bake(heightmap("world", heights), "--lod", "--height", "6cm", *options)


class Worlds(unittest.TestCase):
    def test_a_capture_agrees_with_the_preview_and_keeps_a_budget(self):
        options = (*CLOSE, "--no-grass")
        shot = capture(world(), *options)
        self.assertGreater(shot.counts["tiles"], 1)
        self.assertTrue(agree(shot.pixels, preview(world(), *options)))
        budget = shot.counts["triangles"] - 1
        self.assertLessEqual(capture(world(), *CLOSE, "--max-triangles", str(budget)).counts["triangles"], budget)

    def test_on_foot_100_km_from_the_origin(self):
        large = world("--size", "220km", "--height", "3km", "--grass", "off", "--materials", "desert")
        options = (*SMALL, "--walk", "--target", "100km,0,50km")
        self.assertLess(difference(capture(large, *options).pixels, preview(large, *options))[1], 20)

    def test_a_world_that_is_cut_short_shows_what_it_has_and_says_so(self):
        whole = world().read_bytes()
        (SCRATCH / "cut.tbk").write_bytes(whole[:-100])
        corner = (*SMALL, "--target", "49cm,3cm,29cm", "--distance", "8cm", "--elevation", "70", "--no-grass")
        shot = capture(SCRATCH / "cut.tbk", *corner)
        self.assertRegex(shot.messages, r"cut.tbk: tile 2/2/1: .*coarser ground")
        self.assertTrue(agree(shot.pixels, preview(SCRATCH / "cut.tbk", *corner)))
