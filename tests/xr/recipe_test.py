"""What can be checked of the Visual Studio builds' recipe with no Windows."""
import json
import os
import pathlib
import re
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
VIEWER_FOLDERS = ("include", "src/core", "src/tbk", "src/shading", "src/viewer")


class Recipe(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def call(self, module, function, **variables):
        script = self.folder / "call.cmake"
        script.write_text(f'cmake_minimum_required(VERSION 3.22)\ninclude("{ROOT}/cmake/windows/{module}.cmake")\n'
                          f'{function}(result)\nmessage("${{result}}")')
        return subprocess.run(["cmake", "-DPROJECT_VERSION_MAJOR=1", "-DPROJECT_VERSION_MINOR=2", "-P", script],
                              env=os.environ | variables, capture_output=True, text=True, check=True).stderr.strip()

    def test_each_build_of_the_app_has_a_later_version(self):
        midnight = 20_000 * 86400
        times = (0, midnight - 2, midnight, midnight + 2, midnight + 86399, midnight + 100 * 365 * 86400)
        texts = [self.call("AppVersion", "terrabake_app_version", SOURCE_DATE_EPOCH=str(time)) for time in times]
        versions = [tuple(map(int, text.split("."))) for text in texts]
        self.assertEqual(versions, sorted(set(versions)))
        for version in versions:
            self.assertEqual((len(version), version[:2]), (4, (1, 2)))
            self.assertTrue(all(0 <= number < 65536 for number in version), version)

    def test_the_sdk_is_found_in_the_32_bit_view_of_the_registry(self):
        reg = self.folder / "reg"
        reg.write_text('#!/bin/sh\ncase "$*" in *KitsRoot10*/reg:32*) bits=" (x86)";; esac\n'
                       r"printf '\r\n%s\r\n    KitsRoot10    REG_SZ    C:\\Program Files%s\\Kits\\10\\\r\n\r\n' "
                       '"$2" "$bits"\n')
        reg.chmod(0o755)
        found = self.call("WindowsKits", "terrabake_find_windows_kits", PATH=f"{self.folder}:{os.environ['PATH']}")
        self.assertEqual(found, "C:/Program Files (x86)/Kits/10")

    def test_the_manifest_pins_every_library_that_the_viewer_includes(self):
        manifest = json.loads((ROOT / "vcpkg.json").read_text())
        wanted = {port if isinstance(port, str) else port["name"] for port in manifest["dependencies"]}
        self.assertLessEqual(wanted, {port["name"] for port in manifest["overrides"]})
        self.assertRegex(manifest["builtin-baseline"], "^[0-9a-f]{40}$")

        ports = {"CLI": "cli11", "webp": "libwebp", "openxr": "openxr-loader"}
        not_in_vcpkg = {"tbb", "oneapi", "hwy", "wrl", "sys"}  # The writer's, and the system's.
        sources = "".join(file.read_text() for folder in VIEWER_FOLDERS for pattern in ("*.h", "*.cpp")
                          for file in (ROOT / folder).rglob(pattern))
        included = set(re.findall(r"#include <(\w+(?=/)|stb|zstd|xxhash|meshoptimizer)", sources)) - not_in_vcpkg
        self.assertLessEqual({ports.get(name, name) for name in included}, wanted)
        # From fmt 11 on, that header does not declare fmt::format.
        self.assertFalse("<fmt/core.h>" in sources)


if __name__ == "__main__":
    unittest.main()
