"""Holographic Remoting."""
import re
import shutil

import numpy as np

from room import APP, DESK, FURNITURE, HEADING, STOOL, HeadsetTest, bake, looking_at, words


class ThroughRemoting(HeadsetTest):
    """The runtime only pretends to connect: no address here is ever reached."""

    def start_remote(self, address, terrain, *runtime):
        return self.start(address, terrain, runtime=["remoting", *runtime], mode="--remote")

    def test_it_follows_the_file_reconnects_and_is_where_it_was_left_after_a_restart(self):
        (APP / "RemotingXR.json").write_text("{}")
        self.addCleanup((APP / "RemotingXR.json").unlink)
        terrain = shutil.copy(APP / "sample.tbk", APP / "followed.tbk")
        headset = self.start_remote("127.0.0.1", terrain, *FURNITURE, words("store", np.eye(4).flat, "another's"))
        self.assertEqual(self.started["asked_for"], f"Z:{APP}/RemotingXR.json")
        self.assertEqual((headset.state["event"], headset.state["to"]), ("connecting", "127.0.0.1 8265"))
        headset.step(looking_at(STOOL))
        headset.wait_for_terrain()
        headset.put_on()
        self.assert_shows(headset.let_it_settle(), STOOL, HEADING - 70, width=0.3)

        bake(terrain)
        headset.wait_for_terrain()
        self.assert_shows(headset.look(), STOOL, HEADING - 70, width=0.45)

        headset.step("lose-player 17", "player-refuses 21")
        for commands in ([], [], ["player-refuses 0"]):
            self.assertEqual(headset.state["event"], "connecting")
            headset.step(*commands)
        headset.wait_for_terrain()
        headset.put_on()
        self.assert_shows(headset.look(), STOOL, HEADING - 70, width=0.45)
        self.assertEqual(re.findall(r"connection was lost|refused the connection|reconnected", headset.log()),
                         ["connection was lost", "refused the connection", "reconnected"])

        stored = headset.state["stored"]
        self.assertEqual((len(stored), "another's" in stored), (2, True))
        headset.step("state stopping")
        headset.step("state exiting")
        self.assert_clean_exit("disconnected")
        self.assertEqual(headset.violations, [])

        # The next day its space has another origin, and the wearer first faces another table.
        tomorrow = [words("store", pose, name) for name, pose in stored.items()]
        tomorrow += [*FURNITURE, "origin 4 0 1 33 0 0", looking_at(DESK)]
        headset = self.start_and_put_on(terrain, runtime=tomorrow)
        headset.let_it_settle()
        self.assert_shows(headset.look(looking_at(STOOL), "skip-seconds 1"), STOOL, HEADING - 70, width=0.45)

    def test_a_first_connection_that_fails_gives_the_reason(self):
        headset = self.start_remote("localhost:9000", APP / "ramp.tbk", "player-refuses 4")
        self.assertEqual(headset.state["to"], "localhost 9000")
        self.assertIsNone(headset.step())
        self.assertEqual(headset.process.returncode, 1)
        self.assertIn("localhost:9000: the HoloLens cannot be reached", headset.log().splitlines()[-1])

    def test_any_other_runtime_gets_advice_on_the_right_one(self):
        headset = self.start("127.0.0.1", APP / "ramp.tbk", mode="--remote")
        self.assertEqual((self.started["asked_for"], headset.process.returncode), ("", 1))
        self.assertIn("Microsoft.Holographic.Remoting.OpenXr", headset.log())
