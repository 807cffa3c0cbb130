"""Runs a program against the simulated OpenXR runtime in windows/runtime, and reads the frames that it submits."""
import json
import pathlib
import subprocess
import threading
import time

import numpy as np

BGRA8_SRGB, RGBA8_SRGB, D32, D16 = 91, 29, 40, 55
REGISTRY_KEY = r"HKLM\SOFTWARE\Khronos\OpenXR\1"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def set_active_runtime(manifest):
    """The loader ignores XR_RUNTIME_JSON in a process with an administrator's rights, as every one in Wine has."""
    subprocess.run(["wine", "reg", "add", REGISTRY_KEY, "/v", "ActiveRuntime", "/d", windows_path(manifest), "/f"],
                   check=True, stdout=subprocess.DEVNULL)


class Eye:
    """One view of a submitted layer. `pose` is in the room, so it does not depend on the viewer's reference space."""

    def __init__(self, view, capture):
        self.pose = np.array(view["pose"]).reshape(4, 4).T
        self.format, width, height, self.samples = map(int, view["colour"])
        pixels = np.frombuffer(capture.read(width * height * 4), np.uint8).reshape(height, width, 4)
        self.colour = pixels[..., [2, 1, 0] if self.format == BGRA8_SRGB else [0, 1, 2]]
        self.alpha = pixels[..., 3]

        left, right, up, down = np.tan(view["fov"])
        across = left + (right - left) * (np.arange(width) + 0.5) / width
        upward = up + (down - up) * (np.arange(height) + 0.5) / height
        # Each pixel's ray, scaled to advance one metre along the eye's axis.
        self.rays = np.stack(np.broadcast_arrays(across[None, :], upward[:, None], -1.0), -1) @ self.pose[:3, :3].T

        self.distance = None
        if "depth" in view:
            self.depth_format = int(view["depth"][0])
            kind, scale = (np.uint16, 65535) if self.depth_format == D16 else (np.float32, 1)
            depth = np.frombuffer(capture.read(width * height * kind().nbytes), kind).reshape(height, width) / scale
            lowest, highest, self.near, far = view["range"]
            depth = (depth - lowest) / (highest - lowest)
            self.distance = np.where(depth < 1, self.near * far / (far - depth * (far - self.near)), np.inf)

    def cards(self):
        """Where the panel or the readout is: the box round all that is as blue as they are."""
        rows, columns = np.nonzero(self.colour[..., 2].astype(int) - self.colour[..., 0] > 50)
        box = np.zeros(self.alpha.shape, bool)
        if rows.size:
            box[max(rows.min() - 2, 0):rows.max() + 3, max(columns.min() - 2, 0):columns.max() + 3] = True
        return box

    def points(self, pixels):
        """Where they are in the room, by their depth."""
        return self.pose[:3, 3] + self.rays[pixels] * self.distance[pixels][:, None]


class Headset:
    """The program stands still between calls, in the runtime, so a test sees every frame and none is left to chance."""

    def __init__(self, command, folder):
        self.capture_file = pathlib.Path(folder) / "frame.raw"
        self.errors = pathlib.Path(folder) / "errors.txt"
        with self.errors.open("wb") as errors:
            self.process = subprocess.Popen(["wine", *command], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                            stderr=errors, text=True, cwd=folder)
        self.events, self.violations = [], []
        self.terrains_seen = 0
        self.state = self.listen()

    def listen(self):
        """Returns the report at which the runtime next waits, or None when the program has ended."""
        watchdog = threading.Timer(120, self.process.kill)
        watchdog.start()
        try:
            for line in self.process.stdout:
                report = json.loads(line)
                if report.get("waiting"):
                    return report
                (self.violations if report["event"] == "violation" else self.events).append(report)
            self.process.wait()
            return None
        finally:
            watchdog.cancel()

    def step(self, *commands):
        """Gives commands (see script.cpp), and lets the program run to the end of a frame, to idleness or out."""
        assert self.state, f"the program has ended with {self.process.returncode}: {self.log()}"
        self.process.stdin.write("".join(f"{command}\n" for command in (*commands, "go")))
        self.process.stdin.flush()
        self.state = self.listen()
        return self.state

    def log(self):
        return self.errors.read_text(encoding="utf-8")

    def step_until(self, condition):
        """For what happens on the program's other threads, in their own time."""
        deadline = time.monotonic() + 90
        while not condition():
            assert time.monotonic() < deadline, self.log()
            time.sleep(0.05)
            self.step()

    def wait_for_terrain(self):
        self.step_until(lambda: self.log().count(": showing ") > self.terrains_seen)
        self.terrains_seen += 1

    def put_on(self, *commands):
        """Takes an idle session to the focus. Until it is visible, its frames must be empty."""
        assert self.state and self.state["event"] == "idle", f"{self.state} {self.violations} {self.log()}"
        first = self.step("state ready", *commands)
        assert first["event"] == "frame" and first["views"] == [], first
        return self.step("state focused")

    def let_it_settle(self, *commands):
        """Long enough for a scan of the room to be due and done, and for the terrain to glide to its place."""
        self.step(*commands)
        for seconds in (2.1, 2.1, 0.1, 0.6):
            self.step(f"skip-seconds {seconds}")
        return self.look()

    def look(self, *commands):
        """One frame, as a list of Eye."""
        frame = self.step(*commands, f"capture {windows_path(self.capture_file)}")
        assert frame and frame.get("views"), f"no layer in {frame}: {self.violations} {self.log()}"
        with self.capture_file.open("rb") as capture:
            return [Eye(view, capture) for view in frame["views"]]

    def take_events(self):
        names, self.events = [report["event"] for report in self.events], []
        return names

    def close(self):
        self.process.stdin.close()
        self.process.stdout.close()
        self.process.wait(timeout=60)
