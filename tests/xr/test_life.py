"""A terrain of life size in the headset."""

import re

import numpy as np

from room import APP, EYES, HeadsetTest, bake, hand

BUDGET = 100_000


class LifeSize(HeadsetTest):
    def test_a_wood_is_thinned_to_the_budget_and_both_eyes_see_it(self) -> None:
        (APP / "wood.toml").write_text('[[layer]]\ntint = "c08060"\n[[scatter]]\nmesh = "bush"\nspacing = "30cm"\n')
        headset = self.start_and_put_on(bake(APP / "wood.tbk", "--look", "life", width=60, look="wood"))
        # Its 9,000 bushes would take several times the budget, once it is eight times as large.
        for reach in 0.05, 0.4:
            headset.step(hand("left", EYES - [reach, 0, 0], "select"), hand("right", EYES + [reach, 0, 0], "select"))
        eyes = headset.look("hand left", "hand right", "skip-seconds 3")
        headset.step_until(lambda: "triangles an eye" in headset.log())
        triangles = int(re.findall(r"([\d,]+) triangles an eye", headset.log())[0].replace(",", ""))
        self.assertTrue(0.6 * BUDGET < triangles <= BUDGET, triangles)

        leafy = [(eye.colour[..., 1] > eye.colour[..., 0]) & (eye.alpha > 0) for eye in eyes]
        self.assertGreater(leafy[0].sum(), 500)
        self.assertAlmostEqual(leafy[0].sum() / leafy[1].sum(), 1, delta=0.15)
        for eye in eyes:
            # There is no sky in a room, and every leaf has its depth.
            self.assertFalse(eye.colour[eye.alpha == 0].any())
            self.assertTrue((np.isfinite(eye.distance) == (eye.alpha > 0)).all())
