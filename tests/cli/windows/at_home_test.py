"""Names, wildcards, Ctrl-C, the console, open files and GDAL, as they are on Windows."""

import os
import pty
import re
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image
from wine import BESIDE, WineTest, windows_name

from program import BARE
from surveys import SurveyTest

DRIVES = Path(os.environ["WINEPREFIX"]) / "dosdevices"


class Names(WineTest, SurveyTest):
    def mount(self, name):
        (DRIVES / name).parent.mkdir(parents=True, exist_ok=True)
        (DRIVES / name).symlink_to(self.folder)
        self.addCleanup((DRIVES / name).unlink)

    def test_any_script_with_spaces_and_backslashes(self):
        name = "Zürich 富士山 جبل 🏔 100%"
        self.heightmap(f"{name}/{name}.png")
        shutil.make_archive(self.folder / name, "zip", self.folder / name)
        report = self.report("bake", f"{name}\\{name}.png", *BARE, "--depfile", "t.d")
        self.assertEqual(report["input"], f"{name}/{name}.png")
        self.assertIn(f"{name}/{name}.png".replace(" ", "\\ "), self.read("t.d").decode())
        self.terrabake("bake", f"{name}.zip", *BARE, "-o", f"{name}\\zipped.tbk")
        self.assertEqual(self.report("info", f"{name}/zipped.tbk")["triangles"], report["triangles"])
        self.assert_refused(["info", f"{name}.tif"], 1, f"{name}.tif")

    def test_drives_and_shares(self):
        self.mount("t:")
        self.mount("unc/server/share")
        self.heightmap("maps/a.png")
        self.linux("bake", "maps/a.png", *BARE, "-o", "expected.tbk")
        for number, root in enumerate(["T:\\", "t:/", "\\\\server\\share\\", "\\\\?\\T:\\", f"{self.folder}/"]):
            with self.subTest(root):
                self.terrabake("bake", f"{root}maps\\a.png", *BARE, "-o", f"{root}{number}.tbk", cwd="/")
                self.assertEqual(self.read(f"{number}.tbk"), self.read("expected.tbk"))

    def test_a_long_path(self):
        deep = "/".join(letter * 90 for letter in "abcd")
        self.heightmap(f"{deep}/a.png")
        for _ in range(2):
            self.terrabake("bake", f"{deep}/a.png", *BARE, "-o", windows_name(self.folder / deep / "a.tbk"))
        self.assertEqual(sorted(self.snapshot(deep)), ["a.png", "a.tbk"])

    def test_letter_case_does_not_hide_an_input(self):
        self.heightmap("a.png")
        self.assert_refused(["bake", "a.png", "-o", "A.PNG"], 1, "would replace the input")

    def test_wildcards(self):
        self.tiles("survey [1]")
        self.write("survey [1]/c.ascii", "no tile")
        for pattern in ["survey [1]\\*.ASC", "s*[1]/?.asc", windows_name(self.folder) + "\\*\\*.asc"]:
            inputs = self.report("bake", pattern, *BARE, "-o", "t.tbk")["inputs"]
            self.assertEqual([name[name.index("survey"):] for name in inputs], ["survey [1]/a.asc", "survey [1]/b.asc"])
        self.terrabake("export", "*.tbk", "-o", "t.obj")
        self.assert_refused(["export", "t.*", "-o", "t.stl"], 2, "too many")
        self.assert_refused(["bake", "*.tif", "-o", "t.tbk"], 1, "*.tif")


