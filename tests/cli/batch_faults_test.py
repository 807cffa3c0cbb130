"""After a kill, a full disk or two runs at once, no output is partial, no hit is false, and the next run finishes."""

import random
import shutil
import signal
import subprocess
import time

from program import PROGRAM, BatchTest, limit_files_to, linux_only

NAMES = "abcdefgh"


class Faults(BatchTest):
    def setUp(self):
        """Bakes two versions undisturbed. Ends with the old one's outputs in place and the new one's manifest."""
        super().setUp()
        self.maps(NAMES)
        terrain = '[[terrain]]\ninput = "maps/*.png"\nformats = ["tbk", "stl"]\n'
        self.manifest(terrain, 'size = "1m"')
        shutil.copy(self.folder / "all.toml", self.folder / "old.toml")
        self.manifest(terrain, 'size = "2m"')
        self.seconds = self.batch()["seconds"]
        self.new = self.snapshot("baked")
        self.report("batch", "old.toml")
        self.old = self.snapshot("baked")

    def restore_old(self):
        for name, content in self.old.items():
            self.write(f"baked/{name}", content)

    def assert_recovers(self):
        """Returns how many terrains were left to do."""
        # By name, since Wine may still be removing a killed run's temporary files.
        for name in self.new:
            self.assertIn(self.read(f"baked/{name}"), [self.old[name], self.new[name]], name)
        report = self.batch()
        self.assertEqual(self.snapshot("baked"), self.new)
        return report["baked"]

    def test_a_kill_at_any_moment(self):
        moments = random.Random(1)
        left = []
        for lines in [0, 1, 1, 2, 3, 4, 5, 6]:
            self.restore_old()
            process = self.start("batch", "all.toml", "--threads", "2")
            for _ in range(lines):
                process.stdout.readline()
            time.sleep(moments.uniform(0, self.seconds / len(NAMES)))
            process.send_signal(signal.SIGKILL)
            process.communicate()
            left.append(self.assert_recovers())
        self.assertTrue(any(0 < count < len(NAMES) for count in left), left)

    def test_a_kill_between_the_renames_of_one_terrain(self):
        self.write("baked/a.tbk", self.new["a.tbk"])
        self.write("baked/.terrabake-unpublished-0123456789abcdef", self.new["a.stl"])
        self.assertEqual(self.names(self.report("batch", "old.toml", "--dry-run"), "out_of_date"), ["a"])
        self.assertEqual(self.assert_recovers(), len(NAMES))

    def test_a_limit_on_file_size(self):
        self.assertEqual(self.batch(status=1, preexec_fn=limit_files_to(20_000))["failed"], len(NAMES))
        self.assertEqual(self.snapshot("baked"), self.old)
        self.assert_recovers()

    @linux_only("private mounts")
    def test_a_full_disk(self):
        shutil.rmtree(self.folder / "baked")
        (self.folder / "baked").mkdir()
        private = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
        mount = f"mount -t tmpfs -o size={sum(map(len, self.new.values())) // 2} none baked"
        if subprocess.run([*private, mount], cwd=self.folder, capture_output=True).returncode != 0:
            self.skipTest("this system allows no private file system")
        script = f'{mount}; "$0" batch all.toml --threads 1 || echo "status $?"; cp -a baked left'
        done = subprocess.run([*private, script, PROGRAM], cwd=self.folder, capture_output=True, text=True, check=True)
        self.assertIn("status 1", done.stdout)
        self.assertIn("free some space", done.stderr)

        left = self.snapshot("left")
        self.assertLess(left.items(), self.new.items())
        (self.folder / "left").replace(self.folder / "baked")
        self.assertEqual(self.batch()["skipped"], len(left) / 3)
        self.assertTrue(left)
        self.assertEqual(self.snapshot("baked"), self.new)

    def test_two_runs_at_once(self):
        for other in ["all.toml", "old.toml", "old.toml"]:
            runs = [self.start("batch", manifest, "--force") for manifest in ["all.toml", other]]
            for run in runs:
                self.finish(run)
            self.assert_recovers()


class Crowd(BatchTest):
    def test_runs_that_replace_the_same_files_at_once(self):
        """Many small terrains, so that the runs often meet at one file."""
        self.maps("abcdefghijklmnopqrstuvwx", columns=9, rows=9)
        self.manifest('[[terrain]]\ninput = "maps/*.png"\nformats = ["tbk", "stl"]\n')
        self.batch()
        expected = self.snapshot("baked")
        for _ in range(5):
            for run in [self.start("batch", "all.toml", *flags) for flags in [[], *[["--force"]] * 3]]:
                self.finish(run)
            self.assertEqual(self.snapshot("baked"), expected)
