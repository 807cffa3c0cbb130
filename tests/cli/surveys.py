"""Small surveys and vector files that the tests make for themselves."""

import json
import struct

import numpy as np

from program import ProgramTest

WGS84 = ('GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],'
         'PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]')

# The outer samples of `upland` lie on these, with 2^-9 degrees from one to the next.
CELL = 1 / 512
WEST, SOUTH, EAST, NORTH = -113.125, 37.25, -113.0, 37.34375
COLUMNS, ROWS = 65, 49


def elevation(longitude, latitude):
    """Smooth, and like itself under no mirror or turn."""
    east, north = (longitude - WEST) / (EAST - WEST), (latitude - SOUTH) / (NORTH - SOUTH)
    return 1200 + 500 * east + 200 * north**2 + 300 * np.sin(5 * east) * np.cos(4 * north)


def upland():
    return elevation(*np.meshgrid(np.linspace(WEST, EAST, COLUMNS), np.linspace(NORTH, SOUTH, ROWS))).round(2)


def stl_triangles(data):
    """Corners in millimetres, with Z up."""
    [count] = struct.unpack_from("<I", data, 80)
    return np.frombuffer(data, np.dtype("(3,)<f4, (3,3)<f4, <u2"), count, 84)["f1"].astype(float)


def stl_volume(data):
    return np.linalg.det(stl_triangles(data)).sum() / 6


def is_closed(data):
    edges = [(tuple(face[i]), tuple(face[i - 1])) for face in stl_triangles(data) for i in range(3)]
    return sorted(edges) == sorted((end, start) for start, end in edges)


class SurveyTest(ProgramTest):
    def survey(self, name, heights, west=WEST, north=NORTH):
        """An ASCII grid in degrees. NaN is a void."""
        rows, columns = heights.shape
        header = (f"ncols {columns}\nnrows {rows}\nxllcenter {west!r}\nyllcenter {north - (rows - 1) * CELL!r}\n"
                  f"cellsize {CELL!r}\nNODATA_value -9999\n")
        lines = (" ".join(f"{value:.2f}" for value in row) for row in np.nan_to_num(heights, nan=-9999))
        self.write(f"{name}.asc", header + "\n".join(lines) + "\n")
        self.write(f"{name}.prj", WGS84)

    def tiles(self, folder):
        """`upland` as a west and an east half."""
        self.survey(f"{folder}/a", upland()[:, :30])
        self.survey(f"{folder}/b", upland()[:, 30:], west=WEST + 30 * CELL)

    def feature(self, path, kind, coordinates, **properties):
        geometry = {"type": kind, "coordinates": coordinates}
        self.write(path, json.dumps({"type": "FeatureCollection", "features": [
            {"type": "Feature", "properties": properties, "geometry": geometry}]}))
