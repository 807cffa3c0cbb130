"""Calls functions of JavaScript modules in headless Chromium, which is served from loopback and can reach nothing else.

    with Browser({"bundle": folder}) as browser:
        result = browser.call("/tests/engines/page.js", "draw", {"url": "/bundle/"})

Besides the given folders it serves /tests/ and /node_modules/. A module may import any package in `imports`.
"""

import base64
import http.server
import io
import json
import mimetypes
import os
import queue
import signal
import subprocess
import tempfile
import threading
import time
import urllib.parse
from pathlib import Path
from typing import Any

from PIL import Image

TESTS = Path(__file__).resolve().parent.parent
THREE = {
    "three": "/node_modules/three/build/three.module.js",
    "three/addons/": "/node_modules/three/examples/jsm/",
    "three/examples/": "/node_modules/three/examples/",
}
FLAGS = [
    "--headless", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-watchdog", "--no-first-run",
    "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
    "--disable-extensions", "--disable-breakpad", "--disable-dev-shm-usage", "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
PAGE = """<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
<script type="importmap">%s</script><script type="module" src="/tests/browser/calls.js"></script>"""


class BrowserError(Exception):
    """The page threw, logged an error, or did not answer."""


def picture_of(data_url: str) -> Image.Image:
    """From a canvas's toDataURL()."""
    return Image.open(io.BytesIO(base64.b64decode(data_url.partition(",")[2]))).convert("RGB")


class Handler(http.server.BaseHTTPRequestHandler):
    server: "Server"

    def do_GET(self) -> None:
        path = urllib.parse.unquote(urllib.parse.urlsplit(self.path).path)
        if path == "/":
            return self.reply(self.server.page.encode(), "text/html")
        if path == "/call":
            return self.reply(json.dumps(self.server.calls.get()).encode(), "application/json")
        self.server.requests.append(path)
        name, _, rest = path[1:].partition("/")
        folder = self.server.folders.get(name)
        if folder is None or ".." in Path(rest).parts or Path(rest).is_absolute() or not (folder / rest).is_file():
            return self.send_error(404)
        self.reply((folder / rest).read_bytes(), mimetypes.guess_type(rest)[0] or "application/octet-stream")

    def do_POST(self) -> None:
        self.server.answers.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.reply(b"", "text/plain")

    def reply(self, body: bytes, kind: str) -> None:
        try:
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:
            pass  # The page gave the request up, or has been closed.

    def log_message(self, format: str, *arguments: Any) -> None:
        pass


class Server(http.server.ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, folders: dict[str, Path], page: str) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.folders = folders
        self.page = page
        self.requests: list[str] = []
        self.calls: queue.Queue[Any] = queue.Queue()
        self.answers: queue.Queue[Any] = queue.Queue()


class Browser:
    """One Chromium with one page. Starting it takes seconds, so let a test class share it."""

    def __init__(self, folders: dict[str, Path], imports: dict[str, str] | None = None) -> None:
        modules = Path(os.environ.get("TERRABAKE_NODE_MODULES", TESTS.parent / "build" / "node_modules"))
        page = PAGE % json.dumps({"imports": {**THREE, **(imports or {})}})
        self._server = Server({"tests": TESTS, "node_modules": modules, **folders}, page)
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        self._profile = tempfile.TemporaryDirectory(prefix="terrabake-browser-", ignore_cleanup_errors=True)
        self._log = Path(self._profile.name) / "log"
        command = [os.environ.get("TERRABAKE_CHROMIUM", "chromium"), *FLAGS, f"--user-data-dir={self._profile.name}"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")  # Chromium does not start as root without it.
        with self._log.open("wb") as log:
            self._chromium = subprocess.Popen([*command, f"http://127.0.0.1:{self._server.server_port}/"],
                                              stdout=log, stderr=log, start_new_session=True)

    @property
    def requests(self) -> list[str]:
        """The paths of the files that the page has asked for, in order."""
        return self._server.requests

    def call(self, module: str, function: str, *arguments: Any, timeout: float = 300) -> Any:
        """The function's awaited result, through JSON. An exception or a console.error meanwhile is a BrowserError."""
        self._server.calls.put({"module": module, "name": function, "values": arguments})
        deadline = time.monotonic() + timeout
        while self._chromium.poll() is None and time.monotonic() < deadline:
            try:
                answer = self._server.answers.get(timeout=0.5)
            except queue.Empty:
                continue
            if answer["errors"]:
                raise BrowserError("\n".join(answer["errors"]))
            return answer.get("result")
        raise BrowserError(f"no answer from {function}:\n{self._log.read_text(errors='replace')[-2000:]}")

    def close(self) -> None:
        if self._chromium.poll() is None:
            self._chromium.terminate()
            try:
                self._chromium.wait(10)
            except subprocess.TimeoutExpired:
                os.killpg(self._chromium.pid, signal.SIGKILL)
                self._chromium.wait()
        self._server.calls.put(None)
        self._server.shutdown()
        self._server.server_close()
        self._profile.cleanup()

    def __enter__(self) -> "Browser":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
