"""Small files of each format that can hold a coordinate system as text, with whatever text a test gives."""

import ctypes
import ctypes.util
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Callable

import numpy as np
from PIL import Image, TiffImagePlugin


def system_with(parameters: str) -> str:
    return ('PROJCS["a",GEOGCS["b",DATUM["c",SPHEROID["d",6378137,298]],PRIMEM["e",0],UNIT["degree",0.01745]],'
            f'PROJECTION["f"],UNIT["m",1],EXTENSION["PROJ4","+proj=utm +zone=32 {parameters}"]]')


def installed_gdal() -> ctypes.CDLL:
    return ctypes.CDLL(ctypes.util.find_library("gdal"))


def netcdf(path: Path, text: str, version_4: bool = False, as_string: bool = False) -> None:
    library = installed_gdal()
    file, grid, mapping = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
    dimensions = [ctypes.c_int(), ctypes.c_int()]

    def call(name: str, *arguments: object) -> None:
        assert getattr(library, f"nc_{name}")(*arguments) == 0, name

    call("create", bytes(path), 0x1000 if version_4 else 0, ctypes.byref(file))
    for name, dimension in zip([b"y", b"x"], dimensions):
        call("def_dim", file, name, ctypes.c_size_t(3), ctypes.byref(dimension))
    call("def_var", file, b"z", 3, 2, (ctypes.c_int * 2)(*dimensions), ctypes.byref(grid))
    call("def_var", file, b"crs", 4, 0, None, ctypes.byref(mapping))
    call("put_att_text", file, grid, b"grid_mapping", ctypes.c_size_t(3), b"crs")
    if as_string:
        call("put_att_string", file, mapping, b"spatial_ref", ctypes.c_size_t(1), (ctypes.c_char_p * 1)(text.encode()))
    else:
        call("put_att_text", file, mapping, b"spatial_ref", ctypes.c_size_t(len(text)), text.encode())
    call("enddef", file)
    call("put_var_short", file, grid, (ctypes.c_short * 9)(*range(9)))
    call("close", file)


def geotiff(path: Path, text: str) -> None:
    citation = f"ESRI PE String = {text}|"
    tags = TiffImagePlugin.ImageFileDirectory_v2()
    user_defined = 32767
    for tag, kind, value in [(33550, 12, (9.0, 9.0, 0.0)), (33922, 12, (0.0, 0.0, 0.0, 5e5, 4e6, 0.0)),
                             (34735, 3, (1, 1, 0, 2, 1024, 0, 1, user_defined, 3073, 34737, len(citation), 0)),
                             (34737, 2, citation)]:
        tags.tagtype[tag] = kind
        tags[tag] = value
    Image.fromarray(np.arange(6, dtype=np.float32).reshape(2, 3)).save(path, "TIFF", tiffinfo=tags)


def written_by_gdal(driver: str, path: Path, system: str) -> None:
    library = installed_gdal()
    library.GDALAllRegister()
    for function in [library.GDALGetDriverByName, library.GDALCreate, library.GDALGetRasterBand]:
        function.restype = ctypes.c_void_p
    handle = ctypes.c_void_p(library.GDALGetDriverByName(driver.encode()))
    dataset = ctypes.c_void_p(library.GDALCreate(handle, bytes(path), 3, 2, 1, 1, None))
    library.GDALSetGeoTransform(dataset, (ctypes.c_double * 6)(5e5, 9, 0, 4e6, 0, -9))
    library.GDALSetProjection(dataset, system.encode())
    library.GDALFillRaster(ctypes.c_void_p(library.GDALGetRasterBand(dataset, 1)), *[ctypes.c_double(1)] * 2)
    library.GDALClose(dataset)


ROOMY_SYSTEM = (f'PROJCS["{"a" * 500}",GEOGCS["b",DATUM["c",SPHEROID["d",6378137,298]],PRIMEM["Greenwich",0],'
                'UNIT["degree",0.0174532925199433]],PROJECTION["Robinson"],UNIT["metre",1]]')


def erdas(path: Path, text: str) -> None:
    written_by_gdal("HFA", path, ROOMY_SYSTEM)
    content = path.read_bytes()
    start = content.index(b"PROJCS[")
    path.write_bytes(content[:start] + text.encode() + b"\0" + content[start + len(text) + 1:])


def geopackage(path: Path, text: str, as_view: bool = False) -> None:
    written_by_gdal("GPKG", path, ROOMY_SYSTEM)
    with closing(sqlite3.connect(path)) as database, database:
        # The spaces carry the value on to another page.
        stored = text.replace("=/", "=" + " " * 9000 + "/")
        database.execute("UPDATE gpkg_spatial_ref_sys SET definition = ?", [stored])
        if as_view:
            database.execute("ALTER TABLE gpkg_spatial_ref_sys RENAME TO systems")
            database.execute("CREATE VIEW gpkg_spatial_ref_sys AS SELECT * FROM systems")


def envi(path: Path, text: str) -> None:
    path.write_text("abcdef")
    path.with_suffix(".hdr").write_text(
        "ENVI\nsamples = 3\nlines = 2\nbands = 1\ndata type = 1\ninterleave = bsq\n"
        f"map info = {{a, 1, 1, 0, 0, 9, 9}}\ncoordinate system string = {{{text}}}\n")


def geojson(path: Path, text: str, in_geometry: bool = False) -> None:
    system = {"crs": {"type": "name", "properties": {"name": text}}}
    geometry = {"type": "Point", "coordinates": [1, 1], **(system if in_geometry else {})}
    content = {"type": "FeatureCollection", **({} if in_geometry else system),
               "features": [{"type": "Feature", "properties": {}, "geometry": geometry}]}
    path.write_text(json.dumps(content).replace("init=", "\\u0069nit\\u003d").replace("/", "\\/"))


WRITERS: dict[str, Callable[[Path, str], None]] = {
    "classic.nc": netcdf,
    "hdf5.nc": lambda path, text: netcdf(path, text, version_4=True),
    "string.nc": lambda path, text: netcdf(path, text, version_4=True, as_string=True),
    "a.tif": geotiff,
    "a.img": erdas,
    "a.gpkg": geopackage,
    "envi.bsq": envi,
    "a.geojson": geojson,
    "feature.geojson": lambda path, text: geojson(path, text, in_geometry=True),
}
