"""Terrains that arrive while frames go on."""

from room import APP, EYES, HEADING, STANDING, HeadsetTest, ahead_of


class WithAFolder(HeadsetTest):
    def assert_draws_while_it_loads(self, check):
        """The runtime holds the terrain on its way to the GPU, and frames have to go on meanwhile."""
        self.headset.step_until(lambda: self.headset.state.get("upload_waits"))
        check(self.headset.look(STANDING, "skip-seconds 1"))
        self.headset.step("hold-uploads 0")
        self.headset.wait_for_terrain()
        self.headset.step("hold-uploads 1")
        return self.headset.look("skip-seconds 1")

    def test_it_keeps_drawing_at_the_start_on_an_arrival_and_on_a_switch(self):
        headset = self.start(runtime=["hold-uploads 1"])
        headset.put_on()
        home = ahead_of(EYES, HEADING, 0.3)
        self.assert_shows(self.assert_draws_while_it_loads(self.assert_shows_only_the_panel), home, width=0.3)
        moved = home + [0.1, 0, 0]
        self.drag([0.1, 0, 0])

        def is_sample(eyes):
            self.assert_shows(eyes, moved, width=0.3)

        def is_ramp(eyes):
            self.assert_shows(eyes, moved)

        whole, arriving = (APP / "ramp.tbk").read_bytes(), self.folder / "höhe 2.tbk"
        arriving.write_bytes(whole[:-1])
        headset.step_until(lambda: arriving.name in headset.log())
        is_sample(headset.look())
        arriving.write_bytes(whole)
        is_ramp(self.assert_draws_while_it_loads(is_sample))

        previous, following, _, _ = self.find_buttons()
        self.poke(following)
        is_sample(self.assert_draws_while_it_loads(is_ramp))
        self.pinch_at(previous)
        is_ramp(self.assert_draws_while_it_loads(is_sample))
