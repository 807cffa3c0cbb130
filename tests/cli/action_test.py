"""The steps of action.yml that run a script, as a runner would call them."""

import hashlib
import os
import re
import shlex
import subprocess
import tarfile
from pathlib import Path

from program import PROGRAM, BatchTest, linux_only

ROOT = Path(__file__).resolve().parents[2]
ACTION = (ROOT / "action.yml").read_text()
SCRIPT_STEPS = re.findall(r"run: (.*)\n +env:\n((?: {8}.*\n)+)", ACTION)
DEFAULTS = {name: value.strip('"') for name, value
            in re.findall(r"^  (\w+):\n(?:    .*\n)*?    default: (.*)", ACTION, re.M)}


@linux_only("action")
class Action(BatchTest):
    def setUp(self) -> None:
        super().setUp()
        version = self.terrabake("--version").stdout.split()[-1]
        self.archive = self.write(f"the release/terrabake-{version}-linux-x86_64.tar.gz", b"")
        launcher = self.write("launcher", f'#!/bin/sh\nexec {shlex.quote(PROGRAM)} "$@"\n')
        launcher.chmod(0o755)
        with tarfile.open(self.archive, "w:gz") as archive:
            archive.add(launcher, "terrabake-linux/terrabake")
        digest = hashlib.sha256(self.archive.read_bytes()).hexdigest()
        self.write("the release/SHA256SUMS", f"{digest}  {self.archive.name}\n")
        self.maps("ab")
        self.manifest()

    def run_action(self, status: int = 0, **inputs: str) -> str:
        """Returns the log, and leaves the steps' outputs in `self.outputs`."""
        inputs = {**DEFAULTS, "manifest": "all.toml", "release": "the release", **inputs}
        files = {f"GITHUB_{name}": str(self.write(f"runner/{name}", "")) for name in ["OUTPUT", "PATH", "STEP_SUMMARY"]}
        runner = {**os.environ, **files, "GITHUB_ACTION_PATH": str(ROOT), "RUNNER_TEMP": str(self.folder / "runner")}
        self.outputs: dict[str, str] = {}
        log = ""
        for command, variables in SCRIPT_STEPS:
            values = {"github.action_repository": "", **{f"inputs.{name}": value for name, value in inputs.items()},
                      **{f"steps.prepare.outputs.{name}": value for name, value in self.outputs.items()}}
            env = {name: values[key] for name, key in re.findall(r"(\w+): \$\{\{ (\S+) \}\}", variables)}
            result = subprocess.run(["bash", "-ec", command], cwd=self.folder, env={**runner, **env}, text=True,
                                    stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=300)
            log += result.stdout
            self.outputs = dict(line.split("=", 1) for line in self.read("runner/OUTPUT").decode().splitlines())
            if result.returncode:
                break
        self.assertEqual(result.returncode, status, log)
        return log

    def test_bakes_what_is_out_of_date_and_reports(self) -> None:
        self.assertNotIn("::warning::", self.run_action())
        self.assertEqual(self.batch("--check")["skipped"], 2)
        self.assertEqual(sorted(os.listdir(self.outputs["reports"])), ["index.html", "junit.xml", "log.txt"])
        self.assertIn("::warning::", self.run_action(out="elsewhere"))

    def test_shards_have_caches_of_their_own(self) -> None:
        for part in "12":
            self.run_action(shard=f"{part}/2")
            self.assertEqual(self.outputs["label"], f"terrains-{part}-of-2")
        self.assertEqual(self.batch("--check")["skipped"], 2)

    def test_a_failed_terrain_fails_the_step_and_is_in_the_summary(self) -> None:
        self.write("maps/c.png", "no picture")
        self.run_action(status=1)
        self.assertRegex(self.read("runner/STEP_SUMMARY").decode(), r"(?m)^    .*c\.png")
        self.assertTrue((self.folder / "baked/a.tbk").exists())

    def test_inputs_stay_text(self) -> None:
        self.assertEqual(len(SCRIPT_STEPS), ACTION.count("run: "))
        self.assertFalse([command for command, _ in SCRIPT_STEPS if "${{" in command])
        text = "-$(touch ran) `touch ran`; '\" *"
        (self.folder / "all.toml").rename(self.folder / text)
        self.run_action(manifest=text, name=f"{text}\nprogram=touch")
        self.assertRegex(self.outputs["label"], r"\A[\w.-]+\Z")
        self.assertTrue((self.folder / "baked/a.tbk").exists())
        self.run_action(status=2, manifest=text, shard="1/2 --force")
        self.run_action(status=1, release=text)
        self.assertFalse((self.folder / "ran").exists())

    def test_an_archive_that_fails_its_checksum_is_not_run(self) -> None:
        self.archive.write_bytes(self.archive.read_bytes() + b"\0")
        self.assertIn("does not match", self.run_action(status=1))
        self.assertFalse((self.folder / "baked").exists())
