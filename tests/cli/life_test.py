"""Standing on a terrain at life size."""

import numpy as np
from PIL import Image

from program import BARE, ProgramTest


class OnFoot(ProgramTest):
    def setUp(self) -> None:
        """A plateau 50 m up with a level top, whose north rim is 100 m from the middle."""
        super().setUp()
        heights = np.full((9, 9), 255, np.uint8)
        heights[-1] = 0
        Image.fromarray(heights).save(self.folder / "plateau.png")
        self.write("red.toml", '[[layer]]\ntint = "ff0000"\n')
        self.terrabake("bake", "plateau.png", "--size", "200m", "--height", "50m", "--materials", "red.toml",
                       "--maps", "off", "--grass", "off", "-o", "plateau.tbk")

    def eye_height(self, *flags: str) -> float:
        """From how far under the horizon the rim is, given the row in which it is with the eye on the ground."""
        def rim_row(*more: str) -> int:
            self.terrabake("preview", "plateau.tbk", "--walk", "--azimuth", "180", "--target=0,0,-80m", "--size",
                           "4x600", "-o", "view.png", *more)
            column = np.asarray(Image.open(self.folder / "view.png").convert("RGB"), int)[:, 2]
            return int(np.argmax(column[:, 2] < 40))
        horizon = rim_row("--eye-height", "5cm")
        return 0.05 + 0.95 * (rim_row(*flags) - horizon) / (rim_row("--eye-height", "1m") - horizon)

    def test_the_eye_is_a_persons_unless_a_height_is_given(self) -> None:
        self.assertAlmostEqual(self.eye_height(), 1.7, delta=0.1)
        self.assertAlmostEqual(self.eye_height("--eye-height", "3m"), 3, delta=0.2)

    def test_an_eye_height_needs_a_walk_and_must_be_positive(self) -> None:
        self.assert_refused(["preview", "plateau.tbk", "--eye-height", "2m", "-o", "view.png"], 2, "--walk")
        self.assert_refused(["preview", "plateau.tbk", "--walk", "--eye-height", "0", "-o", "view.png"], 2,
                            "--eye-height")

    def test_an_eye_under_the_ground_gets_a_warning(self) -> None:
        def warning(*flags: str) -> str:
            return str(self.terrabake("preview", "plateau.tbk", "--size", "8x8", "--distance", "10m", "--elevation",
                                      "0", "-o", "view.png", *flags).stderr)
        self.assertIn("20 m under the ground", warning("--target", "0,30m,0"))
        self.assertEqual(warning("--target", "0,51m,0"), "")
        self.assertEqual(warning("--target", "0,30m,0", "--walk"), "")

    def test_only_a_table_top_is_warned_of_the_headsets_budget(self) -> None:
        self.heightmap("hills.png", 240, 240)
        for flags, warns in ((["--size", "1m"], True), (["--size", "1km"], False),
                             (["--size", "1km", "--look", "model"], False)):
            result = self.terrabake("bake", "hills.png", "--mesh", "grid", *BARE, *flags, "-o", "hills.tbk")
            self.assertEqual("HoloLens" in result.stderr, warns, flags)
