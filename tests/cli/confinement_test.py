"""No name inside an input or its sidecars leads to the network or to another file."""

import os
import socket
import threading
import zipfile
from contextlib import suppress

import numpy as np
from embedded_systems import WRITERS, geopackage, system_with
from PIL import Image
from program import ProgramTest

GDAL_METADATA = 42112


class Confinement(ProgramTest):
    def setUp(self):
        super().setUp()
        self.visits = []
        self.pipe = self.folder / "private"
        os.mkfifo(self.pipe)
        self.server = socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{self.server.getsockname()[1]}/a.tif"
        self.addCleanup(self.server.close)
        self.watch("pipe", lambda: open(self.pipe, "wb"))
        self.watch("server", lambda: self.server.accept()[0])
        self.tiff("maps/probe.tif")
        if "needs GDAL" in self.start("info", "maps/probe.tif").communicate()[1]:
            self.skipTest("this build has no GDAL")

    def watch(self, name, wait_for_visitor):
        """A visitor is noted before it is let go, and so before the program can end."""
        def note():
            with suppress(OSError):
                while self.pipe.exists():
                    with wait_for_visitor():
                        self.visits.append(name)

        threading.Thread(target=note, daemon=True).start()

    def tiff(self, name, **options):
        path = self.write(name, b"")
        Image.fromarray(np.arange(6, dtype=np.float32).reshape(2, 3)).save(path, "TIFF", **options)
        return path

    def assert_stays_home(self, name):
        """Returns what the program said of errors."""
        is_vector = str(name).endswith(".geojson")
        words = ["bake", "maps/probe.tif", "--outline", name, "-o", "a.stl"] if is_vector else ["info", name]
        self.visits.clear()
        process = self.start(*words, env={**os.environ, "PROJ_NETWORK": "ON", "no_proxy": "127.0.0.1"})
        errors = process.communicate(timeout=60)[1]
        self.assertIn(process.returncode, (0, 1))
        self.assertEqual(self.visits, [], name)
        return errors

    def test_names_of_rasters_are_not_followed(self):
        for number, target in enumerate([self.pipe, f"/vsicurl/{self.address}"]):
            vrt = ('<VRTDataset rasterXSize="3" rasterYSize="2"><Metadata><MDI key="INTERNAL_MASK_FLAGS_1">2</MDI>'
                   f'</Metadata><VRTRasterBand dataType="Byte" band="1"><SimpleSource><SourceFilename>{target}'
                   "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>")
            item = f'<GDALMetadata><Item name="OVERVIEW_FILE" domain="OVERVIEWS">{target}</Item></GDALMetadata>'
            path = self.tiff(f"maps/{number}.tif", tiffinfo={GDAL_METADATA: item})
            self.write(f"{path}.aux.xml", f'<PAMDataset><SRS>{target}</SRS><Metadata domain="OVERVIEWS">'
                                          f'<MDI key="OVERVIEW_FILE">{target}</MDI></Metadata></PAMDataset>')
            self.write(f"{path}.ovr", vrt)
            self.write(f"{path}.msk", vrt)
            self.assert_stays_home(path)
            with zipfile.ZipFile(self.folder / "a.zip", "w") as archive:
                archive.writestr("a.tif", vrt)
            self.assert_stays_home("a.zip")

    def test_names_in_coordinate_systems_are_not_followed(self):
        self.write("maps/a.bil", "abcdef")
        self.write("maps/a.hdr", "NROWS 2\nNCOLS 3\nXDIM 9\nYDIM 9\nULXMAP 0\nULYMAP 0\n")
        # PROJ would seek a bare name in the current folder.
        for text in [self.address, system_with(f"+init={self.pipe}:1"), system_with("+init=private:1")]:
            self.write("maps/a.prj", text)
            self.assert_stays_home("maps/a.bil")

    def test_names_in_embedded_coordinate_systems_are_not_followed(self):
        for name, write in WRITERS.items():
            with self.subTest(name):
                write(self.folder / "maps" / name, system_with(f"+init={self.pipe}:1"))
                self.assertIn("names another file", self.assert_stays_home(f"maps/{name}"))
        geopackage(self.folder / "view.gpkg", system_with(f"+init={self.pipe}:1"), as_view=True)
        self.assertIn("no plain table", self.assert_stays_home("view.gpkg"))

    def test_no_way_of_writing_a_name_is_followed(self):
        for parameters in ["+init=private:1", "+init=maps/../private:1", "+init=./private:1", f"init = {self.pipe}:1",
                           f'+init=""{self.pipe}:1""', f"+nadgrids=@a],{self.pipe}", f"+geoidgrids={self.pipe}"]:
            with self.subTest(parameters):
                WRITERS["a.tif"](self.folder / "maps/a.tif", system_with(parameters))
                self.assert_stays_home("maps/a.tif")

    def test_an_embedded_system_that_names_no_file_is_read(self):
        for name in ["classic.nc", "string.nc", "a.tif", "a.gpkg"]:
            with self.subTest(name):
                WRITERS[name](self.folder / "maps" / name, system_with("+title=file=/a +nadgrids=@null"))
                self.terrabake("info", f"maps/{name}")

    def test_an_archive_leaves_no_temporary_file(self):
        (self.folder / "temporary").mkdir()
        for status, content in enumerate([self.read("maps/probe.tif"), b"II*\0"]):
            with zipfile.ZipFile(self.folder / "a.zip", "w") as archive:
                archive.writestr("../a.tif", content)
            self.terrabake("info", "a.zip", status=status, env={**os.environ, "TMPDIR": str(self.folder / "temporary")})
            self.assertEqual(os.listdir(self.folder / "temporary"), [])
