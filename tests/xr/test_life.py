"""A terrain of life size in the headset."""

import re

import numpy as np

from room import APP, HeadsetTest, bake

BUDGET = 100_000


class LifeSize(HeadsetTest):
    def test_a_wood_is_thinned_to_the_budget_and_both_eyes_see_it(self) -> None:
        (APP / "wood.toml").write_text('[[layer]]\ntint = "c08060"\n[[scatter]]\nmesh = "bush"\nspacing = "15cm"\n'
                                       'size = "2.5m"\n')
        headset = self.start_and_put_on(bake(APP / "wood.tbk", "--look", "life", width=60, look="wood"))
        # Its 38,000 bushes would pass the budget even as cards.
        eyes = headset.look()
        headset.step("skip-seconds 3")
        headset.step_until(lambda: "triangles an eye" in headset.log())
        triangles = int(re.findall(r"([\d,]+) triangles an eye", headset.log())[0].replace(",", ""))
        self.assertTrue(0.6 * BUDGET < triangles <= BUDGET, triangles)

        leafy = [(eye.colour[..., 1] > eye.colour[..., 0]) & ~eye.cards() for eye in eyes]
        self.assertGreater(leafy[0].sum(), 500)
        self.assertAlmostEqual(leafy[0].sum() / leafy[1].sum(), 1, delta=0.15)
        for eye in eyes:
            # There is no sky in a room, and every leaf has its depth.
            self.assertFalse(eye.colour[eye.alpha == 0].any())
            self.assertTrue((np.isfinite(eye.distance) == (eye.alpha > 0)).all())
