"""Installs, packages and fetches the project, and uses it from a small project outside the tree."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from PIL import Image

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["TERRABAKE_BUILD"]).resolve()
GRID = ["--mesh", "grid", "--materials", "plain", "--grass", "off"]
GRID_TRIANGLES = f"{2 * 16 * 8}\n"
WITHOUT_THE_BAKERS_LIBRARIES = [
    f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
    for name in ["CLI11", "CURL", "hwy", "nlohmann_json", "PkgConfig", "TBB", "TinyGLTF", "tomlplusplus"]
]


class OutsideTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="terrabake-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name) / "a game"
        shutil.copytree(SOURCE / "tests/install/consumer", self.folder)
        for name in ["map.png", "mask.png"]:
            Image.linear_gradient("L").resize((17, 9)).save(self.folder / name)
        (self.folder / "recipe.toml").write_text('materials = "plain"\ngrass = "off"\n')

    def call(self, *words):
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, f"{words}\n{done.stdout}{done.stderr}")
        return done.stdout

    def build(self, *options):
        self.call("cmake", "-S", ".", "-B", "build", "-G", "Ninja", *options)
        return self.call("cmake", "--build", "build", "--parallel", str(os.cpu_count()))

    def check_the_reader_alone(self, *options):
        self.build("-DREADER_ONLY=ON", *WITHOUT_THE_BAKERS_LIBRARIES, *options)
        self.call(BUILD / "terrabake", "bake", "map.png", *GRID)
        self.assertEqual(self.call("build/reader", "map.tbk"), GRID_TRIANGLES)
        self.assertNotIn("libtbb", self.call("ldd", "build/reader"))

    def check_everything(self, *options):
        self.build(*options)
        self.assertEqual(self.call("build/reader", "build/assets/ground.tbk"), GRID_TRIANGLES)
        self.call("build/baker")
        self.call(BUILD / "terrabake", "bake", "map.png", *GRID)
        for name in ["linked.tbk", "build/assets/ground.tbk"]:
            self.assertEqual((self.folder / name).read_bytes(), (self.folder / "map.tbk").read_bytes(), name)
        for name in ["map.png", "mask.png", "recipe.toml"]:
            self.assertNotIn("Baking", self.call("cmake", "--build", "build"))
            (self.folder / name).touch()
            self.assertIn("Baking ground", self.call("cmake", "--build", "build"), name)


class Installed(OutsideTest):
    def setUp(self):
        super().setUp()
        self.prefix = self.folder.parent / "moved prefix"
        self.call("cmake", "--install", BUILD, "--prefix", self.folder.parent / "prefix")
        (self.folder.parent / "prefix").rename(self.prefix)

    def test_the_program_needs_no_other_file(self):
        self.assertEqual(sorted(path.name for path in self.prefix.glob("include/**/*.h")),
                         ["bake.h", "error.h", "tbk.h", "terrain.h", "world.h"])
        for path in [self.prefix / "bin/terrabake", *self.prefix.rglob("*.cmake")]:
            self.assertNotIn(os.fsencode(SOURCE / "data"), path.read_bytes())
        for path in self.prefix.rglob("*.cmake"):
            self.assertNotIn(str(SOURCE), path.read_text())
        shutil.rmtree(self.prefix / "share")
        for materials in (SOURCE / "data/materials").glob("*.toml"):
            self.call(self.prefix / "bin/terrabake", "bake", "map.png", "--materials", materials.stem, "--grass", "9")
            self.call(self.prefix / "bin/terrabake", "info", "map.tbk")

    def test_find_package(self):
        self.check_everything(f"-DCMAKE_PREFIX_PATH={self.prefix}")

    def test_find_package_for_the_reader_alone(self):
        self.check_the_reader_alone(f"-DCMAKE_PREFIX_PATH={self.prefix}")


@unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "this is not a Debian system")
class Debian(OutsideTest):
    def test_the_package_depends_on_what_the_program_loads(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", "packed")
        [package] = self.folder.glob("packed/terrabake_*.deb")
        self.call("dpkg-deb", "--extract", package, "root")
        for name in ["man/man1/terrabake.1.gz", "bash-completion/completions/terrabake", "terrabake/terrains.toml"]:
            self.assertGreater((self.folder / "root/usr/share" / name).stat().st_size, 0)
        self.call("root/usr/bin/terrabake", "bake", "map.png", *GRID)

        def packages_in(field):
            return set(re.findall(r"(?:^|[,|] )([\w.+-]+)", self.call("dpkg-deb", "--field", package, field)))

        def packages_of(library):
            return set(re.findall(r"^[\w.+-]+", self.call("dpkg", "--search", f"*/{library}"), re.MULTILINE))

        linked = re.findall(r"NEEDED +(\S+)", self.call("objdump", "-p", "root/usr/bin/terrabake"))
        self.assertGreater(len(linked), 5)
        for library in linked:
            self.assertTrue(packages_of(library) & packages_in("Depends"), library)
        for library in ["libcurl.so.4", "libgdal.so.*"]:
            self.assertTrue(packages_of(library) & packages_in("Recommends"), library)


class Fetched(OutsideTest):
    """Compiled by Clang, without optimisation and one unit a target, for speed. The bytes must be the same even so."""

    def setUp(self):
        super().setUp()
        repository = self.folder.parent / "terrabake"
        for name in ["cli", "cmake", "data", "include", "src"]:
            shutil.copytree(SOURCE / name, repository / name, ignore=shutil.ignore_patterns("baked"))
        shutil.copy(SOURCE / "CMakeLists.txt", repository)
        git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
        self.call(*git, "init", "--initial-branch=main")
        self.call(*git, "add", ".")
        self.call(*git, "commit", "--message=Copy the working tree")
        self.options = [f"-DGIT_URL={repository.as_uri()}", "-DCMAKE_CXX_COMPILER=clang++",
                        "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0"]

    def test_fetch_content(self):
        self.check_the_reader_alone(*self.options)
        self.check_everything("-DREADER_ONLY=OFF", "-UCMAKE_DISABLE_FIND_PACKAGE_*")
