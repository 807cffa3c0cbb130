"""What the tests of terrabake.exe alone share. scripts/test_windows.sh sets the environment up."""

import os
import subprocess
import time
from pathlib import Path

from program import BatchTest

BUILD = Path(os.environ["TERRABAKE_WINDOWS_BUILD"])
BESIDE = BUILD / "beside"


def windows_name(path):
    return "Z:" + str(path).replace("/", "\\")


class WineTest(BatchTest):
    def linux(self, *words):
        done = subprocess.run([os.environ["TERRABAKE_LINUX"], *map(str, words)], cwd=self.folder, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def start_other(self, program, *words, **options):
        process = subprocess.Popen(["wine", program, *words], cwd=self.folder, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def until(self, condition):
        deadline = time.monotonic() + 120
        while not (result := condition()):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)
        return result
