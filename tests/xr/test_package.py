"""What can be checked of the HoloLens package without Visual Studio. scripts/test_viewer.sh runs this."""
import os
import pathlib
import re
import subprocess
import unittest
import xml.etree.ElementTree

from PIL import Image

ROOT = pathlib.Path(__file__).resolve().parents[2]
DESKTOP_BUILD = pathlib.Path(os.environ["TERRABAKE_WINDOWS_BUILD"])
UWP_BUILD = DESKTOP_BUILD / "uwp-arm64"


def cmake(*arguments):
    return subprocess.run(["cmake", *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


class ForUwpOnArm64(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        result = cmake("-S", ROOT, "-B", UWP_BUILD, "-G", "Ninja", "-DCMAKE_BUILD_TYPE=None",
                       "--toolchain", ROOT / "cmake/windows/uwp-arm64.cmake",
                       f"-DTERRABAKE_CROSS_DIR={os.environ['TERRABAKE_CROSS_DIR']}",
                       "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0",
                       '-DTERRABAKE_PUBLISHER=CN="A & <B>"')
        assert result.returncode == 0, result.stdout

    def test_every_source_of_the_app_compiles(self):
        parts = ["uwp", "headset", "renderer", "viewing", "tbk", "core"]
        result = cmake("--build", UWP_BUILD, "--target", *(f"terrabake_{part}" for part in parts))
        self.assertEqual(result.returncode, 0, result.stdout)
        arm64 = b"\x64\xaa"
        for part in parts:
            machines = {file.read_bytes()[:2] for file in UWP_BUILD.glob(f"src/**/terrabake_{part}.dir/**/*.obj")}
            self.assertEqual(machines, {arm64}, part)

    def test_a_desktop_only_call_does_not(self):
        self.assertEqual(cmake("--build", DESKTOP_BUILD, "--target", "desktop_only").returncode, 0)
        result = cmake("--build", UWP_BUILD, "--target", "desktop_only")
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("undeclared identifier 'GetDesktopWindow'", result.stdout)

    def test_the_manifest_names_the_app_and_logos_of_the_right_sizes(self):
        text = (UWP_BUILD / "src/viewer/uwp/Package.appxmanifest").read_text()
        manifest = xml.etree.ElementTree.fromstring(text)
        identity = manifest.find("{*}Identity").attrib
        self.assertEqual((identity["Name"], identity["Publisher"]), ("terrabake.viewer", 'CN="A & <B>"'))
        self.assertRegex(identity["Version"], r"^\d+\.\d+\.[1-9]\d{3,4}\.\d+$")
        capability = "{http://schemas.microsoft.com/appx/manifest/uap/windows10/2}Capability"
        self.assertEqual([wanted.get("Name") for wanted in manifest.iter(capability)], ["spatialPerception"])
        self.assertTrue((DESKTOP_BUILD / "bin" / manifest.find(".//{*}Application").get("Executable")).exists())

        sizes = {}
        for name in re.findall(r"Assets\\(\w+)\.png", text):
            with Image.open(ROOT / f"src/viewer/uwp/Assets/{name}.png") as logo:
                sizes[name] = logo.size
        self.assertEqual(sizes, {"StoreLogo": (50, 50), "Square44x44Logo": (44, 44), "Square150x150Logo": (150, 150),
                                 "Wide310x150Logo": (310, 150), "SplashScreen": (620, 300)})
