"""A tileset in 3d-tiles-renderer, which shares no code with the program or with the other tests' reader."""

import numpy as np

from browser import Browser, picture_of
from tilesets import PlacedTest, earth_point, geodetic, ripples

IMPORTS = {"3d-tiles-renderer": "/node_modules/3d-tiles-renderer/build/index.three.js"}


class RendererTest(PlacedTest):
    def test_a_world_is_drawn_at_its_place_with_no_crack_between_levels(self) -> None:
        heights = ripples(769, 300)
        self.survey(heights, 7, 46.5, 0.0005)
        self.terrabake("bake", "land.asc", "--lod", "--materials", "relief", "--max-error", "0.2mm", "-o", "land.tbk")
        self.terrabake("export", "land.tbk", "--glb-small", "-o", "out/tileset.json")
        # Along the strip, steeply enough that the ground fills the picture.
        eye, target = earth_point(7.2, 46.425, 4500), earth_point(7.25, 46.425, heights[150, 500])
        with Browser({"out": self.folder / "out"}, IMPORTS) as browser:
            view = {"url": "/out/tileset.json", "eye": eye, "target": target, "pixels": 8}
            result = browser.call("/tests/world_export/page.js", "draw", view)

        self.assertEqual({uri.split("/")[-3] for uri in result["drawn"]}, {"1", "2"})
        self.assertFalse((np.asarray(picture_of(result["picture"])) == [255, 0, 255]).all(axis=2).any())
        longitude, latitude, height = geodetic(np.array([result["hit"]]))
        np.testing.assert_allclose([longitude[0], latitude[0]], [7.25, 46.425], atol=0.0005)
        self.assertAlmostEqual(height[0], heights[150, 500], delta=25)