class Running(WineTest):
    def setUp(self):
        super().setUp()
        self.heightmap("hills.png")
        self.write("hills.tbk", "an earlier output")

    def hold(self, how):
        holder = self.start_other(BESIDE / "bystander.exe", how, "hills.tbk", stdin=subprocess.PIPE,
                                  stdout=subprocess.PIPE)
        self.assertEqual(holder.stdout.readline(), b"open\n")
        return holder

    def test_a_file_that_the_viewer_streams_from_is_replaced_and_still_read(self):
        holder = self.hold("stream")
        for triangles in [100, 200]:
            baked = self.report("bake", "hills.png", *BARE, "--max-triangles", triangles)
            self.assertEqual(self.report("info", "hills.tbk")["triangles"], baked["triangles"])
        self.assertEqual(holder.communicate(b"\n")[0], b"an earlier output")
        self.until(lambda: sorted(os.listdir(self.folder)) == ["hills.png", "hills.tbk"])

    def test_a_file_that_another_program_grips_is_left_whole(self):
        self.hold("grip")
        self.assert_refused(["bake", "hills.png", *BARE, "-o", "new.obj", "-o", "hills.tbk"], 1, "close the program")

    def test_a_read_only_file_is_left_whole(self):
        (self.folder / "hills.tbk").chmod(0o444)
        self.assert_refused(["bake", "hills.png", *BARE], 1, "hills.tbk: cannot write it")

    def test_ctrl_c_and_a_kill_leave_nothing(self):
        before = self.snapshot()
        control_c_exit = 0xC000013A
        for number, status in [(signal.SIGINT, control_c_exit & 0xFF), (signal.SIGKILL, -signal.SIGKILL)]:
            screen, terminal = pty.openpty()
            self.addCleanup(os.close, screen)
            process = self.start("bake", "hills.png", *BARE, "--resolution", "30", "--mesh", "grid", stderr=terminal,
                                 preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
            os.close(terminal)
            self.until(lambda: len(os.listdir(self.folder)) > len(before))
            process.send_signal(number)
            self.finish(process, status)
            self.until(lambda: len(os.listdir(self.folder)) == len(before))
            self.assertEqual(self.snapshot(), before)

    def test_no_thread_is_left_for_windows_to_kill(self):
        self.manifest('[[terrain]]\ninput = "*.png"\n')
        self.write("broken.png", "no picture")
        tracing = {**os.environ, "WINEDEBUG": "-all,+module"}
        for words, status in [(["bake", "hills.png"], 0), (["batch", "all.toml"], 1)]:
            trace = self.terrabake(*words, "--threads", 4, status=status, env=tracing).stderr
            started, ended = (set(re.findall(rf"(?m)^(\w+):trace:module:.*THREAD_{event}", trace))
                              for event in ["ATTACH", "DETACH"])
            self.assertTrue(started)
            self.assertEqual(ended, started)

    def test_a_console_shows_progress_in_any_script(self):
        screen, terminal = pty.openpty()
        process = self.start("bake", "hills.png", *BARE, "--resolution", "3", "-o", "Ωμέγα.tbk", stderr=terminal,
                             stdout=terminal)
        os.close(terminal)
        shown = b""
        with open(screen, "rb", buffering=0) as stream, self.assertRaises(OSError):
            while True:
                shown += stream.read(4096)
        self.finish(process)
        self.assertRegex(shown.decode(), "(?s)Meshing.*Ωμέγα")


class FindingGdal(WineTest):
    """The GDAL here has no functions, so the error names the one that was loaded."""

    def setUp(self):
        super().setUp()
        Image.fromarray(np.arange(6, dtype=np.float32).reshape(2, 3)).save(self.folder / "a.tif")

    def install(self, path):
        self.write(path, (BESIDE / "gdal.dll").read_bytes())
        shutil.copy(BESIDE / "needed.dll", (self.folder / path).parent)

    def complaint(self, **variables):
        """Wine sets some variables itself, so they are set inside it. ProgramFiles follows ProgramW6432."""
        root = windows_name(self.folder)
        self.write("run.bat", "".join(f"@set {name}={value.format(root)}\r\n" for name, value in variables.items())
                   + f'@"{windows_name(os.environ["TERRABAKE"])}" info a.tif\r\n')
        return self.start_other("cmd", "/c", "run.bat", stderr=subprocess.PIPE, text=True).communicate()[1]

    def test_each_installer_s_place(self):
        self.install("QGIS 3.8/bin/gdal301.dll")
        for variable, value, path in [("ProgramW6432", "{}", "QGIS 3.40.1/bin/gdal309.dll"),
                                      ("LOCALAPPDATA", "{}", "Programs/OSGeo4W/bin/gdal310.dll"),
                                      ("USERPROFILE", "{}", "miniforge3/envs/geo/Library/bin/gdal.dll"),
                                      ("CONDA_PREFIX", "{}\\env", "env/Library/bin/gdal.dll"),
                                      ("VCPKG_ROOT", "{}\\vcpkg", "vcpkg/installed/x64-windows/bin/gdal.dll"),
                                      ("PATH", 'C:\\none;"{}\\ucrt64"', "ucrt64/libgdal-36.dll"),
                                      ("TERRABAKE_GDAL", "{}\\mine", "mine/gdal.dll")]:
            with self.subTest(variable):
                self.install(path)
                self.assertIn(f"{path}, has no", self.complaint(**{variable: value}))

    def test_nothing_is_loaded_from_the_current_folder(self):
        self.install("gdal.dll")
        self.assertRegex(self.complaint(PATH=".;;Z:.", TERRABAKE_GDAL="."), "not installed; install QGIS, OSGeo4W")
        self.write("mine/gdal.dll", self.read("gdal.dll"))
        self.assertIn("lacks a library", self.complaint(TERRABAKE_GDAL="{}\\mine"))
